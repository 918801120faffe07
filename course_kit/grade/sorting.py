"""What each of a student's files is, and which lessons each of their deliveries bears on."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..i18n import N_
from ..nbgrader_api.layout import EXCHANGE_FILES, assignment_and_notebook
from ..students import Student
from ..submission.matching import Match, recognise
from ..submission.notes import Note
from ..submission.reading import Unreadable, read_notebook
from .history import Delivery, File, History
from .masters import Master

# Files of these kinds serve a notebook, and never stand in for one.
NOT_PROSE = ".py .pyc .whl .po .bat .command .csv .tsv .json .npy .npz .pkl"
SUPPORTING = f"{NOT_PROSE} .txt .xlsx .xls .png .jpg .jpeg .gif .svg"


@dataclass(eq=False)
class Copy:
    """A file that is, or was meant to be, a notebook of one lesson."""

    file: File
    path: Path
    match: Match | None
    work: list[str] = field(default_factory=list)  # Everything that the student wrote in it.
    answered: frozenset[str] = frozenset()
    damage: Note | None = None  # Why there is no `match`.

    @property
    def is_blank(self) -> bool:
        return not (self.work or self.damage)


@dataclass(frozen=True)
class OtherFile:
    """Any other file."""

    file: File
    path: Path
    doubt: Note | None  # What to say of it if a notebook is missing.
    is_own: bool = True  # Otherwise the course gave it out, or nbgrader added it.


@dataclass(eq=False)
class SortedDelivery:
    """A delivery, with its files told apart."""

    delivery: Delivery
    copies: dict[str, list[Copy]] = field(default_factory=lambda: defaultdict(list))
    others: list[OtherFile] = field(default_factory=list)
    concerns: set[str] = field(default_factory=set)

    def worked(self, lesson: str) -> list[Copy]:
        return [copy for copy in self.copies.get(lesson, []) if copy.work]

    @property
    def doubts(self) -> list[Note]:
        return [other.doubt for other in self.others if other.doubt]


def sort_history(history: History, masters: dict[str, Master]) -> list[SortedDelivery]:
    known: dict[File, dict[str, Copy] | OtherFile] = {}
    deliveries, begun = [], set()
    for delivery in history.deliveries:
        deliveries.append(this := SortedDelivery(delivery))
        for file in sorted(delivery.files, key=lambda file: file.name):
            if not history.path(file).exists():  # The instructor has withdrawn it.
                continue
            found = known.get(file) or _identify(file, history.path(file), masters)
            known[file] = found
            if isinstance(found, OtherFile):
                this.others.append(found)
                continue
            for lesson, copy in found.items():
                this.copies[lesson].append(copy)
        held = {name for name, copies in this.copies.items() if not all(c.is_blank for c in copies)}
        begun |= set(filter(this.worked, held))
        # Its other files go with the lessons that it holds, or stand in for those still owed.
        this.concerns = held | (set(delivery.lessons) - begun) or set(delivery.lessons)
    return deliveries


def lessons_handed_in(students: Iterable[Student], masters: dict[str, Master]) -> list[str]:
    """The lessons with points of which somebody has handed in more than a blank copy.

    The notebooks of one assignment go together.
    """
    graded = {name for name, master in masters.items() if master.lesson.graded}
    found: set[str] = set()
    for upload in (upload for student in students for upload in student.uploads):
        if found >= graded:
            break
        copies = _identify(File(upload.name, "", ""), upload.path, masters)
        if isinstance(copies, dict) and sum(bool(copy.damage) for copy in copies.values()) < 2:
            begun = [assignment_and_notebook(n)[0] for n, c in copies.items() if not c.is_blank]
            found |= {name for name in graded if assignment_and_notebook(name)[0] in begun}
    return sorted(found)


def _identify(file: File, path: Path, masters: dict[str, Master]) -> dict[str, Copy] | OtherFile:
    """By lesson, the copies that a file holds."""
    given = any(file.digest in (*m.file_digests.values(), *m.bundled) for m in masters.values())
    if given or Path(file.name).name in EXCHANGE_FILES:
        return OtherFile(file, path, None, is_own=False)
    try:
        notebook = read_notebook(path)
    except Unreadable as error:
        note = error.about(file.name)
        with path.open("rb") as content:
            head = content.read(2**20)
        if not _is_notebook_like(file.name, head):
            supports = file.name.lower().endswith(tuple(SUPPORTING.split()))
            return OtherFile(file, path, None if supports else note)
        meant = _meant_for(file.name, head, masters)
        return {name: Copy(file, path, None, damage=note) for name in meant} or OtherFile(
            file, path, note
        )
    lessons = [lesson for master in masters.values() for lesson in master.versions.values()]
    try:
        matches = [Match(notebook, lesson) for lesson in recognise(notebook, lessons, file.name)]
        found = {m.lesson.name: Copy(file, path, m, m.work, m.answered) for m in matches}
    except Exception as error:  # One file never stops the run.
        return OtherFile(file, path, mishap(error))
    note = Note(N_("{name} is not one of the course's lessons."), review=True, name=file.name)
    return found or OtherFile(file, path, note)


def mishap(error: Exception) -> Note:
    message = N_("The grader could not handle this notebook: {error}.")
    return Note(message, review=True, error=type(error).__name__)


def _is_notebook_like(name: str, head: bytes) -> bool:
    """A damaged notebook, or one exported as a script or a page."""
    return ".ipynb" in name.lower() or bool(
        re.search(rb'"cell_type"|^check\("\w+", ', head, re.MULTILINE)
    )


def _meant_for(file: str, head: bytes, masters: dict[str, Master]) -> list[str]:
    """The lessons in whose place a file is, or whose own cell ids it has, or else whose name."""
    words = {word.decode() for word in re.findall(rb"\w+", head)}
    owners = defaultdict(list)
    for name, master in masters.items():
        for id in words.intersection(part.id for part in master.lesson.parts):
            owners[id].append(name)
    by_content = sorted({names[0] for names in owners.values() if len(names) == 1})
    by_name = [
        n for n in masters if assignment_and_notebook(n)[1].lower() in Path(file).name.lower()
    ]
    by_folder = [n for n in by_name if assignment_and_notebook(n)[0] in Path(file).parts]
    return by_folder or by_content or by_name

"""Which of a student's files is their work on each lesson."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from ...i18n import N_
from ...submission.helpers import SUFFIXES, files_beside
from ...submission.matching import Match, recognise
from ...submission.notes import Note
from ...submission.reading import Unreadable, read_notebook
from ..records import Upload
from .masters import Master, digest

PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".pyc", ".whl", ".po")


@dataclass
class Choice:
    upload: Upload
    match: Match | None  # None if the file could not be read.
    notes: list[Note] = field(default_factory=list)
    helpers: dict[str, Path] = field(default_factory=dict)

    def fingerprint(self) -> str:
        files = {"": self.upload.path, **self.helpers}
        contents = [(name, digest(path.read_bytes())) for name, path in files.items()]
        return digest(repr((contents, list(map(str, self.notes)))).encode())


def choose(
    uploads: tuple[Upload, ...], masters: dict[str, Master], selected: list[str]
) -> tuple[dict[str, Choice], list[Note]]:
    """The file to grade for each selected lesson, and notes on files that belong to none."""
    lessons = [lesson for master in masters.values() for lesson in master.versions.values()]
    candidates: dict[str, list[Choice]] = defaultdict(list)
    strays = []
    for upload in sorted(uploads, key=lambda upload: upload.name):
        try:
            notebook = read_notebook(upload.path)
        except Unreadable as error:
            note = error.about(upload.name)
            if _is_notebook_like(upload):
                meant = _meant_for(upload, masters)
                for name in meant:
                    candidates[name].append(Choice(upload, None, [note]))
                strays += [] if meant else [note]
            elif not upload.name.lower().endswith((*SUFFIXES, *PICTURES)):
                strays.append(note)
            continue
        found = recognise(notebook, lessons)
        for lesson in found:
            candidates[lesson.name].append(Choice(upload, Match(notebook, lesson)))
        if not found:
            message = N_("{name} is not one of the course's lessons.")
            strays.append(Note(message, review=True, name=upload.name))

    choices = {name: _best(candidates[name]) for name in selected if name in candidates}
    for choice in choices.values():
        attempt = {u.name: u.path for u in uploads if u.attempt == choice.upload.attempt}
        choice.helpers = files_beside(choice.upload.name, attempt)
    if not choices:
        message = N_("{name} is {lesson}, which is not being graded.")
        for lesson_name, (other, *_rest) in candidates.items():
            strays.append(Note(message, review=True, name=other.upload.name, lesson=lesson_name))
    # A stray file matters only if it might be the work that is missing.
    complete = all(n in choices and _work(choices[n]) for n in selected)
    return choices, [] if complete else strays


def _head(upload: Upload) -> bytes:
    with upload.path.open("rb") as file:
        return file.read(2**20)


def _is_notebook_like(upload: Upload) -> bool:
    """A damaged notebook, or one exported as a script or a page."""
    return ".ipynb" in upload.name.lower() or bool(
        re.search(rb'"cell_type"|^check\("\w+", ', _head(upload), re.MULTILINE)
    )


def _meant_for(upload: Upload, masters: dict[str, Master]) -> list[str]:
    """The lessons whose own cell ids are in a file, or else in whose name it is."""
    words = {word.decode() for word in re.findall(rb"\w+", _head(upload))}
    owners = defaultdict(list)
    for name, master in masters.items():
        for id in words.intersection(part.id for part in master.lesson.parts):
            owners[id].append(name)
    by_content = sorted({names[0] for names in owners.values() if len(names) == 1})
    return by_content or [name for name in masters if name in Path(upload.name).name.lower()]


def _work(choice: Choice) -> list[str]:
    return choice.match.work if choice.match else []


def _best(candidates: list[Choice]) -> Choice:
    """Work beats a blank copy, and a later attempt an earlier one. The rest is a guess."""
    broken = [choice for choice in candidates if not choice.match]
    worked = [choice for choice in candidates if _work(choice)]
    if not worked:
        return (broken or candidates)[0]

    def rank(choice: Choice) -> tuple[datetime, int, int]:
        assert choice.match
        run = sum(cell.ran_well for cell in choice.match.cells)
        return choice.upload.attempt or datetime.min, choice.match.answered, run

    best = max(worked, key=rank)
    for other in worked:
        if _work(other) != _work(best):
            tied = other.upload.attempt == best.upload.attempt
            message = (
                N_("{other} holds other answers; {name} was graded.")
                if tied
                else N_("{other} is an earlier attempt; the last one was graded.")
            )
            best.notes.append(
                Note(message, review=tied, other=other.upload.name, name=best.upload.name)
            )
    for other in broken:
        is_export = other.upload.name.lower().endswith(".py")
        if not is_export and (other.upload.attempt or datetime.max) >= rank(best)[0]:
            best.notes += other.notes
    return best

"""Showing a student what the grader will see in their saved notebook."""

import os
import re
import sys
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from ..course import Course
from ..errors import CourseError
from ..i18n import N_, _, language
from ..tutor.cards import GREEN, ORANGE, Card
from .code import names, sources_of
from .kernel import OutOfTime, Session, launch_plain
from .lesson import Lesson, Part
from .marking import Marking, mark
from .matching import Match, recognise
from .notes import Note
from .packages import imported, not_in_the_kit
from .reading import Notebook, Unreadable, entry, parse_notebook, read_notebook
from .support_files import SUFFIXES, files_beside


def preview_card(path: str | os.PathLike[str] | None, course: Course) -> Card | None:
    if os.environ.get("NBGRADER_EXECUTION"):  # A notebook being checked does not check itself.
        return None
    try:
        return preview(None if path is None else Path(path), course).card
    except CourseError as error:
        return Card(_("Not ready to hand in."), str(error), color=ORANGE)


@dataclass(frozen=True)
class Preview:
    card: Card
    ready: bool  # Everything is answered, every visible check passes and nothing needs review.


def preview(path: Path | None, course: Course) -> Preview:
    notebook = _notebook(path)
    blanks = sorted(course.notebooks.glob("*/*.ipynb"))
    lessons = recognise(notebook, [Lesson(f.stem, course, read_notebook(f)) for f in blanks])
    if not lessons:
        raise CourseError(_("This notebook is not one of the course's lessons."))
    match = Match(notebook, lessons[0])
    folder = path.parent if path and path.is_file() else Path()
    code = "\n".join(match.work)
    nearby = {
        f.relative_to(folder).as_posix(): f
        for depth in ("*", "*/*")
        for f in folder.glob(depth)
        # The notebook may be in a folder full of other things.
        if f.is_file() and (f.suffix.lower() in SUFFIXES or (f.suffix or f.name) in code)
    }
    session = Session(launch_plain, files_beside("notebook", nearby))
    with language(match.lesson.lang), closing(session):
        try:
            marking = mark(match, session)
        except OutOfTime as error:
            raise CourseError(str(error.args[0])) from None
        if used := _files_to_hand_in(match, session.files):
            message = N_("Hand in these files with the notebook: {names}.")
            marking.notes.append(Note(message, names=", ".join(used)))
        marking.notes += _extra_imports(match, session.files)
        return _report(match, marking)


def _relied_on(match: Match) -> set[str]:
    """The cells that can have a part in an answer."""
    tested = frozenset().union(*(names(test.master).reads for test in match.lesson.of_kind("test")))
    return sources_of(tested, [cell.source for cell in match.cells if cell.type == "code"])


def _files_to_hand_in(match: Match, files: dict[str, Path]) -> list[str]:
    """Those that the student names, unless only to try an ungraded cell of the lesson on them."""
    relied_on = _relied_on(match)
    tried = {
        cell.source.strip()
        for cell, role in zip(match.cells, match.roles, strict=True)
        if role and role.kind == "display" and cell.source not in relied_on
    }
    code = "\n".join(source for source in match.work if source not in tried)
    return [n for n in files if re.search(rf"\b{re.escape(n.removesuffix('.py'))}\b", code)]


def _extra_imports(match: Match, files: dict[str, Path]) -> list[Note]:
    """Warn of packages that the student installed. It is serious if an answer relies on one."""
    cells = [cell.source for cell in match.cells if cell.type == "code"]
    relied_on, found = _relied_on(match), dict[str, bool]()
    modules = {Path(name).stem: path for name, path in files.items() if name.endswith(".py")}
    written = re.findall(r"^%%(?:write)?file +(.+)", "\n".join(cells), re.MULTILINE)
    local = {word for name in (*files, *written) for word in re.findall(r"\w+", name)}
    local.add(match.lesson.course.package)
    for cell in filter(lambda source: source.strip() in match.work, cells):
        packages, read = imported(cell), set[str]()
        while own := (packages & modules.keys()) - read:
            read |= own
            packages.update(*(imported(modules[m].read_text("utf-8", "replace")) for m in own))
        for package in not_in_the_kit(packages - local):
            found[package] = found.get(package, False) or cell in relied_on
    message = N_("The grader may not have the package {name}: a cell that imports it would stop.")
    return [Note(message, review=serious, name=name) for name, serious in found.items()]


def _notebook(path: Path | None) -> Notebook:
    try:
        if "google.colab" in sys.modules:
            from google.colab import _message

            reply = _message.blocking_request("get_ipynb", timeout_sec=60)
            return parse_notebook(entry(reply, "ipynb", dict))
        if path and path.is_file():
            return read_notebook(path)
    except Unreadable as error:
        raise CourseError(str(error.about(path.name if path else "Colab"))) from None
    here = ", ".join(sorted(file.name for file in Path().glob("*.ipynb")))
    message = _(
        "There is no file {name!r}. Notebooks here: {here}", name=str(path or ""), here=here
    )
    raise CourseError(message)


def _report(match: Match, marking: Marking) -> Preview:
    def state(part: Part) -> tuple[bool, str]:
        if part.kind == "written":
            done = bool(match.written[part].text) or bool(part.blank.nbgrader.get("task"))
            return done, _("Your instructor will mark it.") if done else _("It is empty.")
        result = marking.marks[part.id]
        return result.passed, result.why if result.attempted else _("Not attempted")

    states = {part: state(part) for part in match.lesson.graded}
    rows = [[part.title, f"{'✓' if ok else '✗'} {why}"] for part, (ok, why) in states.items()]
    ready = all(ok for ok, _why in states.values()) and not any(n.review for n in marking.notes)
    heading = _("Ready to hand in.") if ready else _("Look at these before you hand in.")
    text = _("This is a fresh run of the saved notebook. Hidden tests run only at grading.")
    card = Card(
        heading,
        " ".join([text, *dict.fromkeys(map(str, marking.notes))]),
        tables=[[[_("Exercise"), _("What the grader sees")], *rows]] if rows else [],
        color=GREEN if ready else ORANGE,
    )
    return Preview(card, ready)

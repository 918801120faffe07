"""Write the generated notebooks, or list the ones that no longer match their source."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat import NotebookNode

from ..atomic import write_text
from ..course import Course, in_language, select
from ..errors import CourseError
from ..settings import assigned, lesson_names, read_settings, source_file
from .cells import read_cells
from .headings import sections
from .running import execute_all
from .source import read_masters
from .student import student_version

FOLDERS = ("solutions", "notebooks")
STALE = "What was built of {} is stale: run `{} build`."


def build(kit: Path, course: Course, only: Sequence[str] = ()) -> list[Path]:
    """Regenerate masters and student notebooks. Nothing is written unless all of them run."""
    pairs = list(_generated(kit, course, only))
    for path, _notebook in pairs:
        if _holds_work(path):
            raise CourseError(
                f"{path} has been run or answered, and building would replace it. Move it away "
                f"first; `{course.name} lab` makes copies to work in."
            )
    with TemporaryDirectory() as new:  # The masters' `progress` reads the students' notebooks.
        for path, blank in pairs[1::2]:
            write_text(Path(new, *path.parts[-2:]), nbformat.writes(blank))
        execute_all([master for _path, master in pairs[::2]], Path(new))
    for path, notebook in pairs:
        write_text(path, nbformat.writes(notebook) + "\n")
    return [path for path, _notebook in pairs]


def require_current(kit: Path, course: Course, only: Sequence[str] = ()) -> None:
    """Stop if a notebook is missing, differs from its source, or has none. nbval checks outputs."""
    lessons, generated = lesson_names(kit), dict(_generated(kit, course, only))
    stale = {
        path.stem
        for path, notebook in generated.items()
        if not path.exists() or _inputs(_read(path)) != _inputs(notebook) or _holds_work(path)
    }
    problems = [STALE.format(", ".join(sorted(stale)), course.name)] if stale else []
    elsewhere = set(lessons) - {path.stem for path in generated}
    for path in sorted(path for folder in FOLDERS for path in kit.glob(f"{folder}/??/*.ipynb")):
        if path not in generated and path.stem not in elsewhere:
            problems.append(f"{path} has no source: move it away.")
    if problems:
        raise CourseError("\n".join(problems))


def to_hand_out(
    kit: Path, course: Course, lang: str | None, only: Sequence[str] = ()
) -> dict[str, list[Path]]:
    """By language, the current student notebooks of the lessons named, or else those assigned."""
    names, folder = lesson_names(kit), kit.resolve() / "notebooks"
    lessons = select(only or assigned(kit, names), names)
    require_current(kit, course, lessons)
    found = {path.parent.name for x in lessons for path in folder.glob(f"??/{x}.ipynb")}
    return {
        x: [path for path in in_language(folder, x) if path.stem in lessons]
        for x in ([lang] if lang else sorted(found))
    }


def require_built(kit: Path, course: Course, lessons: Sequence[str]) -> None:
    """Stop if one of these masters has a source, and no longer says what that says."""
    for lesson in lessons:
        if source_file(kit, lesson).exists():
            masters = read_masters(kit, course, lesson)
            for path in sorted(kit.glob(f"solutions/??/{lesson}.ipynb")):
                if path.parent.name not in masters:
                    raise CourseError(f"{path} has no source: move it away.")
                if _inputs(_read(path)) != _inputs(masters[path.parent.name]):
                    raise CourseError(STALE.format(lesson, course.name))


def _generated(
    kit: Path, course: Course, only: Sequence[str]
) -> Iterator[tuple[Path, NotebookNode]]:
    """Each master, and then its student version. An unassigned lesson, once built, is kept up."""
    lessons = lesson_names(kit)
    if unknown := set(read_settings(kit).leave_out):
        for lesson in lessons:
            unknown.difference_update(
                *(s.ids for s in sections(read_cells(source_file(kit, lesson))))
            )
    if unknown:
        raise CourseError(
            f"course.toml leaves out {', '.join(sorted(unknown))}, which no lesson has."
        )
    built = [lesson for lesson in lessons if any(kit.glob(f"solutions/??/{lesson}.ipynb"))]
    for lesson in select(only or [*assigned(kit, lessons), *built], lessons):
        for lang, master in read_masters(kit, course, lesson).items():
            yield kit / "solutions" / lang / f"{lesson}.ipynb", master
            yield kit / "notebooks" / lang / f"{lesson}.ipynb", student_version(master, course)


def _holds_work(path: Path) -> bool:
    """Whether this is a student notebook that somebody has saved from Jupyter."""
    if path.parent.parent.name != "notebooks" or not path.exists():
        return False
    notebook = _read(path)
    was_run = any(cell.get("execution_count") for cell in notebook.cells)
    return was_run or "version" in notebook.metadata.get("language_info", {})


def _inputs(notebook: NotebookNode) -> list[Any]:
    return [notebook.metadata, *((c.id, c.cell_type, c.source, c.metadata) for c in notebook.cells)]


def _read(path: Path) -> NotebookNode:
    try:
        return nbformat.read(path, 4)
    except (ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is damaged; move it away and build again: {error}") from error

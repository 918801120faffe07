"""Write the generated notebooks, or list the ones that no longer match their source."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from ...errors import CourseError
from ...i18n import LANGUAGES
from ..atomic import replacing
from .execute import execute
from .source import lesson_names, read_master
from .student import student_version

FOLDERS = ("solutions", "notebooks")


def build(kit: Path, only: Sequence[str] = ()) -> list[Path]:
    """Regenerate masters and student notebooks. Nothing is written unless all of them run."""
    pairs = list(_generated(kit, only))
    for path, notebook in pairs:
        if path.parent.parent.name == "notebooks" and _holds_work(path):
            raise CourseError(
                f"{path} has been run or answered, and building would replace it. Move it away "
                "first; `cluster-course lab` makes copies to work in."
            )
    masters = [notebook for path, notebook in pairs if path.parent.parent.name == "solutions"]
    with ThreadPoolExecutor(len(LANGUAGES)) as pool:
        list(pool.map(execute, masters))
    for path, notebook in pairs:
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as temporary:
            temporary.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    return [path for path, _notebook in pairs]


def stale_files(kit: Path, only: Sequence[str] = ()) -> list[Path]:
    """Notebooks that are missing, differ from their source, or have none. nbval checks outputs."""
    stale = [
        path
        for path, notebook in _generated(kit, only)
        if not path.exists() or _inputs(nbformat.read(path, 4)) != _inputs(notebook)
    ]
    present = [path for folder in FOLDERS for path in sorted(kit.glob(f"{folder}/??/*.ipynb"))]
    return stale + [path for path in present if path.stem not in lesson_names(kit)]


def _generated(kit: Path, only: Sequence[str]) -> Iterator[tuple[Path, NotebookNode]]:
    lessons = lesson_names(kit)
    if unknown := sorted(set(only) - set(lessons)):
        raise CourseError(f"No lesson {', '.join(unknown)}. The lessons are {', '.join(lessons)}.")
    for lesson, lang in product(only or lessons, LANGUAGES):
        master = read_master(kit, lesson, lang)
        for folder, notebook in zip(FOLDERS, (master, student_version(master)), strict=True):
            yield kit / folder / lang / f"{lesson}.ipynb", notebook


def _holds_work(path: Path) -> bool:
    """Whether somebody has saved this student notebook from Jupyter."""
    if not path.exists():
        return False
    notebook = nbformat.read(path, 4)
    was_run = any(cell.get("execution_count") for cell in notebook.cells)
    return was_run or "version" in notebook.metadata.get("language_info", {})


def _inputs(notebook: NotebookNode) -> list[Any]:
    return [notebook.metadata, *((c.id, c.cell_type, c.source, c.metadata) for c in notebook.cells)]

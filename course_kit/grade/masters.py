"""The lessons to grade, with their solutions and hidden tests.

They come from a kit's `solutions/`, or from the `source/` of an ordinary nbgrader course.
"""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from ..atomic import write_text
from ..course import Course, select
from ..errors import CourseError
from ..nbgrader_api.layout import CONFIG_FILE, notebook_path
from ..submission.lesson import Check, Lesson
from ..submission.reading import parse_notebook
from .folder import MANIFEST, PREPARED
from .history import digest

# Slow to import, and safe to fork a kernel from.
PRELOADABLE = re.compile(r"(?:import|from) ((?:numpy|pandas|matplotlib|scipy|sklearn|sympy)[\w.]*)")


@dataclass(frozen=True)
class Master:
    """One lesson, in every language."""

    name: str
    versions: dict[str, Lesson] = field(default_factory=dict)
    paths: dict[str, Path] = field(default_factory=dict)
    notebooks: dict[str, Any] = field(default_factory=dict)  # As JSON, without outputs.
    # The course's files beside it, by name: those that replace a student's own, and the others.
    fixed_files: dict[str, Path] = field(default_factory=dict)
    editable_files: dict[str, Path] = field(default_factory=dict)
    bundled: frozenset[str] = frozenset()  # Digests of the documents that students get with it.

    @property
    def lesson(self) -> Lesson:
        """The version that the gradebook is laid out from."""
        return max(self.versions.values(), key=lambda lesson: len(lesson.graded))

    def version(self, lang: str) -> Lesson:
        """The lesson in `lang`, provided that it has the gradebook's exercises."""
        lesson = self.versions.get(lang, self.lesson)
        points = [[(part.id, part.points) for part in x.graded] for x in (lesson, self.lesson)]
        return lesson if points[0] == points[1] else self.lesson

    def require_definitions(self) -> None:
        """A bundle's wheel defines the exercises of its own lessons alone."""
        tests = [test for lesson in self.versions.values() for test in lesson.of_kind("test")]
        checked = {s.exercise for t in tests for s in t.as_test.steps if isinstance(s, Check)}
        if unknown := sorted(checked - set(self.lesson.course.exercises)):
            raise CourseError(
                f"{self.name} checks {', '.join(unknown)}, which the installed library does not "
                "have. Install the library from the same kit, or name other lessons with --only."
            )

    def fingerprint(self, *settings: object) -> str:
        """Changes whenever the same notebook might get another grade."""
        lessons = [
            (x.lang, x.term, [(p.id, p.kind, p.points, p.master, p.blank.source) for p in x.parts])
            for x in self.versions.values()
        ]
        given = self.file_digests, list(self.fixed_files)
        machine = _machine_digest(*self.lesson.course.folders)
        return digest(repr((lessons, given, settings, machine)).encode())

    @cached_property
    def file_digests(self) -> dict[str, str]:
        return {name: digest(path.read_bytes()) for name, path in self.files({}).items()}

    def files(self, handed_in: dict[str, Path]) -> dict[str, Path]:
        """What lies beside a student's notebook when it runs."""
        return self.editable_files | handed_in | self.fixed_files


def _files_digest(folder: Path, paths: Iterable[Path]) -> str:
    files = [
        (path.as_posix().removeprefix(folder.as_posix()), digest(path.read_bytes()))
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    ]
    return digest(repr(files).encode())


@cache
def _machine_digest(*libraries: Path) -> str:
    """Of Python, the installed packages, and every file of the libraries, their data included."""
    packages = {info.name for folder in sys.path for info in Path(folder).glob("*.*-info")}
    files = [_files_digest(library, sorted(library.rglob("*"))) for library in libraries]
    return digest(repr((sys.version, sorted(packages), files)).encode())


class Kit:
    """The masters in a folder. With no `solutions/`, it is an ordinary nbgrader course."""

    def __init__(self, root: Path, course: Course) -> None:
        self.root, self.course, self.ordinary = root, course, None
        self.folder = root / "solutions"
        found = sorted(self.folder.glob("??/*.ipynb"), key=lambda path: (path.stem, path))
        self.paths = {(path.stem, path.parent.name): path for path in found}
        if (root / MANIFEST).exists() and not found:
            raise CourseError(f"{root} is a grading folder. Use --kit to name the course's own.")
        if not found and any((root / name).exists() for name in ("source", CONFIG_FILE)):
            from ..nbgrader_api.ordinary_course import OrdinaryCourse

            self.ordinary = OrdinaryCourse(root)
            self.folder = self.ordinary.source
            self.paths = {(name, "en"): path for name, path in self.ordinary.masters().items()}
            text = "".join(path.read_text("utf-8", "replace") for path in self.paths.values())
            self.course = Course(preload=sorted(set(PRELOADABLE.findall(text))))
        if not self.paths:
            raise CourseError(
                f"There are no lessons in {self.folder.resolve()}. Use --kit to name the folder "
                "that holds solutions/, or the source/ of an nbgrader course."
            )
        self.unusable: dict[str, str] = {}  # Why, for each of an ordinary course's drafts.
        self.prepared: dict[str, Any] = {}  # Slow to work out, so it is kept between runs.

    def load(self, out: Path | None = None) -> dict[str, Master]:
        """`out` is a grading folder in which an earlier run may have left its `prepared`."""
        inputs = self.ordinary.inputs() if self.ordinary else sorted(self.folder.rglob("*"))
        key = _files_digest(self.root, inputs) + _machine_digest(*self.course.folders)
        self.prepared = {"key": key, "notebooks": {}, "built": []}
        with suppress(OSError, ValueError, KeyError):
            if out and (earlier := json.loads((out / PREPARED).read_bytes()))["key"] == key:
                self.prepared = earlier
        documents = ["LICENSE.md", *(guide for guide, _name in self.course.guides.values())]
        bundled = frozenset(digest(p.read_bytes()) for x in documents for p in self.root.glob(x))
        masters: dict[str, Master] = {}
        for (name, lang), path in self.paths.items():
            try:
                notebook, lesson = self._read(name, lang)
            except Exception as error:  # nbgrader's steps fail in many ways.
                self.unusable[name] = f"Cannot read the master {path}: {error}"
                if not self.ordinary:
                    raise CourseError(self.unusable[name]) from error
                continue
            files = self.ordinary.support_files(name) if self.ordinary else ({}, {})
            master = masters.setdefault(name, Master(name, {}, {}, {}, *files, bundled))
            master.versions[lang], master.notebooks[lang] = lesson, notebook
            master.paths[lang] = path
        return masters

    def require_built(self, lessons: Sequence[str]) -> None:
        if not self.ordinary and (new := sorted(set(lessons) - set(self.prepared["built"]))):
            from ..build import require_built

            require_built(self.root, self.course, new)
            self.prepared["built"] += new

    def keep(self, out: Path, graded: list[Master]) -> None:
        """Leave in the grading folder what markers and the next run need."""
        write_text(out / PREPARED, json.dumps(self.prepared))
        for master in graded:
            for lang, notebook in master.notebooks.items():
                write_text(notebook_path(out / "masters" / lang, master.name), json.dumps(notebook))

    def _read(self, name: str, lang: str) -> tuple[Any, Lesson]:
        known, path = self.prepared["notebooks"], self.paths[name, lang]
        if (key := f"{lang}/{name}") not in known:
            known[key] = self.ordinary.generate(path) if self.ordinary else self._generate(path)
        master, blank = known[key]
        return master, Lesson(name, self.course, parse_notebook(blank), parse_notebook(master))

    def _generate(self, path: Path) -> tuple[Any, Any]:
        import nbformat

        from ..build.student import student_version

        master = nbformat.reader.reads(path.read_text(encoding="utf-8-sig"))
        master.metadata.setdefault("course", {"lesson": path.stem, "lang": path.parent.name})
        for cell in master.cells:
            cell.get("outputs", []).clear()
        return master, student_version(master, self.course)


def load_masters(kit: Path, course: Course) -> dict[str, Master]:
    return Kit(kit, course).load()


def with_points(masters: dict[str, Master], only: Sequence[str]) -> list[str]:
    """The lessons to grade."""
    return select(only, [name for name, master in masters.items() if master.lesson.graded])

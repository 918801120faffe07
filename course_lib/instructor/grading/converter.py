"""nbgrader's Autograde, with our repairs and kernels in place of its own."""

import logging
import shutil
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import LimitOutput
from traitlets import List

from ...i18n import N_, language
from ...submission.helpers import copy_files
from ...submission.kernel import Launch, OutOfTime, Session
from ...submission.lesson import split_test
from ...submission.marking import Marking, mark
from ...submission.matching import Match
from ...submission.notes import Note
from ...submission.reading import read_notebook
from ..atomic import write_text
from .choosing import Choice
from .examiner import Examiner
from .marker_view import DisarmProse, marker_view
from .masters import Master
from .record import Record, new_record


@dataclass(frozen=True)
class Kernels:
    """How student code is run."""

    launch: Launch
    seconds: float

    def mark(self, match: Match, helpers: dict[str, Path], inside: frozenset[str]) -> Marking:
        with (
            closing(Session(self.launch, helpers, self.seconds)) as student,
            closing(Session(self.launch, {}, self.seconds)) as tests,
            language(match.lesson.lang),
        ):
            return mark(match, student, Examiner(match.lesson, tests, inside))

    def tests_needing_live_objects(self, master: Master) -> frozenset[str]:
        """The ordinary tests that the master's own solution does not pass from another kernel."""
        lesson = master.lesson
        ordinary = [test.id for test in lesson.of_kind("test") if split_test(test.master).ordinary]
        if not ordinary:
            return frozenset()
        match = Match(read_notebook(master.paths[lesson.lang]), lesson)
        apart = self.mark(match, {}, frozenset()).marks
        doubtful = frozenset(id for id in ordinary if not apart[id].passed)
        inside = self.mark(match, {}, doubtful).marks if doubtful else apart
        return frozenset(id for id in doubtful if inside[id].score > apart[id].score)


class IsolatedAutograde(Autograde):
    """Turns one chosen upload into its submitted and autograded notebooks, and a `Record`."""

    autograde_preprocessors = List([DisarmProse, LimitOutput])

    def __init__(self, out: Path, kernels: Kernels) -> None:
        super().__init__(CourseDirectory(root=str(out)), log=logging.getLogger(__name__))
        self.kernels = kernels
        self.exporter = self.exporter_class(parent=self, config=self.config)
        self.exporter.optimistic_validation = True
        self._sanitizing = False
        self._init_preprocessors()

    def notebook(self, folder: str, student: str, lesson: str) -> Path:
        return Path(self.coursedir.format_path(folder, student, lesson), f"{lesson}.ipynb")

    def submit(self, student: str, lesson: str, choice: Choice) -> None:
        """Keep the upload, byte for byte, where nbgrader expects it."""
        target = self.notebook("submitted", student, lesson)
        shutil.rmtree(target.parent, ignore_errors=True)
        copy_files({**choice.helpers, target.name: choice.upload.path}, target.parent)

    def convert(
        self, student: str, master: Master, choice: Choice, inside: frozenset[str]
    ) -> Record:
        lesson = master.version(choice.match.lesson.lang if choice.match else "en")
        match = choice.match if choice.match and choice.match.lesson is lesson else None
        marking, graded = Marking(), False
        if match:
            try:
                marking, graded = self.kernels.mark(match, choice.helpers, inside), True
            except OutOfTime as error:
                marking.notes.append(error.args[0])
        elif choice.match:
            message = N_("The kit's languages differ in this lesson's exercises.")
            marking.notes.append(Note(message, review=True))
        marking.notes[:0] = choice.notes
        resources = self.init_single_notebook_resources(
            str(self.notebook("autograded", student, master.name))
        )
        view = marker_view(lesson, match, marking)
        self.write_single_notebook(*self.exporter.from_notebook_node(view, resources))
        return new_record(lesson, match, marking, graded)

    def write_single_notebook(self, output: str, resources: Any) -> None:
        ids = resources["nbgrader"]
        write_text(self.notebook("autograded", ids["student"], ids["assignment"]), output)

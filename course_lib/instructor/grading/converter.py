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

from ...errors import CourseError
from ...i18n import N_, language
from ...submission.helpers import copy_files
from ...submission.kernel import Launch, OutOfTime, Session
from ...submission.lesson import Lesson, split_test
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
        lesson = choice.match.lesson if choice.match else master.lesson
        marking, graded = self._mark(master, choice, inside)
        marking.notes[:0] = choice.notes
        shown = lesson if _same_exercises(lesson, master.lesson) else master.lesson
        match = choice.match if shown is lesson else None
        resources = self.init_single_notebook_resources(
            str(self.notebook("autograded", student, master.name))
        )
        view = marker_view(shown, match, marking)
        self.write_single_notebook(*self.exporter.from_notebook_node(view, resources))
        return new_record(shown, match, marking, graded)

    def write_single_notebook(self, output: str, resources: Any) -> None:
        ids = resources["nbgrader"]
        write_text(self.notebook("autograded", ids["student"], ids["assignment"]), output)

    def _mark(self, master: Master, choice: Choice, inside: frozenset[str]) -> tuple[Marking, bool]:
        if not choice.match:
            return Marking(), False
        try:
            if _same_exercises(choice.match.lesson, master.lesson):
                return self.kernels.mark(choice.match, choice.helpers, inside), True
            note = Note(N_("The kit's languages differ in this lesson's exercises."), review=True)
        except OutOfTime as error:
            note = error.args[0]
        except CourseError:  # No kernel can be started: that is not this student's fault.
            raise
        except Exception as error:  # One submission never stops the run.
            message = N_("The grader could not handle this notebook: {error}.")
            note = Note(message, review=True, error=type(error).__name__)
            self.log.debug("Grading failed", exc_info=True)
        return Marking(notes=[note]), False


def _same_exercises(a: Lesson, b: Lesson) -> bool:
    return [(p.id, p.points) for p in a.graded] == [(p.id, p.points) for p in b.graded]

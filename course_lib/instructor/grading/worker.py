"""Grading one student's uploads, in a worker process."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import psutil

from ...errors import CourseError
from ...i18n import N_, set_language
from ...submission.notes import Note
from ..records import Student, Upload
from .choosing import Choice, choose
from .converter import IsolatedAutograde, Kernels
from .masters import Master
from .record import Record


@dataclass
class Outcome:
    student: Student
    records: dict[str, Record] = field(default_factory=dict)  # Of the lessons graded just now.
    unchanged: int = 0
    kept: list[str] = field(default_factory=list)  # Lessons handed in before, but not this time.
    notes: list[str] = field(default_factory=list)


@dataclass
class Worker:
    out: Path
    masters: dict[str, Master]
    fingerprints: dict[str, str]  # Of the lessons being graded.
    inside: dict[str, frozenset[str]]  # Their tests that run in the student's kernel.
    kernels: Kernels
    scratch: str  # Holds the kernels' folders, so that one sweep clears up after a killed worker.

    def grade(self, student: Student, before: dict[str, tuple[str, str]]) -> Outcome:
        """`before` has the fingerprints of the work and the kit behind each earlier grade."""
        converter = IsolatedAutograde(self.out, self.kernels)
        try:
            choices, strays = choose(student.uploads, self.masters, list(self.fingerprints))
        except Exception as error:  # One submission never stops the run.
            choices, strays = {}, [_mishap(error)]
        outcome = Outcome(student, notes=list(map(str, strays)))
        for name in self.fingerprints:
            if name in choices or name in before:
                record = self._lesson(
                    converter, student.id, name, choices.get(name), before.get(name)
                )
                outcome.records.update({name: record} if record else {})
                outcome.unchanged += not record
                outcome.kept += [] if name in choices else [name]
        return outcome

    def _lesson(
        self,
        converter: IsolatedAutograde,
        student: str,
        name: str,
        choice: Choice | None,
        before: tuple[str, str] | None,
    ) -> Record | None:
        """A new record, or None if the last stands. With no `choice`, the last upload counts."""
        master, kit, inside = self.masters[name], self.fingerprints[name], self.inside[name]
        work = before[0] if before else ""
        try:
            work = choice.fingerprint() if choice else work
            if before == (work, kit) and converter.notebook("autograded", student, name).exists():
                return None
            if choice:
                converter.submit(student, name, choice)
            record = converter.convert(
                student, master, choice or self._earlier(converter, student, name), inside
            )
        except CourseError:  # No kernel, or no room on the disk: that is not this student's fault.
            raise
        except Exception as error:
            nothing = Choice(Upload(name, Path()), None, [_mishap(error)])
            record = converter.convert(student, master, nothing, inside)
        # What could be read, and yet not graded, is tried again by the next run.
        settled = record.graded or (choice and not choice.match)
        return replace(record, work=work, kit=kit if settled else "")

    def _earlier(self, converter: IsolatedAutograde, student: str, lesson: str) -> Choice:
        notebook = converter.notebook("submitted", student, lesson)
        files = filter(Path.is_file, notebook.parent.rglob("*"))
        uploads = tuple(Upload(p.relative_to(notebook.parent).as_posix(), p) for p in files)
        gone = Note(N_("The earlier upload is no longer in the grading folder."), review=True)
        choices = choose(uploads, self.masters, [lesson])[0]
        return choices.get(lesson, Choice(Upload(notebook.name, notebook), None, [gone]))


def _mishap(error: Exception) -> Note:
    message = N_("The grader could not handle this notebook: {error}.")
    return Note(message, review=True, error=type(error).__name__)


_worker: Worker


def adopt(worker: Worker) -> None:
    """Set up a worker process, which ends with its parent even if that is killed."""
    global _worker
    _worker = worker
    tempfile.tempdir = worker.scratch
    set_language("en")
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
        stop(psutil.Process().children(recursive=True))
        shutil.rmtree(worker.scratch, ignore_errors=True)
        os._exit(1)

    threading.Thread(target=follow_parent, daemon=True).start()


def stop(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


def grade_student(student: Student, before: dict[str, tuple[str, str]]) -> Outcome:
    return _worker.grade(student, before)

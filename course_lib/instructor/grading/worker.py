"""Grading one student's uploads, in a worker process."""

import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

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
        choices, strays = choose(student.uploads, self.masters, list(self.fingerprints))
        outcome = Outcome(student, notes=list(map(str, strays)))
        for name, kit in self.fingerprints.items():
            if name in choices:
                work = choices[name].fingerprint()
            elif name in before:
                outcome.kept.append(name)
                work = before[name][0]
            else:
                continue
            shown = converter.notebook("autograded", student.id, name).exists()
            if shown and before.get(name) == (work, kit):
                outcome.unchanged += 1
                continue
            if name in choices:
                converter.submit(student.id, name, choices[name])
            choice = choices.get(name) or self._earlier(converter, student.id, name)
            record = converter.convert(student.id, self.masters[name], choice, self.inside[name])
            # What was readable and yet could not be graded is tried again by the next run.
            record.work, record.kit = work, kit if record.graded or not choice.match else ""
            outcome.records[name] = record
        return outcome

    def _earlier(self, converter: IsolatedAutograde, student: str, lesson: str) -> Choice:
        notebook = converter.notebook("submitted", student, lesson)
        files = filter(Path.is_file, notebook.parent.rglob("*"))
        uploads = tuple(Upload(p.relative_to(notebook.parent).as_posix(), p) for p in files)
        gone = Note(N_("The earlier upload is no longer in the grading folder."), review=True)
        choices = choose(uploads, self.masters, [lesson])[0]
        return choices.get(lesson, Choice(Upload(notebook.name, notebook), None, [gone]))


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

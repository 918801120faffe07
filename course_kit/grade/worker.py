"""Grading one student's uploads, in a worker process."""

import errno
import json
import multiprocessing
import os
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import psutil

from ..atomic import write_text
from ..errors import CourseError
from ..i18n import N_, set_language
from ..nbgrader_api.layout import notebook_path
from ..submission.lesson import Lesson
from ..submission.marking import Marking
from ..submission.matching import Match
from ..submission.notes import Note
from ..submission.support_files import copy_files
from .autograde import Autograder, Run
from .choosing import ChosenWork, choose, remarks_on
from .gradebook import Standing
from .history import History, digest
from .lesson_record import LessonRecord
from .masters import Master
from .sorting import mishap, sort_history

# Makes the autograded notebook.
View = Callable[[Lesson, Match | None, Marking], dict[str, Any]]

DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO)
WITHDRAWN = ChosenWork(
    {}, [Note(N_("The earlier upload is no longer in the grading folder."), review=True)]
)


@dataclass
class Outcome:
    standing: Standing
    records: dict[str, LessonRecord] = field(default_factory=dict)  # Those graded just now.
    unchanged: int = 0


@dataclass
class Worker:
    out: Path
    source: str  # Of this run's deliveries.
    masters: dict[str, Master]
    graders: dict[str, Autograder]  # Of the lessons being graded.
    fingerprints: dict[str, str]
    kit: str  # A digest of all the masters, each of which a file might be taken for.
    view: View
    scratch: str  # Holds the kernels' folders, so that one sweep clears up after a killed worker.

    def grade(self, standing: Standing, before: dict[str, LessonRecord]) -> Outcome:
        student, outcome = standing.student, Outcome(standing)
        stored = History(self.out, student.id)
        now = {digest(upload.path.read_bytes()) for upload in student.uploads}
        before = {name: record for name, record in before.items() if name in self.graders}
        state = self._state(stored, now, before)
        if state == standing.state and not any(record.retry for record in before.values()):
            return Outcome(standing, unchanged=len(before))
        history = sort_history(stored, self.masters)
        concerned = sorted({name for delivery in history for name in delivery.concerns})
        standing.remarks = {name: remarks_on(history, name) for name in concerned}
        standing.kept = [name for name in standing.kept if name not in self.graders]
        for name in self.graders:
            chosen = choose(history, name)
            if chosen is None and name not in before:
                continue
            record = self._lesson(student.id, name, chosen or WITHDRAWN, before.get(name))
            outcome.records.update({name: record} if record else {})
            outcome.unchanged += not record
            copies = {c.file.digest for delivery in history for c in delivery.copies.get(name, [])}
            # A folder of late work is not expected to hold the whole class's.
            expected = any(d.delivery.source == self.source and name in d.concerns for d in history)
            standing.kept += [name] if chosen and expected and not copies & now else []
        standing.state = self._state(stored, now, before | outcome.records)
        return outcome

    def _state(self, stored: History, now: set[str], records: dict[str, LessonRecord]) -> str:
        """A digest of all that `grade` goes by. While it stays, no notebook needs to be read."""
        paths = [stored.path(file) for delivery in stored.deliveries for file in delivery.files]
        files = [path.exists() and (path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
        shown = self.out / "autograded" / stored.folder.name
        graded = [(k, v.work, v.kit, notebook_path(shown, k).exists()) for k, v in records.items()]
        run = self.source, self.fingerprints, self.kit
        return digest(ascii((stored.deliveries, files, sorted(now), sorted(graded), run)).encode())

    def _lesson(
        self, student: str, name: str, chosen: ChosenWork, before: LessonRecord | None
    ) -> LessonRecord | None:
        """A new record, or None if the last stands."""
        kit, work = self.fingerprints[name], chosen.fingerprint()
        shown = notebook_path(self.out / "autograded" / student, name).exists()
        same = before if before and shown and (before.work, before.kit) == (work, kit) else None
        if same and not same.retry:
            return None
        try:
            run = self.graders[name].grade(chosen)
            if same and run.marking.retry and run.at_most < same.at_most:
                return None  # A second try on a busier machine takes nothing away.
            self._write(student, chosen, run)
        except Exception as error:  # One submission never stops the run.
            if isinstance(error, CourseError) or getattr(error, "errno", 0) in DISK_ERRORS:
                raise  # No kernel, or no room: that is not this student's fault.
            run = Run(self.masters[name].lesson, marking=Marking(notes=[mishap(error)], retry=True))
            self._write(student, chosen, run)
        return replace(run.record(), work=work, kit=kit)

    def _write(self, student: str, chosen: ChosenWork, run: Run) -> None:
        """Put the graded upload, byte for byte, and the marker's view where nbgrader has them."""
        submitted, shown = (
            notebook_path(self.out / folder / student, run.lesson.name)
            for folder in ("submitted", "autograded")
        )
        if run.copy:
            for old in submitted.parent.glob("*"):  # Other notebooks are other lessons.
                if old.is_dir():
                    shutil.rmtree(old)
                elif old.suffix != ".ipynb":
                    old.unlink()
            beside = (chosen.contenders | chosen.previous)[run.copy]
            copy_files(beside | {submitted.name: run.copy.path}, submitted.parent)
        prose = "".join(part.master for part in run.lesson.parts if not part.runs)
        given = self.masters[run.lesson.name].files({})
        copy_files({name: path for name, path in given.items() if name in prose}, shown.parent)
        view = self.view(run.lesson, run.match, run.marking)
        write_text(shown, json.dumps(view, ensure_ascii=False))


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


def grade_student(standing: Standing, before: dict[str, LessonRecord]) -> Outcome:
    return _worker.grade(standing, before)

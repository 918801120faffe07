"""One run of `cluster-course grade`."""

import multiprocessing
import os
import shutil
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock, Timeout

from ...errors import CourseError
from ...i18n import LANGUAGES
from ...submission.kernel import CELL_SECONDS, Launch, launch_plain
from ...submission.marking import Marking
from ..intake import collect
from ..publish import publish
from ..publish.grades import Grade
from ..records import Student
from .converter import Kernels
from .folder import Manifest, check_destination, open_folder
from .gradebook import Gradebook, create_gradebook
from .masters import Master, load_masters, select
from .record import new_record
from .register import register
from .worker import Outcome, Worker, adopt, grade_student, stop

MAX_JOBS = 8
Progress = Callable[[int, int], None]  # Students done, and students in all.


@dataclass
class Summary:
    lessons: list[str]
    inside: list[str]  # Ordinary tests that had to run in the students' kernels.
    graded: int = 0
    unchanged: int = 0
    grades: list[Grade] = field(default_factory=list)


def grade(
    submissions: Path,
    out: Path,
    *,
    kit: Path,
    launch: Launch,
    only: Sequence[str] = (),
    cell_timeout: float = CELL_SECONDS,
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Grade what has changed since the last run into `out`, and publish the whole class."""
    submissions, out = submissions.resolve(), out.resolve()
    check_destination(out, submissions)
    masters = load_masters(kit)
    isolated = launch is not launch_plain
    fingerprints = {
        n: masters[n].fingerprint(cell_timeout, isolated) for n in select(masters, only)
    }
    with (
        _working_in(out) as staging,
        tempfile.TemporaryDirectory(prefix="grading-", ignore_cleanup_errors=True) as scratch,
    ):
        students = collect(submissions, staging)
        manifest = open_folder(out, {name: _not_handed_in(masters[name]) for name in fingerprints})
        kernels = Kernels(launch, cell_timeout)
        inside = {name: kernels.tests_needing_live_objects(masters[name]) for name in fingerprints}
        summary = Summary(list(fingerprints), sorted(id for ids in inside.values() for id in ids))
        create_gradebook(out)
        worker = Worker(out, masters, fingerprints, inside, kernels, scratch)
        with Gradebook(out) as gradebook:
            # Whoever was graded before and is not among these submissions stays in the class.
            absent = gradebook.roster()
            for student in students:
                absent.pop(student.id, None)
            students += [student for student, _said in absent.values()]
            progress(0, len(students))
            with closing(_outcomes(worker, students, gradebook, jobs, isolated)) as outcomes:
                for done, outcome in enumerate(outcomes, start=1):
                    if outcome.student.id in absent:
                        outcome.notes = absent[outcome.student.id][1]["notes"]
                    _save(outcome, worker, gradebook, manifest)
                    summary.graded += len(outcome.records)
                    summary.unchanged += outcome.unchanged
                    progress(done, len(students))
            gradebook.note_shared_ids()
        manifest.finished = True
        manifest.write(out)
        summary.grades = publish(out)
    return summary


def _not_handed_in(master: Master) -> dict[str, Any]:
    """In each language, the record of a student who has no notebook for this lesson."""
    lessons = {lang: master.version(lang) for lang in LANGUAGES}
    return {lang: asdict(new_record(x, None, Marking(), True)) for lang, x in lessons.items()}


def _save(outcome: Outcome, worker: Worker, gradebook: Gradebook, manifest: Manifest) -> None:
    """Save a student's outcome, after any lesson of theirs that is new to the gradebook."""
    for name in outcome.records:
        fingerprint = worker.fingerprints[name]
        if manifest.registered.pop(name, None) != fingerprint:
            manifest.write(worker.out)
            gradebook.outdate(name, fingerprint)
            register(worker.masters[name], worker.out, gradebook)
        manifest.registered[name] = fingerprint
    gradebook.save(outcome.student, outcome.records, kept=outcome.kept, notes=outcome.notes)


@contextmanager
def _working_in(out: Path) -> Iterator[Path]:
    """Keep other runs out of the folder, and yield a place in it for unpacking archives."""
    out.mkdir(parents=True, exist_ok=True)
    staging = out / ".staging"
    try:
        lock = FileLock(out / ".lock").acquire(timeout=3)
    except Timeout:
        raise CourseError(f"Another run is grading into {out}. Wait for it to end.") from None
    with lock:
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            yield staging
        finally:
            shutil.rmtree(staging, ignore_errors=True)


def _outcomes(
    worker: Worker, students: list[Student], gradebook: Gradebook, jobs: int | None, fork: bool
) -> Generator[Outcome, None, None]:
    """Each student's outcome, as soon as it is ready."""
    jobs = min(jobs or min(os.cpu_count() or 1, MAX_JOBS), len(students))
    context = multiprocessing.get_context("fork" if fork else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, context, adopt, (worker,)) as pool:
        try:
            futures = (
                pool.submit(grade_student, s, gradebook.fingerprints(s.id)) for s in students
            )
            for future in as_completed(futures):
                yield future.result()
        except BaseException as error:  # Ctrl+C must not wait for the students in the queue.
            for child in set(multiprocessing.active_children()) - others:
                with suppress(psutil.NoSuchProcess):
                    process = psutil.Process(child.pid)
                    stop([*process.children(recursive=True), process])
            if isinstance(error, BrokenProcessPool):
                raise CourseError("A grading process was killed. Run again to go on.") from error
            raise

"""One run of `cluster-course grade`."""

import json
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

from ..atomic import write_text
from ..course import named
from ..errors import CourseError
from ..i18n import LANGUAGES
from ..lms.intake import collect
from ..nbgrader_api.layout import notebook_path
from ..nbgrader_api.tables import DATABASE
from ..publish.grades import Grade
from ..settings import assigned
from ..students import Student
from ..submission.kernel import CELL_SECONDS, Launch, launch_plain
from .autograde import Autograder, Run
from .folder import MANIFEST, Manifest, begin_run, check_destination
from .gradebook import Gradebook, Standing
from .history import History, digest
from .masters import Kit, Master, with_points
from .migration import begin_history, open_manifest
from .people.arrivals import note_download
from .results import publish
from .roster import Listed
from .sorting import lessons_handed_in
from .worker import Outcome, View, Worker, adopt, grade_student, stop

MAX_JOBS = 8
Progress = Callable[[int, int], None]  # Students done, and students in all.


@dataclass
class Summary:
    lessons: list[str]
    batch: list[str]  # Those that were named, or else those that these submissions hold.
    added: list[str]  # Lessons that joined others in the folder, and so changed every total.
    problems: list[str]  # With the masters, or with a lesson that was left out.
    inside: list[str] = field(default_factory=list)  # Tests that ran in the students' kernels.
    graded: int = 0
    unchanged: int = 0
    retry: int = 0  # Notebooks that the next run will try again.
    grades: list[Grade] = field(default_factory=list)


def grade(
    submissions: Path,
    out: Path,
    *,
    kit: Kit,
    launch: Launch,
    view: View,
    only: Sequence[str] = (),
    roster: list[Listed] | None = None,
    cell_timeout: float = CELL_SECONDS,
    jobs: int | None = None,
    progress: Progress = lambda done, total: None,
) -> Summary:
    """Grade what has changed since the last run into `out`, and publish the whole class."""
    submissions, out = submissions.resolve(), out.resolve()
    check_destination(out, submissions)
    masters, isolated = kit.load(out), launch is not launch_plain
    for name in (name for wanted in only for name in named(wanted, kit.unusable)):
        raise CourseError(kit.unusable[name])
    chosen = with_points(masters, only)
    with (
        _working_in(out) as staging,
        tempfile.TemporaryDirectory(prefix="grading-", ignore_cleanup_errors=True) as scratch,
    ):
        students = collect(submissions, staging)
        manifest = open_manifest(out) if (out / MANIFEST).exists() else Manifest()
        manifest.offered = manifest.offered or list(masters)
        chosen, batch, left_out = (
            (chosen, chosen, []) if only else _unnamed(students, masters, manifest, kit)
        )
        for name in chosen:
            masters[name].require_definitions()
        kit.require_built(chosen)
        if (out / DATABASE).exists():
            _require_marked_cells(out, [masters[name] for name in chosen])
        added = [name for name in chosen if manifest.lessons and name not in manifest.lessons]
        blanks = {name: _not_handed_in(masters[name]) for name in chosen}
        begin_run(out, manifest, blanks, batch := batch or chosen)
        kit.keep(out, [masters[name] for name in chosen])
        summary = Summary(chosen, batch, added, [*left_out, *kit.unusable.values()])
        graders = {name: Autograder(masters[name], launch, cell_timeout) for name in chosen}
        for name, grader in graders.items():
            if failed := grader.try_master():
                summary.problems.append(f"The master of {name} fails its own {', '.join(failed)}.")
            summary.inside += sorted(grader.inside)
        fingerprints = {name: masters[name].fingerprint(cell_timeout, isolated) for name in chosen}
        source, key = digest(os.fsencode(submissions))[:12], kit.prepared["key"]
        worker = Worker(out, source, masters, graders, fingerprints, key, view, scratch)
        with Gradebook(out) as gradebook:
            gradebook.create()
            before = [standing.student for standing in gradebook.roster().values()]
            students = note_download(out, students, before, batch, roster)
            accounts = _take_in(students, source, batch, out, gradebook)
            progress(0, len(accounts))
            with closing(_outcomes(worker, accounts, gradebook, jobs, isolated)) as outcomes:
                for done, outcome in enumerate(outcomes, start=1):
                    _save(outcome, worker, gradebook, manifest)
                    summary.graded += len(outcome.records)
                    summary.unchanged += outcome.unchanged
                    summary.retry += sum(record.retry for record in outcome.records.values())
                    progress(done, len(accounts))
        manifest.finished = True
        manifest.write(out)
        summary.grades = publish(out, kit.course)
    return summary


def _unnamed(
    students: list[Student], masters: dict[str, Master], manifest: Manifest, kit: Kit
) -> tuple[list[str], list[str], list[str]]:
    """With no --only: the lessons to grade, those of them handed in, and why others are left out.

    A new folder takes what is assigned. Another lesson changes every maximum, so it joins only if
    it is assigned and handed in, and the kit had it when the folder was made.
    """
    lessons, handed_in = with_points(masters, ()), lessons_handed_in(students, masters)
    why = {name: "is newer than this folder" for name in lessons if name not in manifest.offered}
    why |= dict.fromkeys(set(lessons) - set(assigned(kit.root, lessons)), "is not assigned")
    why = {name: reason for name, reason in why.items() if name not in manifest.lessons}
    batch = [name for name in handed_in if name not in why]
    left_out = [f"{x} {why[x]}. To count it, add --only {x}" for x in handed_in if x in why]
    lessons = [name for name in lessons if name not in why]
    if manifest.lessons or kit.ordinary:
        lessons = [name for name in lessons if name in manifest.lessons or name in batch]
    if not lessons or (left_out and not batch):
        nothing = ["The submissions hold no work on any lesson.", *kit.unusable.values()]
        raise CourseError("\n".join(left_out or nothing))
    return lessons, batch, left_out


def _require_marked_cells(out: Path, masters: list[Master]) -> None:
    """Refuse, while the folder is still as it was, a lesson that would take marks away."""
    with Gradebook(out) as gradebook:
        gradebook.create()
        cells = [gradebook.marked_cells(master.name) for master in masters]
    for master, marked in zip(masters, cells, strict=True):
        roles = {part.id: part.blank.nbgrader for part in master.lesson.parts}
        if gone := sorted({id for id, role in marked if not roles.get(id, {}).get(role)}):
            raise CourseError(
                f"{master.name} no longer has {', '.join(gone)}, on which you have left marks or "
                "comments. Put it back in the lesson, or grade into a new --out."
            )


def _take_in(
    students: list[Student], source: str, batch: list[str], out: Path, gradebook: Gradebook
) -> list[Standing]:
    """Add the uploads to each student's history. Whoever handed in before stays in the class."""
    roster = gradebook.roster()
    for standing in roster.values():
        begin_history(out, standing)
    for student in students:
        history = History(out, student.id)
        history.add(student, source, batch)
        history.save()
        standing = roster.setdefault(student.id, Standing(student))
        standing.student = student
        gradebook.enrol(standing)
    gradebook.commit()
    return list(roster.values())


def _not_handed_in(master: Master) -> dict[str, Any]:
    """In each language, the record of a student who has no notebook for this lesson."""
    languages = sorted({*LANGUAGES, *master.versions})
    return {lang: asdict(Run(master.version(lang), graded=True).record()) for lang in languages}


def _save(outcome: Outcome, worker: Worker, gradebook: Gradebook, manifest: Manifest) -> None:
    """Save a student's outcome, after any lesson of theirs that is new to the gradebook."""
    for name in outcome.records:
        fingerprint = worker.fingerprints[name]
        if manifest.registered.pop(name, None) != fingerprint:
            manifest.write(worker.out)
            gradebook.outdate(name, fingerprint)
            _register(worker.masters[name], worker.out)
        manifest.registered[name] = fingerprint
    gradebook.save(outcome.standing, outcome.records)


def _register(master: Master, out: Path) -> None:
    from ..nbgrader_api.assignments import register

    source = notebook_path(out / "source", master.name)
    write_text(source, json.dumps(master.notebooks[master.lesson.lang], indent=1))
    register(master.name, source, out)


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
    worker: Worker, students: list[Standing], gradebook: Gradebook, jobs: int | None, fork: bool
) -> Generator[Outcome, None, None]:
    """Each student's outcome, as soon as it is ready."""
    jobs = min(jobs or min(os.cpu_count() or 1, MAX_JOBS), len(students))
    context = multiprocessing.get_context("fork" if fork else "spawn")
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(jobs, context, adopt, (worker,)) as pool:
        try:
            futures = (
                pool.submit(grade_student, s, gradebook.graded(s.student.id)) for s in students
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

"""Final grades, and the files that take them back to the LMS."""

import zipfile
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path

from ..atomic import replacing, write_text
from ..errors import CourseError, cause
from ..publish import write_feedback
from ..publish.feedback import PAGE, feedback_page, unmarked_as_zero
from ..publish.grades import Grade, as_csv, as_text, grade_of
from ..spreadsheet import TableError, plain, read_table
from ..students import StudentResult
from .assignment import all_accounts, choose_lessons, handed_in, narrow
from .grade_file import GradeFile, NoRow, Slot
from .scales import Scale
from .systems import SYSTEMS

__all__ = ["Export", "Scale", "Waivers", "export"]

FINAL, FILLED, FEEDBACK = "final_grades.csv", "{}_grades.csv", "{}_feedback.zip"


@dataclass(frozen=True)
class Waivers:
    """What the instructor has said may go out, although it would be held back."""

    reviewed: Collection[str] = ()  # Rows, or accounts of theirs.
    pending: bool = False  # Unmarked answers count as 0.
    overwrite: bool = False  # Replace grades that the LMS's file already has.


@dataclass
class Export:
    lessons: list[str]
    grades: list[Grade]  # In those lessons, of the students who came in a download of them.
    target: GradeFile | None
    final: dict[str, Decimal] = field(default_factory=dict)  # By student id.
    # Why, by student id. A group is in both if only some of its members are held back.
    held: dict[str, str] = field(default_factory=dict)
    absent: int = 0  # People in the LMS's file who have no submission.
    no_page: list[str] = field(default_factory=list)  # Final, but not in the feedback ZIP.
    files: list[Path] = field(default_factory=list)


def export(
    results: list[StudentResult],
    out: Path,
    scale: Scale,
    waivers: Waivers,
    *,
    batches: list[list[str]],
    only: Sequence[str] = (),
    file: Path | None = None,
    assignment: str | None = None,
) -> Export:
    """Write one assignment's final grades into `out`/export. The LMS's own file is only read.

    `batches` has the lessons that were graded together, oldest first.
    """
    folder = out / "export"
    _clear(folder, file)
    row_of = {a.student.id: r.student.id for r in results for a in (*r.accounts, r)}
    if unknown := set(waivers.reviewed) - set(row_of):
        raise CourseError(f"grades.csv has no student {', '.join(map(repr, sorted(unknown)))}.")
    waivers = replace(waivers, reviewed={row_of[id] for id in waivers.reviewed})
    if assignment and not file:
        raise CourseError("--assignment names a column of the LMS's file, and none was given.")
    target = read_grade_file(file, assignment) if file else None
    accounts = all_accounts(results)
    takes_pages = any(SYSTEMS[a.student.lms].feedback_folder for a in accounts if a.student.lms)
    lessons = choose_lessons(accounts, only, batches, for_lms=bool(target) or takes_pages)
    wholes, results = results, narrow(results, lessons, target)
    scale.check(target.top if target else None)

    done = Export(lessons, [grade_of(result) for result in results], target)
    _settle(done, results, target, scale, waivers)
    if waivers.pending:  # The pages have to agree with the grades that go out.
        results = [unmarked_as_zero(result, lessons) for result in results]
        for page in (unmarked_as_zero(r, lessons) for r in wholes if r.student.id in done.final):
            write_feedback(out, page, grade_of(page))

    done.files.append(folder / FINAL)
    write_text(done.files[-1], _table(done))
    if target:
        done.files.append(folder / FILLED.format(target.lms))
        write_text(done.files[-1], target.filled_in())
    for lms in SYSTEMS:
        _write_feedback(done, results, lms, folder / FEEDBACK.format(lms))
    return done


def _write_feedback(done: Export, results: list[StudentResult], lms: str, path: Path) -> None:
    theirs = [result for result in results if result.student.lms == lms]
    if not (theirs and (folder_of := SYSTEMS[lms].feedback_folder)):
        return
    done.files.append(path)
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for result in (result for result in theirs if result.student.id in done.final):
            name = f"{folder_of(result.student)}/{PAGE}"
            if not result.student.lms_id:
                done.no_page.append(result.student.id)
            elif name not in archive.NameToInfo:  # A group's members share one.
                page = feedback_page(result, grade_of(result))
                archive.writestr(name, page.encode("utf-8", "replace"))


def _clear(folder: Path, given: Path | None) -> None:
    """Remove the last export first, so that it cannot pass for this one even if this one stops."""
    if given and given.resolve().parent == folder.resolve():
        raise CourseError(f"Move {given.name} out of {folder}, where files are replaced.")
    for name in (FINAL, *map(FILLED.format, SYSTEMS), *map(FEEDBACK.format, SYSTEMS)):
        try:
            (folder / name).unlink(missing_ok=True)
        except OSError as error:
            raise CourseError(f"Cannot replace {folder / name}: {cause(error)}") from error


def read_grade_file(path: Path, assignment: str | None) -> GradeFile:
    """Its headings say which LMS it is from."""
    kinds = [system.grade_file for system in SYSTEMS.values()]
    expected = ", or ".join(kind.expected for kind in kinds)
    try:
        table = read_table(path, lambda c: any(k.is_header(c) for k in kinds), expected, whole=True)
    except TableError as error:
        raise CourseError(f"Cannot fill in {path}. {error}") from error
    kind = next(kind for kind in kinds if kind.is_header([*map(plain, table.header)]))
    return kind(path, table, assignment)


def _settle(
    done: Export,
    results: list[StudentResult],
    target: GradeFile | None,
    scale: Scale,
    waivers: Waivers,
) -> None:
    """Decide which grades are final, and fill them in."""
    slots, unmatched = _match(results, target) if target else ({}, {})
    if target:
        done.absent = len(set(target.slots.values()).difference(*slots.values()))
    listed = [result for result in results if result.student.id not in unmatched] or results
    unset = sorted(set(done.lessons) - set(handed_in(listed)))
    for grade in done.grades:
        who = grade.student.id
        why = _not_final(grade, unset, waivers) or unmatched.get(who, "")
        if grade.score is not None and not why:
            value = scale.grade(grade.score, grade.max_score, target.top if target else None)
            why = _fill(target, slots[who], value, waivers) if target else ""
            if not why or any(slot.filled for slot in slots[who]):
                done.final[who] = value
        if why:
            done.held[who] = why


def _match(
    results: list[StudentResult], target: GradeFile
) -> tuple[dict[str, list[Slot]], dict[str, str]]:
    """Each submission's rows of the file, and why those of some cannot be filled in."""
    slots, unmatched = {}, {}
    for result in results:
        try:
            slots[result.student.id] = target.slots_of(result.student)
        except NoRow as why:
            unmatched[result.student.id] = str(why)
    claims = defaultdict(set)  # The members of a group make one and the same claim.
    for result in results:
        work = tuple(x.account or result.student.id for x in result.lessons if x.submitted)
        for slot in slots.get(result.student.id, ()):
            claims[slot].add(work or result.student.id)
    for who, found in slots.items():
        if shared := [slot.label for slot in found if len(claims[slot]) > 1]:
            unmatched[who] = f"another submission is also {shared[0]}'s"
    return slots, unmatched


def _not_final(grade: Grade, unset: list[str], waivers: Waivers) -> str:
    if grade.score is None or not grade.max_score:
        return "could not be graded: see the notes in grades.csv"
    reasons = []
    if grade.pending and not waivers.pending:
        reasons.append("answers await marking: run `mark`")
    if grade.student.id not in waivers.reviewed:
        if grade.status == "review":
            reasons.append("needs review: settle it in `mark`, or use --reviewed")
        if unset:
            reasons.append(f"nobody handed in {', '.join(unset)}: choose lessons with --only")
    return "; ".join(reasons)


def _fill(target: GradeFile, slots: list[Slot], value: Decimal, waivers: Waivers) -> str:
    """Give the grade to a student or to each member of a group, and say where it did not go."""
    reasons = [(slot.label, target.fill(slot, value, waivers.overwrite)) for slot in slots]
    return "; ".join(f"{name}: {why}" if slots[1:] else why for name, why in reasons if why)


def _table(done: Export) -> str:
    rows = [["student", "name", "grade", "held_back"]]
    for student in (grade.student for grade in done.grades):
        grade, why = done.final.get(student.id, ""), done.held.get(student.id, "")
        rows.append([as_text(student.id), as_text(student.name), str(grade), as_text(why)])
    return as_csv(rows)

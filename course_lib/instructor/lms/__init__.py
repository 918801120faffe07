"""Final grades, and the files that take them back to Moodle or Canvas."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

from ...errors import CourseError
from ..atomic import write_text
from ..publish.grades import Grade, as_csv, as_text
from ..records import Student
from . import canvas, moodle
from .scales import Scale
from .sheet import Sheet, read_number

__all__ = ["Export", "Scale", "Waivers", "export"]


@dataclass(frozen=True)
class Waivers:
    """What the instructor has said may go out, although it would be held back."""

    reviewed: Collection[str] = ()  # Student ids.
    pending: bool = False  # Unmarked answers count as 0.
    overwrite: bool = False  # Replace grades that the LMS's file already has.


@dataclass
class Export:
    final: dict[str, Decimal] = field(default_factory=dict)  # By student id.
    held: dict[str, str] = field(default_factory=dict)  # Why, by student id.
    absent: int = 0  # People in the LMS's file who have no submission.
    files: list[Path] = field(default_factory=list)


def export(
    grades: list[Grade],
    out: Path,
    scale: Scale,
    waivers: Waivers,
    *,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
    assignment: str | None = None,
) -> Export:
    """Write the grades that are final into `out`/export. The LMS's own file is only read."""
    folder = out / "export"
    students = [grade.student for grade in grades]
    if unknown := set(waivers.reviewed) - {student.id for student in students}:
        raise CourseError(f"grades.csv has no student {', '.join(map(repr, sorted(unknown)))}.")
    lms, sheet = _read(worksheet, gradebook, assignment)
    filled = folder / f"{lms}_grades.csv"
    if sheet and sheet.path.resolve().parent == folder.resolve():
        raise CourseError(f"Move {sheet.path.name} out of {folder}, where files are replaced.")
    top = sheet.top if sheet else None
    scale.check(top)
    unmatched = _unmatched(students, lms, sheet) if sheet else {}

    result = Export(files=[folder / "final_grades.csv"])
    unset = _handed_in_by_nobody(grades)
    for grade in grades:
        student = grade.student
        why = _not_final(grade, unset, waivers) or unmatched.get(student.id, "")
        if grade.score is not None and not why:
            value = scale.grade(grade.score, grade.max_score, top)
            if not (sheet and (why := _fill(sheet, student, value, waivers))):
                result.final[student.id] = value
        if why:
            result.held[student.id] = why

    write_text(result.files[0], _table(students, result))
    if sheet:
        result.absent = len(sheet.slots.keys() - {student.lms_id for student in students})
        result.files.append(filled)
        sheet.save(filled)
    if from_moodle := [student for student in students if student.lms == "moodle"]:
        result.files.append(folder / "moodle_feedback.zip")
        ready = [student for student in from_moodle if student.id in result.final]
        moodle.write_feedback_zip(ready, out, result.files[-1])
    return result


def _read(
    worksheet: Path | None, gradebook: Path | None, assignment: str | None
) -> tuple[str, Sheet | None]:
    if worksheet and gradebook:
        raise CourseError("Give --moodle or --canvas, not both.")
    if gradebook:
        return "canvas", canvas.read_gradebook(gradebook, assignment)
    if assignment:
        raise CourseError("--assignment names a column of the file given with --canvas.")
    return "moodle", moodle.read_worksheet(worksheet) if worksheet else None


def _unmatched(students: list[Student], lms: str, sheet: Sheet) -> dict[str, str]:
    """Why each student who is not surely on one row of the file is not."""
    uses = Counter((student.lms, student.lms_id) for student in students)
    reasons = {}
    for student in students:
        slot = sheet.slots.get(student.lms_id)
        if student.lms != lms or not student.lms_id:
            reasons[student.id] = f"the submission's name holds no {lms.title()} id"
        elif uses[lms, student.lms_id] > 1:
            reasons[student.id] = f"another submission also has the id {student.lms_id}"
        elif slot is None:
            reasons[student.id] = f"no row of {sheet.path.name} has the id {student.lms_id}"
        elif not moodle.is_same_person(student, slot):
            reasons[student.id] = f"in {sheet.path.name} the id {student.lms_id} is {slot.name}"
    if len(reasons) == len(students):
        example = "".join(f" ({name}: {why})" for name, why in list(reasons.items())[:1])
        raise CourseError(
            f"No graded student is in {sheet.path}{example}. Grade the ZIP that {lms.title()} "
            "gives, and take the file from that same assignment."
        )
    return reasons


def _handed_in_by_nobody(grades: list[Grade]) -> list[str]:
    missing = Counter(lesson for grade in grades for lesson in grade.missing)
    return [lesson for lesson, count in missing.items() if count == len(grades)]


def _not_final(grade: Grade, unset: list[str], waivers: Waivers) -> str:
    if grade.score is None or not grade.max_score:
        return "could not be graded: see the notes in grades.csv"
    reasons = []
    if grade.pending and not waivers.pending:
        reasons.append("answers await marking in formgrader")
    if grade.student.id not in waivers.reviewed:
        if grade.status == "review":
            reasons.append("needs review: see the notes in grades.csv, then use --reviewed")
        if unset:
            reasons.append(f"nobody handed in {', '.join(unset)}: grade again with --only")
    return "; ".join(reasons)


def _fill(sheet: Sheet, student: Student, value: Decimal, waivers: Waivers) -> str:
    """Put the grade in the student's cell, or say why not."""
    slot = sheet.slots[student.lms_id]
    present = slot.row[slot.column].strip()
    if read_number(present) == Fraction(value):
        return ""
    if slot.locked:
        return slot.locked
    if present not in ("", "-") and not waivers.overwrite:
        return f"already has the grade {present}; --overwrite replaces it with {value}"
    slot.row[slot.column] = str(value).replace(".", sheet.decimal_mark)
    return ""


def _table(students: list[Student], result: Export) -> str:
    rows = [["student", "name", "grade", "held_back"]]
    for student in students:
        grade, why = result.final.get(student.id, ""), result.held.get(student.id, "")
        rows.append([as_text(student.id), as_text(student.name), str(grade), as_text(why)])
    return as_csv(rows)

"""Moodle's offline grading worksheet, and its ZIP of feedback files."""

import re
import zipfile
from collections.abc import Iterable
from pathlib import Path

from ..atomic import replacing
from ..publish.feedback import PAGE, page_path
from ..records import Student
from .sheet import Sheet, Slot, plain, read_sheet

# In Moodle's English, international Spanish and Mexican Spanish.
IDENTIFIER = ("Identifier", "Identificador")
NAME = ("Full name", "Nombre completo")
GRADE = ("Grade", "Calificación")
MAXIMUM = ("Maximum grade", "Calificación máxima")
CHANGEABLE = (
    "Grade can be changed",
    "La calificación puede ser cambiada",
    "La calificación puede cambiarse",
)
ANONYMOUS = ("participant", "participante")


def read_worksheet(path: Path) -> Sheet:
    sheet = read_sheet(
        path,
        lambda header: all(set(map(plain, names)) & set(header) for names in (IDENTIFIER, GRADE)),
        'of an assignment\'s grading worksheet: "Identifier" and "Grade", in English or Spanish',
    )
    identifier, name, grade, maximum, changeable = map(
        sheet.column, (IDENTIFIER, NAME, GRADE, MAXIMUM, CHANGEABLE)
    )
    if identifier is None or grade is None or maximum is None:
        raise sheet.error('it has no "Maximum grade"; the assignment\'s grade type must be Point')
    for line, row in sheet.rows.items():
        participant = re.fullmatch(r"participante?(\d+)", plain(row[identifier]))
        if not participant:
            raise sheet.error(f'line {line} has "{row[identifier][:40]}" for "Participant N"')
        slot = Slot(row, grade, name="" if name is None else row[name])
        if changeable is not None and plain(row[changeable]) == "no":
            slot.locked = "Moodle has locked this grade"
        sheet.add_slot(line, participant[1], slot)
    maxima = {row[maximum].strip() for row in sheet.rows.values()}
    if not maxima:
        raise sheet.error("it lists no students")
    if len(maxima) > 1:
        raise sheet.error(f"its maximum grade varies between rows: {sorted(maxima)[:3]}")
    sheet.set_top(maxima.pop())
    return sheet


def is_same_person(student: Student, slot: Slot) -> bool:
    """A group's folder is numbered like a participant's, so the names must agree as well."""
    return plain(slot.name) in plain(student.name) or plain(student.name) in ANONYMOUS


def write_feedback_zip(students: Iterable[Student], out: Path, path: Path) -> None:
    """Moodle splits a folder's name at underscores; before 4.1 it needs the last one."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
        for student in students:
            name = re.sub(r"[_/\\.~]", " ", student.name).strip()
            folder = f"{name}_{student.lms_id}_assignsubmission_file_"
            archive.write(page_path(out, student.id), f"{folder}/{PAGE}")

"""From a folder or an LMS download to a list of students with their files."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from ..errors import CourseError
from ..students import Student
from .entries import Entry, RefusedFile, list_folder, list_zip, readable
from .owners import claims, is_lms_name, is_paperwork, student_ids
from .system import Claim, Owner
from .unpack import Unpacker


def collect(source: Path, staging: Path) -> list[Student]:
    """The students in `source`, which is only read. What ZIPs hold is unpacked in `staging`."""
    if source.is_dir():
        students = _from_folder(source, staging)
    elif source.is_file():
        students = _from_zip(source, staging)
    else:
        raise CourseError(f"{source} does not exist. Give a folder of submissions or an LMS ZIP.")
    if not students:
        raise CourseError(
            f"{source} holds no submissions. It should have one subfolder per student, or be "
            "a download from Moodle, Canvas or Blackboard."
        )
    return students


def _from_zip(source: Path, staging: Path) -> list[Student]:
    try:
        with list_zip(source) as entries:
            return _students(_top_level(entries, zipped=True), staging)
    except RefusedFile as reason:
        raise CourseError(
            f"{source} was refused: {reason}. Give an LMS download, or a folder with one "
            "subfolder per student."
        ) from reason


def _from_folder(source: Path, staging: Path) -> list[Student]:
    try:
        entries = _top_level(list(list_folder(source.resolve(), staging.resolve())), zipped=False)
    except OSError as error:
        raise CourseError(f"Cannot read {source}: {error.strerror}.") from error
    if len(entries) == 1 and entries[0].path and _owners_inside(entries[0]):
        return _from_zip(entries[0].path, staging)
    whole_class = "it is a whole class's download, to be graded by itself"
    entries = [replace(e, problem=whole_class) if _owners_inside(e) > 1 else e for e in entries]
    return _students(entries, staging)


def _owners_inside(entry: Entry) -> int:
    """How many students an LMS has named in this file, if it is a loose ZIP."""
    is_zip = entry.is_loose and entry.parts[0].lower().endswith(".zip")
    if not (is_zip and entry.path) or is_lms_name(entry):
        return 0
    try:
        with list_zip(entry.path) as entries:
            found = claims(_top_level(entries, zipped=False))
    except RefusedFile:
        return 0
    return len({claim.owner for claim in found if claim.owner.lms})


def _top_level(entries: list[Entry], *, zipped: bool) -> list[Entry]:
    """The entries as seen from the level that has the students, without paperwork.

    Unzipping and zipping wrap a class in folders. These are dropped if an LMS's names lie
    below them, and so is the one folder of a ZIP if it holds only folders.
    """
    strays = [entry for entry in entries if entry.is_stray]
    levels = [[entry for entry in entries if not (entry.is_stray or is_paperwork(entry))]]
    while not any(map(is_lms_name, levels[-1])):
        inner = [replace(e, parts=e.parts[1:]) for e in levels[-1] if e.parts[1:]]
        if not inner or len({entry.parts[0] for entry in levels[-1]}) > 1:
            wrapped = zipped and levels[1:] and all(e.parts[1:] or e.is_folder for e in levels[1])
            return levels[1 if wrapped else 0] + strays
        levels.append([entry for entry in inner if not is_paperwork(entry)])
    return levels[-1] + strays


def _students(entries: list[Entry], staging: Path) -> list[Student]:
    by_owner: dict[Owner, list[Claim]] = defaultdict(list)
    for claim in claims(entries):
        by_owner[claim.owner].append(claim)
    ids = student_ids(list(by_owner))
    students = [_student(ids[owner], owned, staging) for owner, owned in by_owner.items()]
    return sorted(students, key=lambda student: student.id.casefold())


def _student(student_id: str, owned: list[Claim], staging: Path) -> Student:
    files = Unpacker(staging / student_id)
    notes = []
    for claim in owned:
        if claim.entry:
            files.take(claim.entry, claim.attempt)
        if claim.entry and claim.loose:
            name = readable(claim.entry.parts[0])
            notes.append(f"{name} was in no student's folder; its name was taken as the student.")
    owner = owned[0].owner
    return Student(
        student_id,
        owner.name,
        uploads=tuple(files.uploads),
        lms=owner.lms,
        lms_id=owner.lms_id,
        refused=files.refused(),
        notes=tuple(notes),
        late=any(claim.late for claim in owned),
    )

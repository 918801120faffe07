"""The CSV that Canvas's gradebook exports and imports."""

import re
from pathlib import Path

from ...errors import CourseError
from .sheet import Sheet, Slot, plain, read_sheet

ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)


def read_gradebook(path: Path, assignment: str | None) -> Sheet:
    """The gradebook, ready to take the grades of the assignment with this title or id."""
    sheet = read_sheet(
        path,
        lambda header: header[:2] == ["student", "id"] or header[1:3] == ["firstname", "id"],
        'of a Canvas gradebook: "Student" and "ID"',
    )
    user, column = sheet.column(["ID"]), _assignment_column(sheet, assignment)
    assert user is not None
    maxima = [row[column] for row in sheet.rows.values() if plain(row[0]) == "pointspossible"]
    if len(maxima) != 1:
        raise sheet.error('it needs one "Points Possible" row, which gives the maximum grade')
    sheet.set_top(maxima[0])
    for line, row in sheet.rows.items():
        if lms_id := row[user].strip():
            if not lms_id.isdecimal():
                raise sheet.error(f'line {line} has "{lms_id[:40]}" for an ID')
            excused = plain(row[column]) == "ex"
            slot = Slot(row, column, locked="excused in Canvas" if excused else "")
            sheet.add_slot(line, lms_id, slot)
    return sheet


def _assignment_column(sheet: Sheet, wanted: str | None) -> int:
    headings = (ASSIGNMENT.fullmatch(heading.strip()) for heading in sheet.header)
    columns = {index: match for index, match in enumerate(headings) if match}
    chosen = [
        index
        for index, match in columns.items()
        if wanted is None or wanted in (match[0], match["title"], match["id"])
    ]
    if len(chosen) == 1:
        return chosen[0]
    if not columns:
        raise sheet.error('it has no assignment column, such as "Lab 1 (4711)"')
    names = "".join(f"\n  {match[0]}" for match in columns.values())
    raise CourseError(f"Name one of these with --assignment, by its title or its number:{names}")

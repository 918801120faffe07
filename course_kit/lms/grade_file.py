"""The table of grades that an LMS exports, and takes back filled in."""

import csv
import re
from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import ClassVar

from ..errors import CourseError
from ..publish.grades import as_csv, as_text
from ..spreadsheet import HeadedTable, plain
from ..students import Student
from .entries import readable
from .names import id_key


def read_number(text: str) -> Fraction | None:
    """A grade such as 100, 6.5 or "7,000", whose one mark is decimal. None for anything else."""
    number = re.fullmatch(r"\d{1,9}([.,]\d{1,9})?", text.strip())
    return Fraction(number[0].replace(",", ".")) if number else None


class NoRow(Exception):
    """No row of the file is surely this student's; the message says why."""


@dataclass(eq=False)
class Slot:
    """The cell for one person's grade."""

    row: list[str]
    label: str  # What a message calls the person.
    locked: str = ""  # Why it must not be filled in.
    filled: bool = False
    group: str = ""
    late: str = ""  # In the LMS's words.

    def holds(self, ids: Collection[str]) -> bool:
        """Whether the row has one of these ids, usernames or e-mail addresses."""
        return not set(map(id_key, self.row)).isdisjoint(map(id_key, ids))


class GradeFile(ABC):
    """An LMS's file. Only the cells that were filled in go back, so that no others are undone."""

    lms: ClassVar[str]
    expected: ClassVar[str]  # The columns by which it is known, for the error.
    ungraded: ClassVar[Collection[str]] = ("", "-")  # What a cell with no grade may say.
    quoting: ClassVar[int] = csv.QUOTE_MINIMAL

    top: Fraction  # The maximum grade.
    grade: int  # The column to fill in.
    ids_are_its_own = False  # Whether the ids in it are used by no other assignment.

    def __init__(self, path: Path, table: HeadedTable, assignment: str | None) -> None:
        self.path, (self.header, self.rows) = path, table
        self.slots: dict[str, Slot] = {}  # By the LMS's id for the person.
        self.read(assignment)

    @staticmethod
    @abstractmethod
    def is_header(cells: list[str]) -> bool:
        """Whether these cells, made `plain`, are the file's headings."""

    @abstractmethod
    def read(self, assignment: str | None) -> None:
        """Find `top`, `grade` and the `slots` of the assignment with this title or number."""

    @abstractmethod
    def filled_in(self) -> str:
        """The text of the file to import."""

    def column(self, names: Collection[str]) -> int | None:
        found = [i for i, name in enumerate(self.header) if plain(name) in map(plain, names)]
        if len(found) > 1:
            raise self.error(f'it has {len(found)} columns named "{self.header[found[0]]}"')
        return found[0] if found else None

    def assignment_column(self, heading: str, wanted: str | None) -> re.Match[str]:
        """Set `grade` to the one column whose `heading` has the wanted title or id."""
        found = {i: m for i, h in enumerate(self.header) if (m := re.fullmatch(heading, h, re.S))}
        if not found:
            raise self.error("it has no column of an assignment's points")
        chosen = [i for i, m in found.items() if wanted in (None, m[0], m["title"], m["id"])]
        if len(chosen) != 1:
            names = "".join(f"\n  {match[0]}" for match in found.values())
            raise CourseError(f"Name one of these with --assignment, by title or number:{names}")
        self.grade = chosen[0]
        return found[self.grade]

    def add_slot(self, line: int, lms_id: str, slot: Slot) -> None:
        if self.slots.setdefault(lms_id, slot) is not slot:
            raise self.error(f"line {line} repeats the student with id {lms_id}")

    def slots_of(self, student: Student) -> list[Slot]:
        """Where a submission's grade goes. Raises NoRow."""
        if student.lms != self.lms or not student.lms_id:
            raise NoRow(f"the submission's name holds no {self.lms.title()} id")
        if student.lms_id not in self.slots:
            raise NoRow(f"no row of {self.path.name} has the id {student.lms_id}")
        return [self.slots[student.lms_id]]

    def why_unlisted(self, student: Student) -> str:
        try:
            self.slots_of(student)
        except NoRow as why:
            return str(why)
        return ""

    def read_top(self, text: str) -> Fraction:
        if top := read_number(text):
            return top
        raise self.error(f'its maximum grade, "{text[:40]}", is not a plain number above 0')

    def fill(self, slot: Slot, value: Decimal, overwrite: bool) -> str:
        """Put the grade in its cell, or say why not."""
        present = slot.row[self.grade]
        if read_number(present) != Fraction(value):
            if slot.locked:
                return slot.locked
            if present not in self.ungraded and not overwrite:
                return f"already has the grade {present}; --overwrite replaces it with {value}"
        # A point is read in every language. Moodle in English reads 6,5 as 6.
        slot.row[self.grade], slot.filled = str(value), True
        return ""

    def table(self, columns: list[int], *first_rows: list[str]) -> str:
        """These columns of the filled rows."""
        rows = [self.header, *first_rows, *(s.row for s in self.slots.values() if s.filled)]
        return as_csv(([as_text(row[column]) for column in columns] for row in rows), self.quoting)

    def error(self, cause: str) -> CourseError:
        advice = "Give the CSV as the LMS downloads it."
        return CourseError(f"Cannot fill in {self.path}: {readable(cause)}. {advice}")

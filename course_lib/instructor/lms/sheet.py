"""A CSV of grades from an LMS. Its cells are kept as text, so that only grades change."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from ...errors import CourseError
from ...tables.cells import XLS, XLSX, decode
from ..atomic import write_text
from ..intake.entries import readable
from ..publish.grades import as_csv

MAX_MEGABYTES = 20


def plain(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_number(text: str) -> Fraction | None:
    """A grade such as 100, 6.5 or "100,00". None for anything else, the ambiguous 1,000 too."""
    text = text.strip()
    if re.fullmatch(r"\d{1,9}([.,]\d{1,9})?", text) and not re.fullmatch(r"[1-9][.,]\d{3}", text):
        return Fraction(text.replace(",", "."))
    return None


@dataclass
class Slot:
    """The cell for one student's grade."""

    row: list[str]
    column: int
    name: str = ""  # If the download's name must agree with it.
    locked: str = ""  # Why it must not be filled in.


@dataclass
class Sheet:
    path: Path
    header: list[str]
    rows: dict[int, list[str]]  # By line number.
    bom: bool
    slots: dict[str, Slot] = field(default_factory=dict)  # By the LMS's id for the student.
    top: Fraction = Fraction(100)
    decimal_mark: str = "."

    def column(self, names: Collection[str]) -> int | None:
        found = [i for i, name in enumerate(self.header) if plain(name) in map(plain, names)]
        if len(found) > 1:
            raise self.error(f'it has {len(found)} columns named "{self.header[found[0]]}"')
        return found[0] if found else None

    def add_slot(self, line: int, lms_id: str, slot: Slot) -> None:
        if self.slots.setdefault(lms_id, slot) is not slot:
            raise self.error(f"line {line} repeats the student with id {lms_id}")

    def set_top(self, text: str) -> None:
        """Take the maximum grade, and write decimals the way that it is written."""
        top = read_number(text)
        if not top:
            raise self.error(f'its maximum grade, "{text[:40]}", is not a plain number above 0')
        self.top, self.decimal_mark = top, "," if "," in text else "."

    def error(self, cause: str) -> CourseError:
        return unusable(self.path, cause)

    def save(self, path: Path) -> None:
        """Write UTF-8 with commas, which both systems import unless told otherwise."""
        write_text(path, "\ufeff" * self.bom + as_csv([self.header, *self.rows.values()]))


def unusable(path: Path, cause: str) -> CourseError:
    advice = "Give the CSV as the LMS downloads it."
    return CourseError(f"Cannot fill in {path}: {readable(cause)}. {advice}")


def read_sheet(path: Path, is_header: Callable[[list[str]], bool], expected: str) -> Sheet:
    """Read the file with the separator that makes its first row a header."""
    with path.open("rb") as file:
        data = file.read(MAX_MEGABYTES * 2**20 + 1)
    if len(data) > MAX_MEGABYTES * 2**20:
        raise unusable(path, f"it is larger than {MAX_MEGABYTES} MB")
    if data.startswith((XLSX, XLS)):
        raise unusable(path, "it is a workbook or a ZIP")
    text = re.sub(r"\A\"?sep=.*", "", decode(data, None))
    csv.field_size_limit(MAX_MEGABYTES * 2**20)  # Moodle puts a whole online text in one cell.
    first = next(filter(plain, text.splitlines()), "")
    for separator in ",;\t":
        if is_header([*map(plain, next(csv.reader([first], delimiter=separator)))]):
            rows = _rows(path, text, separator)
            return Sheet(path, rows.pop(min(rows)), rows, data.startswith(codecs.BOM_UTF8))
    raise unusable(path, f"its first row does not have the columns {expected}")


def _rows(path: Path, text: str, separator: str) -> dict[int, list[str]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
    rows = {}
    try:
        for row in reader:
            if "".join(row).strip():
                rows[reader.line_num] = row
    except csv.Error as error:
        raise unusable(path, f"line {reader.line_num} has a stray quotation mark") from error
    width = len(rows[min(rows)])
    for line, row in rows.items():
        if len(row) != width:
            raise unusable(path, f"line {line} has {len(row)} cells and the header has {width}")
    return rows

"""The rows of a CSV, TSV or Excel file, however a spreadsheet saved it.

`read_table` is for a file whose headings are known, and `read_rows` for any other.
"""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .errors import CourseError
from .i18n import _

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 200
MAX_CELLS = 5_000_000
MAX_COLUMNS = 2_000
MAX_TITLE_ROWS = 30  # Above the headings of `read_table`.

ENCODINGS = ["utf-8", "windows-1252"]  # After any that a byte-order mark names.
SEPARATORS = "\t;|,"  # The comma is last because it also sits inside numbers.
XLSX, XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"

Source = str | PathLike[str] | BinaryIO
Cell = str | int | float  # Only a workbook stores numbers as numbers.


class Row(NamedTuple):
    line: int  # As a text editor or the spreadsheet's margin counts.
    cells: list[Cell]


class HeadedTable(NamedTuple):
    header: list[str]
    rows: dict[int, list[str]]  # By line, each as wide as the header.


class TableError(CourseError, ValueError):
    """The message names the cause; `fixes` are the reader's options that would settle it."""

    def __init__(self, message: str, *fixes: dict[str, Any]) -> None:
        super().__init__(message)
        self.fixes = fixes

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows the message alone: the fault is in the file, not in any code."""
        return [f"{type(self).__name__}: {self}"]


class NoHeader(TableError):
    pass


def plain(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def read_rows(
    source: Source,
    choose: Callable[[dict[str, list[Row]]], list[Row]],
    sep: str | None = None,
    encoding: str | None = None,
) -> tuple[list[Row], str | None]:
    """The rows that hold something, and their separator. `choose` picks a workbook's sheet."""
    data = read_bytes(source)
    if not data.startswith((XLSX, XLS)):
        return text_rows(decode(data, encoding), sep)
    rows = choose(workbook_rows(data))
    text = unsplit(rows)
    return text_rows(text, sep) if text else (rows, sep)


def read_table(
    source: Source, is_header: Callable[[list[str]], bool], expected: str, *, whole: bool = False
) -> HeadedTable:
    """The text under the first row whose cells, made `plain`, satisfy `is_header`.

    `expected` names those columns for the error. With `whole`, a line that stops short is an
    error too, since the file may have been cut.
    """
    data = read_bytes(source)
    if data.startswith((XLSX, XLS)):
        sheets = [unsplit(rows) or rows for rows in workbook_rows(data).values()]
    else:
        sheets = [decode(data, None)]
    tables = [table for sheet in sheets if (table := find_table(sheet, is_header, whole))]
    if not tables:
        raise NoHeader(f"None of its first rows has the columns {expected}.")
    if len(filled := [table for table in tables if table.rows]) > 1:
        raise TableError(f"{len(filled)} sheets have these columns. Save one as a file of its own.")
    return (filled or tables)[0]


def find_table(
    sheet: str | list[Row], is_header: Callable[[list[str]], bool], whole: bool
) -> HeadedTable | None:
    """Text is split at the separator that makes one of its first lines a header."""

    def header_in(rows: list[Row]) -> int | None:
        top = enumerate(rows[:MAX_TITLE_ROWS])
        return next((i for i, row in top if is_header([plain(str(c)) for c in row.cells])), None)

    if isinstance(sheet, str):
        lines = [line for line in sheet[:100_000].splitlines() if plain(line)][:MAX_TITLE_ROWS]
        for sep, line in ((sep, line) for line in lines for sep in SEPARATORS):
            if is_header([*map(plain, next(csv.reader([line], delimiter=sep)))]):
                rows = text_rows(sheet, sep)[0]
                break
        else:
            refuse_other_formats(sheet)
            return None
    else:
        rows, whole = sheet, False  # A workbook does not store a row's empty end.
    if (start := header_in(rows)) is None:
        return None
    table = HeadedTable([*map(written, rows[start].cells)], {})
    width = len(table.header)
    for number, cells in rows[start + 1 :]:
        if (isinstance(sheet, str) and any(cells[width:])) or (whole and len(cells) < width):
            raise TableError(f"Its line {number} has {len(cells)} cells, and the header {width}.")
        table.rows[number] = [*map(written, cells), *[""] * width][:width]
    return table


def written(cell: Cell) -> str:
    """A workbook's number as its owner typed it: 20231234, not 20231234.0."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def unsplit(rows: list[Row]) -> str:
    """The text of a CSV that a Spanish Excel opened with each line whole in column A, or ""."""
    if not all(len(row.cells) == 1 and isinstance(row.cells[0], str) for row in rows):
        return ""
    lines = {row.line: str(row.cells[0]) for row in rows}
    return "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))


def read_bytes(path: Source) -> bytes:
    if not isinstance(path, str | PathLike):
        path.seek(0)  # A cell that is run again reads the same file again.
        data = path.read(MAX_MEGABYTES * 1_000_000 + 1)
        refuse_size(len(data), MAX_MEGABYTES)
        return data
    try:
        with Path(path).expanduser().open("rb") as file:
            return read_bytes(file)
    except OSError as error:
        raise TableError(
            _(
                'Cannot open "{path}" ({reason}). Check the name, close the file in Excel, and put '
                "it in this folder: {folder}",
                path=path,
                reason=error.strerror,
                folder=Path.cwd(),
            )
        ) from None


def tidy(value: object) -> Cell:
    """A number as it is; anything else as text without stray spaces or split accents."""
    if type(value) is int or type(value) is float:
        return value
    text = "" if value is None else str(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", re.sub("[\xa0\u2009\u202f]", " ", text))
    return text.strip(" \t\r\n\0\ufeff\u200b")


def collect(lines: Iterable[tuple[int, Sequence[object]]]) -> list[Row]:
    """The rows that hold something, up to the size limits."""
    rows, width = [], 0
    for count, (line, values) in enumerate(lines, 1):
        cells = [tidy(value) for value in values]
        if cells.count("") < len(cells):
            rows.append(Row(line, cells))
            width = max(width, len(cells))
        if width > MAX_COLUMNS or max(count, len(rows) * width) > MAX_CELLS:
            raise TableError(
                _(
                    "The table has more than {cells} cells or {columns} columns. "
                    "Save the part that you need as a new file.",
                    cells=MAX_CELLS,
                    columns=MAX_COLUMNS,
                )
            )
    return rows


def refuse_size(size: int, megabytes: int) -> None:
    if size > megabytes * 1_000_000:
        raise TableError(
            _(
                "The file holds more than {megabytes} MB of data. "
                "Save the part that you need as a new file.",
                megabytes=megabytes,
            )
        )


def unreadable() -> TableError:
    return TableError(
        _(
            "This is not a CSV, TSV or Excel file, or it is damaged or protected by a password. "
            "Open it in your spreadsheet and save it as .xlsx or .csv."
        )
    )


def decode(data: bytes, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit

    if encoding is None:
        return UnicodeDammit(data or b"\n", user_encodings=ENCODINGS).unicode_markup or ""
    try:
        return data.decode(encoding)
    except (LookupError, UnicodeError):
        raise TableError(
            _("The file cannot be read with encoding={encoding!r}.", encoding=encoding)
        ) from None


def refuse_other_formats(text: str) -> None:
    if re.search(r"\A\s*(<[!?a-zA-Z]|%PDF|\[?\s*\{)|[\1-\10]|\0.?\0", text[:4000]):
        raise unreadable()


def text_rows(text: str, sep: str | None) -> tuple[list[Row], str]:
    """The rows of a CSV or TSV file, and its separator."""
    refuse_other_formats(text)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if declared := re.match(r'"?sep=(.)"?[;,\t]*$', text, re.IGNORECASE | re.MULTILINE):
        sep, text = sep or declared[1], text[declared.end() :]
    sep = sep or separator(text)
    return collect(records(text, sep)), sep


def separator(text: str) -> str:
    """Ask the csv module about the middle of the file, away from titles and footnotes."""
    unquoted = re.sub(r'"[^"]*"', "text", text[:200_000]).replace("'", "")
    lines = [line for line in unquoted.split("\n") if line.strip()]
    top = start = len(lines) // 2
    while top and lines[top - 1].count(",") == lines[start].count(",") > 0:
        top -= 1  # Up to the header of a plain CSV, whose data may have semicolons in its text.
    sample = "\n".join(lines[top : top + 1] + lines[start : start + min(9, 1 + len(lines) // 8)])
    sniffer = csv.Sniffer()
    sniffer.preferred = list(SEPARATORS)
    # The sniffer counts every character of every line, so it gets the candidates alone.
    marks = re.sub(f"[^{SEPARATORS}\n]+", "x", sample)
    one_column = re.fullmatch(r"[^\t;|,\n]+(\n-?[\d.]+(,\d+)?)+", "\n".join(lines[:100]))
    if one_column or not set(marks) & set(SEPARATORS):
        return ";"  # Any comma is then part of a value.
    try:
        return sniffer.sniff(marks, SEPARATORS).delimiter
    except csv.Error:
        raise TableError(
            _(
                "The lines do not all have the same number of columns, so the separator is "
                'unclear. Name it: sep=";", sep="," or sep="\\t".'
            ),
            *({"sep": mark} for mark in SEPARATORS if mark in marks),
        ) from None


def records(text: str, sep: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_MEGABYTES * 1_000_000)  # Moodle puts a whole online text in a cell.
    reader = csv.reader(io.StringIO(text), delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error:
        raise TableError(
            _('Line {line} has a quotation mark (") out of place. Correct it.', line=line)
        ) from None


def workbook_rows(data: bytes) -> dict[str, list[Row]]:
    """The rows of each sheet of an Excel workbook. A formula gives its last saved value."""
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which do not matter here.
            sheets = xlsx_sheets(data) if data.startswith(XLSX) else xls_sheets(data)
            return {name: collect(enumerate(rows, 1)) for name, rows in sheets}
    except TableError:
        raise
    except Exception as error:  # The readers raise a dozen kinds of error for a broken file.
        raise unreadable() from error


def xlsx_sheets(data: bytes) -> Iterator[tuple[str, Iterable[Sequence[object]]]]:
    import openpyxl

    parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
    refuse_size(sum(part.file_size for part in parts), MAX_UNPACKED_MEGABYTES)
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        sheet.reset_dimensions()  # Some programs declare a wrong size.
        yield sheet.title, map(without_empty_end, sheet.values)


def without_empty_end(values: Sequence[object]) -> Sequence[object]:
    """Colouring a whole row gives it thousands of empty cells."""
    return values[: max((i + 1 for i, value in enumerate(values) if value is not None), default=0)]


def xls_sheets(data: bytes) -> Iterator[tuple[str, Iterable[Sequence[object]]]]:
    import pandas as pd

    sheets = pd.read_excel(io.BytesIO(data), None, header=None, dtype=object, na_filter=False)
    for name, sheet in sheets.items():
        yield name, sheet.where(sheet.notna(), "").to_numpy().tolist()

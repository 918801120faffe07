"""The class list: a name and an id a row, as a spreadsheet saves it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import CourseError
from ..lms.entries import readable
from ..lms.names import id_key
from ..spreadsheet import HeadedTable, NoHeader, TableError, plain, read_rows, read_table, written

MAX_STUDENTS = 5000

# Headings, made `plain`. Where several kinds of id are given, the first kind here is the one shown.
_OF = "((del?)?(alumn[oa]s?a?|estudiantes?))?"
_NUMBER = "(n|no|nro|num|numero)(de)?"
IDS = (
    rf"(student)?(idnumber|number|no)(?<!^no)|studentid|sisuserid|({_NUMBER})?(rut|run|dni){_OF}",
    rf"({_NUMBER})?(matricula|codigo|cedula|carnet?|legajo|rol|documento|identificacion){_OF}"
    rf"|{_NUMBER}(alumn[oa]|estudiante|cuenta|id)",
    rf"id{_OF}|identifier|identificador|userid",
    r"username|(nombrede)?usuario|(sis)?login(id)?",
    r"e?mail(address)?|(direccionde)?correo(electronico)?",
)
WHOLE_NAME = (
    rf"(full|student|students)?names?|nombres?(completo|y?apellidos?)?{_OF}|apellidos?y?nombres?",
    r"student|alumn[oa]s?a?|estudiantes?",
)
GIVEN_NAME = r"(first|given|middle|fore)names?|first|(primer|segundo)?nombres?"
SURNAME = r"(sur|last|family)names?|last|(primer|segundo)?apellidos?[12]?|(ap(ellido)?)?[pm]aterno"
GROUP = r"groups?(name)?|grupos?|team|equipo|pair|pareja"
FOOTER = re.compile(r"(?i)total(es)?\b.*|points possible")
NO_VALUE = re.compile(r"(?i)#.*|nan|n/a|null|none")


@dataclass
class Listed:
    name: str
    id: str
    other_ids: list[str] = field(default_factory=list)  # Such as a username or an e-mail address.
    groups: list[str] = field(default_factory=list)


def read_roster(path: Path) -> list[Listed]:
    try:
        try:
            rows = _under_headings(read_table(path, _is_header, "of a name and an id"))
        except NoHeader:
            rows = _without_headings(path)
        return _checked(rows)
    except TableError as error:
        raise CourseError(f"Cannot use {path} as the class list. {readable(str(error))}") from None


def _columns(headings: list[str], *kinds: str) -> list[int]:
    return [i for kind in kinds for i, text in enumerate(headings) if re.fullmatch(kind, text)]


def _name_columns(headings: list[str]) -> list[int]:
    given, surnames = _columns(headings, GIVEN_NAME), _columns(headings, SURNAME)
    whole = _columns(headings, *WHOLE_NAME)[:1]
    return (given or whole) + surnames if surnames and (given or whole) else whole


def _is_header(headings: list[str]) -> bool:
    return bool(_name_columns(headings) and _columns(headings, *IDS))


def _under_headings(table: HeadedTable) -> Iterator[tuple[int, Listed]]:
    headings = [*map(plain, table.header)]
    names, groups = _name_columns(headings), _columns(headings, GROUP)
    ids = [i for i in _columns(headings, *IDS) if any(row[i] for row in table.rows.values())]
    digit = _columns(headings, "dv|digitoverificador")  # A RUT's last character, set apart.
    for line, row in table.rows.items():
        if row == table.header:  # Repeated on each page.
            continue
        own = [_id(row[i]) for i in ids]
        if own and own[0] and digit:
            own[0] += f"-{row[digit[0]]}"
        id, *others = [*filter(id_key, own)] or [""]
        name = " ".join(" ".join(row[i] for i in names).split())
        teams = [team.strip() for i in groups for team in row[i].split(",") if plain(team)]
        yield line, Listed(name, id, others, teams)


def _without_headings(path: Path) -> Iterator[tuple[int, Listed]]:
    """Under any title or half-known headings, the one cell of a row that has a digit is its id."""
    rows, _sep = read_rows(path, lambda sheets: max(sheets.values(), key=len, default=[]))
    begun = False
    for line, row in rows:
        cells = [cell for cell in map(written, row) if cell]
        ids = [cell for cell in cells if re.search(r"\d", cell)]
        if len(ids) == 1 < len(cells) and not re.search(r"\s\D|[^\d\s.-]\s", ids[0]):
            begun = True
            yield line, Listed(" ".join(cell for cell in cells if cell not in ids), _id(ids[0]))
        elif begun or (cells[1:] and not _columns([*map(plain, cells)], *WHOLE_NAME, *IDS)):
            raise TableError(f'Line {line} is not one name and one id. Head them "Name" and "ID".')


def _id(cell: str) -> str:
    """Without what a spreadsheet adds: a decimal point, an apostrophe, or an error in its place."""
    return "" if NO_VALUE.fullmatch(cell) else re.sub(r"^(\d+)[.,]0{1,2}$", r"\1", cell).lstrip("'")


def _checked(rows: Iterator[tuple[int, Listed]]) -> list[Listed]:
    found: dict[str, Listed] = {}
    for line, row in rows:
        row.name, row.id = readable(row.name), readable(row.id)
        if FOOTER.fullmatch(row.name) or not (row.id or re.fullmatch(r"[^\d:]+", row.name)):
            continue  # A total, a date or a note.
        if not (row.id and plain(row.name)):
            raise TableError(
                f'Line {line} has "{(row.name or row.id)[:60]}", and lacks a name or id.'
            )
        if re.fullmatch(r"(?i)\d([.,]\d+)?e\+\d+", row.id):
            raise TableError(f"Line {line} has the id {row.id}, rounded. Format ids as text.")
        first = found.setdefault(id_key(row.id), row)
        if plain(first.name) != plain(row.name):
            raise TableError(f"Line {line} gives {row.name} the id of {first.name}, {row.id}.")
        first.groups = sorted({*first.groups, *row.groups})
        if len(found) > MAX_STUDENTS:
            raise TableError(f"It lists more than {MAX_STUDENTS:,} students.")
    if not found:
        raise TableError('It lists nobody. Give each row a name and an id, under "Name" and "ID".')
    return list(found.values())

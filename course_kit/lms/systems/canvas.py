"""Canvas calls a file name_user_attachment_file, and takes grades in its gradebook's CSV."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...spreadsheet import plain
from ..grade_file import GradeFile, Slot
from ..system import Claim, Named, Owner, System, renamed

# A name keeps the letters, digits and combining marks of any script; `readable` makes "?" of the
# invisible joiners in Persian and Indic names.
NAME = r"[\w?\-\x80-\U0010ffff]*?"
SHAPE = (
    r"(?:(?P<anonymous>(?:LATE_)?anon_[A-Za-z0-9]{{5}})"
    r"|(?P<name>{name})(?P<late>_LATE|_late)?_(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment>[1-9]\d*)_|(?=(?:text|link)\.html$))(?P<file>.+)"
)
SMALL = 100  # People number their groups and files below this; Canvas's ids soon pass it.
LOCKED = {"ex": "excused in Canvas", "na": "Canvas takes no grade from this student here (N/A)"}


def claims(named: Named) -> Iterator[Claim]:
    parts = _read_names({match.string: match for _, match in named})
    for entry, first in named:
        match = parts[first.string]
        if match["anonymous"]:
            label = match["anonymous"].removeprefix("LATE_")
            owner = Owner(label, label, "canvas")
        else:
            owner = Owner(f"{match['name']}_{match['id']}", match["name"], "canvas", match["id"])
        late = bool(match["late"]) or match.string.startswith("LATE_anon_")
        yield Claim(owner, renamed(entry, match["file"]), late=late)


def _read_names(first: dict[str, re.Match[str]]) -> dict[str, re.Match[str]]:
    """The parts of each name in a download. Where there are two readings, the others decide.

    grupo_3_503_9004_lab.ipynb is from user 503 for the group "Grupo_3", while
    sotoana_503_9004_20123456_lab.ipynb, of the same shape, is from user 503 too.
    """
    second = {name: other for name, match in first.items() if (other := _numbered(match))}
    sure = [
        int(m["attachment"]) for name, m in first.items() if m["attachment"] and name not in second
    ]
    names_of, ids_of = defaultdict(set), defaultdict(set)
    for match in first.values():
        names_of[match["id"]].add(match["name"])
        ids_of[match["name"]].add(match["id"])

    def is_like_the_others(attachment: str | None) -> bool:
        """Canvas numbers files as they come, so those of one assignment are close together."""
        return any(1 / 2 < int(attachment or 0) / other < 2 for other in sure)

    def name_ends_in_a_number(one: re.Match[str], other: re.Match[str]) -> bool:
        fits = is_like_the_others(one["attachment"]), is_like_the_others(other["attachment"])
        if fits[0] != fits[1]:
            return fits[1]
        if int(other["attachment"] or SMALL) < SMALL:
            return False
        # Two names are not one user, and three users of one name are more likely numbered teams.
        shared = len(names_of[one["id"]]) > 1 or len(ids_of[one["name"]]) > 2
        return shared or int(one["id"]) < SMALL

    return first | {name: m for name, m in second.items() if name_ends_in_a_number(first[name], m)}


def _numbered(match: re.Match[str]) -> re.Match[str] | None:
    """The reading in which the first number belongs to the name, if there is one."""
    if match["anonymous"] or match["late"]:
        return None
    return re.fullmatch(SHAPE.format(name=re.escape(match.string[: match.end("id")])), match.string)


class CanvasGradebook(GradeFile):
    lms = "canvas"
    expected = 'of a Canvas gradebook ("Student" and "ID")'

    def read(self, assignment: str | None) -> None:
        user, section = self.column(["ID"]), self.column(["Section"])
        if user is None or section is None:
            raise self.error('it has no "Section" column, without which Canvas imports nothing')
        self.who = range(section + 1)  # The columns that say who the student is.
        self.assignment_column(r"(?P<title>.*) \((?P<id>\d+)\)", assignment)
        maxima = [row for row in self.rows.values() if plain(row[0]) == "pointspossible"]
        if len(maxima) != 1:
            raise self.error('it needs one "Points Possible" row, which gives the maximum grade')
        (self.maxima,) = maxima
        if re.fullmatch(r"[1-9][.,]\d{3}", top := self.maxima[self.grade]):
            raise self.error(f'its maximum grade, "{top}", may be in units or in thousands')
        self.top = self.read_top(re.sub(r"[.,\s](?=\d{3}[.,]\d\d$)", "", top))  # 1,000.00
        for line, row in self.rows.items():
            if lms_id := row[user].removesuffix(".0"):  # As pandas saves this column.
                if not lms_id.isdecimal():
                    raise self.error(f'line {line} has "{lms_id[:40]}" for an ID')
                locked = LOCKED.get(plain(row[self.grade]), "")
                self.add_slot(line, lms_id, Slot(row, row[0], locked))

    @staticmethod
    def is_header(cells: list[str]) -> bool:
        return cells[:2] == ["student", "id"] or cells[1:3] == ["firstname", "id"]

    def filled_in(self) -> str:
        """Canvas takes every cell that differs from its own for a change, an empty one too."""
        return self.table([*self.who, self.grade], self.maxima)


SYSTEM = System(re.compile(SHAPE.format(name=NAME)), claims, CanvasGradebook)

"""Taking the marks from a spreadsheet that `sheet` wrote. None replaces another unnoticed."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import CourseError
from ..grade.changes import Author
from ..grade.work import Mark, Work
from ..publish.grades import number
from ..spreadsheet import TableError, plain, read_table
from .decisions import decide, new_mark, read_number, set_mark
from .desk import MarkingDesk, Refused
from .names import StudentNames
from .sheet import ALIAS, COLUMNS, TO_FILL, check, fields, gist, stamp

NEEDED = ("student", "exercise", "answer", "points", "comment")
Row = dict[str, str]


@dataclass
class Loaded:
    saved: int = 0
    unchanged: int = 0
    blank: int = 0
    replaced: list[str] = field(default_factory=list)  # Marks that --overwrite took the place of.
    problems: list[str] = field(default_factory=list)  # One for each row that was not loaded.


def load_sheet(desk: MarkingDesk, path: Path, overwrite: bool) -> Loaded:
    loaded, rows = Loaded(), _read(path)
    with desk.changing(via=path.name) as author:
        loader = _Loader(desk, author, overwrite, loaded)
        for line, row in rows.items():
            where = f"Line {line}, {row['student'][:40]}, {row['exercise'][:40]}"
            try:
                loader.take(row, where)
            except Refused as error:
                loaded.problems.append(f"{where}: {error}")
    return loaded


def _read(path: Path) -> dict[int, Row]:
    try:
        table = read_table(path, lambda cells: set(NEEDED) <= set(cells), ", ".join(NEEDED))
    except TableError as error:
        raise CourseError(f"Cannot load {path}. {error}") from error
    header = list(map(plain, table.header))
    if twice := [name for name in COLUMNS if header.count(name) > 1]:
        raise CourseError(f"Cannot load {path}. Two of its columns are named {twice[0]}.")
    return {
        line: dict.fromkeys(COLUMNS, "") | dict(zip(header, map(_as_typed, cells), strict=True))
        for line, cells in table.rows.items()
        if list(map(plain, cells)) != header
    }


def _as_typed(cell: str) -> str:
    """Without the apostrophes that keep a spreadsheet from running text."""
    return re.sub(r"""(^|[;\t\n])'(?=[\s"]*[=+\-@])""", r"\1", cell)


def _is_mangled(text: str, saved: str) -> bool:
    """Whether `saved` is `text` from Excel's plain CSV, which has no "≥" and no emoji."""
    letters = (
        re.escape(c) if c.encode("cp1252", "ignore") else "[ -~]" * (1 + (c > "\uffff"))
        for c in text
    )
    return text != saved and bool(re.fullmatch("".join(letters), saved))


@dataclass
class _Loader:
    desk: MarkingDesk
    author: Author
    overwrite: bool
    loaded: Loaded
    done: set[tuple[str, str, str]] = field(default_factory=set)

    def take(self, row: Row, where: str) -> None:
        if (points := read_number(row["points"])) is not None:
            row["points"] = number(points)
        row["rubric"] = " ".join(re.split(r"[\s,.;+]+", row["rubric"])).strip()
        stamps = row["check"].lower().split("-") if row["check"].count("-") == 4 else None
        was = dict(zip(TO_FILL, stamps[2:] if stamps else [stamp("")] * 3, strict=True))
        typed = {name: row[name] for name in TO_FILL if stamp(row[name]) != was[name]}
        if "comment" in typed and row["comment"] and row["check"]:
            with suppress(Refused):
                if _is_mangled(self._find(row).mark(row["exercise"]).comment, row["comment"]):
                    del typed["comment"]
        if not any(typed.values()) and not ("comment" in typed and row["points"]):
            self.loaded.unchanged += bool(row["points"])
            self.loaded.blank += not row["points"]
            return
        work, id = self._find(row), row["exercise"]
        self._check(row, work, stamps, typed)
        old, new = work.mark(id), self._mark(work, id, typed)
        now = {name: stamp(value) for name, value in fields(self.desk, work, id).items()}
        is_first = (work.student, work.lesson, id) not in self.done
        self.done.add((work.student, work.lesson, id))
        if new == old:
            self.loaded.unchanged += 1
            return
        # Whatever is replaced has to be what this marker saw.
        clash = [
            x for x in typed if x != "points" and getattr(old, x) not in ("", (), getattr(new, x))
        ]
        clash += ["points"] * (old.points not in (None, new.points))
        if any(now[name] != was[name] for name in clash):
            if not (self.overwrite and is_first):
                raise Refused(self._dispute(work, id, new))
            self.loaded.replaced.append(f"{where}: {_said(new)} replaces {_said(old)}.")
        set_mark(self.desk, self.author, work, id, new)
        self.loaded.saved += new.points is not None
        self.loaded.blank += new.points is None

    def _find(self, row: Row) -> Work:
        desk, student, alias = self.desk, row["student"], ALIAS.fullmatch(row["student"])
        if not (row["exercise"] or row["answer"]):
            raise Refused("This row has no answer. Is it a total, or are the marks a row too low?")
        if alias and student not in desk.roster:
            student = desk.students.get(int(alias[1]), "")
        if student not in desk.roster:
            raise Refused("This grading folder has no such student.")
        works = [
            work
            for work in desk.works(student).values()
            if row["exercise"] in work.exercises and row["lesson"] in ("", work.lesson)
        ]
        if len(works) != 1 or not works[0].submission:
            raise Refused("This student has no such exercise, or `lesson` does not say which.")
        return works[0]

    def _check(self, row: Row, work: Work, stamps: list[str] | None, typed: Row) -> None:
        basis, rubric, *_rest = check(self.desk, work, row["exercise"])
        answer = work.exercises[row["exercise"]].answer
        if stamps and stamps[0] != basis:
            raise Refused("The answer has changed since the sheet was made, or is another's.")
        if gist(row["answer"]) not in map(
            gist, (answer, StudentNames(self.desk, False).hide(answer, work))
        ):
            raise Refused(
                "The row's answer is not this student's: it changed, or cells were moved."
            )
        if stamps and stamps[1] != rubric and typed.get("rubric"):
            raise Refused("The rubric has changed since the sheet was made.")

    def _mark(self, work: Work, id: str, typed: Row) -> Mark:
        """What the cells that were filled in make of the mark."""
        old, points, items = work.mark(id), typed.get("points", ""), typed.get("rubric", "")
        if not re.fullmatch(r"[0-9 ]{0,60}", items):
            raise Refused(f"“{items[:40]}” is not the numbers of rubric items, such as 1 2.")
        met = [int(key) for key in items.split() if int(key)] if items else None
        new = new_mark(self.desk, work, id, points, met, typed.get("comment", old.comment))
        if new.points is None:
            return old._replace(comment=new.comment)
        is_confirmed = met is None and new.points == old.points and not old.outdated
        return new._replace(rubric=old.rubric) if is_confirmed else new

    def _dispute(self, work: Work, id: str, new: Mark) -> str:
        """Put the disagreement in the queue, unless this mark has been considered before."""
        old, last = work.mark(id), work.last.get(f"mark/{id}")
        said = f"It has {_said(new)}, but {last.who if last else 'somebody'} gave {_said(old)}."
        past = [c for c in self.desk.changes.find(student=work.student) if c.lesson == work.lesson]
        known = [c.after for c in past if c.subject == f"mark/{id}"]
        known += [other for c in past if c.subject == f"dispute/{id}" for other in c.after]
        if new in map(Mark.of, known):
            return f"{said} This row was seen before; --overwrite would take it."
        others = [*work.value(f"dispute/{id}"), {**new._asdict(), "who": self.author.who}]
        decide(self.desk, self.author, work, f"dispute/{id}", others)
        return f"{said} Choose in the queue of `mark`, or load with --overwrite."


def _said(mark: Mark) -> str:
    items = " ".join(str(key) for key, item in enumerate(mark.rubric, 1) if item.met)
    details = [f"items {items}" * bool(items), f"“{mark.comment[:60]}”" * bool(mark.comment)]
    points = number(mark.points) or "no points"
    return points + (f" ({', '.join(filter(None, details))})" if any(details) else "")

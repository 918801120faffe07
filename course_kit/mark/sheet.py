"""A class's written answers as a workbook, for a marker who has no more than a spreadsheet."""

import re
import unicodedata
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.worksheet.worksheet import Worksheet

from ..atomic import replacing
from ..errors import CourseError
from ..grade.work import Work, short_digest
from ..i18n import _, language
from ..publish.grades import as_text, number
from .answers import Share, awaits, likeness, seen
from .desk import MarkingDesk
from .names import StudentNames

# With their widths. A header is the same in every language, since `loading` reads it.
COLUMNS = {
    "student": 12, "exercise": 22, "answer": 80, "rubric": 8, "points": 8, "max": 6,
    "comment": 45, "lesson": 22, "check": 12,
}  # fmt: skip
TO_FILL = ("rubric", "points", "comment")
ALIAS = re.compile(r"anon-(\d{1,9})", re.IGNORECASE)
MAX_TEXT = 30_000  # Excel's cells hold 32,767 characters.


def gist(text: str) -> str:
    """What is left of a text whichever program and encoding it is saved with."""
    return re.sub(r"[^A-Za-z0-9]", "", unicodedata.normalize("NFC", text[:MAX_TEXT]))[
        : MAX_TEXT // 2
    ]


def fields(desk: MarkingDesk, work: Work, exercise: str) -> dict[str, str]:
    """The mark as a row shows it. That of an answer that has changed has to be given again."""
    state = seen(desk, work, exercise)
    if work.mark(exercise).outdated:
        state |= {"points": None, "met": None}
    rubric = "" if state["met"] is None else " ".join(map(str, state["met"])) or "0"
    return {"rubric": rubric, "points": number(state["points"]), "comment": state["comment"]}


def stamp(value: str) -> str:
    return short_digest(unicodedata.normalize("NFKC", value).split())[:5]


def check(desk: MarkingDesk, work: Work, exercise: str) -> list[str]:
    """Tells at loading whether the answer or the rubric changed, and which cells were filled in."""
    rubric = desk.questions.get(work.lesson, exercise, "en").rubric
    basis = "x" + seen(desk, work, exercise)["basis"]  # Without the x, it might pass for a number.
    return [basis, short_digest(rubric)[:5], *map(stamp, fields(desk, work, exercise).values())]


def write_sheet(
    desk: MarkingDesk, share: Share, path: Path, lang: str, shown: bool
) -> tuple[int, int]:
    """Return how many answers it has, and how many of them await a mark."""
    if path.suffix.lower() != ".xlsx":
        raise CourseError(f"--sheet writes an Excel workbook: name it {path.stem}.xlsx.")
    if path.exists():
        raise CourseError(f"{path} exists, and may hold marks. Give the new sheet another name.")
    names, rows, questions = StudentNames(desk, shown), [], []
    for place, (lesson, id) in enumerate(share.questions(desk)):
        works = share.answers(desk, lesson, id)
        question = desk.questions.get(lesson, id, lang)
        questions += [(lesson, id)] * bool(works)
        rows += [((not awaits(w, id), place, likeness(w, id, question)), w, id) for w in works]
    rows.sort(key=lambda row: row[0])
    book = Workbook()
    with language(lang):
        answers = book.worksheets[0]
        answers.title = _("Answers")
        _add(answers, list(COLUMNS), bold=True)
        for _order, work, id in rows:
            _add(answers, _row(desk, names, work, id))
        _format(answers)
        _guide(book.create_sheet(_("Guide")), desk, questions, lang)
    with replacing(path) as draft:
        book.save(draft)
    return len(rows), sum(awaits(work, id) for _order, work, id in rows)


def _row(desk: MarkingDesk, names: StudentNames, work: Work, id: str) -> list[Any]:
    mark, answer = fields(desk, work, id), names.hide(work.exercises[id].answer, work)
    return [
        work.student if names.shown else f"anon-{desk.numbers[work.student]:03}",
        id,
        answer,
        mark["rubric"],
        float(mark["points"]) if mark["points"] else None,
        work.exercises[id].max_score,
        mark["comment"],
        work.lesson,
        "-".join(check(desk, work, id)),
    ]


def _add(sheet: Worksheet, values: list[Any], bold: bool = False) -> None:
    """Text stays text, here and in a CSV that is saved from here."""

    def safe(text: str) -> str | None:
        return as_text(ILLEGAL_CHARACTERS_RE.sub("", text[:MAX_TEXT].replace("\r", ""))) or None

    sheet.append([safe(value) if isinstance(value, str) else value for value in values])
    for column in range(1, len(values) + 1):
        cell = sheet.cell(sheet._current_row, column)
        cell.alignment = Alignment(wrap_text=True, vertical="top")
        if bold:
            cell.font = Font(bold=True)
        if isinstance(cell.value, str):
            cell.data_type = "s"


def _format(sheet: Worksheet) -> None:
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    for (name, width), (header, *cells) in zip(COLUMNS.items(), sheet.iter_cols(), strict=True):
        sheet.column_dimensions[header.column_letter].width = width
        for cell in cells:
            if name in TO_FILL:
                cell.fill = PatternFill("solid", fgColor="FFF8DC")
            if name in ("rubric", "comment"):
                cell.number_format = "@"  # Or "1-2" would become a date.
            if name == "check":
                cell.font, cell.alignment = Font(color="999999", size=8), Alignment("fill", "top")


def _guide(
    sheet: Worksheet, desk: MarkingDesk, questions: list[tuple[str, str]], lang: str
) -> None:
    sheet.column_dimensions["A"].width, sheet.column_dimensions["B"].width = 24, 110
    how = _(
        "For each answer, type in `rubric` the numbers of the items that it meets (1 2, or 0 for "
        "none), or type its `points`. The student will read `comment`. You may sort whole rows, "
        "and leave some unmarked, such as answers that are in a file or a picture. Do not change "
        "the other columns."
    )
    _add(sheet, [_("How to mark"), how])
    for lesson, id in questions:
        question = desk.questions.get(lesson, id, lang)
        sheet.append([])
        _add(sheet, [id, desk.reader.blanks[lesson][lang].title], bold=True)
        _add(sheet, [_("Question"), question.prompt])
        _add(sheet, [_("Model answer"), question.model])
        for key, item in enumerate(question.rubric, 1):
            label = _("Item {key} ({points} pt)", key=key, points=number(item.points))
            _add(sheet, [label, item.text])

"""What the page is sent. Whatever ends in `html` is inert, and the rest is plain text."""

from collections import Counter
from functools import lru_cache
from typing import Any

from ..grade.changes import Change
from ..grade.reviews import notebook_reasons
from ..grade.work import Mark, Work, short_digest
from ..i18n import _, get_language
from ..publish.grades import adjustments, lesson_score, number, signed, total
from ..publish.markup import markdown, markdown_line
from ..publish.pages import prose
from ..students import Adjustment, StudentResult
from .answers import Share, awaits, likeness, seen
from .desk import MarkingDesk
from .files import cell_html, cells_in, files_of, media_type
from .names import StudentNames
from .questions import cells_of
from .queue import Pane, open_items

FIRST_ANSWERS = 12
MAX_CHANGES = 300
Json = dict[str, Any]


class Views:
    """For one request, in the current language."""

    def __init__(self, desk: MarkingDesk, share: Share, names: StudentNames) -> None:
        self.desk, self.share, self.names = desk, share, names

    def overview(self) -> Json:
        questions = []
        for lesson, id in self.share.questions(self.desk):
            if works := self.share.answers(self.desk, lesson, id):
                left = sum(awaits(work, id) for work in works)
                questions.append(self._heading(lesson, id) | {"all": len(works), "left": left})
        return {"questions": questions, "queue": len(open_items(self.desk, self.names))}

    def first(self) -> Json:
        """A question to begin on, before the whole class has been read."""
        for lesson, id in self.share.questions(self.desk):
            if self.desk.gradebook.has_unmarked(lesson, id):
                works = self.share.answers(self.desk, lesson, id, quick=True)
                if any(awaits(work, id) for work in works):
                    return {"question": self._question(lesson, id, works, quick=True)}
        return {}

    def question(self, lesson: str, exercise: str, quick: str = "") -> Json:
        works = self.share.answers(self.desk, lesson, exercise)
        return self._question(lesson, exercise, works, bool(quick))

    def _question(self, lesson: str, exercise: str, works: list[Work], quick: bool) -> Json:
        """With `quick`, only the first answers come with their text, so that marking can begin."""
        question = self.desk.questions.get(lesson, exercise, get_language())
        first = sorted(works, key=lambda work: not awaits(work, exercise))[:FIRST_ANSWERS]
        answers = [
            self._mark(work, exercise) | {"same": likeness(work, exercise, question)}
            for work in works
        ]
        for work, answer in zip(works, answers, strict=True):
            if not quick or any(work is other for other in first):
                answer |= self._text(work, exercise) | {"files": self._files(work)}
        return self._heading(lesson, exercise) | {
            "prompt_html": markdown(question.prompt, question.attachments, trusted=True),
            "model_html": cell_html(question.model, True)
            if question.is_code
            else markdown(question.model, trusted=True),
            "rubric": [
                {"points": i.points, "html": markdown_line(i.text)} for i in question.rubric
            ],
            "rubric_version": rubric_version(self.desk, lesson, exercise),
            "answers": answers,
        }

    def whole_answer(self, student: str, lesson: str, exercise: str) -> Json:
        """With the pictures, and the end of a very long text, that the gradebook leaves out."""
        work = self._work(student, lesson)
        html = [
            cell_html(
                self.names.hide(cell["source"], work),
                cell["cell_type"] == "code",
                cell.get("attachments"),
            )
            for cell in cells_of(work.notebook("autograded"))
            if cell["id"] == exercise
        ]
        return {"html": "".join(html)}

    def queue(self) -> Json:
        items = []
        for item in open_items(self.desk, self.names).values():
            reasons = list(item.reasons)
            for work in (work for pane in item.panes for work in pane.works):
                reasons = [self.names.hide(reason, work) for reason in reasons]
            buttons = [button.label for button in item.buttons]
            if item.needs_names and not self.names.shown:
                reasons, buttons = [_("This question needs the names. Press N to show them.")], []
            who = dict.fromkeys(self.names.label(pane.works[0].student) for pane in item.panes)
            lessons = dict.fromkeys(work.lesson for pane in item.panes for work in pane.works)
            items.append(
                {
                    "id": item.id,
                    "version": item.version,
                    "title": item.title,
                    "who": " · ".join(who),
                    "lessons": ", ".join(lessons),
                    "reasons_html": list(map(prose, reasons)),
                    "buttons": buttons,
                }
            )
        return {"items": items}

    def item(self, id: str) -> Json:
        item = open_items(self.desk, self.names).get(id)
        return {"panes": [self._pane(pane) for pane in item.panes] if item else []}

    def students(self) -> Json:
        rows: list[Json] = []
        for result in self.desk.people():
            if works := self.desk.works_of(result):
                grade = self.desk.grade(result)
                rows.append(
                    {
                        "student": self._number(works),
                        "label": self._person(result, works),
                        "score": f"{number(grade.score) or '–'} / {number(grade.max_score)}",
                        "pending": number(grade.pending or None),
                        "status": grade.status,
                        "late": [f"{x.lesson}: {x.late}" for x in result.lessons if x.late],
                        "adjusted": any(x.adjustments for x in result.lessons),
                    }
                )
        order = "label" if self.names.shown else "student"
        return {"students": sorted(rows, key=lambda row: row[order])}

    def student(self, student: str) -> Json:
        id = self.desk.students[int(student)]
        people = self.desk.people()
        rows = (r for r in people if id in [x.account for x in r.lessons])
        result = next(rows, self.desk.result(id))
        works = self.desk.works_of(result)
        accounts = {work.student for work in works}
        changes = sorted(c for id in accounts for c in self.desk.changes.find(student=id))
        pane = self._pane(Pane(works)) | {"label": self._person(result, works)}
        return {"pane": pane, "changes": self._changes(changes)}

    def history(self) -> Json:
        return {"changes": self._changes(self.desk.changes.find(MAX_CHANGES))}

    def _work(self, student: str, lesson: str) -> Work:
        return self.desk.works(self.desk.students[int(student)])[lesson]

    def _number(self, works: list[Work]) -> int:
        return min(self.desk.numbers[work.student] for work in works)

    def _person(self, result: StudentResult, works: list[Work]) -> str:
        hidden = self.names.label(self.desk.students[self._number(works)])
        return result.student.name if self.names.shown else hidden

    def _heading(self, lesson: str, exercise: str) -> Json:
        blank = self.desk.reader.blanks[lesson][get_language()]
        written = [e for e in blank.exercises if e.written]
        (own,) = (e for e in written if e.id == exercise)
        return {
            "lesson": lesson,
            "exercise": exercise,
            "title": blank.title + (f" · {exercise}" if written[1:] else ""),
            "max": own.max_score,
        }

    def _mark(self, work: Work, exercise: str) -> Json:
        mark, last = work.mark(exercise), work.last.get(f"mark/{exercise}")
        return {
            "student": self.desk.numbers[work.student],
            "label": self.names.label(work.student),
            "seen": seen(self.desk, work, exercise),
            "outdated": mark.outdated,
            "by": last.who if last and last.after["points"] == mark.points else "",
        }

    def _text(self, work: Work, exercise: str) -> Json:
        result, mark = work.exercises[exercise], work.mark(exercise)
        question = self.desk.questions.get(work.lesson, exercise, work.record.lang)
        notes = [self.names.hide(x, work) for x in notebook_reasons(work) if exercise in x]
        if mark.outdated:
            notes.append(_("This changed after it was marked. Check the mark and save it again."))
        if mark.rubric and question.met(mark.rubric) is None:
            notes.append(_("It was marked with an earlier rubric, which its feedback quotes."))
        if mark.extra:
            notes.append(_("Extra credit from formgrader: {points}.", points=signed(mark.extra)))
        is_code = question.is_code or not result.written
        text = self.names.hide(result.answer, work)
        return {
            "html": _answer_html(text, is_code),
            "shortened": result.written and ("attachment:" in text or "\n[... " in text),
            "notes": notes,
        }

    def _files(self, work: Work) -> list[Json]:
        return [
            {"key": key, "label": label, "type": media_type(path.name)}
            for key, (label, path) in files_of(work, self.names).items()
        ]

    def _pane(self, pane: Pane) -> Json:
        return {
            "label": self.names.label(pane.works[0].student),
            "lessons": [self._lesson(work, list(pane.cells)) for work in pane.works],
        }

    def _lesson(self, work: Work, cells: list[str]) -> Json:
        blank = self.desk.reader.blanks[work.lesson][get_language()]
        uses = Counter(exercise.title for exercise in blank.exercises)
        titles = {e.id: e.title if uses[e.title] == 1 else e.id for e in blank.exercises}
        (result,) = (x for x in self.desk.result(work.student).lessons if x.lesson == work.lesson)
        exercises = [
            self._mark(work, id)
            | self._text(work, id)
            | {
                "exercise": id,
                "title": titles.get(id, exercise.title),
                "automatic": exercise.score,
                "max": exercise.max_score,
                "why_html": prose(self.names.hide(exercise.why, work)),
                "in_question": not {id, *work.record.answer_cells[id]}.isdisjoint(cells),
            }
            for id, exercise in work.exercises.items()
        ]
        key = work.student, work.lesson
        rows = (x for p in self.desk.people() for x in p.lessons if (x.account, x.lesson) == key)
        top = total(exercise.max_score for exercise in result.exercises)
        return {
            "student": self.desk.numbers[work.student],
            "lesson": work.lesson,
            "title": blank.title,
            "score": f"{'–' if work.failed else number(lesson_score(result))} / {number(top)}",
            "graded": work.record.graded,
            "handed_in": work.handed_in,
            "late": next(filter(None, (x.late for x in rows)), result.late),
            "files": self._files(work),
            "cells": self._cells(work, cells) if work.record.graded and cells else [],
            "exercises": exercises,
            "adjustments": [
                {"points": signed(points), "text": _adjustment(adjustment), "value": adjustment}
                for adjustment, points in adjustments(result)
            ],
        }

    def _cells(self, work: Work, wanted: list[str]) -> list[Json]:
        """The student's own cells that are in question, unless an exercise's answer shows them."""
        answers = {exercise.answer.strip() for exercise in work.exercises.values()}
        cells = cells_in(work.notebook("submitted"))
        copies = Counter(id for cell in cells for id in set(cell.ids))
        return [
            {
                "title": _("Cell {number}", number=place),
                "html": cell_html(self.names.hide(cell.source, work), cell.type == "code"),
            }
            for place, cell in enumerate(cells, 1)
            if not {str(place), *cell.ids}.isdisjoint(wanted)
            and (cell.source.strip() not in answers or any(copies[id] > 1 for id in cell.ids))
        ]

    def _changes(self, changes: list[Change]) -> list[Json]:
        sizes = {x: self.desk.changes.count(x) for x in {change.request for change in changes}}
        return [
            {
                "at": change.at,
                "who": change.who if change.via == "mark" else f"{change.who} ({change.via})",
                "request": change.request,
                "size": sizes[change.request],
                "label": self.names.label(change.student),
                "what": _subject(change),
                "before": _described(change.subject, change.before),
                "after": _described(change.subject, change.after),
            }
            for change in reversed(changes)
        ]


@lru_cache(maxsize=8192)
def _answer_html(text: str, is_code: bool) -> str:
    return cell_html(text, is_code) if text else ""


def rubric_version(desk: MarkingDesk, lesson: str, exercise: str) -> str:
    return short_digest(desk.questions.get(lesson, exercise, "en").rubric)


def _subject(change: Change) -> str:
    kind, _slash, exercise = change.subject.partition("/")
    if kind in ("mark", "dispute"):
        return f"{change.lesson} · {exercise}"
    return _("Who is who") if kind == "who" else change.lesson


def _adjustment(adjustment: Adjustment) -> str:
    return f"{signed(adjustment.amount)}{'%' * adjustment.percent}: {adjustment.reason}"


def _described(subject: str, value: Any) -> str:
    match subject.partition("/")[0]:
        case "mark":
            mark = Mark.of(value)
            met = "".join("✓" if item.met else "✗" for item in mark.rubric)
            extra = signed(mark.extra) if mark.extra else ""
            said = [number(mark.points) or "–", extra, met, mark.comment and f"“{mark.comment}”"]
            return " ".join(filter(None, [*said, _("(answer changed)") * mark.outdated]))
        case "adjustments":
            return "; ".join(_adjustment(Adjustment(*fields)) for fields in value) or "–"
        case "dispute":
            others = ", ".join(f"{other['who']} {number(other['points'])}" for other in value)
            return _("Disputed: {marks}", marks=others) if value else "–"
        case "review":
            return _("Open") if value["flagged"] or not value["evidence"] else _("Settled")
    return value if isinstance(value, str) else _("Settled") if value else _("Open")

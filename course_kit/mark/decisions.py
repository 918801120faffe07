"""Every change that a person can make. Each is called inside `Desk.changing`, and is logged."""

import json
import re
import unicodedata
from typing import Any

from ..errors import CourseError
from ..grade import people
from ..grade.changes import Author
from ..grade.work import Mark, Work
from ..i18n import _
from ..publish.grades import number, total
from ..students import Adjustment
from .desk import MarkingDesk, Refused

MAX_COMMENT = 10_000


def read_number(text: str) -> float | None:
    """With a decimal point or a decimal comma. None for anything else.

    >>> read_number("0,5"), read_number("−.25"), read_number("1/2")
    (0.5, -0.25, None)
    """
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace(",", ".")
    is_number = re.fullmatch(r"[+-]?(\d{1,9}\.?\d*|\.\d+)(E[+-]0\d)?", text, re.ASCII)
    return round(float(text), 6) + 0.0 if is_number else None


def read_points(text: str, top: float) -> float:
    points = read_number(text)
    if points is None or not 0 <= points <= top:
        message = _("“{text}” is not a mark from 0 to {top}.", text=text[:40], top=number(top))
        raise Refused(message)
    return points


def new_mark(
    desk: MarkingDesk, work: Work, exercise: str, points: str, met: list[int] | None, comment: str
) -> Mark:
    """Typed `points` come before the sum of the rubric items `met`. With neither, it has none."""
    question = desk.questions.get(work.lesson, exercise, work.record.lang)
    top = work.exercises[exercise].max_score
    if unknown := [key for key in met or () if not 1 <= key <= len(question.rubric)]:
        raise Refused(_("The rubric has no item {key}.", key=unknown[0]))
    if len(comment) > MAX_COMMENT:
        raise Refused(_("A comment can have up to {limit} characters.", limit=MAX_COMMENT))
    criteria = question.criteria(met)
    if met is not None and not points:
        points = number(total(item.points for item in criteria if item.met))
    score = read_points(points, top) if points else None
    return Mark(score, comment.strip(), criteria, work.mark(exercise).extra)


def set_mark(desk: MarkingDesk, author: Author, work: Work, exercise: str, mark: Mark) -> None:
    subject = f"mark/{exercise}"
    if mark.points != work.mark(exercise).points:
        decide(desk, author, work, f"dispute/{exercise}", [])
    decide(desk, author, work, subject, work.value(subject) | mark._asdict())


def adjust(desk: MarkingDesk, author: Author, work: Work, amount: str, reason: str) -> None:
    """`amount` is points, or with % a share of the points that the lesson has earned."""
    value, percent = read_number(amount.strip().removesuffix("%")), amount.strip().endswith("%")
    top = 100 if percent else total(e.max_score for e in work.exercises.values())
    if not value or abs(value) > top:
        raise Refused(_("Give points such as -2, or a share such as -10%, within the maximum."))
    if not 0 < len(reason.strip()) <= MAX_COMMENT:
        raise Refused(_("Give the reason. The student will read it."))
    adjustments = [*work.value("adjustments"), Adjustment(value, percent, reason.strip())]
    decide(desk, author, work, "adjustments", adjustments)


def settle(desk: MarkingDesk, author: Author, work: Work) -> None:
    decide(desk, author, work, "review", {"flagged": False, "evidence": work.evidence})


def undo(desk: MarkingDesk, author: Author, request: str) -> None:
    changes = desk.changes.find(request=request)
    if not changes:
        raise Refused(_("That change was never saved, so there is nothing to undo."))
    for change in reversed(changes):
        work = desk.works(change.student).get(change.lesson)
        if not work or _plain(work.value(change.subject)) != change.after:
            raise Refused(_("It has changed again since, so it cannot be undone."))
        decide(desk, author, work, change.subject, change.before)


def decide(desk: MarkingDesk, author: Author, work: Work, subject: str, value: Any) -> None:
    """Give a subject of `grade.work` a new value."""
    before = work.value(subject)
    if _plain(before) == _plain(value):
        return
    kind, _slash, exercise = subject.partition("/")
    if kind == "mark":
        _write_mark(desk, work, exercise, Mark.of(value))
    elif kind == "review" and work.submission:
        desk.gradebook.set_flag(work.submission, value["flagged"])
    elif kind == "who":
        _say_who(desk, author, exercise, value[0] if value else None)
    desk.changes.add(author, work.student, work.lesson, subject, before, value)
    desk.changed(work.student)


def _say_who(desk: MarkingDesk, author: Author, question: str, option: str | None) -> None:
    try:
        people.answer(desk.out, question, option, author.who)
    except CourseError as error:
        raise Refused(str(error)) from error


def _plain(value: Any) -> Any:
    return json.loads(json.dumps(value))


def _write_mark(desk: MarkingDesk, work: Work, exercise: str, mark: Mark) -> None:
    submission = work.submission or desk.gradebook.add_submission(work.student, work.lesson)
    unscored = mark.points is None and work.exercises[exercise].score is None
    desk.gradebook.set_grade(
        submission,
        exercise,
        manual_score=mark.points,
        extra_credit=mark.extra,
        needs_manual_grade=unscored or mark.outdated,
    )
    if mark.comment != work.mark(exercise).comment:
        for place, cell in enumerate(work.record.answer_cells[exercise]):
            desk.gradebook.set_comment(submission, cell, None if place else mark.comment or None)

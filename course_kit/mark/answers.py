"""The written answers of a class, question by question."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from ..grade.work import Work, short_digest
from .desk import MarkingDesk
from .questions import WrittenQuestion


@dataclass(frozen=True)
class Share:
    """The answers that one marker takes: of some lessons, and of every `parts`-th student."""

    lessons: tuple[str, ...] = ()  # All of them, if none is named.
    part: int = 1
    parts: int = 1

    def questions(self, desk: MarkingDesk) -> Iterator[tuple[str, str]]:
        """Each lesson and written exercise."""
        for lesson, blanks in desk.reader.blanks.items():
            if lesson in self.lessons or not self.lessons:
                yield from ((lesson, e.id) for e in blanks["en"].exercises if e.written)

    def answers(
        self, desk: MarkingDesk, lesson: str, exercise: str, quick: bool = False
    ) -> list[Work]:
        """The work that holds an answer to the question, by the students' numbers.

        With `quick` only this lesson is read, so a copy that does not count may be among them.
        """
        mine = (s for s in desk.in_order() if (desk.numbers[s] - self.part) % self.parts == 0)
        works = (
            (desk.reader.of(desk.roster[s], lesson) if quick else desk.works(s))[lesson]
            for s in mine
        )
        return [w for w in works if _answered(w, exercise) and (quick or desk.counts(w))]


def _answered(work: Work, exercise: str) -> bool:
    result = work.exercises.get(exercise)
    return bool(work.record.graded and result and result.attempted)


def awaits(work: Work, exercise: str) -> bool:
    mark = work.mark(exercise)
    return mark.points is None or mark.outdated


def likeness(work: Work, exercise: str, question: WrittenQuestion) -> str:
    """The same for identical answers. Of a task or an attached picture, the text is not all."""
    answer = work.exercises[exercise].answer
    if question.is_task or "attachment:" in answer:
        return short_digest(work.student)
    return short_digest(answer.strip() if question.is_code else answer.split())


def seen(desk: MarkingDesk, work: Work, exercise: str) -> dict[str, Any]:
    """What a marker saw of a mark. They may replace it only while it is still so."""
    mark, met = work.mark(exercise), None
    if mark.rubric:
        met = desk.questions.get(work.lesson, exercise, work.record.lang).met(mark.rubric)
    basis = short_digest(work.student, work.basis(exercise))
    return {"basis": basis, "points": mark.points, "comment": mark.comment, "met": met}

"""What a student calls in a notebook: `start`, `check`, `hint`, `progress` and the like."""

import linecache
import re
import secrets
import sys
from collections import Counter
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from types import FrameType, SimpleNamespace
from typing import Any

from IPython.display import display

from ..course import Course
from ..i18n import N_, _, get_language, set_language
from .cards import AMBER, Card, data_card
from .decimal_comma import keep_decimal_commas
from .live import LiveCards
from .model import Exercise
from .observe import observe
from .practice import Practice, show_hints
from .sheet import look_up
from .variants import Problem, normalize_id
from .verdict import Verdict, not_attempted

NO_ID = N_(
    "Type your student id between the quotes at the top of the notebook and run that cell again: "
    "some exercises take their numbers from it."
)
UNQUOTED = N_(
    "Python read `{id}` as a subtraction, and got {result}. Write it as below and run all the "
    "cells again. Your own numbers will change, so do this before you work on them."
)
NOT_PASSED = N_("This check has not passed yet. Try as often as you like.")
OTHER_NUMBERS = N_(
    "Choose Run ▸ Run All Cells to get the numbers of `{id}`. Anything worked out from the earlier "
    "ones must be done again."
)
STALE = N_(
    "“{title}” came from your previous answer to this step, so it no longer earns its points. "
    "Work it out again with the new one, and run its check."
)


class CheckFailed(AssertionError):
    """An answer that is not right. Jupyter shows one line in place of a traceback."""

    def __init__(self, message: str, line: str) -> None:
        super().__init__(message)
        self.line = line

    def _render_traceback_(self) -> list[str]:
        return [self.line]


class Tutor:
    """The id, the term, the verdicts and the hints of one notebook."""

    def __init__(self, course: Course) -> None:
        self.course, self.sheet, self.started = course, course.sheet(), False
        self.hints_given: Counter[str] = Counter()
        self.live, self.numbers_shown = LiveCards(), False  # By `my_data`, for the id in force.
        self.answers: dict[str, Any] = {}  # The value that each check last saw.
        # For each answer that passed until an earlier step changed: that step, and the answer.
        self.outdated: dict[str, tuple[str, Any]] = {}
        self.in_place: set[str] = set()  # The exercises that have a worksheet open.
        # Each is told of every check, by its exercise, and of every `start`, with None.
        self.watchers: list[Callable[[str | None], None]] = []

    def start(self, student: object = "", lang: str | None = None, *, term: str = "") -> None:
        """Choose the language, and the id that your own numbers come from.

        Case, spaces, dots and dashes in the id do not matter. Leave `term` as the lesson sets it.
        """
        set_language(lang or get_language())
        typed = "" if student in (None, ...) else str(student).strip()
        before = self._draw
        if (typed, term) != (self.sheet.student, self.sheet.term):
            self.sheet, self.outdated = self.course.sheet(typed, term), {}
        self.started = True
        if self.course.package:
            keep_decimal_commas()
        if written := _subtraction(student, sys._getframe(1)):
            # The difference stays in force: notebooks were answered with its numbers.
            text = _(UNQUOTED, id=written, result=typed)
            display(Card(_("Your id needs quotes."), text, f'student = "{written}"', color=AMBER))
        elif normalize_id(typed):
            display(Card(_("Ready."), _("Your id is `{id}`.", id=typed)))
        else:
            display(Card(_("No id yet."), _(NO_ID), color=AMBER))
        if self.numbers_shown and self._draw != before:
            self.numbers_shown = False
            display(self._other_numbers())
        self._tell(None)

    def check(
        self,
        exercise_id: str,
        answer: Any,
        *,
        seed: str | None = None,
        key: Any = None,
        points: float = 0,
    ) -> float | None:
        """Show the verdict on an answer, and raise an AssertionError unless it passes.

        The rest is for hidden tests: `seed` gives a function other inputs, and `key` is the right
        choice. With `points`, a choice that is partly right returns its part of them to nbgrader.
        """
        exercise = self._ready(self.sheet.find(exercise_id))
        passed = [
            id for id, before in self.sheet.verdicts.items() if before.passed and id != exercise_id
        ]
        seen = observe(answer, self.course.request(exercise_id, seed))
        verdict = self.sheet.judge(exercise_id, seen, seed, key)
        values = verdict.values
        self.answers[exercise_id] = seen.get("value") if values is None else values.tolist()
        for id in passed:
            if not self.sheet.verdicts[id].passed:
                self.outdated[id] = exercise_id, self.answers.get(id)
        self._tell(exercise_id)
        card, line = self._shown(exercise, verdict)
        if card:
            display(card)
        for id in self.outdated:
            self.live.show(partial(self._to_redo, id, exercise_id))
        if not (verdict.passed or verdict.part_of(points)):
            raise CheckFailed(repr(verdict.card()), line)
        return verdict.part_of(points) or None

    def hint(self, exercise_id: str) -> None:
        """Show one more hint each time: the idea, then the method, then the first line of work."""
        self.hints_given[exercise_id] += 1
        show_hints(self.sheet.find(exercise_id), self.hints_given[exercise_id])

    def my_data(self, problem_id: str) -> SimpleNamespace:
        """Show your own numbers for a problem, and return them as attributes, such as `.X`."""
        problems = {
            e.data.id: e for e in self.course.exercises.values() if isinstance(e.data, Problem)
        }
        data = self.sheet.data(self._ready(look_up(problem_id, problems)))
        if normalize_id(self.sheet.student):
            card = data_card(_("The numbers of {id}.", id=self.sheet.student), "", data)
        else:
            card = data_card(_("These are not your numbers yet."), _(NO_ID), data)
        self.numbers_shown, draw = True, self._draw
        self.live.show(lambda: card if self._draw == draw else self._other_numbers())
        return SimpleNamespace(**deepcopy(data))

    def progress(self, lesson: str | None = None) -> None:
        """Show where you stand in a lesson: by default, the one that you last ran a check in."""
        if lesson is None and self.sheet.verdicts:
            lesson = self.course.exercises[next(reversed(self.sheet.verdicts))].lesson
        if exercises := self.course.asked_in(lesson) if lesson else []:
            self.live.show(partial(self._standing, exercises))
        else:
            display(Card(_("Nothing to show yet."), _("Run one of the lesson's checks first.")))

    def practice(self, measure: str, number: int | None = None) -> Practice:
        """A fresh, ungraded problem on a topic, or the one with this number."""
        topic = look_up(measure, self.course.practice_topics)
        number = secrets.randbelow(10**6) if number is None else number
        return Practice(topic, self.course.sheet(str(number), term="practice"))

    def _shown(self, exercise: Exercise, verdict: Verdict) -> tuple[Card | None, str]:
        """A verdict's card, and the line below it if it fails. A worksheet has its own hints."""
        in_place, card = exercise.id in self.in_place, verdict.card()
        if not (in_place or verdict.status in ("right", "carried")):
            card = replace(card, hints=list(map(_, exercise.hints)))
        if verdict.status != "unattempted":
            return card, _(NOT_PASSED)
        line = card.heading if in_place else repr(card).replace("`", "")
        hints = replace(card, heading="", text=_("If you are stuck, open a hint."))
        return hints if card.hints else None, line

    def _standing(self, exercises: list[Exercise]) -> Card:
        verdicts = [self.sheet.verdicts.get(e.id, not_attempted()) for e in exercises]
        rows = [[_(e.title), v.heading] for e, v in zip(exercises, verdicts, strict=True)]
        heading = _(
            "{done} of {n} exercises done.", done=sum(v.passed for v in verdicts), n=len(rows)
        )
        text = _("Choices are judged at grading, and your instructor marks the written answer.")
        return Card(heading, text, tables=[[[_("Exercise"), _("Last check")], *rows]])

    def _to_redo(self, id: str, step: str) -> Card | None:
        """A note under a step, for as long as a later answer is the one that its change undid."""
        if self.outdated.get(id) != (step, self.answers.get(id)) or self.sheet.verdicts[id].passed:
            return None
        title = _(self.course.exercises[id].title)
        return Card(_("One more to redo."), _(STALE, title=title), color=AMBER)

    @property
    def _draw(self) -> tuple[str, str]:
        """What one's own numbers come from."""
        return normalize_id(self.sheet.student), self.sheet.term

    def _other_numbers(self) -> Card:
        text = _(OTHER_NUMBERS, id=self.sheet.student) if self.sheet.student else _(NO_ID)
        return Card(_("Your own numbers have changed."), text, color=AMBER)

    def _tell(self, exercise_id: str | None) -> None:
        self.live.refresh()
        for watcher in self.watchers:
            watcher(exercise_id)

    def _ready(self, exercise: Exercise) -> Exercise:
        if exercise.personal and not self.started:
            message = _("This exercise has your own numbers: run the cell with `start` first.")
            raise CheckFailed(message, message)
        return exercise


def _subtraction(student: object, caller: FrameType) -> str | None:
    """The id as it stands in the calling cell, if Python took its dash for a minus sign."""
    if isinstance(student, int | float):
        source = "".join(linecache.getlines(caller.f_code.co_filename))
        for found in re.finditer(r"(\d+(?:\.\d+)?)((?: *- *\d+)+)", source):
            if float(found[1]) - sum(map(float, found[2].split("-")[1:])) == student:
                return found[0]
    return None

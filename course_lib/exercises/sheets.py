"""One student's answers to the exercises, judged in order."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from ..i18n import _
from .forms import is_blank
from .functions import Function
from .lessons import EXERCISES
from .model import Attempt, Exercise
from .observe import plain
from .variants import Data, Problem, variant
from .verdict import Slip, Verdict, not_attempted


def find(exercise_id: str) -> Exercise:
    if exercise_id not in EXERCISES:
        near = get_close_matches(str(exercise_id), EXERCISES, n=1, cutoff=0)[0]
        message = _(
            "There is no exercise {id!r}. Did you mean {near!r}?", id=exercise_id, near=near
        )
        raise ValueError(message)
    return EXERCISES[exercise_id]


@dataclass
class Sheet:
    student: str = ""
    term: str = ""
    verdicts: dict[str, Verdict] = field(default_factory=dict)  # The latest for each exercise.

    def data(self, exercise: Exercise) -> Data:
        if isinstance(exercise.data, Problem):
            return variant(exercise.data, self.student, self.term)
        return exercise.data

    def judge(
        self, exercise_id: str, observation: Any, seed: str | None = None, key: Any = None
    ) -> Verdict:
        """Judge what `observe` reported. Nothing in the observation is trusted."""
        exercise = find(exercise_id)
        try:
            seen = _readable(observation, is_function=isinstance(exercise, Function))
            if "value" in seen and is_blank(seen["value"]):
                verdict = not_attempted()
            else:
                attempt = Attempt(seen, self.data(exercise), self.verdicts, seed, key)
                verdict = exercise.judge(attempt)
        except Slip as slip:
            verdict = slip.verdict
        self.verdicts.pop(exercise_id, None)  # The latest goes last.
        self.verdicts[exercise_id] = verdict
        return verdict


def _readable(observation: Any, *, is_function: bool) -> dict[str, Any]:
    try:
        seen = plain(observation)
    except OverflowError:
        seen = None
    if isinstance(seen, dict) and ("value" in seen or (is_function and "results" in seen)):
        return seen
    raise Slip("unreadable", _("I cannot read this answer: it is too large, or not plain numbers."))

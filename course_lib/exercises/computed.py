"""Exercises whose answer is a number, a list or a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..i18n import N_, _
from .forms import agree, leaves, same_shape, scale_slip, shape_slip, to_array
from .model import Attempt, Exercise, Mistake
from .verdict import Verdict

FEW = 4  # Up to this many numbers can all be near the right ones by luck.


@dataclass(frozen=True, kw_only=True)
class Numbers(Exercise):
    """`solve` and each mistake's method are called with the exercise's data as keywords."""

    solve: Callable[..., Any]
    tolerance: float = 0.01
    entry: str = N_("entry {i}")  # Names a place in the answer: row {i}, column {j}.
    entry_names: Sequence[object] = ()  # What to call the rows, if not 0, 1, 2, ...
    # Where several answers are right: from (answer, **data) to the right one most like it.
    closest: Callable[..., Any] | None = None
    # A later step: the ids of the steps it builds on, and its value from (*their answers, **data).
    needs: Sequence[str] = ()
    carry: Callable[..., Any] | None = None

    def read(self, value: Any) -> np.ndarray:
        return to_array(value)

    def judge(self, attempt: Attempt) -> Verdict:
        given = self.read(attempt.seen["value"])
        expected = self._run(self.solve, **attempt.data)
        if same_shape(given, expected):
            given = given.reshape(expected.shape)
            if self.closest:
                expected = self._run(self.closest, given, **attempt.data)
        right = agree(given, expected, self.tolerance)
        if right.all():
            return Verdict("right", values=given)
        if verdict := self._carried(given, attempt):
            return verdict
        mistake = self._explanation(given, right, attempt)
        if not same_shape(given, expected):
            if mistake:
                return Verdict("wrong", _(mistake.message), mistake.id)
            raise shape_slip(given, expected, typed=True)
        near = _is_near(given, expected)
        own_work = bool(mistake or right.mean() >= 0.5 or (near and given.size > FEW))
        values = given if np.isfinite(given).all() and (own_work or near) else None
        if self.tolerance and (slip := scale_slip(given, expected, self.tolerance)):
            return Verdict("wrong", slip.verdict.message, slip.verdict.mistake, values=values)
        where = self._first_wrong(given, right)
        if mistake:
            return Verdict("wrong", f"{_(mistake.message)} {where}".strip(), mistake.id, "", values)
        where = where or _("That is not the value. Go through your steps again, one at a time.")
        return Verdict("wrong", where, values=values, own_work=own_work)

    def _run(self, method: Callable[..., Any], /, *answers: np.ndarray, **data: Any) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.read(np.asarray(method(*answers, **data)).tolist())

    def _carried(self, given: np.ndarray, attempt: Attempt) -> Verdict | None:
        """Accept a step done correctly on the student's own earlier answers."""
        steps = [attempt.earlier[step] for step in self.needs if step in attempt.earlier]
        answers = [step.values for step in steps if step.values is not None]
        if self.carry is None or len(answers) < len(self.needs):
            return None
        if not any(step.own_work for step in steps):  # Guessed, or copied from a classmate.
            return None
        carried = self._run(self.carry, *answers, **attempt.data)
        if not (np.isfinite(carried).all() and agree(given, carried, self.tolerance).all()):
            return None
        values = given.reshape(carried.shape)
        if all(step.status == "right" for step in steps):
            return Verdict("right", values=values)
        message = _(
            "This follows correctly from your earlier answers, so it earns its points. An earlier "
            "step is wrong, though: when you fix it, work this one out again."
        )
        return Verdict("carried", message, values=values)

    def _explanation(
        self, given: np.ndarray, right: np.ndarray, attempt: Attempt
    ) -> Mistake | None:
        """The mistake that gives this answer or, failing that, all of its wrong entries."""
        # Whole numbers, such as an order or a 0/1 matrix, would agree in part by chance.
        in_part = self.tolerance > 0 and same_shape(given, right)
        fitting = []
        for mistake in self.mistakes:
            wrong = self._run(mistake.method, **attempt.data)
            fit = agree(given, wrong, self.tolerance)
            if fit.all() or (in_part and fit.shape == right.shape and (fit | right).all()):
                gap = np.nan_to_num(given.reshape(wrong.shape)) - np.nan_to_num(wrong)
                fitting.append((np.abs(gap).max(), mistake))
        return min(fitting, key=lambda pair: pair[0])[1] if fitting else None

    def _first_wrong(self, given: np.ndarray, right: np.ndarray) -> str:
        if right.size == 1:
            return ""
        i, j = np.argwhere(~right.reshape(len(right), -1))[0].tolist()
        place = _(self.entry, i=self.entry_names[i] if self.entry_names else i, j=j)
        if np.isnan(given[~right][0]):
            first = _("The first one missing is {place}.", place=place)
        else:
            first = _("The first one to look at again is {place}.", place=place)
        so_far = _("Right so far: {right} of {n} values.", right=right.sum(), n=right.size)
        return f"{so_far} {first}" if right.any() else first


def _is_near(given: np.ndarray, expected: np.ndarray) -> bool:
    """Whether every number is within 50% of the right one, and they are not one number repeated."""
    near = np.all(np.abs(given - expected) <= np.abs(expected) / 2)
    return bool(near and (given.size == 1 or np.ptp(given) > 0))


@dataclass(frozen=True, kw_only=True)
class Partition(Numbers):
    """One label for each point. Only the grouping counts, whatever the clusters are called."""

    tolerance: float = 0
    entry: str = N_("the cluster of point {i}")

    def read(self, value: Any) -> np.ndarray:
        codes: dict[Any, int] = {}
        return to_array([codes.setdefault(label, len(codes)) for label in leaves(value)])

"""Which mistake gave a wrong number, list or table.

A false diagnosis is worse than none, and one or two short numbers often match a wrong method by
chance. So a mistake is named only if the student's earlier steps allow it, it gives the answer as
closely as the digits can show, and no other explanation does. A match of one round
number is only suggested.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..i18n import N_
from . import families
from .carrying import applied, leading_to, outcomes
from .forms import agree, same_shape
from .model import Attempt, Mistake
from .verdict import Verdict

if TYPE_CHECKING:
    from .numbers import Numbers

TELLING = 3  # So many different wrong values do not all match by chance.
DRIFT = 0.003  # What rounding to two decimals along the way usually adds to a result.
EXACT = 1e-6
NEAR = 0.25  # A share of the right value.

NOT_THE_VALUE = N_("That is not the value. Go through your steps again, one at a time.")
START_EARLIER = N_(
    "That is not the value. Check the steps before this one first: the slip may be there."
)
SEVERAL = N_("More than one slip leads to this answer, so I cannot tell which was yours.")
PERHAPS = N_("Several slips could give this answer. See whether this common one is yours:")
PERHAPS_ROUNDED = N_("That is not the value. If you rounded it, keep more decimals.")


@dataclass(frozen=True)
class Explanation:
    id: str
    message: str
    answer: np.ndarray
    declared: bool = False
    inherited: bool = False  # It would have been made in an earlier step.


def diagnose(
    exercise: "Numbers",
    given: np.ndarray,
    expected: np.ndarray,
    right: np.ndarray,
    declared: list[Explanation],
    attempt: Attempt,
) -> tuple[str, list[str]]:
    """The id of the mistake, if there is a sure one, and the sentences that can be said."""
    rights = []  # The right answer, and those that follow from the student's earlier ones.
    if same_shape(given, expected):
        carried = (outcome.array for outcome in outcomes(exercise, attempt))
        rights = [expected, *(a.reshape(given.shape) for a in carried if same_shape(a, given))]
    possible = [*declared, *_general(exercise, given, rights, attempt)]
    fitting = [one for one in possible if _fits(one, given, right, exercise)]
    exact = [one for one in fitting if agree(given, one.answer, EXACT).all()]
    unchecked = not all(_is_answered(attempt.earlier.get(step)) for step in exercise.needs)
    if not _is_short(given, 3):  # So many digits single out the method that gives them all.
        fitting = exact or fitting
    elif given.size < TELLING and _is_short(given, 2) and not exact:
        # Any small slip gives a near miss, above all in the steps that we have not seen.
        fitting = [
            one
            for one in fitting
            if (one.declared and not unchecked) or not np.allclose(one.answer, expected, rtol=NEAR)
        ]
    # A declared mistake may be one case of a family, in words that suit the exercise.
    cases = [one.answer for one in fitting if one.declared]
    named = {
        one.id: one.message
        for one in fitting
        if one.declared or not any(agree(case, one.answer, EXACT).all() for case in cases)
    }
    if named:
        alike = (Explanation("", "", exercise.run(m, **attempt.data)) for m in exercise.lookalikes)
        if len(named) > 1 or any(_fits(one, given, right, exercise) for one in alike):
            return "", [SEVERAL, *exercise.hints[1:2]]
        id, message = named.popitem()
        weak = id not in families.EVIDENT and _is_weak(exercise, given, right)
        return ("", [PERHAPS, message]) if weak else (id, [message])
    if exercise.tolerance and any(families.is_rounded(given, value) for value in rights):
        if (exercise.personal or exercise.needs) and given.size < TELLING:
            return "", [PERHAPS_ROUNDED]
        return "too_few_decimals", [families.MESSAGES["too_few_decimals"]]
    if given.size > 1:
        return "", []
    return "", [START_EARLIER if unchecked else NOT_THE_VALUE]


def _is_weak(exercise: "Numbers", given: np.ndarray, right: np.ndarray) -> bool:
    """Whether a match rests on one whole number or half, which many methods give on a grid."""
    if not (exercise.personal and same_shape(given, right)):
        return False
    wrong = given[~right]
    # Exchanging two places is the smallest slip in an order.
    few = wrong.size <= (1 if exercise.tolerance else 2)
    return bool(few and _is_short(2 * wrong, 0))


def _is_answered(verdict: Verdict | None) -> bool:
    return verdict is not None and verdict.status != "unattempted"


def declared_mistakes(exercise: "Numbers", attempt: Attempt) -> Iterator[Explanation]:
    """The exercise's own mistakes, but for those that an earlier answer rules out."""
    steps = [attempt.exercises[id] for id in leading_to(exercise.needs, attempt.exercises)]
    for mistake in exercise.mistakes:
        made_in = [step for step in steps if any(m.id == mistake.id for m in step.mistakes)]
        verdicts = [attempt.earlier.get(step.id) for step in made_in]
        if all(v.mistake == mistake.id for v in verdicts if v and _is_answered(v)):
            for answer in _answers(mistake, exercise, attempt):
                yield Explanation(mistake.id, mistake.message, answer, True, bool(made_in))


def _answers(mistake: Mistake, exercise: "Numbers", attempt: Attempt) -> Iterator[np.ndarray]:
    yield exercise.run(mistake.method, **attempt.data)
    if mistake.carry:
        for outcome in applied(mistake.carry, exercise.needs, exercise, attempt):
            yield outcome.array


def _general(
    exercise: "Numbers", given: np.ndarray, rights: list[np.ndarray], attempt: Attempt
) -> Iterator[Explanation]:
    guesses = [("other_step", answer) for answer in _other_steps(exercise, given, attempt)]
    for right in rights if exercise.tolerance else ():
        guesses += families.misreported(given, right)
        if terms := exercise.mean_of:
            counts = np.asarray(terms(**attempt.data) if callable(terms) else terms)
            guesses += families.misdivided(right, counts)
    return (Explanation(id, families.MESSAGES[id], answer) for id, answer in guesses)


def _other_steps(exercise: "Numbers", given: np.ndarray, attempt: Attempt) -> Iterator[np.ndarray]:
    """The answers of the steps beside this one: on the same data, and from the same steps."""
    for other in attempt.exercises.values():
        beside = other.data is exercise.data and other.needs == exercise.needs
        if beside and other is not exercise:
            answer = other.expected(attempt.data, like=given)
            if answer is not None:
                yield answer


def _fits(one: Explanation, given: np.ndarray, right: np.ndarray, exercise: "Numbers") -> bool:
    if not same_shape(given, one.answer):
        return False
    fit = agree(given, one.answer, exercise.tolerance)
    if not exercise.tolerance or not same_shape(given, right):
        return bool(fit.all())
    fit, answer = fit.reshape(right.shape), one.answer.reshape(right.shape)
    evidence = len(np.unique(given[~right]))
    # The slip may have been made in these entries alone. On data that was chosen to tell the
    # declared mistakes apart, less evidence will do.
    if evidence >= TELLING - (one.declared and not exercise.personal):
        return bool((fit | right).all())
    if one.inherited:
        slack = 0 if _is_short(given, 2) else _last_digit(given)
    elif one.declared and not (exercise.personal or exercise.needs):
        slack = max(exercise.tolerance, _last_digit(given) / 2)
    else:
        # A sum of rounded numbers, divided by a count of up to 10, is short once multiplied back.
        by_hand = _is_short(given * 2520, 3)
        slack = _last_digit(given) / 2 + by_hand * DRIFT
    close = agree(given, answer, slack)
    return bool((close | right).all() and (fit | close).all())


def _is_short(values: np.ndarray, decimals: int) -> bool:
    return not (np.abs(values - values.round(decimals)) > 1e-9).any()


def _last_digit(values: np.ndarray) -> float:
    """The unit of the last decimal written, taking 0.5 for 0.50."""
    return next((10.0**-n for n in range(2, 6) if _is_short(values, n)), EXACT)

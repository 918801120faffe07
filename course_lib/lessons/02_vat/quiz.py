"""VAT's order on paper."""

import numpy as np

from course_kit.i18n import N_, _
from course_kit.quiz import Blank, Grid, QuizProblem

from .exercises import PRACTICE, _blocks, _jumps, _order


def _paper(D: np.ndarray) -> list[Grid]:
    names, order = [*map(str, range(len(D)))], _order(D)
    steps = [
        [_("Order"), *map(Blank, order)],
        [_("Jump"), "–", *map(Blank, _jumps(D, order)[1:])],
    ]
    return [
        Grid([["D", *names], *([name, *row] for name, row in zip(names, D, strict=True))]),
        Grid(steps),
        Grid([[_("Point"), *names], [_("Block"), *map(Blank, _blocks(D, order, cuts=1))]]),
    ]


QUIZ = QuizProblem(
    practice=PRACTICE,
    title=N_("VAT"),
    question=N_(
        "Put the points in VAT's order, with the jump that adds each. Where two points could go "
        "first, take the higher number. Cut at the longest jump: the first block is 0, and the "
        "second is 1."
    ),
    layout=_paper,
)

"""Hopkins' statistic on paper."""

import numpy as np

from course_kit.i18n import N_, _
from course_kit.quiz import Blank, Grid, QuizProblem, Scatter, Shape

from ...metrics import hopkins_at
from .exercises import PRACTICE


def _paper(X: np.ndarray, real: np.ndarray, random: np.ndarray) -> list[Grid | Scatter]:
    result, points = hopkins_at(X, real, random), np.vstack([X, random])
    names = [*map(str, range(len(X))), "A", "B"]
    marks = [Shape.RINGED if i in real else Shape.DOT for i in range(len(X))] + [Shape.CROSS] * 2
    work: list[list[object]] = [
        ["", "u₁", "u₂", "w₁", "w₂"],
        [_("From"), *(names[i] for i in real), "A", "B"],
        [_("Nearest"), *map(Blank, [*result.u_neighbors, *result.w_neighbors])],
        [_("Distance"), *map(Blank, [*result.u, *result.w])],
    ]
    return [
        Grid([["", *names], ["x", *points[:, 0]], ["y", *points[:, 1]]]),
        Grid(work),
        Grid([["H", Blank(result.statistic)]]),
        Scatter(points, marks, names),
    ]


QUIZ = QuizProblem(
    practice=PRACTICE,
    title=N_("Hopkins' statistic"),
    question=N_(
        "Points 0 to 6 are the data, and the two ringed ones are the real sample. The crosses A "
        "and B are the random points. Find the Euclidean distances u and w, and the lecture's H."
    ),
    layout=_paper,
)

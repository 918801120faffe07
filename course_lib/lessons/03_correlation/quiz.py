"""The correlation with the ideal matrix on paper."""

import numpy as np

from course_kit.i18n import N_, _
from course_kit.quiz import Blank, Grid, QuizProblem

from .exercises import PRACTICE, lecture


def _to_fill(name: str, matrix: np.ndarray) -> Grid:
    rows = ([str(i), *map(Blank, row)] for i, row in enumerate(matrix))
    return Grid([[name, *map(str, range(len(matrix)))], *rows])


def _paper(X: np.ndarray, labels: np.ndarray) -> list[Grid]:
    steps = lecture(X, labels)
    points = ([str(i), *X[i], labels[i]] for i in range(len(X)))
    return [
        Grid([["", "x", "y", _("Cluster")], *points]),
        _to_fill("S", steps.similarity),
        _to_fill("I", steps.ideal.astype(int)),
        Grid([[name, Blank(total)] for name, total in zip("mTQW", steps.sums, strict=True)]),
        Grid([["r", Blank(steps.r)]]),
    ]


QUIZ = QuizProblem(
    practice=PRACTICE,
    title=N_("Correlation"),
    question=N_(
        "Find the lecture's similarity matrix S, from Euclidean distances, and the ideal matrix I. "
        "Over all N = 16 cells, m = ΣI, T = ΣS, Q = ΣS² and W = ΣS·I. "
        "Then r = (W − mT/N) / √((Q − T²/N)(m − m²/N))."
    ),
    layout=_paper,
)

"""One point's silhouette on paper."""

import numpy as np

from course_kit.i18n import N_, _
from course_kit.quiz import Blank, Grid, QuizProblem, Scatter

from ...metrics import distance_matrix
from .exercises import PRACTICE, lecture


def _paper(X: np.ndarray, labels: np.ndarray, i: int) -> list[Grid | Scatter]:
    steps, names = lecture(X, labels), [*map(str, range(len(X)))]
    distances = [0 if j == i else Blank(d) for j, d in enumerate(distance_matrix(X)[i])]
    points = [["j", *names], ["x", *X[:, 0]], ["y", *X[:, 1]], [_("Cluster"), *labels]]
    answers = [steps.a[i], *steps.others[i], steps.b[i], steps.s[i]]
    return [
        Grid([*points, [f"d({i}, j)", *distances]]),
        Grid([["a", "b₀₁", "b₀₂", "b", "s"], [*map(Blank, answers)]]),
        Scatter(X, labels, names),
    ]


QUIZ = QuizProblem(
    practice=PRACTICE,
    title=N_("Silhouette"),
    question=N_(
        "For point 0, find the Euclidean distance to each other point, its cohesion a, its "
        "separation from clusters 1 and 2 (b₀₁ and b₀₂), b, and its silhouette s."
    ),
    layout=_paper,
)

"""SSE and SSB on paper."""

import numpy as np

from course_kit.i18n import N_, _
from course_kit.quiz import Blank, Grid, QuizProblem, Scatter

from ...metrics import sum_of_squares
from .exercises import PRACTICE


def _paper(X: np.ndarray, labels: np.ndarray) -> list[Grid | Scatter]:
    result, names = sum_of_squares(X, labels), [*map(str, range(len(X)))]
    errors = np.square(X - result.centers[labels]).sum(axis=1).round().astype(int)
    points = [["", *names], ["x", *X[:, 0]], ["y", *X[:, 1]], [_("Cluster"), *labels]]
    means = zip([_("Centroid 0"), _("Centroid 1")], result.centers, strict=True)
    rows = [[name, *map(Blank, mean)] for name, mean in [*means, (_("Overall mean"), result.mean)]]
    return [
        Grid([*points, ["d²", *map(Blank, errors)]]),
        Grid([["", "x", "y"], *rows]),
        Grid([["SSE", Blank(result.sse)], ["SSB", Blank(result.ssb)]]),
        Scatter(X, labels, names),
    ]


QUIZ = QuizProblem(
    practice=PRACTICE,
    title=N_("Cohesion and separation"),
    question=N_(
        "Find the two centroids, the overall mean, and the squared distance d² from each point to "
        "its centroid. Then find SSE and SSB."
    ),
    layout=_paper,
)

"""An exploration on given data, whose state is an answer."""

from typing import Any

import numpy as np

from course_kit.i18n import _
from course_kit.tutor import Construction

from .. import metrics
from ..metrics.inputs import as_points, one_of
from ..metrics.labels import as_grouping
from .answering import booklet
from .editor import FEWEST, MOST, Editor
from .views.correlation import CorrelationView
from .views.coverage import CoverageView
from .views.hopkins import HopkinsView
from .views.silhouette import SilhouetteView
from .views.sum_of_squares import SumOfSquaresView
from .views.vat import VatView

LABELLED: dict[str, type[Editor]] = {
    "correlation": CorrelationView,
    "sum_of_squares": SumOfSquaresView,
    "silhouette": SilhouetteView,
    "coverage": CoverageView,
}


def challenge(
    measure: str, X: Any, labels: Any = None, *, real: Any = None, random: Any = None
) -> Editor:
    """Open the view of a measure on X, and show its state as ``points = [[x, y], ...]``.

    Points can only be moved, so the rows keep their order. For "correlation" they can only
    change cluster, and the state is ``labels = [...]``. For "coverage" they can only become
    noise, and it is ``rigged = [...]``. On the data of one of the course's
    exercises, the state is that exercise's answer: it is judged, and written in its cell.

    Parameters
    ----------
    measure : {"hopkins", "vat", "correlation", "sum_of_squares", "silhouette", "coverage"}
    X : array-like
        From 3 to 500 points with 2 coordinates, which are rounded to 2 decimals but for "coverage".
    labels : sequence of int
        A cluster from 0 to 9 for each point. Hopkins and VAT do not use them.
    real, random : array-like, optional
        Hopkins' sample, as in `metrics.hopkins_at`. The student cannot change it.
    """
    editor, sheet = _editor(measure, X, labels, real, random), booklet().tutor.sheet
    given = {"X": X, "labels": labels, "real": real, "random": random}
    for exercise in sheet.exercises.values():
        if isinstance(exercise, Construction) and exercise.edits == editor.edits:
            data = sheet.data(exercise).items()
            if all(np.array_equal(given.get(name, ()), value) for name, value in data):
                _answer_with(editor, exercise)
    return editor


def _answer_with(editor: Editor, exercise: Construction) -> None:
    start = known = editor.state()

    def restore(answer: Any) -> None:
        nonlocal known
        getattr(editor, editor.edits)[:] = answer if isinstance(answer, list) else start
        if known != (known := editor.state()):
            editor.update()

    def report(_change: object) -> None:
        nonlocal known
        if known != (known := editor.state()):
            booklet().build(exercise.id, None if known == start else known)

    editor.board.copy_label = ""  # The panel below it has the line, where that is needed.
    editor.widget.children += (booklet().challenge(exercise, editor.variable, restore),)
    editor.board.observe(report, "scene")


def _editor(measure: str, X: Any, labels: Any, real: Any, random: Any) -> Editor:
    one_of("measure", measure, ("hopkins", "vat", *LABELLED))
    X = as_points(X) if measure == "coverage" else as_points(X).round(2) + 0.0
    if X.shape[1] != 2 or not FEWEST <= len(X) <= MOST:
        message = _("A challenge takes {low} to {high} points in 2-D, but X has shape {shape}.")
        raise ValueError(message.format(low=FEWEST, high=MOST, shape=X.shape))
    sampled = [part is not None for part in (real, random)]
    if any(sampled) and not (all(sampled) and measure == "hopkins"):
        raise ValueError(_('real and random go together, and only with "hopkins".'))
    if measure in LABELLED:
        grouping = as_grouping(labels, len(X), noise="cluster")
        if not set(grouping.clusters.tolist()) <= set(range(10)):
            raise ValueError(_("The labels of a challenge must be whole numbers from 0 to 9."))
        return LABELLED[measure](given=(X, grouping.labels.astype(int)))
    given = X, np.zeros(len(X), dtype=int)
    if measure == "vat":
        return VatView(given=given)
    if not any(sampled):
        return HopkinsView(given=given)
    checked = metrics.hopkins_at(X, real, random)
    return HopkinsView(given=given, sample=(checked.real, checked.random))

"""Pieces that several lessons' exercises use."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..i18n import N_
from .constructions import rows_changed
from .model import Mistake

MANHATTAN = N_(
    "You added the differences in each coordinate, which is the Manhattan distance. "
    "Here distance is Euclidean: the length of the straight line."
)


def nothing_moved(topic: str) -> Mistake:
    """The first rule of a challenge that edits the points `X`."""
    return Mistake(
        f"{topic}_nothing_moved",
        N_("No point has moved. Drag one, then copy the `points = ...` line again."),
        lambda points, X, **_data: rows_changed(points, X) == 0,
    )


def in_any_order(solve: Callable[..., Any]) -> Callable[..., np.ndarray]:
    """A `closest` for a list, or each row of a table, whose values may come in any order."""
    return lambda given, **data: np.take_along_axis(
        np.sort(solve(**data)), given.argsort().argsort(), axis=-1
    )

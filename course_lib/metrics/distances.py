"""Exact distances between points, one rectangular tile at a time."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..i18n import _
from .inputs import Array, as_points, one_of

METRICS = ("euclidean", "manhattan", "cosine", "precomputed")
ALIASES = {"l2": "euclidean", "l1": "manhattan", "cityblock": "manhattan"}

DIRECT_WORK = 600_000  # Up to this many n·n·d operations, subtracting coordinates is as fast.
CANCELLATION = 1e-4  # A squared distance under this share of |x|² has lost four digits or more.
ROUNDING = 1e-6  # Asymmetry, relative to the largest entry, forgiven in a precomputed matrix.


class Space:
    """Points with a metric. `data` holds coordinates, or the precomputed distances."""

    def __init__(self, data: Array, metric: str) -> None:
        self.data, self.metric = data, metric

    def __len__(self) -> int:
        return len(self.data)

    def take(self, rows: Array) -> "Space":
        """The same space with only these points, in this order."""
        data = self.data.take(rows, axis=0)
        return Space(data.take(rows, axis=1) if self.metric == "precomputed" else data, self.metric)

    def matrix(self) -> Array:
        """All n × n distances."""
        return self.tile(slice(None), slice(None), direct=True)

    def tile(self, rows: slice, columns: slice, direct: bool = False) -> Array:
        """A new array with the distances from each point of `rows` to each of `columns`."""
        if self.metric == "precomputed":
            return self.data[rows, columns].copy()
        A, B = self.data[rows], self.data[columns]
        if self.metric == "manhattan":
            return cdist(A, B, "cityblock")
        if direct or rows == columns or len(self) * self.data.size <= DIRECT_WORK:
            squared = cdist(A, B, "sqeuclidean")
        else:
            # One matrix product gives |x|² − 2x·y + |y|² quickly, but that difference loses
            # digits for close points. Rows that have such a pair are done again directly.
            left, right, trusted = self._factors
            squared = left[rows] @ right[columns].T
            doubtful = np.flatnonzero(squared.min(axis=1) < trusted[rows])
            if len(doubtful):
                squared[doubtful] = cdist(A[doubtful], B, "sqeuclidean")
        if self.metric == "cosine":  # For unit vectors, 1 − cos = |x − y|² / 2.
            return np.multiply(squared, 0.5, out=squared)
        return np.sqrt(squared, out=squared)

    @cached_property
    def _factors(self) -> tuple[Array, Array, Array]:
        centred = self.data - self.data.mean(axis=0)
        norms, ones = np.square(centred).sum(axis=1), np.ones(len(self))
        left = np.column_stack([-2 * centred, norms, ones])
        return left, np.column_stack([centred, ones, norms]), CANCELLATION * norms


def as_space(X: Any, metric: str) -> Space:
    metric = ALIASES.get(str(metric), metric)
    one_of("metric", metric, METRICS)
    data = as_points(X)
    if metric == "precomputed":
        data = _as_distances(data)
    elif metric == "cosine":
        data = _as_directions(data)
    return Space(data, metric)


def _as_directions(points: Array) -> Array:
    largest = np.abs(points).max(axis=1, keepdims=True)
    if not largest.all():
        raise ValueError(
            _(
                "Row {row} of X is all zeros: it has no direction, so no cosine distance. "
                "Drop such rows, or use another metric.",
                row=largest.argmin(),
            )
        )
    points = points / largest
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def _as_distances(D: Array) -> Array:
    slack = ROUNDING * D.max()
    if D.shape[0] != D.shape[1]:
        fault = _("it is not square")
    elif D.min() < -slack:
        fault = _("it has negative entries")
    elif D.diagonal().max() > slack:
        fault = _("its diagonal is not zero, so it may hold similarities")
    elif (D - D.T).max() > slack:
        fault = _("it is not symmetric")
    else:
        np.fill_diagonal(D, 0)
        return np.abs(D + D.T) / 2
    raise ValueError(
        _(
            'With metric="precomputed", X must be a distance matrix, but {fault}. '
            "Pass distance_matrix(points), or pass the points and leave metric out.",
            fault=fault,
        )
    )


def distance_matrix(X: Any, metric: str = "euclidean") -> Array:
    """The n × n distances between the rows of X.

    Examples
    --------
    >>> distance_matrix([[0, 0], [3, 4]]).tolist()
    [[0.0, 5.0], [5.0, 0.0]]
    """
    return as_space(X, metric).matrix()

"""Is there a gap between two groups of points, or are they parts of one cloud?

Neither Hopkins nor the silhouette can tell: one Gaussian cloud has a high H, and noise cut in
four has a fair silhouette. But on a walk through one cloud the points never thin out and then
crowd again. So we count the points in three equal slices of a corridor that joins two k-means
centres: one slice at each centre and one halfway. With no gap, the middle slice holds at least
as many points as the emptier end.

A search among many corridors would find a gap by luck. The points are therefore dealt into
folds, and each fold is counted in the best corridor that the other folds found.

The two ends of one bent cloud also have a gap between them. So the points must thin out, if only
a little, on the way round too: along the chain of nearest centres that links the two.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path
from scipy.spatial.distance import cdist
from scipy.special import bdtr
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

from ..metrics.inputs import Array

FOLDS = 5
KS = (2, 3, 4, 6, 8, 12)
POINTS_PER_CLUSTER = 8  # A larger k is tried only if its clusters average this many points.
MOST_POINTS, MOST_COLUMNS = 2_000, 20
LEVEL = 0.001  # The folds are not quite independent, so the level is strict.
DEPTH = 0.6  # The middle may hold at most this share of the emptier end,
DETOUR_DEPTH = 0.8  # and this share on the way round.


@dataclass(frozen=True)
class Gap:
    middle: int  # Points in the slice halfway between the two centres.
    end: int  # Points in the emptier of the slices at the centres.
    bridged: bool = False  # Whether a well-populated detour joins the two centres.

    @property
    def chance(self) -> float:
        """The probability of so few in the middle, were both slices equally likely."""
        return float(bdtr(self.middle, self.middle + self.end, 0.5))

    @property
    def deep(self) -> bool:
        return self.chance < LEVEL and self.middle <= DEPTH * self.end

    @property
    def found(self) -> bool:
        return self.deep and not self.bridged


class Corridor:
    """The way between the centres of clusters `i` and `j`, from the smaller to the larger."""

    def __init__(self, points: Array, labels: Array, centers: Array, i: int, j: int) -> None:
        i, j = sorted((i, j), key=lambda cluster: np.sum(labels == cluster))
        self.points, self.labels = points, labels
        self.centers, self.pair, self.step = centers, [i, j], centers[j] - centers[i]
        own = np.isin(labels, self.pair)
        residuals = points[own] - centers[labels[own]]
        scatter = residuals.T @ residuals
        # Slices follow the clusters' shape (Fisher's discriminant), less so when points are few.
        ridge = np.trace(scatter) * (5 / len(residuals) + 1e-4) + 1e-12
        normal = np.linalg.solve(scatter + ridge * np.eye(len(scatter)), self.step)
        self.normal = normal / (normal @ self.step)

    def counts(self, points: Array) -> Array:
        """How many of the points are at the start, in the middle and at the end."""
        along = (points - self.centers[self.pair[0]]) @ self.normal
        # The corridor keeps one cross-section, the border that the two clusters share.
        halfway = points + np.outer(0.5 - along, self.step)
        inside = np.isin(nearest(halfway, self.centers), self.pair)
        return np.array([np.sum(inside & (abs(along - place) < 1 / 6)) for place in (0, 0.5, 1)])

    def chance(self) -> float:
        """Of its gap, among the points that it was built on."""
        return as_gap(self.counts(self.points)).chance

    def detour(self) -> Iterator["Corridor"]:
        """The corridors that link its two centres in the shortest tree over all the centres."""
        tree = minimum_spanning_tree(cdist(self.centers, self.centers))
        start, here = self.pair
        before = shortest_path(tree, directed=False, return_predecessors=True)[1][start]
        while here != start:
            yield Corridor(self.points, self.labels, self.centers, before[here], here)
            here = before[here]


def find_gap(X: Array, random: np.random.RandomState) -> Gap:
    """The clearest gap between two groups of the rows of X."""
    with threadpool_limits(1):  # Many small jobs.
        points = without_ties(random.permutation(without_copies(X))[:MOST_POINTS], random)
        if min(points.shape) > MOST_COLUMNS:
            points = PCA(MOST_COLUMNS, random_state=random).fit_transform(points)
        if len(points) < POINTS_PER_CLUSTER:
            return Gap(0, 0)
        folds = np.arange(len(points)) % FOLDS
        direct, around = np.zeros((2, 3), dtype=int)
        for fold in range(FOLDS):
            seen, unseen = points[folds != fold], points[folds == fold]
            best = min(corridors(seen, random), key=Corridor.chance)
            direct += best.counts(unseen)
            around += min(best.detour(), key=Corridor.chance).counts(unseen)
    detour = as_gap(around)
    return replace(as_gap(direct), bridged=detour.middle > DETOUR_DEPTH * detour.end)


def as_gap(counts: Array) -> Gap:
    return Gap(middle=int(counts[1]), end=int(min(counts[0], counts[2])))


def corridors(points: Array, random: np.random.RandomState) -> Iterator[Corridor]:
    """Between each two neighbouring clusters, for several k."""
    for k in KS:
        if k > max(2, len(points) / POINTS_PER_CLUSTER):
            return
        model = KMeans(k, n_init=1, random_state=random).fit(points)
        labels, centers = model.labels_, model.cluster_centers_
        for i, j in combinations(range(k), 2):
            if nearest(centers[[i, j]].mean(axis=0, keepdims=True), centers)[0] in (i, j):
                yield Corridor(points, labels, centers, i, j)


def nearest(points: Array, centers: Array) -> Array:
    return ((centers**2).sum(axis=1) - 2 * points @ centers.T).argmin(axis=1)


def without_copies(X: Array) -> Array:
    """Repeated rows are no new evidence, unless there are so few values that rows must repeat."""
    distinct = np.unique(X, axis=0)
    log_possible = sum(np.log(len(np.unique(column))) for column in X.T)
    return distinct if log_possible > np.log(20 * len(distinct)) else X


def without_ties(X: Array, random: np.random.RandomState) -> Array:
    """Undo rounding, or there would be a gap between the ratings 3 and 4.

    A repeated value moves to a random place between the midpoints to its neighbouring values.
    """
    columns = []
    for column in X.T:
        values, index, times = np.unique(column, return_inverse=True, return_counts=True)
        padded = np.pad(values, 1, mode="reflect", reflect_type="odd")
        borders = (padded[:-1] + padded[1:]) / 2
        moved = random.uniform(borders[index], borders[index + 1])
        columns.append(np.where(times[index] > 1, moved, column))
    return np.column_stack(columns)

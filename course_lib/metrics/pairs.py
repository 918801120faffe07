"""One pass over all pairs of points, for the silhouette and the correlation.

Both measures need only sums from each point to each cluster. The distance matrix is therefore
never stored: it is visited in tiles that fit the processor's cache, and a tile times a 0/1
membership matrix gives its sums by cluster. Several clusterings can share one pass.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

import numpy as np

from .distances import Space
from .inputs import Array
from .partition import Partition
from .workers import LARGE, Progress, results_of

MIRROR_LIMIT = 16_000_000  # Sums (128 MB) that may be held in order to visit only one triangle.


class Tally:
    """What a measure takes from the pass."""

    total = 0.0

    def values(self, distances: Array, diagonal: bool) -> tuple[Array, float]:
        """The numbers to add up for a tile, and any one number to total over all tiles."""
        return distances, 0.0

    def record(self, which: int, points: Array, sums: Array) -> None:
        """Receive, for partition `which`, the sums from these points to each of its clusters."""
        raise NotImplementedError


def visit_pairs(
    space: Space, partitions: Sequence[Partition], tallies: Sequence[Tally], progress: Progress
) -> None:
    """Fill in the tallies. All the partitions must keep the same rows of the space."""
    # Sorted by cluster, a run of points meets few clusters, so memberships are narrow.
    order = np.lexsort([partition.codes for partition in reversed(partitions)])
    space = space.take(partitions[0].kept[order])
    # The clusters of all partitions are numbered one after another.
    first = [0, *accumulate(len(partition.clusters) for partition in partitions)]
    codes = np.array([p.codes[order] + at for p, at in zip(partitions, first, strict=False)])
    for rows, sums in _strips(space, codes, first[-1], tallies, progress):
        for tally, layer in zip(tallies, sums, strict=True):
            for which in range(len(partitions)):
                tally.record(which, order[rows], layer[:, first[which] : first[which + 1]])


def _membership(codes: Array) -> tuple[Array, Array]:
    """The clusters met by a run of points, and a 0/1 matrix of those clusters by points."""
    clusters = np.bincount(codes.ravel()).nonzero()[0]
    return clusters, (codes[:, None] == clusters[:, None]).any(axis=0)


def _strips(
    space: Space, codes: Array, k: int, tallies: Sequence[Tally], progress: Progress
) -> Iterator[tuple[slice, Array]]:
    """Each run of points with its finished sums, an array of tallies × points × clusters."""
    n, runs = len(space), space.runs()
    members = [_membership(codes[:, run]) for run in runs]
    # A tile also serves its mirror image, if there is room to hold those sums until their turn.
    mirror = len(tallies) * n * k <= MIRROR_LIMIT

    # For a small input, waking the matrix library's threads can take longer than all the work.
    product: Any = np.matmul if n >= LARGE else partial(np.einsum, "ij,jk->ik")

    def strip(i: int) -> tuple[Array, Array, list[float]]:
        rows, (own, belongs) = runs[i], members[i]
        sums = np.zeros((len(tallies), k, rows.stop - rows.start))
        later = np.zeros((len(tallies), len(own), n if mirror else 0))
        totals = [0.0] * len(tallies)
        for j in range(i if mirror else 0, len(runs)):
            distances = space.tile(rows, runs[j])
            clusters, member = members[j]
            twice = mirror and j > i
            for t, tally in enumerate(tallies):
                values, total = tally.values(distances, i == j)
                sums[t, clusters] += product(member.astype(float), values.T)
                totals[t] += total * (1 + twice)
                if twice:
                    later[t, :, runs[j]] = product(belongs.astype(float), values)
        return sums, later, totals

    held = np.zeros((len(tallies), k, n if mirror else 0))
    with results_of(strip, range(len(runs)), n) as strips:
        for rows, (own, _), (sums, later, totals) in zip(runs, members, strips, strict=True):
            if mirror:
                sums += held[:, :, rows]
                held[:, own] += later
            for tally, total in zip(tallies, totals, strict=True):
                tally.total += total
            yield rows, sums.swapaxes(1, 2)
            if progress:
                progress(1 - (1 - rows.stop / n) ** (1 + mirror))

"""Everything that the report measured."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .. import metrics
from .gaps import Gap
from .selection import Selection


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    data: Selection
    hopkins: metrics.Hopkins
    hopkins_test: metrics.HopkinsTest
    vat: metrics.Vat
    gap: Gap
    sweep: metrics.Sweep
    chosen_k: int | None
    notes: tuple[str, ...]  # From reading the file.

    @property
    def several_clusters(self) -> bool:
        """Whether the data show more than one cluster. False means "not shown"."""
        return self.gap.found

    @property
    def best_k(self) -> int:
        return int(self.sweep.ks[np.nanargmax(self.sweep.silhouette)])

    @property
    def k(self) -> int:
        """The k on show. There is one even if its clusters are only slices of a single cloud."""
        return self.chosen_k or self.best_k

    @property
    def silhouette(self) -> metrics.Silhouette:
        return self.sweep.silhouettes[self.k]

    @property
    def labels(self) -> pd.Series:
        """The cluster of each row that was used, under the table's own index."""
        return pd.Series(self.sweep.labels[self.k].copy(), self.data.values.index, name="cluster")

    def profile(self) -> pd.DataFrame:
        """The mean of each column in each cluster, in the table's own units."""
        return self.data.values.groupby(self.sweep.labels[self.k]).mean().rename_axis("cluster")

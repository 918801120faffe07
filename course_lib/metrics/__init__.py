"""The measures of the lecture. Each returns a frozen result that keeps its intermediate values."""

from .clustering import ALGORITHMS, cluster
from .correlation import Correlation, similarity_correlation
from .distances import METRICS, distance_matrix
from .ordering import VAT_LIMIT, Vat, ivat, maximin, vat
from .silhouettes import SIGNS, Silhouette, silhouette
from .squares import SumOfSquares, sum_of_squares
from .sweep import Sweep, sweep_k
from .tendency import Hopkins, HopkinsTest, hopkins, hopkins_at, hopkins_test

__all__ = [
    "ALGORITHMS",
    "METRICS",
    "SIGNS",
    "VAT_LIMIT",
    "Correlation",
    "Hopkins",
    "HopkinsTest",
    "Silhouette",
    "SumOfSquares",
    "Sweep",
    "Vat",
    "cluster",
    "distance_matrix",
    "hopkins",
    "hopkins_at",
    "hopkins_test",
    "ivat",
    "maximin",
    "silhouette",
    "similarity_correlation",
    "sum_of_squares",
    "sweep_k",
    "vat",
]

"""Values from elsewhere.

The worked examples are from TICS-411 Minería de Datos, class 6, by Alfonso Tobar-Arancibia
(CC BY-NC-SA 4.0), recomputed to six decimals. The r_*.json files hold values computed in R with
cluster, fpc and seriation; each names its data's authors and the versions used.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from course_lib import datasets, metrics

NINE = [[2, 5], [3, 4], [4, 6], [8, 3], [9, 2], [10, 5], [6, 10], [7, 8], [8, 9]]
NINE_LABELS = [0, 0, 0, 1, 1, 1, 2, 2, 2]
NINE_TABLE = [  # a, to clusters 0, 1 and 2, s
    [1.825141, np.nan, 7.313443, 6.481726, 0.718417],
    [1.825141, np.nan, 6.164881, 6.478709, 0.703945],
    [2.236068, np.nan, 5.828629, 4.359229, 0.487050],
    [2.121320, 5.474525, np.nan, 6.126376, 0.612511],
    [2.288246, 6.781151, np.nan, 7.313209, 0.662558],
    [2.995352, 7.051277, np.nan, 5.039300, 0.405602],
    [2.236068, 5.861155, 7.409079, np.nan, 0.618494],
    [1.825141, 5.031119, 5.222072, np.nan, 0.637230],
    [1.825141, 6.427390, 5.847735, np.nan, 0.687889],
]


def six(value):
    return approx(value, abs=1e-6, nan_ok=True)


def test_four_points():
    result = metrics.silhouette([1, 2, 3, 5], list("AABB"))
    assert result.a == six([1, 1, 2, 2])
    assert result.b == six([3, 2, 1.5, 3.5])
    assert result.samples == six([2 / 3, 1 / 2, -1 / 4, 3 / 7])
    assert result.score == six(0.336310)
    assert result.neighbor.tolist() == list("BBAA")


def test_nine_points():
    result = metrics.silhouette(NINE, NINE_LABELS)
    table = result.table()
    assert list(table) == ["cluster", "a", "b_0", "b_1", "b_2", "b", "s"]
    assert table.drop(columns=["cluster", "b"]).to_numpy() == six(np.array(NINE_TABLE))
    assert result.to_clusters[range(9), NINE_LABELS] == six(result.a)
    assert result.score == six(0.614855)
    squares = metrics.sum_of_squares(NINE, NINE_LABELS)
    assert (squares.sse, squares.ssb) == six((14.666667, 106.888889))
    assert squares.centers == six(np.array([[3, 5], [9, 10 / 3], [7, 9]]))
    assert squares.table()["sse"].tolist() == six([4, 20 / 3, 4])
    correlation = metrics.similarity_correlation(NINE, NINE_LABELS)
    assert (correlation.statistic, correlation.off_diagonal) == six((0.720605, 0.900902))


def test_standardised_iris_in_two_clusters():
    X, species = datasets.iris(scaled=True)
    labels = metrics.cluster(X, "kmeans", 2)
    assert (labels == (species > 0)).all()
    squares = metrics.sum_of_squares(X, labels)
    assert (squares.sse, squares.ssb, squares.tss) == six((222.361705, 377.638295, 600))
    correlation = metrics.similarity_correlation(X, labels)
    assert (correlation.statistic, correlation.off_diagonal) == six((0.685689, 0.705899))
    assert metrics.silhouette(X, labels).score == six(0.581750)


def test_medians_do_not_add_up():
    result = metrics.sum_of_squares(*datasets.iris(), center="median")
    assert (result.sse + result.ssb, result.tss) == approx((672.66, 681.37), abs=0.005)


@pytest.fixture(params=["iris", "wine_scaled"])
def case(request):
    X, labels = datasets.iris() if request.param == "iris" else datasets.wine()
    if request.param == "wine_scaled":
        X = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)  # As R's scale().
    path = Path(__file__).with_name(f"r_{request.param}.json")
    return X, labels + 1, json.loads(path.read_text(encoding="utf-8"))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_silhouettes_equal_r(case, metric, route):
    X, labels, r = case
    result = metrics.silhouette(X, labels, metric=metric)
    assert result.samples == approx(r[f"silhouette_{metric}"], abs=1e-11)
    assert result.score == approx(r[f"silhouette_{metric}_mean"], abs=1e-12)
    if metric == "euclidean":
        assert result.neighbor.tolist() == r["neighbor_euclidean"]


def test_squares_and_correlation_equal_r(case, route):
    X, labels, r = case
    squares = metrics.sum_of_squares(X, labels)
    correlation = metrics.similarity_correlation(X, labels)
    ours = {
        "within_ss": squares.sse,
        "between_ss": squares.ssb,
        "total_ss": squares.tss,
        "calinski_harabasz": squares.calinski_harabasz,
        "correlation_full": correlation.statistic,
        "correlation_offdiag": correlation.off_diagonal,
    }
    assert ours == approx({name: r[name] for name in ours}, rel=1e-11)


def test_vat_equals_r(case, route):
    X, _labels, r = case
    result = metrics.vat(X)
    assert np.sort(result.edges[1:]) == approx(r["mst_edges_sorted"], abs=1e-10)
    untied = 9 if len(X) == 150 else None  # Iris has tied distances, and so several valid orders.
    assert result.order[:untied].tolist() == r["vat_order_0based"][:untied]

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

from course_lib import datasets, metrics

INPUTS = {
    "moons": datasets.shape("moons", 333)[0],
    "ties and duplicates": np.random.RandomState(0).randint(5, size=(170, 3)),
    "timestamps": datasets.blob(161, 6)[0] + 1.7e9,
    "two points": [[0], [3]],
    "all the same": np.ones((70, 2)),
}


@pytest.mark.parametrize("name", INPUTS)
def test_each_point_is_the_nearest_to_those_before_it(name, route, textbook):
    D, result = textbook.distance(INPUTS[name]), metrics.vat(INPUTS[name])
    order = result.order
    assert sorted(order) == list(range(len(D)))
    assert D[order[0]].max() == D.max()
    gaps = [D[np.ix_(order[:i], order[i:])].min() for i in range(1, len(D))]
    assert_allclose(result.edges, [0, *gaps], rtol=1e-10)
    assert_allclose(D[order, result.parents][1:], gaps, rtol=1e-10)
    assert result.parents[0] == -1
    assert all(parent in order[:i] for i, parent in enumerate(result.parents) if i)
    assert_allclose(result.matrix, D[np.ix_(order, order)], rtol=1e-10)
    assert (result.matrix == result.matrix.T).all()


@pytest.mark.parametrize("name", INPUTS)
def test_ivat_is_the_single_linkage_height(name, route, textbook):
    heights = cophenet(linkage(squareform(textbook.distance(INPUTS[name])), "single"))
    result = metrics.ivat(INPUTS[name])
    assert_allclose(result.matrix, squareform(heights)[np.ix_(result.order, result.order)], 1e-10)
    assert (result.parents == metrics.vat(INPUTS[name]).parents).all()


def test_ties_go_to_the_first_row():
    assert metrics.vat([[0, 0], [1, 0], [0, 1], [1, 1]]).order.tolist() == [3, 1, 0, 2]
    assert metrics.vat([5]).matrix.tolist() == [[0]]


@pytest.mark.parametrize("method", [metrics.vat, metrics.ivat])
def test_too_many_points_are_refused_with_the_way_out(method):
    with pytest.raises(ValueError, match=r"up to 5000 points.*sample=1000.*maximin"):
        method(np.zeros((1_000_000, 2)))


def test_a_sample_keeps_proportions_and_misses_no_small_cluster(textbook):
    X, labels = datasets.blobs([(0, 0), (20, 0), (0, 20)], n=[15_000, 5_000, 4])
    result = metrics.vat(X, sample=200)
    assert (result.sampled, result.n, len(set(result.order))) == (True, len(X), 200)
    counts = np.bincount(labels[result.order], minlength=3)
    assert 2.5 < counts[0] / counts[1] < 3.5
    assert counts[2] >= 1
    assert_allclose(result.matrix, textbook.distance(X[result.order]))
    assert set(result.parents[1:]) <= set(result.order)
    assert "maximin sample of 200 of 20004" in repr(result)
    assert not metrics.vat(X[:200], sample=200).sampled


@pytest.mark.parametrize("size", [1, 2, 33, 69, 70])
def test_maximin_gives_distinct_rows_even_among_duplicates(size):
    for X in np.ones(70), np.arange(70) % 3, np.arange(70):
        assert len(set(metrics.maximin(X, size))) == size

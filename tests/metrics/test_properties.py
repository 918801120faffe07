import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from course_lib import metrics


@st.composite
def clusterings(draw):
    """Points in eighths, which a translation moves exactly, with ties and duplicates."""
    n, d = draw(st.integers(5, 25)), draw(st.integers(1, 4))
    X = draw(arrays(int, (n, d), elements=st.integers(-40, 40), fill=st.nothing())) / 8
    labels = np.array([0, 0, 1, *draw(arrays(int, n - 3, elements=st.integers(-1, 4)))])
    assume(np.ptp(X[labels >= 0], axis=0).any())
    return X, labels


def measures(X, labels):
    squares = metrics.sum_of_squares(X, labels)
    return [
        metrics.silhouette(X, labels).score,
        metrics.silhouette(X, labels, metric="manhattan").score,
        metrics.similarity_correlation(X, labels).statistic,
        squares.sse,
        squares.ssb,
        metrics.sum_of_squares(X, labels, center="median").sse,
        *np.sort(metrics.vat(X).edges),
        *np.sort(metrics.ivat(X).matrix.sum(axis=1)),
    ]


@given(clusterings(), st.data())
def test_row_order_does_not_matter(clustering, data):
    X, labels = clustering
    order = data.draw(st.permutations(range(len(X))))
    assert_allclose(measures(X[order], labels[order]), measures(X, labels), atol=1e-9)
    shuffled = metrics.silhouette(X[order], labels[order]).samples
    assert_allclose(shuffled, metrics.silhouette(X, labels).samples[order], atol=1e-9)


@given(clusterings(), st.permutations([7, "7", ("a", 1), 2.5, frozenset()]))
def test_names_of_clusters_do_not_matter(clustering, names):
    X, labels = clustering
    renamed = [[*names, -1][label] for label in labels]
    assert_allclose(measures(X, renamed), measures(X, labels), atol=1e-9)


@given(clusterings(), st.integers(-(10**12), 10**12))
def test_translation_does_not_matter(clustering, shift):
    X, labels = clustering
    assert_allclose(measures(X + shift, labels), measures(X, labels), atol=1e-9)
    probes = X[:2] + 1 / 16
    moved = metrics.hopkins_at(X + shift, [0, 1], probes + shift)
    assert_allclose(moved.statistic, metrics.hopkins_at(X, [0, 1], probes).statistic)


@given(clusterings())
def test_noise_is_left_out_or_counted_as_a_cluster(clustering):
    X, labels = clustering
    kept = labels >= 0
    assert_allclose(measures(X, labels)[:6], measures(X[kept], labels[kept])[:6], atol=1e-9)
    result = metrics.silhouette(X, labels)
    assert (np.isnan(result.samples) == ~kept).all()
    assert (result.neighbor[~kept] == -1).all()
    for measure in metrics.silhouette, metrics.similarity_correlation, metrics.sum_of_squares:
        assert measure(X, labels).n_noise == (~kept).sum()
        assert repr(measure(X, labels, noise="cluster")) == repr(measure(X, labels + 1))


@given(clusterings())
def test_definitions_and_identities(textbook, clustering):
    X, labels = clustering[0], clustering[1] + 1
    expected = textbook.silhouettes(textbook.distance(X), labels)
    assert_allclose(metrics.silhouette(X, labels).samples, expected, atol=1e-9)
    squares = metrics.sum_of_squares(X, labels)
    assert_allclose(squares.sse + squares.ssb, squares.tss)

"""What lesson 00 says of its figures and its exploration is true."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from course_lib import datasets, widgets


def test_the_three_clusterings_join_cut_and_find_the_groups(figures):
    groups = datasets.shape("round")[1]
    A, B, C = (call.args[1] for call in figures("00_start").plot_clusters.call_args_list[:3])
    pieces = [len(set(zip(labels, groups, strict=True))) for labels in (A, B, C)]
    assert [len(set(labels)) for labels in (A, B, C)] == [2, 6, 3]
    assert pieces == [3, 6, 3]


def test_what_the_exploration_shows():
    trials = widgets.shapes().trials

    def scores(shape, measure):
        """For k-means, Ward, single linkage and DBSCAN."""
        return np.array([trial.scores[measure] for trial in trials[shape]])

    groups = datasets.shape("round")[1]
    assert min(adjusted_rand_score(groups, trial.labels) for trial in trials["round"]) > 0.99
    assert trials["round"][3].n_noise == 1
    assert scores("rings", "rand") == pytest.approx([0, 0, 1, 1], abs=0.01)
    for measure, best in [
        ("silhouette", np.argmax),
        ("correlation", np.argmax),
        ("sse", np.argmin),
    ]:
        assert (best(scores("round", measure)), best(scores("rings", measure))) == (3, 0)
        assert np.isnan(scores("noise", measure)).tolist() == [0, 0, 0, measure != "sse"]
    assert trials["noise"][3].k == 1

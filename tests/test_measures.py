"""Entropy, z-scores and distances."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats
from scipy.spatial.distance import cdist
from support import plain_entropy, plain_gower, table_of

from clusterline import InputError, create_dm, entropy, entropy_table, wabs_dist, zscore
from clusterline.distances.metric import make_distance
from clusterline.distances.pairwise import distance_matrix


def matrix_of(data, metric, weights=None):
    table = table_of(data)
    return distance_matrix(table.values, make_distance(metric, table, weights))


@pytest.mark.parametrize(
    ("clusters", "expected"),
    [([0, 1, 1, 1, 1, 2, 2, 3], (0.571429, 0.125)), ([1, 1, 1, 0, 0, 2, 2, 2], (0.459148, 0.25))],
)
def test_the_coursework_cases(clusters, expected):
    assert entropy(clusters, list("AAAEEDDC")) == pytest.approx(expected, abs=1e-6)


@given(st.lists(st.tuples(st.sampled_from([0, 1, 5, 900]), st.sampled_from("abc")), min_size=1))
def test_entropy_equals_its_definition(pairs):
    clusters, classes = zip(*pairs, (1, "a"), strict=True)
    assert entropy(clusters, classes)[0] == pytest.approx(plain_entropy(clusters, classes))


def test_negative_labels_need_the_outlier_argument():
    with pytest.raises(InputError, match="outlier=-1"):
        entropy([-1, 0, 0], list("aab"))
    assert entropy([-1, 0, 0], list("aab"), outlier=-1) == pytest.approx((1, 1 / 3))


def test_entropy_table():
    table = entropy_table([0, 1, 1, 1, 1, 2, 2, 3], list("AAAEEDDC"))
    assert table.to_numpy().tolist() == [[1, 4, 1, "A", 0.5], [2, 2, 0, "D", 1], [3, 1, 0, "C", 1]]


def test_create_dm_on_the_coursework_case():
    assert create_dm([(1, 2), (4, 5), (9, 12)], (0.2, 0.3))[np.triu_indices(3, 1)] == pytest.approx([1.5, 4.6, 3.1])


@given(arrays(float, (5, 3), elements=st.floats(-1e6, 1e6)), arrays(float, 3, elements=st.floats(0.01, 9)))
def test_create_dm_is_wabs_dist_on_every_pair(X, weights):
    matrix = create_dm(X, weights)
    assert matrix.tolist() == [[wabs_dist(u, v, weights) for v in X] for u in X]
    assert matrix == pytest.approx(cdist(X, X, "cityblock", w=weights))


def test_zscore_uses_the_sample_deviation_and_zeroes_a_constant_column():
    frame = pd.DataFrame({"a": [1.0, 2, 7], "b": 0.1})
    scores = zscore(frame)
    assert scores.a.tolist() == pytest.approx(stats.zscore(frame.a, ddof=1)) and scores.b.tolist() == [
        0,
        0,
        0,
    ]


def test_weights_in_a_series_go_by_name():
    assert create_dm(pd.DataFrame({"a": [0, 1], "b": [0, 10]}), pd.Series({"b": 1, "a": 0}))[0, 1] == 10


def test_gower():
    assert matrix_of([-10, -5, 0], "gower")[np.triu_indices(3, 1)] == pytest.approx([0.5, 1, 0.5])
    frame = pd.DataFrame({"x": [1, 5, 2.5, 1], "c": list("abab"), "constant": 3})
    assert matrix_of(frame, "gower", {"c": 2}) == pytest.approx(plain_gower(frame, [1, 2, 1]))


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "hamming", "gower"])
def test_a_weight_of_three_is_the_column_three_times(metric):
    X = np.random.default_rng(0).integers(5, size=(9, 2))
    assert matrix_of(X, metric, [3, 1]) == pytest.approx(matrix_of(X[:, [0, 0, 0, 1]], metric))


def test_a_matrix_that_cannot_fit_is_refused_with_its_size():
    with pytest.raises(InputError, match=r"8,000\.0 GB"):
        create_dm(np.zeros((1_000_000, 1)))

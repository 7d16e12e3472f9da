import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from support import complex8, plain_gower, same_dbscan, sklearn_dbscan, synth, table_of

from clusterline import InputError, dbscan, entropy


def test_a_point_counts_itself_and_eps_is_inclusive():
    assert dbscan([0, 1, 2, 10], 1, 3).tolist() == [1, 1, 1, 0]


def test_a_true_or_false_column_counts_as_numbers():
    assert dbscan(pd.DataFrame({"x": [0, 1, 50, 51], "flag": True}), 1, 2).tolist() == [1, 1, 2, 2]


@given(
    st.integers(0, 10_000),
    st.integers(1, 700),
    st.sampled_from([1, 2, 3, 5, 20]),
    st.sampled_from([0, 1, 8]),
    st.integers(1, 12),
    st.sampled_from(["euclidean", "manhattan"]),
)
def test_equals_scikit_learn(seed, rows, width, decimals, min_points, metric):
    rng = np.random.default_rng(seed)
    X = (rng.normal(size=(rows, width)) * 4).round(decimals)
    gaps = np.linalg.norm(X - X[0], 2 if metric == "euclidean" else 1, axis=1)
    eps = max(0.1, round(np.sort(gaps)[min(rows - 1, min_points)], max(decimals, 1)))
    model = fit("dbscan", table_of(X), eps=float(eps), min_points=min_points, metric=metric)
    assert same_dbscan(model.labels, sklearn_dbscan(X, eps, min_points, metric))
    assert (model.assign(X) == model.labels).all()


@pytest.mark.parametrize("threads", "125")
@pytest.mark.parametrize(("width", "eps"), [(2, 0.12), (8, 1.6), (40, 6.8)])
def test_large_tables_equal_scikit_learn_on_any_threads(monkeypatch, threads, width, eps):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    X = make_blobs(3000 + 24_000 // width, width, centers=4, random_state=0)[0] + 1e6
    assert same_dbscan(dbscan(X, eps, 6), sklearn_dbscan(X, eps, 6))


@given(st.integers(0, 1000), st.integers(2, 8))
def test_gower_and_hamming_equal_their_matrices(seed, min_points):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.choice(list("abcd"), (300, 6)))
    mismatches = plain_gower(frame) * 6
    assert same_dbscan(dbscan(frame, 1, min_points), sklearn_dbscan(mismatches, 1.01, min_points, "precomputed"))
    frame[0], weights = rng.normal(size=300), [3, 1, 1, 0, 2, 1]
    expected = sklearn_dbscan(plain_gower(frame, weights), 0.14, min_points, "precomputed")
    assert same_dbscan(dbscan(frame, 0.14, min_points, weights=weights), expected)


@pytest.mark.parametrize(("eps", "far"), [(2, 0), (2, 1e4), (2, 1e9), (3, 0)])
def test_wide_tables_with_tied_distances_equal_scikit_learn(eps, far):
    X = (np.random.default_rng(0).random((2000, 30)) < 0.25) * 1.0
    X[::2] += far
    assert same_dbscan(dbscan(X, eps, 3), sklearn_dbscan(X, eps, 3))


def test_a_gower_distance_equal_to_eps_counts():
    assert dbscan([list("aaaaa"), list("aabbb")], 0.6, 2, metric="gower").tolist() == [1, 1]


@pytest.mark.parametrize("spread", [0, 1])
def test_points_all_within_eps_take_linear_memory(spread):
    X = np.random.default_rng(0).random((50_000, 2)) * spread
    dbscan(X[:100], 2, 5)
    tracemalloc.start()
    labels = dbscan(X, 2, 5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (labels == 1).all() and peak < 400 * len(X)


def test_only_outliers_suggests_an_eps_that_works():
    X = np.arange(20.0)[:, None]
    model = fit("dbscan", table_of(X), eps=0.1, min_points=3)
    bits, share = entropy(model.labels, [0, 1] * 10)
    assert np.isnan(bits) and share == 1
    assert dbscan(X, float(re.search(r"eps: ([\d.]+\d)", model.details.notes[0])[1]), 3).any()
    assert not model.assign(X).any()


@pytest.mark.parametrize(
    ("X", "eps", "message"),
    [
        ([1, np.nan], 1, "row 2"),
        ([1, 2], 0, "eps"),
        ([], 1, "shape"),
        ([1, 1e200], 1, "row 2"),
        ([[0], [1], [2], ["?"]], 1, "something else"),
    ],
)
def test_bad_input_is_named(X, eps, message):
    with pytest.raises(InputError, match=message):
        dbscan(X, eps, 2)


@pytest.mark.parametrize(("name", "read"), [("complex8", complex8), ("synth-diabetes", synth)])
def test_equals_r(outside, name, read):
    X, _ = read(outside)
    for setting, labels in pd.read_csv(outside / f"reference/dbscan-labels-{name}.csv").items():
        eps, min_points = re.fullmatch(r"eps(.+)_minpts(.+)", setting).groups()
        assert same_dbscan(dbscan(X, float(eps), int(min_points)), labels)

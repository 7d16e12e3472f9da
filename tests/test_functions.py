"""The public functions and estimators, on every kind of input that callers have."""

from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.datasets import make_blobs
from support import ROOT, same_dbscan, same_partition

import clusterline
from clusterline import InputError, KModes, KPrototypes, dbscan, hdbscan, k_means, k_modes, pam, zscore

PENGUINS = pd.read_csv(ROOT / "data/penguins.csv").drop(columns=["species", "year"])
SIZES = PENGUINS.select_dtypes("number")
CALLS = {
    "k_means": lambda X: k_means(X[list(SIZES)] if hasattr(X, "iloc") else X.select(list(SIZES)), 3)[1],
    "k_modes": lambda X: k_modes(X, 3)[1],
    "pam": lambda X: pam(X, 3)[1],
    "dbscan": lambda X: dbscan(X, 0.05, 5, missing="skip"),
    "hdbscan": lambda X: hdbscan(X, 20),
    "KModes": lambda X: KModes(3, random_state=0).fit(X).predict(X),
    "KPrototypes": lambda X: KPrototypes(3, random_state=0).fit(X).predict(X),
}


def test_every_public_name_loads():
    assert all(callable(getattr(clusterline, name)) for name in clusterline.__all__)


def test_k_means_is_scikit_learns_and_numbered_by_size():
    X = make_blobs([30, 90, 60], random_state=0)[0]
    (cost, clusters, centres), peer = k_means(X, np.int64(3), nstart=10), KMeans(3, n_init=10, random_state=0).fit(X)
    assert same_partition(clusters, peer.labels_) and cost == pytest.approx(peer.inertia_)
    assert (np.diff(np.bincount(clusters)[1:]) < 0).all()
    assert centres == pytest.approx(pd.DataFrame(X).groupby(clusters).mean().to_numpy())


def test_hdbscan_is_scikit_learns():
    X = make_blobs(300, centers=[[0, 0], [2, 0], [12, 0]], cluster_std=[0.1, 0.2, 2], random_state=0)[0]
    assert same_dbscan(hdbscan(X, 15, 5), HDBSCAN(min_cluster_size=15, min_samples=5, copy=True).fit_predict(X) + 1)


def test_pam_returns_rows_in_their_own_values_and_warns_if_it_samples():
    frame = pd.DataFrame({"x": [0, 1, 2, 10, 11, 12, 11], "c": list("aaabbbb")})
    cost, clusters, medoids = pam(frame, 2)
    assert cost == pytest.approx(4 / 24) and clusters.tolist() == [2, 2, 2, 1, 1, 1, 1]
    assert medoids.tolist() == [[11, "b"], [1, "a"]]
    with pytest.warns(UserWarning, match="Approximate"):
        pam(np.arange(50), 2, matrix_rows=20)


def test_a_row_with_no_cell_gets_no_cluster():
    empty = SIZES.isna().all(axis=1).to_numpy()
    assert empty.sum() == 2
    for labels in (k_means(SIZES, 3)[1], pam(SIZES, 3)[1], k_modes(SIZES, 3, missing="skip")[1]):
        assert ((labels == 0) == empty).all()
    for estimator in (KModes(3), KPrototypes(3)):
        assert ((estimator.fit(SIZES).labels_ == -1) == empty).all()
        assert (estimator.predict(SIZES) == estimator.labels_).all()


def test_fill_uses_the_median():
    filled = SIZES.fillna(SIZES.median())
    assert k_means(SIZES, 3, missing="fill")[0] == k_means(filled, 3)[0]
    assert KPrototypes(3, missing="fill", random_state=0).fit(SIZES).cost_ == pytest.approx(
        KPrototypes(3, random_state=0).fit(filled).cost_
    )


@pytest.mark.parametrize("name", CALLS)
def test_polars_arrow_and_nullable_frames_give_the_same_clusters(name):
    arrow = pa.Table.from_pandas(PENGUINS)
    polars = pl.from_arrow(arrow)
    forms = [
        arrow,
        polars,
        polars.with_columns(pl.col("sex").cast(pl.Categorical)),
        PENGUINS.convert_dtypes(),
        PENGUINS.convert_dtypes(dtype_backend="pyarrow"),
    ]
    expected = CALLS[name](PENGUINS)
    assert all((CALLS[name](form) == expected).all() for form in forms)


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table])
def test_zscore_returns_the_kind_of_table_that_it_was_given(make):
    assert zscore(make({"a": [1, 2, 3]})).equals(make({"a": [-1.0, 0.0, 1.0]}))


@pytest.mark.parametrize("missing", ["skip", "fill"])
@pytest.mark.parametrize("dtype", ["boolean", "bool[pyarrow]", object, "category"])
def test_a_true_or_false_column_with_blanks(dtype, missing):
    flag = pd.Series([True, True, pd.NA, False, False, False], dtype=dtype)
    X = pd.DataFrame({"x": [0, 0.1, 0.2, 5, 5.1, 5.2], "flag": flag})
    model = KPrototypes(2, missing=missing, random_state=0).fit(X)
    assert model.labels_.tolist() == model.predict(X).tolist() == [0, 0, 0, 1, 1, 1]
    assert model.cluster_centers_[:, 1].tolist() == [True, False]


@pytest.mark.parametrize("estimator", [KModes, KPrototypes])
@pytest.mark.parametrize(
    ("column", "cells"),
    [("number", ["1", "2"]), ("text", [1, 2]), ("flag", ["True", "False"]), ("flag", [0.5, 2]), ("day", ["2020"] * 2)],
)
def test_predict_refuses_a_column_of_another_type(estimator, column, cells):
    days = pd.to_datetime(["2020", "2021"])
    X = pd.DataFrame({"number": [1, 2], "text": ["1", "2"], "flag": [True, False], "day": days})
    model = estimator(2).fit(X)
    with pytest.raises(InputError, match=f'"{column}".*in the fit'):
        model.predict(X.assign(**{column: cells}))
    for alike in (X.assign(**{column: None}), X.astype({"number": float, "text": "category"}), pl.from_pandas(X)):
        assert (model.predict(alike) == model.labels_).all()


ODD_CELLS = [0, 1, 2.5, True, None, np.nan, pd.NA, pd.NaT, np.inf, 10**400, 1j, "a", b"a", Decimal(1), [1], (1, 2)]


@given(st.lists(st.lists(st.sampled_from(ODD_CELLS), min_size=4, max_size=4), min_size=1, max_size=2), st.booleans())
def test_odd_cells_are_clustered_or_refused_in_words(columns, typed):
    X = pd.DataFrame({f"c{j}": pd.Series(cells, dtype=object) for j, cells in enumerate(columns)})
    X = X.infer_objects() if typed and not any(cell is ODD_CELLS[9] for cells in columns for cell in cells) else X
    for call in [lambda X: k_means(X, 2)[1], *list(CALLS.values())[1:]]:
        try:
            labels = call(X)
        except InputError:
            continue
        assert labels.shape == (4,) and -1 <= labels.min() <= labels.max() <= 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: k_means(PENGUINS, 3), '"island", "sex"'),
        (lambda: k_means([1, 1, 2], 3), "only 2 distinct rows"),
        (lambda: k_means([[1, 2], [3]], 1), "differ in length"),
        (lambda: k_means(SIZES, 2, seed=-1), "seed"),
        (lambda: k_means(SIZES, 2, weights=list("abcd")), "weights must be numbers"),
        (lambda: k_means(SIZES, 2, missing="skp"), 'Did you mean "skip"'),
        (lambda: k_means(SIZES, 2, missing="error"), "row 4"),
        (lambda: pam(SIZES, 2, metric="cosine"), "no metric"),
        (lambda: pam(pl.LazyFrame({"a": [1, 2]}), 2), "LazyFrame"),
        (lambda: pam([np.nan, np.nan], 1), "every cell"),
        (lambda: hdbscan(SIZES, 1), "min_cluster_size"),
        (lambda: KPrototypes(2, categorical=[9]).fit(SIZES), "from 0 to 3"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()

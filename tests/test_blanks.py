"""A row is judged on the cells that it has."""

import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import nan_euclidean_distances
from support import ROOT, plain_entropy, same_dbscan, sklearn_dbscan

from clusterline import InputError, KModes, KPrototypes, dbscan, k_means, k_modes, search_dbscan, study
from clusterline.clustering.rules import restore_rule
from clusterline.distances.donors import completed
from clusterline.distances.metric import make_distance
from clusterline.distances.neighbours import nearest_neighbours
from clusterline.distances.pairwise import distance_matrix
from clusterline.distances.tree import build_tree
from clusterline.table.arrays import Layout, as_matrix

CENTRE_METHODS = ["kprototypes", "pam", "ward"]
DENSITY_METHODS = {"dbscan": {"eps": 3.5}, "dbscan_search": {}, "hdbscan": {}}


def table_with_blanks(data):
    data = as_matrix(data)
    return Layout.of(data).table(data)


def blanked(rng, values, share):
    """The values with blanks at random, but one cell kept in every row."""
    blank = rng.random(values.shape) < share
    blank[np.arange(len(values)), rng.integers(values.shape[1], size=len(values))] = False
    return np.where(blank, np.nan, values)


def matrix_of(table, metric, weights=None):
    return distance_matrix(table.values, make_distance(metric, table, weights))


def test_gower_is_rs_daisy():
    frame = pd.DataFrame(
        {"x": [1, 5, np.nan, 2, np.nan], "c": ["a", None, "b", "a", "a"], "same": [3, 3, 3, np.nan, np.nan]}
    )
    # daisy(frame, "gower", weights = c(1, 2, 4)). It gives NA for rows 2 and 5, which share no cell.
    expected = [0.2, 1 / 3, 1 / 12, 0, 0, 0.75, 1, 1, 1, 0]
    assert matrix_of(table_with_blanks(frame), "gower", [1, 2, 4])[np.triu_indices(5, 1)] == pytest.approx(expected)


@given(st.integers(0, 1000), st.integers(2, 6))
@settings(max_examples=15)
def test_euclidean_is_scikit_learns_and_strangers_are_farthest(seed, width):
    rng = np.random.default_rng(seed)
    X = blanked(rng, rng.normal(size=(600, width)), 0.4)
    ours, theirs = matrix_of(table_with_blanks(X), "euclidean"), nan_euclidean_distances(X)
    strangers = np.isnan(theirs)
    np.testing.assert_allclose(ours[~strangers], theirs[~strangers], atol=1e-6)
    assert np.isfinite(ours).all() and ours[strangers].min() >= ours.max() * (1 - 1e-12)


@given(
    st.integers(0, 1000),
    st.integers(5, 900),
    st.sampled_from([2, 3, 6, 18]),
    st.sampled_from([0.01, 0.3, 0.7]),
    st.sampled_from(["euclidean", "manhattan", "hamming", "gower"]),
)
@settings(max_examples=60)
def test_the_tree_and_dbscan_equal_the_matrix(seed, rows, width, share, metric):
    rng = np.random.default_rng(seed)
    values = rng.integers(4, size=(rows, width)) if metric == "hamming" else rng.normal(size=(rows, width))
    table = table_with_blanks(blanked(rng, values, share))
    matrix, distance = matrix_of(table, metric), make_distance(metric, table)
    tree = build_tree(table.values, distance)
    closest = np.sort(matrix)[:, :5]
    assert (tree.by_row(distance.from_sum(nearest_neighbours(tree, 5).sums)) == closest).all()
    eps = float(np.median(closest[:, 4])) * 1.001 + 1e-6
    model = fit("dbscan", table, eps=eps, min_points=5, metric=metric)
    matrix = distance_matrix(completed(table.values, distance), distance)
    assert same_dbscan(model.labels, sklearn_dbscan(matrix, eps, 5, "precomputed"))
    assert (model.assign(table.values) == model.labels).all()


@pytest.mark.parametrize("seed", range(3))
def test_the_search_is_exact(seed):
    rng = np.random.default_rng(seed)
    classes = rng.integers(3, size=24)
    X = blanked(rng, rng.normal(size=(24, 6)) + classes[:, None], 0.2)
    distance = make_distance("euclidean", table_with_blanks(X))
    matrix = distance_matrix(completed(X, distance), distance)
    tried = (sklearn_dbscan(matrix, eps * (1 + 1e-9), 3, "precomputed") for eps in np.unique(matrix)[1:])
    best = min(plain_entropy(c, classes) for c in tried if 2 <= c.max() <= 6 and (c == 0).mean() < 0.6)
    found = search_dbscan(X, classes, 3, 0.6, (2, 6), missing="skip")
    assert found.entropy == pytest.approx(best)
    assert (dbscan(X, found.eps, 3, missing="skip") == found.labels).all()


@given(st.integers(0, 1000), st.integers(1, 5), st.sampled_from(["random", "spread", "huang", "cao"]), st.booleans())
def test_k_modes_counts_only_the_cells_that_are_there(seed, k, init, weighted):
    rng = np.random.default_rng(seed)
    X = blanked(rng, rng.integers(3, size=(40, 5)), 0.4)
    weights = np.linspace(0.3, 2, 5) if weighted else np.ones(5)
    cost, labels, cores = k_modes(X, k, 2, 0, init=init, weights=weights, missing="skip")
    distances = (np.abs(X[:, None] - cores) > 0) @ weights
    assert not np.isnan(cores).any() and set(labels) == set(range(1, k + 1))
    assert distances[np.arange(40), labels - 1] == pytest.approx(distances.min(axis=1))
    assert cost == pytest.approx(distances.min(axis=1).sum())


@given(st.integers(0, 1000), st.integers(1, 4))
@settings(max_examples=30)
def test_prototypes_are_the_means_and_modes_of_the_cells_that_are_there(seed, k):
    rng = np.random.default_rng(seed)
    X = blanked(rng, np.column_stack([rng.normal(size=(60, 2)), rng.integers(3, size=60)]), 0.3)
    table = table_with_blanks(pd.DataFrame(X).astype({2: "category"}))
    model = fit("kprototypes", table, seed, k=k)
    means = pd.DataFrame(X[:, :2]).groupby(model.labels).mean().to_numpy()
    assert model.centres[:, :2] == pytest.approx(means, nan_ok=True)
    gaps = table.values - model.centres[model.labels - 1]
    assert model.cost == pytest.approx(np.nansum(gaps[:, :2] ** 2) + 0.5 * (np.abs(gaps[:, 2]) > 0).sum())
    assert (model.assign(table.values) == model.labels).all()


@pytest.mark.parametrize("method", CENTRE_METHODS)
def test_three_groups_survive_30_percent_of_blanks(method):
    rng = np.random.default_rng(0)
    groups = rng.integers(3, size=450)
    table = table_with_blanks(blanked(rng, rng.normal(size=(450, 9)) + 4 * np.tile(np.eye(3), 3)[groups], 0.3))
    model = fit(method, table, k=3)
    assert adjusted_rand_score(groups, model.labels) > 0.9
    assert (model.assign(table.values) == model.labels).all()


@pytest.mark.parametrize("k", [2, 4])
@pytest.mark.parametrize("method", [*CENTRE_METHODS, "kmodes"])
def test_those_who_skipped_a_page_are_no_cluster(method, k):
    X = np.random.default_rng(1).integers(5, size=(600, 12)).astype(float)
    X[:180, 6:] = np.nan
    frame = pd.DataFrame(X).astype("category" if method == "kmodes" else float)
    labels = fit(method, table_with_blanks(frame), k=k).labels
    assert abs(adjusted_rand_score(np.arange(600) < 180, labels)) < 0.05


@pytest.mark.parametrize("method", DENSITY_METHODS)
def test_those_who_skipped_a_page_are_no_dense_cluster(method):
    X = np.random.default_rng(1).normal(size=(600, 8))
    X[:180, 3:] = np.nan
    labels = fit(method, table_with_blanks(X), **DENSITY_METHODS[method]).labels
    assert abs(adjusted_rand_score(np.arange(600) < 180, labels)) < 0.1


@pytest.mark.parametrize("method", DENSITY_METHODS)
def test_rows_with_few_cells_link_no_clusters(method):
    X, groups = make_blobs(900, centers=15 * np.tile(np.eye(3), 3), random_state=3)
    table = table_with_blanks(blanked(np.random.default_rng(0), X, 0.2))
    model = fit(method, table, **DENSITY_METHODS[method])
    assert adjusted_rand_score(groups, model.labels) > 0.9 and "many blanks" in model.details.notes[0]
    assert model.centres == pytest.approx(pd.DataFrame(table.values).groupby(model.labels).mean().loc[1:].to_numpy())


@pytest.mark.parametrize("method", [*CENTRE_METHODS, *DENSITY_METHODS])
def test_a_real_group_that_skips_a_page_is_found(method):
    X, groups = make_blobs(450, centers=10 * np.eye(3, 6), random_state=0)
    X[groups == 0, 3:] = np.nan
    assert (
        adjusted_rand_score(groups, fit(method, table_with_blanks(X), **DENSITY_METHODS.get(method, {"k": 3})).labels)
        > 0.9
    )


@pytest.mark.parametrize("more", [{}, {"nstart": 3}, {"matrix_rows": 200}])
def test_a_nearly_empty_row_is_no_cheap_medoid(more):
    """Two penguins have only an island, so they are at distance 0 from all its birds."""
    birds = pd.read_csv(ROOT / "data/penguins.csv").drop(columns=["species", "year"])
    whole, fuller = (fit("pam", table_with_blanks(rows), k=3, **more) for rows in (birds, birds.dropna(thresh=2)))
    assert whole.cost == pytest.approx(fuller.cost, rel=0.03)


@pytest.mark.parametrize("method", CENTRE_METHODS)
def test_rows_that_differ_only_by_their_blanks_are_not_split(method):
    table = table_with_blanks([[1, 2], [1, np.nan], [np.nan, 2], [1, 2]])
    with pytest.raises(InputError, match="smaller k"):
        fit(method, table, k=2)


@pytest.mark.parametrize("method", ["kmeans", *CENTRE_METHODS, *DENSITY_METHODS])
def test_a_row_whose_only_cells_have_no_weight_gets_no_cluster(method):
    X = make_blobs(120, centers=[[0, 0, 0], [20, 0, 0], [0, 20, 0]], random_state=0)[0]
    X[:30, :2] = np.nan
    own = DENSITY_METHODS.get(method, {"k": 3}) | {"weights": [1, 1, 0]}
    model, without = (fit(method, table_with_blanks(rows), **own) for rows in (X, X[30:]))
    assert not model.labels[:30].any() and (model.labels[30:] == without.labels).all() and model.labels.max() == 3
    assert "No cluster for 30 rows" in model.details.notes[-1]
    for rule in (model.rule, without.rule):
        assert (restore_rule(rule.saved()).assign(X) == model.labels).all()
    if method == "pam":
        assert (X[model.details.medoids] == model.centres).all()


def test_penguins_with_only_an_island_get_no_cluster_of_measurements():
    birds = pd.read_csv(ROOT / "data/penguins.csv").drop(columns=["species", "year"])
    unmeasured, weights = birds.body_mass_g.isna(), {"island": 0, "sex": 0}
    found = study(birds, method="pam", k=3, weights=weights, stability=2, references=2)
    assert ((found.labels == 0) == unmeasured).all() and (found.assign(birds).cluster == found.labels).all()
    assert ((k_means(birds, 3, weights=weights)[1] == 0) == unmeasured).all()
    for estimator in (KModes(3, weights=weights), KPrototypes(3, weights=weights), KPrototypes(3, gamma=0)):
        assert ((estimator.fit(birds).labels_ == -1) == unmeasured).all()
        assert (estimator.predict(birds) == estimator.labels_).all()


@pytest.mark.parametrize("seed", range(5))
def test_rounding_places_no_tied_row_with_blanks_elsewhere_than_its_fit_did(seed):
    rng = np.random.default_rng(seed)
    X, weights = blanked(rng, rng.integers(3, size=(200, 6)), 0.4), [0.1, 0.2, 0.3, 0.1, 0.7, 0.3]
    model = KModes(4, weights=weights, random_state=0).fit(X)
    assert (model.predict(X) == model.labels_).all()
    model = KPrototypes(4, categorical=range(6), weights=weights, random_state=0).fit(X)
    assert (model.predict(X) == model.labels_).all()

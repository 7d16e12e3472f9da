import numpy as np
import pandas as pd
import pytest
from fitting import fit
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist
from sklearn.cluster import HDBSCAN
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import nan_euclidean_distances
from support import ROOT, plain_gower, same_dbscan, same_partition, table_of

from clusterline.clustering.hdbscan import find_clusters
from clusterline.clustering.rules import restore_rule
from clusterline.distances.metric import make_distance
from clusterline.distances.neighbours import sum_to_neighbour
from clusterline.distances.tree import build_tree
from clusterline.table.table import Column, Table


def uneven(rows=900, width=2, seed=0):
    return make_blobs(rows, width, centers=5, cluster_std=[0.2, 0.4, 0.7, 1, 1.5], random_state=seed)[0]


def numbers_table(values):
    return Table(values, [Column(str(j)) for j in range(values.shape[1])])


def scikit_learn(X, size, min_points, metric="euclidean"):
    return HDBSCAN(min_cluster_size=size, min_samples=min_points, metric=metric, copy=True).fit_predict(X) + 1


def plain_clusters(matrix, size, min_points):
    """The chosen clusters as in Campello et al. (2013), each without and with the rows that tie as it parts."""
    core = np.sort(matrix, axis=1)[:, min_points - 1]
    reach = np.maximum(matrix, np.maximum(core, core[:, None]))

    def parts(rows, linked):
        count, labels = connected_components(linked[np.ix_(rows, rows)])
        return [rows[labels == part] for part in range(count)]

    def choose(rows, birth, is_root=False):
        """The greatest mass under a cluster that is born at this level, and the clusters that hold it."""
        mass, left = 0.0, rows
        for level in np.unique(reach[np.ix_(rows, rows)])[::-1]:
            children = [part for part in parts(left, reach < level) if len(part) >= size]
            leaving = len(left) - (len(children[0]) if len(children) == 1 else 0)
            mass += leaving * ((1 / level if level else np.inf) - 1 / birth)
            if len(children) != 1:
                break
            left = children[0]
        below = [choose(child, level) for child in children]
        if is_root or sum(one[0] for one in below) > mass:
            return sum(one[0] for one in below), [cluster for one in below for cluster in one[1]]
        around = next(part for part in parts(np.arange(len(matrix)), reach <= birth) if rows[0] in part)
        return mass, [(rows, around)]

    return choose(np.arange(len(matrix)), np.inf, is_root=True)[1]


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize(("size", "min_points", "width"), [(5, 1, 2), (10, 2, 3), (30, 2, 12), (20, 1, 40)])
def test_without_ties_it_is_scikit_learns(metric, size, min_points, width):
    X = uneven(width=width)
    labels = fit("hdbscan", table_of(X), min_cluster_size=size, min_points=min_points, metric=metric).labels
    assert labels.max() > 1 and same_dbscan(labels, scikit_learn(X, size, min_points, metric))


@pytest.mark.parametrize(("size", "min_points"), [(15, None), (25, 8), (40, None), (60, 100)])
@pytest.mark.parametrize("seed", range(3))
def test_core_distances_tie_so_only_a_bridging_row_differs_from_scikit_learn(size, min_points, seed):
    X = uneven(seed=seed)
    labels = fit("hdbscan", table_of(X), min_cluster_size=size, min_points=min_points).labels
    expected = scikit_learn(X, size, min_points)
    assert labels.max() == expected.max() and adjusted_rand_score(expected, labels) > 0.99


def test_gower_on_mixed_columns_is_scikit_learns():
    frame = pd.read_csv(ROOT / "data/penguins.csv").drop(columns=["species", "year"]).dropna()
    labels = fit("hdbscan", table_of(frame), min_cluster_size=15, min_points=5).labels
    assert adjusted_rand_score(scikit_learn(plain_gower(frame), 15, 5, "precomputed"), labels) > 0.99


def test_blanks_are_skipped_as_in_scikit_learns_distance():
    X = uneven(400, 8)
    X[np.random.default_rng(0).random(X.shape) < 0.1] = np.nan
    rule, matrix = find_clusters(X, make_distance("euclidean", numbers_table(X)), 20, 2), nan_euclidean_distances(X)
    assert same_dbscan(rule.labels, scikit_learn((matrix + matrix.T) / 2, 20, 2, "precomputed"))
    assert (rule.assign(X) == rule.labels).all()


@given(
    st.lists(st.tuples(*[st.integers(0, 9)] * 3), min_size=6, max_size=45),
    st.integers(2, 5),
    st.integers(1, 5),
    st.sampled_from(["euclidean", "manhattan", "hamming"]),
)
def test_tied_distances_give_the_papers_clusters(rows, size, min_points, metric):
    X = np.array(rows, float)
    table = Table(X, [Column(name, code_like=True) for name in "abc"])
    model = fit("hdbscan", table, min_cluster_size=size, min_points=min_points, metric=metric)
    matrix = {"euclidean": cdist(X, X), "manhattan": cdist(X, X, "cityblock"), "hamming": (X[:, None] != X).sum(axis=2)}
    clusters = plain_clusters(matrix[metric].astype(float), size, min_points)
    assert model.labels.max() == len(clusters)
    for sure, around in clusters:
        assert set(sure) <= set(np.flatnonzero(model.labels == model.labels[sure[0]])) <= set(around)
    assert (model.assign(X) == model.labels).all()


@pytest.mark.parametrize("rank", [1, 30, 333, 700])
def test_far_core_distances_need_no_long_lists(rank):
    X = uneven(700, 3).round()
    tree = build_tree(X, make_distance("manhattan", table_of(X)))
    assert (tree.by_row(sum_to_neighbour(tree, rank)) == np.sort(cdist(X, X, "cityblock"))[:, rank - 1]).all()


def test_a_new_row_follows_the_nearest_row_within_its_clusters_reach():
    X, rng = uneven().round(1), np.random.default_rng(0)
    model = fit("hdbscan", table_of(X), min_cluster_size=20)
    rule, rows = restore_rule(model.rule.saved()), rng.uniform(-25, 25, (500, 2)).round(1)
    sums = ((rows[:, None] - X) ** 2).sum(axis=2)
    followed = model.labels[sums.argmin(axis=1)]
    expected = np.where(sums.min(axis=1) <= rule.reaches[followed], followed, 0)
    assert (rule.assign(rows) == expected).all() and 0 < np.count_nonzero(expected) < np.count_nonzero(followed)
    assert [rule.assign(row[None])[0] for row in rows[:40]] == expected[:40].tolist()
    assert (rule.assign(X) == model.labels).all()


def test_many_copies_of_few_rows():
    groups = np.arange(60_000) % 3
    model = fit("hdbscan", table_of(groups * 10.0), min_cluster_size=100)
    assert same_partition(model.labels, groups) and model.assign(np.array([[9.0], [50.0]])).tolist() == [2, 0]


@pytest.mark.parametrize(
    ("size", "min_points", "advice"), [(12, 2, "two groups of 12 or more"), (2, 50, "only 20"), (3, 2, "groups of 3")]
)
def test_only_outliers_come_with_advice(size, min_points, advice):
    model = fit("hdbscan", table_of(np.arange(20.0)), min_cluster_size=size, min_points=min_points)
    assert not model.labels.any() and advice in model.details.notes[0]
    assert model.assign(np.array([[3.5]])).tolist() == [0]


def test_threads_change_nothing(monkeypatch):
    table, found = table_of(uneven(20_000).round(2)), []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        found.append(fit("hdbscan", table, min_cluster_size=30).labels)
    assert (found[0] == found[1]).all()

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from support import ROOT, complex8, plain_entropy, same_dbscan, sklearn_dbscan, synth, table_of

from clusterline import InputError, search_dbscan
from clusterline.clustering.density.decimals import shortest_decimal
from clusterline.clustering.density.spanning_tree import spanning_tree
from clusterline.distances.metric import make_distance
from clusterline.distances.neighbours import nearest_neighbours
from clusterline.distances.tree import build_tree


def plain_dbscan(matrix, eps, min_points):
    near = matrix <= eps
    core = near.sum(axis=1) >= min_points
    component = connected_components(near & core & core[:, None])[1]
    first_row = np.array([np.argmax(component == c) for c in component])
    return (np.where(near & core, first_row, len(core)).min(axis=1) + 1) % (len(core) + 1)


def brute_force(matrix, classes, sizes, max_outliers, clusters, sign):
    steps = np.unique(matrix)
    steps = np.append(steps, 2 * steps[-1] + 1)
    scores = []
    for eps in ((steps[:-1] + steps[1:]) / 2)[steps[1:] > steps[:-1] * (1 + 1e-9)]:
        for m in sizes:
            labels = plain_dbscan(matrix, eps, m)
            count, outliers = len(set(labels) - {0}), (labels == 0).sum()
            if clusters[0] <= count <= clusters[1] and outliers / len(labels) < max_outliers:
                scores.append((sign * round(plain_entropy(labels, classes), 9), count, outliers, m))
    return min(scores, default=None)


@settings(max_examples=120)
@given(
    st.integers(0, 10_000),
    st.integers(2, 24),
    st.sampled_from([(1, 30), (2, 4), (2, 9), (3, 3), (2, 1000)]),
    st.sampled_from(["euclidean", "manhattan", "hamming"]),
    st.sampled_from([1, -1]),
    st.sampled_from([(1, 4), (2, 3), (2, 12), (3, 5)]),
    st.sampled_from([0.1, 0.3, 1]),
    st.sampled_from([(1, 2, 3), (3, 4, 5), (4,), (2, 6, 30)]),
)
def test_equals_brute_force(seed, rows, lattice, metric, sign, clusters, max_outliers, sizes):
    rng = np.random.default_rng(seed)
    X, classes = rng.integers(lattice[1], size=(rows, lattice[0])) / 10, rng.integers(3, size=rows)
    matrix = cdist(X, X, metric.replace("manhattan", "cityblock")) * (lattice[0] if metric == "hamming" else 1)
    expected = brute_force(matrix, classes, sizes, max_outliers, clusters, sign)
    options = {"objective": "min_entropy" if sign == 1 else "max_entropy", "metric": metric}
    if expected is None:
        with pytest.raises(InputError):
            search_dbscan(X, classes, sizes, max_outliers, clusters, **options)
        return
    found = search_dbscan(X, classes, sizes, max_outliers, clusters, **options)
    assert (
        sign * found.entropy,
        found.clusters,
        found.outlier_share * rows,
        found.min_points,
    ) == pytest.approx(expected, abs=1e-8)
    assert same_dbscan(found.labels, sklearn_dbscan(matrix, found.eps, found.min_points, "precomputed"))
    assert found.eps_range[0] < found.eps < found.eps_range[1]


@pytest.mark.parametrize("decimals", [0, 1, 6])
def test_everything_that_the_search_saw_is_what_scikit_learn_gives(decimals):
    X, classes = make_blobs(500, 2, centers=5, cluster_std=2, random_state=decimals)
    X = X.round(decimals)
    found = search_dbscan(X, classes, [2, 4, 7, 12], 0.5)
    assert same_dbscan(found.labels, sklearn_dbscan(X, float(str(found.eps)), found.min_points))
    for seen in found.table[found.table.clusters > 1].sample(60, random_state=0).itertuples():
        labels = sklearn_dbscan(X, seen.eps, seen.min_points)
        assert (seen.clusters, seen.outlier_share) == (labels.max(), (labels == 0).mean())
        assert seen.entropy == pytest.approx(plain_entropy(labels, classes), abs=1e-8)


@settings(max_examples=30)
@given(st.integers(0, 1000), st.sampled_from([1, 2, 5]), st.integers(1, 40), st.sampled_from([0, 5]))
def test_spanning_tree_is_minimal(seed, width, count, decimals):
    X = make_blobs(400, width, random_state=seed)[0].round(decimals)
    tree = build_tree(X, make_distance("manhattan", table_of(X)))
    neighbours = nearest_neighbours(tree, count)
    matrix = cdist(X[tree.rows], X[tree.rows], "cityblock")
    assert np.allclose(neighbours.sums, np.sort(matrix)[:, :count])
    core, edges = neighbours.sums[:, -1], spanning_tree(tree, neighbours)
    expected = minimum_spanning_tree(np.maximum(matrix, np.maximum(core, core[:, None])) + 1).sum() - 399
    assert np.maximum(edges.sums, np.maximum(core[edges.a], core[edges.b])).sum() == pytest.approx(expected)


def test_sees_a_border_point_change_cluster():
    found = search_dbscan([0, 2, 4, 9, 20, 30, 32, 35, 36], list("aaaaabbbb"), 4)
    assert (found.entropy, found.eps_range[0]) == (0, 11)


def test_blobs_whose_best_is_in_a_narrow_interval():
    X, classes = make_blobs(60, 2, centers=4, cluster_std=2, random_state=50)
    assert search_dbscan(X, classes, range(2, 9), 0.3, (2, 6)).entropy == pytest.approx(0.4300, abs=5e-5)


def test_a_grid_gives_the_best_of_its_own_values():
    X, classes = make_blobs(200, 2, centers=4, cluster_std=2, random_state=3)
    grid, sizes = [0.8, 1, 1.2, 1.4, 2], [3, 5, 8]
    found = search_dbscan(X, classes, sizes, 0.3, eps=grid)
    tried = [sklearn_dbscan(X, eps, m) for eps in grid for m in sizes]
    allowed = [labels for labels in tried if 2 <= labels.max() <= 12 and (labels == 0).mean() < 0.3]
    assert found.entropy == pytest.approx(min(plain_entropy(labels, classes) for labels in allowed))
    assert found.eps in grid and len(found.table) == 15


def test_the_outlier_limit_is_strict_and_a_failure_names_the_nearest_miss():
    X = [0, 1, 2, 3, 10, 11, 12, 13, 14, 99]
    with pytest.raises(InputError, match=r"nearest miss is 2 clusters with 10\.0% outliers"):
        search_dbscan(X, list("aaaabbbbbb"), 3, 0.1)


@pytest.mark.parametrize(
    ("low", "high", "avoid", "expected"),
    [(15.57899, 15.61605, [], 15.6), (0.95, 1.2, [1], 1.1), (0, np.inf, [], 1), (3, np.inf, [], 4)],
)
def test_shortest_decimal(low, high, avoid, expected):
    assert shortest_decimal(low, high, np.array(avoid), 1e-9) == expected


@pytest.mark.parametrize(
    ("read", "limit", "objective", "expected"),
    [
        (complex8, 0.08, "min_entropy", (0, 8, 3, 2, 15.6)),
        (complex8, 0.08, "max_entropy", (1.874209, 2, 13, 20, 28.375)),
        (synth, 0.15, "min_entropy", (0.892366, 10, 114, 3, 1.4454)),
    ],
)
def test_reference_winners(outside, read, limit, objective, expected):
    X, classes = read(outside)
    found = search_dbscan(X, classes, range(2, 21), limit, (2, 12), objective=objective)
    assert (found.entropy, found.clusters, found.outlier_share * len(X), found.min_points) == pytest.approx(
        expected[:4], abs=1e-6
    )
    assert found.eps_range[0] - 1e-3 < expected[4] < found.eps_range[1]
    assert same_dbscan(found.labels, sklearn_dbscan(X, found.eps, found.min_points))


@pytest.mark.parametrize("scaled", [False, True])
def test_finds_complex8_without_its_labels(outside, scaled):
    X, classes = complex8(outside)
    assert adjusted_rand_score(classes, search_dbscan(X / X.std(axis=0) if scaled else X).labels) >= 0.9


def test_few_settings_separate_the_shipped_shapes():
    frame = pd.read_csv(ROOT / "data/shapes.csv")
    found = search_dbscan(frame[["x", "y"]], frame["class"], max_outliers=0.08)
    assert (found.entropy, found.clusters) == (0, 8)
    assert (found.table.allowed & (found.table.entropy == 0)).mean() < 0.02


def test_identical_rows_without_labels():
    assert search_dbscan([[0, 0]] * 5 + [[1, 1]] * 5).labels.tolist() == [1] * 5 + [2] * 5
    assert search_dbscan([[0, 0]] * 5, clusters=(1, 2)).clusters == 1

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import planted
from sklearn import metrics
from sklearn.datasets import make_blobs, make_circles
from support import QUICK, plain_entropy, plain_gower, table_of

from clusterline import study
from clusterline.config.study import run_settings
from clusterline.distances.metric import make_distance
from clusterline.evaluation.indices import class_scores
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.silhouette import silhouette
from clusterline.evaluation.usefulness import cross_validate
from clusterline.features.indicators import indicators
from clusterline.features.scaling import fit_scaling


def silhouette_of(data, labels, metric="euclidean", most=10_000):
    table = table_of(data)
    return silhouette(table.values, np.array(labels), make_distance(metric, table), most, 0)


@given(st.integers(0, 1000), st.sampled_from([8, 60, 5000]), st.integers(1, 7), st.integers(1, 4))
def test_indices_equal_scikit_learns_without_outliers_or_unlabelled_rows(seed, rows, k, kinds):
    rng = np.random.default_rng(seed)
    labels = np.append(rng.integers(k + 1, size=rows), [1, 1])
    classes = np.append(np.where(rng.random(rows) < 0.5, labels[:-2] % kinds, rng.integers(-1, kinds, rows)), [0, 0])
    scores, kept = class_scores(labels, classes), (labels > 0) & (classes >= 0)
    pair = classes[kept], labels[kept]
    assert scores.ari == pytest.approx(metrics.adjusted_rand_score(*pair), abs=1e-9)
    assert scores.ami == pytest.approx(metrics.adjusted_mutual_info_score(*pair), abs=1e-8)
    assert scores.purity == pytest.approx(pd.crosstab(*pair).max().sum() / kept.sum())


def test_shuffled_entropy_is_the_mean_over_shuffles():
    rng = np.random.default_rng(0)
    labels, classes = rng.integers(1, 9, 40), rng.integers(3, size=40)
    expected = np.mean([plain_entropy(labels, rng.permutation(classes)) for _ in range(2000)])
    assert class_scores(labels, classes).shuffled_entropy == pytest.approx(expected, abs=0.01)


def test_outliers_are_no_cluster_in_the_silhouette():
    assert silhouette_of([0, 1, 10, 11, -50, 60], [1, 1, 2, 2, 0, 0]) == (
        pytest.approx(0.900, abs=5e-4),
        False,
    )


@given(st.integers(0, 1000), st.integers(2, 12))
def test_silhouette_equals_scikit_learns(seed, k):
    rng = np.random.default_rng(seed)
    X, labels = rng.integers(4, size=(30, 3)), rng.integers(1, k + 1, 30)
    for metric in ("euclidean", "manhattan", "hamming"):
        assert silhouette_of(X, labels, metric)[0] == pytest.approx(
            metrics.silhouette_score(X, labels, metric=metric), abs=1e-7
        )
    frame = pd.DataFrame({"x": X[:, 0], "c": X[:, 1].astype(str)})
    expected = metrics.silhouette_score(plain_gower(frame), labels, metric="precomputed")
    assert silhouette_of(frame, labels, "gower")[0] == pytest.approx(expected)


def test_a_sampled_silhouette_is_marked_and_close():
    X, labels = make_blobs(3000, random_state=0)
    assert silhouette_of(X, labels + 1, most=1000) == (
        pytest.approx(metrics.silhouette_score(X, labels), abs=0.02),
        True,
    )


@given(st.integers(0, 1000))
def test_the_silhouette_with_blanks_leaves_out_pairs_that_share_no_cell(seed):
    rng = np.random.default_rng(seed)
    X, labels = rng.normal(size=(40, 3)), rng.integers(1, 4, 40)
    X[rng.random(X.shape) < 0.4] = np.nan
    X[np.isnan(X).all(axis=1), 0] = 0
    gaps = pd.DataFrame(metrics.pairwise.nan_euclidean_distances(X)).mask(np.eye(40, dtype=bool))
    means, own = gaps.groupby(labels).mean().T, labels[:, None] == [1, 2, 3]
    within, between = means.where(own).min(axis=1), means.mask(own).min(axis=1)
    expected = ((between - within) / np.maximum(within, between)).fillna(0).mean()
    distance = make_distance("euclidean", table_of(np.nan_to_num(X)))
    assert silhouette(X, labels, distance, 1000, 0)[0] == pytest.approx(expected, abs=1e-6)


def test_a_silhouette_in_many_blocks_equals_scikit_learns():
    X, labels = make_blobs(1500, centers=40, random_state=0)
    assert silhouette_of(X, labels + 1)[0] == pytest.approx(metrics.silhouette_score(X, labels))


def test_the_recommended_k_is_right_in_nine_cases_of_ten():
    right = 0
    for method, frame, k in map(planted, range(1000, 1030)):
        found = study(frame, method=method, k=range(2, 11), transform={}, **QUICK)
        right += found.labels.max() == k
    assert right >= 27


def test_a_sweep_of_mixtures_recommends_the_lowest_bic_whatever_the_silhouette():
    X = make_blobs(600, centers=[[0, 0], [5, 0], [60, 0]], random_state=0)[0]
    summary = study(X, method="mixture", k=[2, 3, 4], scale="none", transform={}, **QUICK).summary.set_index("clusters")
    assert (summary.recommended.idxmax(), summary.bic.idxmin(), summary.silhouette.idxmax()) == (3, 3, 2)


def usefulness(X, classes, refitter=Refitter, missing="fill", **settings):
    table = replace(table_of(np.nan_to_num(X)), values=X, classes=classes)
    return cross_validate(table, fit_scaling(table, "zscore", missing), refitter(run_settings(**settings)), 5, 0)


def test_cross_validation_copes_with_blanks():
    X, classes = make_blobs(200, 4, centers=3, random_state=1)
    X[:, 1:][np.random.default_rng(0).random((200, 3)) < 0.3] = np.nan
    result = usefulness(X, classes, missing="skip", method="kmeans", k=3)
    assert result.cluster_majority.mean > 0.9 and result.classifier.mean > 0.9


def test_a_blank_category_takes_its_columns_shares():
    codes = np.array([0, 0, 0, 1, np.nan])
    assert indicators(codes, codes).tolist() == [[1, 0], [1, 0], [1, 0], [0, 1], [0.75, 0.25]]


def test_clusters_help_where_the_classes_are_rings():
    result = usefulness(*make_circles(400, noise=0.04, factor=0.5, random_state=0), method="dbscan_search")
    assert result.gain > max(0.3, result.gain_margin) and result.majority.mean == 0.5


def test_shuffled_labels_show_no_gain_even_for_a_search_that_could_memorise_them():
    settings = {
        "method": "dbscan_search",
        "clusters": {"from": 2, "to": 200},
        "min_points": [1, 2],
        "max_outliers": 0.5,
    }
    results = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        results.append(usefulness(rng.random((200, 2)), rng.permutation(200) % 2, **settings))
    assert all(result.gain <= result.gain_margin for result in results)
    assert np.mean([result.gain for result in results]) < 0.02
    assert np.mean([result.cluster_majority.mean for result in results]) < 0.54


def test_a_fit_never_sees_the_held_out_rows():
    seen = []

    class Spy(Refitter):
        def __call__(self, features, seed):
            seen.append(features)
            return super().__call__(features, seed)

    X, classes = make_blobs(100, centers=2, random_state=0)
    usefulness(X, classes, Spy, method="kmeans", k=2)
    assert [len(features.classes) for features in seen] == [80] * 5
    assert all(features.values.mean(axis=0) == pytest.approx(0, abs=1e-12) for features in seen)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from planted import STRUCTURELESS, planted, structureless
from quality import prepared, recommended, search_scores, structure_found
from shapes import HELD_OUT
from sklearn import metrics
from sklearn.datasets import make_blobs, make_circles
from support import plain_entropy, plain_gower, table_of

from clusterline.distances.metric import make_distance
from clusterline.evaluation.indices import class_scores
from clusterline.evaluation.profile import describe, profile
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.silhouette import silhouette
from clusterline.evaluation.stability import cluster_stability
from clusterline.evaluation.usefulness import cross_validate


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
    assert scores["ari"] == pytest.approx(metrics.adjusted_rand_score(*pair), abs=1e-9)
    assert scores["ami"] == pytest.approx(metrics.adjusted_mutual_info_score(*pair), abs=1e-8)
    assert scores["purity"] == pytest.approx(pd.crosstab(*pair).max().sum() / kept.sum())


def test_shuffled_entropy_is_the_mean_over_shuffles():
    rng = np.random.default_rng(0)
    labels, classes = rng.integers(1, 9, 40), rng.integers(3, size=40)
    expected = np.mean([plain_entropy(labels, rng.permutation(classes)) for _ in range(2000)])
    assert class_scores(labels, classes)["shuffled_entropy"] == pytest.approx(expected, abs=0.01)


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


def test_the_recommended_k_is_right_in_nine_cases_of_ten():
    cases = [planted(seed) for seed in range(1000, 1030)]
    assert sum(recommended(method, prepared(frame))[1].settings["k"] == k for method, frame, k in cases) >= 27


@pytest.mark.parametrize("kind", STRUCTURELESS)
def test_structureless_tables_show_no_structure(kind):
    assert not structure_found(*structureless(kind, 1000))


@pytest.mark.parametrize("seed", range(1000, 1003))
def test_planted_clusters_show_structure(seed):
    assert structure_found(*planted(seed)[:2])


def test_rings_show_structure_although_their_silhouette_is_low():
    assert structure_found("dbscan_search", make_circles(800, noise=0.04, factor=0.5, random_state=0)[0])


def test_the_search_without_labels_finds_most_shapes_that_it_was_not_tuned_on():
    assert np.mean([score >= 0.9 for score in search_scores(HELD_OUT, range(1))]) > 0.5


def test_stability_is_high_for_real_clusters_and_low_for_arbitrary_ones():
    def stability(X, k):
        refit = Refitter({"method": "kmeans", "k": k, "nstart": 3})
        return cluster_stability(table_of(X), refit(table_of(X), 0).labels, refit, 10, 0)

    assert stability(make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)[0], 3).tolist() == [
        1,
        1,
        1,
    ]
    assert stability(np.random.default_rng(0).normal(size=(300, 8)), 6).mean() < 0.6


def test_profile_ranks_and_describes_in_original_units():
    frame = pd.DataFrame(
        {"noise": [1, 2, 3, 1, 2, 3], "glucose": [200, 190, np.nan, 90, 100, 80], "smoker": list("yyynny")}
    )
    table = replace(
        table_of(frame.fillna(0)),
        values=np.column_stack([frame.noise, frame.glucose, frame.smoker == "y"]).astype(float),
    )
    profiles = profile(table, np.array([1, 1, 1, 2, 2, 2]))
    assert [one.column.name for one in profiles] == ["glucose", "smoker", "noise"]
    assert profiles[0].values.tolist() == [195, 90]
    assert [one.importance for one in profiles] == pytest.approx([1 - 250 / 13480, 0.5, 0])
    assert describe(profiles, 2) == ["high glucose, smoker = y", "low glucose, smoker = n"]


def usefulness(X, classes, **settings):
    return cross_validate(replace(table_of(X), classes=classes), "zscore", Refitter(settings), 5, 0)


def test_clusters_help_where_the_classes_are_rings():
    result = usefulness(*make_circles(400, noise=0.04, factor=0.5, random_state=0), method="dbscan_search")
    assert result["gain"] > max(0.3, result["gain_margin"]) and result["accuracy"]["majority"][0] == 0.5


def test_shuffled_labels_show_no_gain_even_for_a_search_that_could_memorise_them():
    settings = {"method": "dbscan_search", "clusters": (2, 200), "min_points": [1, 2], "max_outliers": 0.5}
    results = []
    for seed in range(8):
        rng = np.random.default_rng(seed)
        results.append(usefulness(rng.random((200, 2)), rng.permutation(200) % 2, **settings))
    assert all(result["gain"] <= result["gain_margin"] for result in results)
    assert np.mean([result["gain"] for result in results]) < 0.02
    assert np.mean([result["accuracy"]["cluster_majority"][0] for result in results]) < 0.54


def test_a_fit_never_sees_the_held_out_rows():
    seen = []

    class Spy(Refitter):
        def __call__(self, features, seed):
            seen.append(features)
            return super().__call__(features, seed)

    X, classes = make_blobs(100, centers=2, random_state=0)
    cross_validate(replace(table_of(X), classes=classes), "zscore", Spy({"method": "kmeans", "k": 2}), 5, 0)
    assert [len(features.classes) for features in seen] == [80] * 5
    assert all(features.values.mean(axis=0) == pytest.approx(0, abs=1e-12) for features in seen)

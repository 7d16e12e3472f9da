from importlib.util import find_spec

import numpy as np
import pandas as pd
import pytest
from fitting import fit
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from support import ROOT, complex8, plain_entropy, same_partition, synth, table_of

from clusterline import InputError

WEIGHTS = {"a": [1] * 8, "b": [0.2, 1, 0, 0, 0, 1, 0.2, 1], "c": [0, 1, 0, 0, 0, 1, 0, 0]}


@pytest.mark.parametrize(
    ("read", "k", "cost"),
    [
        (synth, 5, 3386.96),
        (synth, 6, 3122.438),
        (synth, 9, 2587.711),
        (complex8, 8, 10364492.85),
        (complex8, 11, 7603305.4),
    ],
)
def test_kmeans_is_within_half_a_percent_of_r(outside, read, k, cost):
    assert fit("kmeans", table_of(read(outside)[0]), k=k, nstart=20).cost == pytest.approx(cost, rel=0.005)


def test_kmeans_is_scikit_learns_with_cost_and_centres_from_the_labels():
    X, weights = np.random.default_rng(0).random((5000, 3)), np.array([4, 1, 0])
    model = fit("kmeans", table_of(X), k=7, nstart=2, weights=weights.tolist())
    assert same_partition(model.labels, KMeans(7, n_init=2, random_state=0).fit(X * weights**0.5).labels_)
    means = pd.DataFrame(X).groupby(model.labels).mean().to_numpy()
    assert model.centres == pytest.approx(means)
    assert model.cost == pytest.approx((weights * (X - means[model.labels - 1]) ** 2).sum())
    assert (model.assign(X) == model.labels).all()


@pytest.mark.parametrize(
    ("name", "medoids", "cost", "bits"),
    [
        ("a", {222, 300, 374, 657, 676, 692}, 3112.3747, 0.8300),
        ("b", {71, 337, 379, 651, 669, 739}, 1173.9412, 0.7599),
        ("c", {111, 189, 284, 226, 262, 460, 580}, 560.0728, 0.7523),
    ],
)
def test_pam_equals_r(outside, name, medoids, cost, bits):
    X, classes = synth(outside)
    model = fit("pam", table_of(X), k=6, weights=WEIGHTS[name])
    assert {row + 1 for row in model.details.medoids} <= medoids
    assert (model.cost, plain_entropy(model.labels, classes)) == pytest.approx((cost, bits), abs=1e-4)
    assert same_partition(model.labels, pd.read_csv(outside / "reference/pam-labels-synth-diabetes.csv")[name])


def test_pam_restarts_keep_the_cheapest(outside):
    model = fit("pam", table_of(synth(outside)[0]), k=6, weights=WEIGHTS["c"], nstart=30)
    assert model.cost == pytest.approx(544.43, abs=0.01)


def test_sampled_pam_is_marked_and_close_to_the_full_cost():
    table = table_of(make_blobs(3000, 4, centers=5, cluster_std=3, random_state=0)[0])
    full, sampled = fit("pam", table, k=5), fit("pam", table, k=5, matrix_rows=1000)
    assert sampled.details.approximate and not full.details.approximate
    assert sampled.cost <= 1.02 * full.cost


@pytest.mark.parametrize("most", [10, 10_000])
def test_pam_finds_rare_distinct_rows(most):
    model = fit("pam", table_of([0] * 500 + [1, 2]), k=3, matrix_rows=most, nstart=3)
    assert model.cost == 0 and np.bincount(model.labels).tolist() == [0, 500, 1, 1]


def test_the_sklearn_extra_engine_agrees_or_says_how_to_get_it():
    table, settings = table_of(make_blobs(300, 3, random_state=0)[0]), {"k": 4, "engine": "sklearn-extra"}
    if find_spec("sklearn_extra"):
        assert fit("pam", table, **settings).cost == pytest.approx(fit("pam", table, k=4).cost)
    else:
        with pytest.raises(InputError, match=r"\[sklearn-extra\]"):
            fit("pam", table, **settings)


@pytest.mark.parametrize("metric", ["hamming", "gower"])
@pytest.mark.parametrize(
    ("medoids", "sizes"),
    [
        ([26, 375], [238, 197]),
        ([286, 338, 375], [193, 126, 116]),
        ([26, 42, 79, 286, 309, 375], [87, 82, 77, 75, 62, 52]),
    ],
)
def test_pam_breaks_the_ties_of_the_votes_as_r_does(metric, medoids, sizes):
    votes = pd.read_csv(ROOT / "data/votes.csv").drop(columns="party")
    model = fit("pam", table_of(votes), k=len(medoids), metric=metric)
    assert sorted(row + 1 for row in model.details.medoids) == medoids
    assert np.bincount(model.labels)[1:].tolist() == sizes


def test_pam_has_rs_medoids_on_small_tied_tables():
    """The file holds `pam(daisy(X, metric), k)$id.med` from R's cluster package, with a word per row of X."""
    for case in pd.read_csv(ROOT / "tests/stored/pam-ties.csv", dtype=str).itertuples():
        X = [[int(cell) for cell in row] for row in case.rows.split()]
        expected = [int(row) - 1 for row in case.medoids.split()]
        assert sorted(fit("pam", table_of(X), k=len(expected), metric=case.metric).details.medoids) == expected

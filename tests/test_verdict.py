"""The references, the stability, the verdict that follows from them, and its words."""

import numpy as np
import pandas as pd
import pytest
import surveys
from answers import answer
from fitting import fit
from hypothesis import given
from hypothesis import strategies as st
from planted import STRUCTURELESS, planted, structureless
from quality import search_scores
from scipy.optimize import isotonic_regression
from scipy.stats import skew
from shapes import HELD_OUT
from sklearn.datasets import make_blobs, make_circles
from support import ROOT, table_of

from clusterline import study
from clusterline.config.study import run_settings
from clusterline.distances.gaps import separations
from clusterline.evaluation.checks import judge
from clusterline.evaluation.margins import _rising
from clusterline.evaluation.reference import Structureless
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.stability import cluster_stability
from clusterline.evaluation.verdict import Gaps
from clusterline.report.verdict_words import verdict_evidence, verdict_sentence
from clusterline.table.table import Column, Table

APART = Gaps(separation=5, reference_separation=3, needed_separation=3.3, found="separation")
TOUCHING = Gaps(separation=3.1, reference_separation=3, needed_separation=3.3)


def twin_of(table, **options):
    return Structureless(table, **options).draw(len(table), np.random.default_rng(1)).values


def recommended(frame, method, **settings):
    summary = study(frame, method=method, k=range(2, 7), **settings).summary
    return summary[summary.recommended].iloc[0]


def test_a_twin_keeps_the_dependence_among_ticks_and_ratings():
    rng = np.random.default_rng(0)
    scores = 0.8 * rng.normal(size=(1500, 1)) + 0.6 * rng.normal(size=(1500, 8))
    X = np.hstack([scores[:, :4] > 0.5, np.digitize(scores[:, 4:], [-1, 0, 0.4, 1])]).astype(float)
    many = Structureless(table_of(X)).draw(30_000, rng).values
    assert np.abs(np.corrcoef(many.T) - np.corrcoef(X.T)).max() < 0.07
    assert (np.sort(twin_of(table_of(X)), axis=0) == np.sort(X, axis=0)).all()


def test_a_twin_keeps_the_dependence_among_categories_that_have_no_order():
    rng = np.random.default_rng(0)
    tastes = rng.normal(size=(1500, 3))
    codes = np.column_stack([(tastes + rng.normal(size=tastes.shape)).argmax(axis=1) for _ in range(4)])
    twin = twin_of(Table(codes.astype(float), [Column(f"c{j}", list("abc")) for j in range(4)]), choices=True)
    assert np.allclose(pd.crosstab(*twin.T[:2], normalize=True), pd.crosstab(*codes.T[:2], normalize=True), atol=0.04)


def test_a_twin_keeps_the_skew_and_the_blanks_and_fills_the_valley():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.gamma(2, size=1000), rng.normal(size=1000) + 8 * (np.arange(1000) % 2), rng.random(1000)])
    X[rng.random(1000) < 0.3, ::2] = np.nan
    twin = twin_of(Table(X, [Column(name) for name in "abc"]))
    assert np.isnan(twin).sum(axis=1).tolist().count(2) == np.isnan(X[:, 0]).sum() == np.isnan(twin).any(axis=1).sum()
    assert skew(twin[:, 0], nan_policy="omit") == pytest.approx(skew(X[:, 0], nan_policy="omit"), abs=0.3)
    assert (np.abs(X[:, 1] - 4) < 1).mean() < 0.01 < 0.08 < (np.abs(twin[:, 1] - 4) < 1).mean()


@given(st.lists(st.floats(0, 100), min_size=1, max_size=12), st.integers(0, 11))
def test_the_isotonic_regression_equals_scipys(gaps, start):
    start, column = min(start, len(gaps) - 1), np.array(gaps)[:, None]
    fitted = _rising(column, np.arange(len(gaps))[:, None] >= start)
    assert np.allclose(fitted[start:, 0], isotonic_regression(gaps[start:]).x)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_separations_equal_a_plain_projection(seed, k):
    X, groups = np.random.default_rng(seed).normal(size=(40, 3)), np.arange(40) % k

    def plain(a, b):
        line = X[groups == a].mean(axis=0) - X[groups == b].mean(axis=0)
        length = np.linalg.norm(line)
        return length / (np.mean([(X[groups == one] @ line / length).std() for one in (a, b)]) + 0.025 * length)

    assert np.allclose(separations(X, groups), [min(plain(a, b) for b in range(k) if b != a) for a in range(k)])


@pytest.mark.parametrize("kind", STRUCTURELESS)
def test_structureless_tables_are_not_natural(kind):
    method, frame = structureless(kind, 1000)
    assert recommended(frame, method).verdict != "natural" and answer(frame).word != "natural"


@pytest.mark.parametrize("kind", surveys.WITHOUT_GROUPS, ids=lambda kind: kind.__name__)
def test_surveys_without_groups_are_not_natural(kind):
    assert answer(kind(np.random.default_rng(1000))[0]).word != "natural"


@pytest.mark.parametrize("seed", range(1000, 1003))
def test_planted_clusters_are_natural(seed):
    method, frame, k = planted(seed)
    assert answer(frame, method=method, k=int(k)).word == "natural"


@pytest.mark.parametrize(
    ("method", "name", "k"),
    [
        # PAM and k-modes miss these groups once the answers lose their order, so their clusters would differ.
        *((method, "likert_words_three_groups", 3) for method in ("auto", "mixture")),
        *((method, "likert_words_one_factor_no_groups", 2) for method in ("auto", "mixture", "pam", "kmodes")),
    ],
)
def test_the_coding_of_the_answers_does_not_change_the_verdict(method, name, k):
    words = pd.read_csv(ROOT / f"tests/cases/tables/{name}.csv").drop(columns="Timestamp", errors="ignore")
    numbers = words.map(surveys.AGREEMENT.tolist().index)
    codings = [(words, {}), (5 - numbers, {}), (numbers.map("wzxvy".__getitem__), {"categorical": list(words)})]
    natural = {study(frame, method=method, k=k, **settings).verdict == "natural" for frame, settings in codings}
    assert natural == {k == 3}


def test_rings_are_natural_although_their_silhouette_is_low():
    X = make_circles(800, noise=0.04, factor=0.5, random_state=0)[0]
    assert answer(X, method="dbscan_search").word == "natural"


def test_the_search_without_labels_finds_most_shapes_that_it_was_not_tuned_on():
    assert np.mean([score >= 0.9 for score in search_scores(HELD_OUT, range(1))]) > 0.5


def test_a_split_that_copies_one_column_is_said_to_be_that():
    found = answer(ROOT / "tests/cases/tables/skip_logic_blanks.csv", method="pam", k=2, weights={"has_pet": 3})
    assert found.word != "natural" and 'only repeat the column "has_pet"' in verdict_sentence(found.verdict)


def stability(X, k):
    refit = Refitter(run_settings("kmeans", k=k, nstart=3), k)
    return cluster_stability(table_of(X), refit(table_of(X), 0).labels, refit, 10, 0)


def test_stability_is_high_for_real_clusters_and_low_for_those_of_noise():
    assert stability(make_blobs(300, centers=[[0, 0], [20, 0], [0, 20]], random_state=0)[0], 3).tolist() == [1, 1, 1]
    noise = [stability(np.random.default_rng(seed).normal(size=(300, 5)), 4) for seed in range(10)]
    assert np.mean(np.concatenate(noise) >= 0.75) < 0.1


def test_a_fixed_eps_is_tested_at_the_tables_own_density():
    X = np.random.default_rng(0).random((3000, 2)) + np.outer(np.arange(3000) % 3, [2, 0])
    refit = Refitter(run_settings("dbscan", eps=0.07, min_points=5))
    assert cluster_stability(table_of(X), fit("dbscan", table_of(X), eps=0.07).labels, refit, 3, 0).min() > 0.9


@pytest.mark.parametrize(
    ("gaps", "stabilities", "word", "said"),
    [
        (APART, [0.9, 0.6], "natural", "These are natural groups"),
        (APART, [0.9, 0.9, 0.3], "natural", "These are natural groups"),
        (APART, [1, 0.3, 0.2], "arbitrary", "there are gaps in the table"),
        (APART, None, "natural", "These are natural groups"),
        (TOUCHING, [0.9, 0.75], "reproducible", "no clear gaps were found"),
        (TOUCHING, [1, 0.749], "arbitrary", "not all come back"),
        (TOUCHING, None, "arbitrary", "their stability was not tested"),
        (None, [0.9, 0.8], "reproducible", "Gaps between them were not tested"),
    ],
)
def test_the_verdict_and_its_words_follow_from_the_numbers(gaps, stabilities, word, said):
    verdict = judge(gaps, None if stabilities is None else np.array(stabilities))
    assert verdict.word == word and said in verdict_sentence(verdict)


def test_a_natural_clustering_owns_up_to_a_border_that_is_no_gap():
    X = make_blobs(600, centers=[[0, 0], [20, 0]], random_state=0)[0]
    found = answer(X, method="kmeans", k=3)
    assert found.verdict.gaps.touching == 2 and answer(X, method="kmeans", k=2).verdict.gaps.touching == 0
    assert "2 of them lie close" in verdict_sentence(judge(found.verdict.gaps, None))


def test_a_tiny_table_earns_no_verdict_by_luck():
    found = answer(np.random.default_rng(0).normal(size=(6, 3)), method="pam", k=2)
    assert found.word == "arbitrary" and "too few" in verdict_sentence(found.verdict)


def test_copies_in_a_resample_do_not_pass_for_small_clusters():
    X = make_blobs(1500, centers=[[0, 0], [30, 0], [0, 30]], random_state=0)[0]
    assert answer(X, method="hdbscan", min_cluster_size=5).verdict.lowest_stability > 0.9


def test_the_evidence_gives_the_numbers_without_rounding_past_a_threshold():
    evidence = verdict_evidence(judge(TOUCHING, np.array([1, 0.749])))
    assert "3.10 standard deviations apart, against up to 3.00" in evidence and "a stability of 0.74 " in evidence

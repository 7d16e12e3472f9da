"""The default answer: what `auto` finds, and that it is a clustering like any other."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import surveys
from answers import answer
from fitting import fit
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import frame_of, planted, planted_groups
from reference_tables import reference_tables
from shapes import HELD_OUT, TUNING, shape_tables
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from support import ROOT, complex8, table_of

from clusterline import InputError
from clusterline.clustering.rules import restore_rule
from clusterline.errors import NoClusteringError
from clusterline.table.table import Column, Table

CASES = ROOT / "tests/cases/tables"
TRUTHS = {path.name: path.with_suffix(".truth") for path in CASES.glob("*.csv") if path.with_suffix(".truth").exists()}
TRUTHS |= dict.fromkeys(["ratings_spss.sav", "ratings_stata.dta"], CASES / "ratings.truth")
REFUSED = {"redcap_repeating_rows.csv", "distance_matrix_no_groups.csv"}


@pytest.mark.parametrize("name", sorted(TRUTHS.keys() - REFUSED))
def test_a_case_with_groups_gives_them_as_natural(name):
    found = answer(CASES / name)
    assert found.ari(TRUTHS[name].read_text().split()) >= 0.8 and found.word == "natural"


@pytest.mark.parametrize("name", sorted({path.name for path in CASES.glob("*_no_groups*.csv")} - REFUSED))
def test_a_case_without_groups_is_not_natural(name):
    assert answer(CASES / name).word in ("reproducible", "arbitrary")


def test_those_who_skipped_a_page_are_no_cluster():
    path = CASES / "unanswered_page_no_groups.csv"
    skipped, labels = pd.read_csv(path).c7.isna(), answer(path, checks=False).labels
    assert skipped.groupby(labels).mean().max() < skipped.mean() + 0.2


def test_repeated_rows_are_counted_once_and_mentioned():
    assert answer(CASES / "no_groups_each_row_five_times.csv").verdict.repeats == 240


def test_the_two_telling_columns_are_named_among_the_noise():
    assert sorted(answer(CASES / "three_groups_in_noise_columns.csv", checks=False).model.details.carrying) == [
        "v0",
        "v1",
    ]


def test_words_and_numbers_give_the_same_clusters():
    words, numbers = (answer(CASES / f"likert_{form}_three_groups.csv", checks=False) for form in ("words", "numbers"))
    assert (words.labels == numbers.labels).all()


@pytest.mark.slow
def test_real_tables_beat_the_released_answer(outside):
    released = pd.read_csv(outside / "real/baselines.tsv", sep="\t", index_col=0).released
    clear = {"breast-w", "wdbc", "splice", "iris", "wine", "penguins"}
    found = {name: (answer(frame, checks=name in clear), classes) for name, frame, classes in reference_tables()}
    scores = pd.Series({name: one.ari(classes) for name, (one, classes) in found.items()})
    assert len(scores) == 24 and scores.mean() >= 0.53 and (released - scores > 0.15).sum() <= 2
    assert {found[name][0].word for name in clear} <= {"natural", "reproducible"}


def test_complex8_comes_out_right(outside):
    X, classes = complex8(outside)
    found = answer(X)
    assert found.ari(classes) >= 0.9 and found.word == "natural"


@pytest.mark.parametrize("family", TUNING + HELD_OUT, ids=lambda family: family.__name__)
def test_shapes_come_out_right(family):
    _, X, classes = next(shape_tables([family], range(1000, 1001)))
    assert answer(X, checks=False).ari(classes) >= 0.9


@pytest.mark.parametrize("seed", range(1000, 1006))
def test_planted_clusters_are_found(seed):
    assert answer(planted(seed)[1], checks=False).ari(planted_groups(seed)) >= 0.9


def test_groups_of_shape_are_found_behind_a_size_factor():
    frame, groups = surveys.behind_size(np.random.default_rng(1000))
    found = answer(frame)
    assert found.ari(groups) >= 0.9 and found.word == "natural" and "across that trend" in found.model.details.reason
    assert (answer(frame, checks=False, k=2).labels == found.model.ladder[2]).all()


def test_a_few_blanks_do_not_lose_a_winding_shape():
    X, groups = make_moons(1000, noise=0.06, random_state=0)
    X[np.random.default_rng(0).random(X.shape) < 0.01] = np.nan
    found = answer(X)
    assert found.ari(groups) >= 0.9 and found.word == "natural"


def test_whole_years_do_not_pass_for_gaps():
    rng = np.random.default_rng(0)
    found = answer(pd.DataFrame({"age": rng.integers(30, 55, 4000), "score": rng.normal(size=4000)}))
    assert found.labels.max() < 13 and found.word != "natural"


@pytest.mark.parametrize("far", [30, 1e6])
def test_a_handful_of_extreme_rows_is_no_cluster_and_hides_none(far):
    X, groups = make_blobs(400, centers=6 * np.eye(6)[:3], random_state=0)
    X[:3] = far
    labels = fit("auto", table_of((X - X.mean(axis=0)) / X.std(axis=0))).labels
    assert np.bincount(labels)[1:].min() > 100 and adjusted_rand_score(groups[3:], labels[3:]) > 0.95


def test_the_classes_play_no_part():
    X, classes = make_blobs(300, centers=4, cluster_std=2, random_state=3)
    table = table_of(X)
    assert (fit("auto", replace(table, classes=classes)).labels == fit("auto", table).labels).all()


def test_fixing_k_gives_the_clusters_that_the_report_showed():
    table = table_of(surveys.ratings(np.random.default_rng(0))[0])
    chosen = fit("auto", table)
    assert (fit("auto", table, k=3).labels == chosen.labels).all()
    assert (fit("auto", table, k=5).labels == chosen.ladder[5]).all() and chosen.ladder[5].max() == 5
    assert fit("auto", table, k=[4, 5, 6]).labels.max() in (4, 5, 6)


def test_a_column_that_weighs_nothing_plays_no_part():
    frame = surveys.ratings(np.random.default_rng(0))[0]
    extra = frame.assign(other=np.arange(len(frame)) % 2 * 100)
    assert (fit("auto", table_of(extra), weights={"other": 0}).labels == fit("auto", table_of(frame)).labels).all()


def test_too_few_distinct_rows_are_refused():
    table = table_of(np.array(list("aabb")))
    assert fit("auto", table).labels.tolist() == [1, 1, 2, 2]
    with pytest.raises(NoClusteringError, match="only 2 distinct rows"):
        fit("auto", table, k=3)
    with pytest.raises(InputError, match="2 or more"):
        fit("auto", table, k=1)


def test_a_large_table_is_placed_by_the_rule_of_a_sample():
    rng = np.random.default_rng(0)
    groups = rng.choice(3, 20_000, p=[0.6, 0.36, 0.04])
    frame = frame_of(6 * np.eye(7)[groups] + rng.normal(size=(len(groups), 7)), None)
    assert answer(frame, checks=False).ari(groups) > 0.98


@settings(max_examples=40)
@given(st.integers(0, 10**6), st.integers(2, 60), st.integers(0, 3), st.integers(0, 3), st.sampled_from([0, 0.4]))
def test_on_any_small_table_the_saved_rule_repeats_the_labels(seed, rows, numbers, categories, blank):
    rng = np.random.default_rng(seed)
    columns = [Column(f"x{j}") for j in range(numbers)] + [Column(f"c{j}", list("abc")) for j in range(categories)]
    values = np.hstack([rng.normal(size=(rows, numbers)).round(seed % 2), rng.integers(3, size=(rows, categories))])
    values[rng.random(values.shape) < blank] = np.nan
    values = values[~np.isnan(values).all(axis=1)]
    if not any(len(set(column[~np.isnan(column)])) > 1 for column in values.T):
        return
    model = fit("auto", Table(values, columns))
    rule, sizes = restore_rule(model.rule.saved()), np.bincount(model.labels)[1:]
    assert (rule.assign(values) == model.labels).all() and rule.assign(values[-1:])[0] == model.labels[-1]
    assert sizes.min() > 0 and (np.diff(sizes) <= 0).all()
    assert np.allclose(rule.memberships(values)[np.arange(len(values)), model.labels - 1], model.probability)

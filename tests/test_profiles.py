"""Profiles, portraits and the columns that are described by cluster, against pandas and SciPy."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clusterline.evaluation.by_cluster import summarise
from clusterline.evaluation.comparisons import holm
from clusterline.evaluation.described import summarise_described
from clusterline.evaluation.lines import lines_of
from clusterline.evaluation.portraits import portraits
from clusterline.evaluation.profile import profile
from clusterline.table.table import Column, Table

SCALE = ["Never", "Sometimes", "Often"]


def table_with_blanks(frame):
    columns, cells = [], []
    for name, series in frame.items():
        if name.startswith("ordinal"):
            columns.append(Column(name, code_like=True, order=SCALE))
        elif series.dtype.kind not in "if":
            codes, levels = pd.factorize(series, sort=True)
            columns.append(Column(name, list(levels), source=name.split(":")[0] if ":" in name else None))
            series = np.where(codes < 0, np.nan, codes)
        else:
            columns.append(Column(name))
        cells.append(np.asarray(series, float))
    return Table(np.column_stack(cells), columns)


def profile_of(frame, labels, weights=None, fewest=5):
    return profile(lines_of(table_with_blanks(pd.DataFrame(frame)), weights, fewest), np.asarray(labels))


def descriptions(frame, labels, **options):
    return [portrait.description for portrait in portraits(profile_of(frame, labels, **options))]


def described(frame, labels, weights=None):
    table = table_with_blanks(pd.DataFrame(frame))
    return {one.name: one for one in summarise_described(lines_of(table, weights), labels, range(99), 0)}


def survey(seed, rows=240, blanks=0.15):
    rng = np.random.default_rng(seed)
    labels = rng.integers(1, 4, rows)
    frame = pd.DataFrame(
        {
            "age": rng.normal(40 + labels, 3 * labels),
            "ordinal": np.clip(rng.integers(1, 4, rows) + (rng.random(rows) < labels / 9), 1, 3).astype(float),
            "region": np.where(rng.random(rows) < labels / 12, "north", rng.choice(["north", "south", "west"], rows)),
        }
    )
    return frame.mask(rng.random(frame.shape) < blanks), labels, rng.integers(1, 5, rows)


def test_profile_ranks_and_describes_in_original_units():
    frame = {"noise": [1, 2, 3, 1, 2, 3], "glucose": [200, 190, np.nan, 90, 100, 80], "smoker": list("yyynny")}
    found = profile_of(frame, [1, 1, 1, 2, 2, 2], fewest=1)
    assert found.ranking.tolist() == [1, 2, 0]
    assert found.values[1:, found.lines.firsts[1]].tolist() == [195, 90]
    assert found.importance == pytest.approx([0, 1 - 250 / 13480, 0.5])
    assert [one.description for one in portraits(found)] == ["high glucose, smoker = y", "low glucose, smoker = n"]


@given(st.integers(0, 10_000))
def test_means_and_shares_skip_blanks_and_count_a_row_by_its_weight(seed):
    frame, labels, weights = survey(seed)
    age, ordinal, region = summarise(profile_of(frame, labels, weights.astype(float)), range(3))
    repeated = frame.assign(cluster=labels).loc[frame.index.repeat(weights)].reset_index()
    groups = repeated.groupby("cluster")
    assert age.mean.values == pytest.approx(groups.age.mean().tolist())
    assert age.mean.effects == pytest.approx(list((groups.age.mean() - repeated.age.mean()) / repeated.age.std(ddof=0)))
    assert age.bases == frame.groupby(labels).age.count().tolist()
    assert [level.level for level in ordinal.levels] == SCALE
    for summary in (ordinal, region):
        shares = pd.crosstab(repeated[summary.name], repeated.cluster, normalize="columns").to_numpy()
        assert np.array([level.values for level in summary.levels]) == pytest.approx(shares)


@pytest.mark.parametrize("seed", range(5))
def test_intervals_effects_and_tests_equal_scipys(seed):
    frame, labels, _ = survey(seed)
    age, ordinal, region = described(frame, labels).values()
    ages, ranks = ([part.dropna() for _, part in frame[name].groupby(labels)] for name in ("age", "ordinal"))
    intervals = [stats.ttest_1samp(part, 0).confidence_interval() for part in ages]
    assert np.column_stack([age.mean.low, age.mean.high]) == pytest.approx(np.array(intervals))
    assert age.medians == pytest.approx([part.median() for part in ages]) and age.median == frame.age.median()
    ratio = stats.f_oneway(*ages).statistic * 2 / (frame.age.count() - 3)
    assert age.comparison.effect == pytest.approx(ratio / (1 + ratio))
    assert (ordinal.comparison.test, ordinal.comparison.p) == (
        "Kruskal-Wallis",
        pytest.approx(stats.kruskal(*ranks)[1]),
    )
    counts = pd.crosstab(labels, frame.region).to_numpy()
    assert region.comparison.p == pytest.approx(stats.chi2_contingency(counts).pvalue)
    assert region.comparison.effect == pytest.approx(stats.contingency.association(counts))
    wilson = [stats.binomtest(row[0], row.sum()).proportion_ci(method="wilson") for row in counts]
    assert np.column_stack([region.levels[0].low, region.levels[0].high]) == pytest.approx(np.array(wilson))


def test_welchs_test_and_holms_correction_equal_rs():
    # oneway.test(x ~ g) and p.adjust(p, "holm") in R 4.
    x = [1, 2, 3, 4, 6, 2, 5, 9, 11, 14, 20, 7, 7, 8, 9, 9]
    assert described({"x": x}, np.repeat([1, 2, 3], [5, 6, 5]))["x"].comparison.p == pytest.approx(0.004901506197)
    assert holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9])) == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def test_sparse_counts_are_tested_by_shuffling():
    answers, labels = ["a"] * 9 + ["b"] + ["a"] * 4 + ["b"] * 6, np.repeat([1, 2], 10)
    found = described({"x": answers}, labels)["x"].comparison
    assert (found.test, found.p) == ("permutation", pytest.approx(stats.fisher_exact([[9, 1], [4, 6]])[1], abs=0.008))


def test_weights_widen_intervals_to_the_effective_sample_size():
    labels, weights = np.repeat([1, 2], 40), np.tile([1.0, 1, 1, 1, 6], 16)  # 40 rows count as 20
    answers = np.where(np.arange(80) % 20 < 5, "no", "yes")
    share = described({"x": answers}, labels, 1000 * weights)["x"].levels[0]
    assert (share.low[0], share.high[0]) == pytest.approx(stats.binomtest(5, 20).proportion_ci(method="wilson"))


def test_weighted_tests_of_unrelated_columns_are_wrong_about_one_time_in_twenty():
    rng = np.random.default_rng(0)
    frame = {f"x{j}": rng.normal(size=600) for j in range(30)}
    frame |= {f"ordinal{j}": rng.integers(1, 4, 600) for j in range(30)}
    frame |= {f"c{j}": rng.choice(list("abc"), 600) for j in range(30)}
    found = [
        one for _ in range(8) for one in described(frame, rng.integers(1, 4, 600), rng.lognormal(0, 0.8, 600)).values()
    ]
    assert 0.025 < np.mean([one.comparison.p < 0.05 for one in found]) < 0.075
    assert sum(one.comparison.corrected_p < 0.05 for one in found) <= 2
    assert sum(any(any(m.marks) for m in filter(None, [one.mean, *one.levels])) for one in found) <= 2


def test_a_large_cluster_is_described_against_the_rest():
    assert descriptions({"x": [0.0] * 95 + [1.0] * 5}, [1] * 95 + [2] * 5) == ["low x", "very high x"]


def test_a_cluster_between_two_others_is_not_near_the_average():
    labels = np.repeat([1, 2, 3], 10)
    assert descriptions({"x": labels * 1.0}, labels) == ["low x", "medium x", "high x"]


def test_clusters_with_the_same_strongest_traits_are_still_told_apart():
    labels = np.repeat([1, 2, 3], [60, 20, 20])
    frame = dict.fromkeys("abc", (labels > 1) * 1.0) | {"d": np.where(labels == 1, np.arange(100) % 2, labels - 2)}
    assert descriptions(frame, labels)[1:] == ["high a, high b, high c, low d", "high a, high b, high c, high d"]


@given(st.integers(0, 10_000), st.integers(2, 12), st.integers(1, 5))
def test_distinct_clusters_get_distinct_portraits(seed, k, width):
    rng = np.random.default_rng(seed)
    labels = np.repeat(np.arange(1, k + 1), rng.integers(5, 60, k))
    centres = np.column_stack([rng.permutation(k) for _ in range(width)])
    frame = pd.DataFrame(centres[labels - 1] + rng.normal(0, 0.1, (len(labels), width))).add_prefix("x")
    lines = descriptions(frame, labels)
    assert len(set(lines)) == k and all("x" in line for line in lines)


def test_rings_around_one_centre_are_told_apart_by_their_spread():
    labels, angles = np.repeat([1, 2], 24), np.arange(48) * np.pi / 12
    frame = {"x": labels * np.cos(angles), "y": labels * np.sin(angles)}
    inner, outer = portraits(profile_of(frame, labels))
    assert inner.description == "narrow spread of x, narrow spread of y"
    assert outer.description == "wide spread of x, wide spread of y"
    assert (outer.traits[0].value, outer.traits[0].rest) == pytest.approx((2**0.5, 0.5**0.5))


def test_a_flag_is_described_by_its_tick():
    frame = {"apps: Bus": ["yes"] * 10 + ["no"] * 10, "apps: Tram": ["no"] * 16 + ["yes"] * 4}
    assert descriptions(frame, np.repeat([1, 2], 10), fewest=1) == [
        "apps: Bus, rarely apps: Tram",
        "rarely apps: Bus, more often apps: Tram",
    ]


@pytest.mark.parametrize("unit", [1e-200, 1e90])
def test_the_unit_of_a_column_changes_no_effect_or_test(unit):
    frame, labels, _ = survey(0)
    plain, scaled = (described({"age": frame.age * factor}, labels)["age"] for factor in (1, unit))
    assert scaled.mean.effects == pytest.approx(plain.mean.effects)
    assert np.array(scaled.mean.low) / unit == pytest.approx(plain.mean.low)
    assert (scaled.comparison.p, scaled.importance) == pytest.approx((plain.comparison.p, plain.importance))


def test_a_small_base_is_withheld_and_cannot_be_had_by_subtraction():
    income = [1.0, 2, 3, 4, 5, 6, 987_654, *[np.nan] * 5]
    found = described({"income": income}, np.repeat([1, 2], 6))["income"]
    assert (found.mean.values, found.medians, found.bases) == ([3.5, None], [3.5, None], [6, 1])
    assert (found.mean.overall, found.median, found.base, found.comparison) == (3.5, 3.5, 6, None)


def test_rare_categories_are_pooled_and_never_name_a_cluster():
    frame, labels = {"who": ["staff"] * 10 + ["Ann"] * 4 + ["Bob"]}, np.repeat([1, 2], [10, 5])
    levels = described(frame, labels)["who"].levels
    assert [(level.level, level.values) for level in levels] == [("staff", [1, 0]), ("(rare values)", [0, 1])]
    assert descriptions(frame, labels) == ["who = staff", "rarely who = staff"]


def test_a_withheld_row_moves_no_effect_size_and_no_ranking():
    rng, labels = np.random.default_rng(0), np.repeat([1, 2, 3], [30, 30, 1])
    frame = pd.DataFrame({"bonus": rng.normal(size=61), "age": rng.normal(size=61) + labels})
    frame.loc[60, "bonus"] = 1e4
    columns = described(frame, labels)
    for name, column in columns.items():
        eta_squared = stats.pearsonr(frame[name][:60], labels[:60]).statistic ** 2
        assert column.comparison.effect == pytest.approx(eta_squared)
        assert column.importance == pytest.approx(eta_squared)
    found = profile_of(frame, labels)
    assert (found.shown_ranking.tolist(), found.ranking.tolist()) == ([1, 0], [0, 1])

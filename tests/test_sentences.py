"""The report's sentences, from numbers to words."""

import math
from itertools import pairwise

import numpy as np
import pytest
import report_records as made
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chi2_contingency
from scipy.stats.contingency import association, crosstab

from clusterline.clustering.model import Details, Search
from clusterline.evaluation.scores import Split, Trait
from clusterline.evaluation.verdict import Verdict
from clusterline.report import dataset_findings, findings, outcome_findings, run_findings, splitting, words
from clusterline.report.verdict_words import verdict_sentence

quick = settings(max_examples=60, deadline=None, derandomize=True)


@pytest.mark.parametrize(
    ("share", "digits", "expected"),
    [
        (0.814, 0, "81%"),
        (0.25, 1, "25%"),
        (0.0012, 1, "0.1%"),
        (0, 0, "0%"),
        (1, 0, "100%"),
        (0.004, 0, "<1%"),
        (0.996, 0, ">99%"),
        (0.0004, 1, "<0.1%"),
        (0.9996, 1, ">99.9%"),
        (math.nan, 0, words.NOTHING),
        (None, 0, words.NOTHING),
    ],
)
def test_a_share_is_never_rounded_to_none_or_all(share, digits, expected):
    assert words.percent(share, digits) == expected


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        ((217.2, 191.8), "217 vs 192"),
        ((4.523, 3.081), "4.5 vs 3.1"),
        ((2007.93, 2008.14), "2007.93 vs 2008.14"),
        ((153_200.4, 8_100.2), "153,200 vs 8,100"),
        ((150.2, 1.24), "150.2 vs 1.2"),
        ((-0.004, 0.52), "0.00 vs 0.52"),
        ((1.23e-200, 4.56e-200), "1.2e-200 vs 4.6e-200"),
        ((3e99, 0), "3e+99 vs 0"),
    ],
)
def test_a_traits_figures_have_the_digits_that_show_the_difference(pair, expected):
    trait = Trait(column="x", kind="number", level=None, value=pair[0], rest=pair[1], effect=1, phrase="high x")
    assert findings.trait_figures(trait) == expected


def test_a_spread_is_not_passed_off_as_a_mean():
    trait = Trait(column="x", kind="number", level=None, value=2.4, rest=0.7, effect=1, phrase="", of_spread=True)
    assert findings.trait_figures(trait) == "standard deviation 2.40 vs 0.70"


@quick
@given(st.floats(-1e100, 1e100), st.floats(-1e100, 1e100))
def test_amounts_that_differ_are_written_differently_and_briefly(a, b):
    texts = [format(value, words.amount_format([a, b, None, math.nan])) for value in (a, b)]
    assert max(map(len, texts)) < 25
    assert texts[0] != texts[1] or a == pytest.approx(b, rel=1e-11, abs=0)


@pytest.mark.parametrize(("p", "expected"), [(1e-30, "p < 0.001"), (0.0432, "p = 0.043"), (0.5, "p = 0.50")])
def test_p_values(p, expected):
    assert words.p_value(p) == expected


def test_an_interval_has_no_dash_beside_a_minus_sign():
    assert [words.span("4%", "9%"), words.span("-2", "3")] == ["4\N{EN DASH}9%", "-2 to 3"]


def test_an_interval_near_none_or_all_is_one_figure():
    assert [words.span("0%", "<1%"), words.span("<1%", "<1%"), words.span(">99%", "100%")] == ["<1%", "<1%", ">99%"]


def test_long_lists_are_cut_short():
    assert [words.joined("abcd"[:count], 3) for count in range(5)] == [
        "",
        "a",
        "a and b",
        "a, b and c",
        "a, b and 2 more",
    ]


def said_of_deaths(dead, bases, names=None):
    counts = np.array([dead, np.subtract(bases, dead)])
    tested = made.comparison(association(counts), chi2_contingency(counts, correction=False).pvalue)
    return outcome_findings.difference(made.deaths(dead, bases, tested), made.clustering(bases, names=names))


@pytest.mark.parametrize("bases", [(300, 100), (20_000, 16), (16, 16)])
def test_81_against_25_percent_is_a_strong_difference_whatever_the_sizes(bases):
    assert said_of_deaths([bases[0] // 4, round(0.8125 * bases[1])], bases, names=["Early", "Late"]) == (
        'differs strongly between the clusters: the share of "dead" is 81% in Late, against 25% in Early.'
    )


@pytest.mark.parametrize(
    ("dead", "bases", "expected"),
    [
        ([10, 80], (1000, 1000), 'differs strongly between the clusters: the share of "dead" is 8% in cluster 2'),
        ([300, 560], (1000, 1000), "differs moderately"),
        ([5000, 5300], (10_000, 10_000), "differs a little"),
        ([50, 53], (100, 100), "shows no clear difference between the clusters."),
        ([0, 6, *[3] * 18], (60,) * 20, "shows no clear difference between the clusters."),
        ([2, 4], (8, 5), "80% in cluster 2, against 25% in cluster 1, but with so few rows that could be chance."),
        ([4000, 5000, 4], (10_000, 10_000, 5), "is 50% in cluster 2, against 40% in cluster 1."),
    ],
)
def test_an_outcome_is_graded_by_the_figures_that_are_quoted(dead, bases, expected):
    assert expected in said_of_deaths(dead, bases)


def test_a_mean_comes_with_its_effect_size_and_corrected_test():
    tested = made.comparison(0.2, 0.012, "eta squared", tests=3)
    age = made.column("age", mean=made.mean_of([61.2, 45.4], 2, 15), comparison=tested)
    assert outcome_findings.difference(age, made.clustering()) == (
        "differs strongly between the clusters: the mean is 61 in cluster 1, against 45 in cluster 2."
    )
    assert outcome_findings.evidence(age) == (
        "Effect size (eta squared) 0.20; p = 0.012 by Welch's ANOVA, corrected for 3 tests; 100 rows."
    )


def test_an_untested_column_gets_no_p_value_and_no_grade():
    status = made.deaths([15, 32], (60, 40), None)
    said = outcome_findings.difference(status, made.clustering()) + outcome_findings.evidence(status)
    assert "80% in cluster 2" in said and "not tested" in said and "differs" not in said and "p =" not in said
    assert outcome_findings.most_notable(made.clustering(described=[status]), 2) == []


@pytest.mark.parametrize(
    ("entropy", "shuffled", "expected"),
    [
        (0, 0.9, "separates the classes completely"),
        (0.05, 1, "separates the classes almost completely"),
        (0.2, 1, "separates the classes largely"),
        (0.78, 0.96, "separates the classes partly"),
        (0.95, 0.96, "barely lowers the entropy of the classes"),
        (0, 0, "leaves every cluster pure, though shuffled labels would do so too"),  # three rows, three clusters
    ],
)
def test_entropy_is_graded_against_shuffled_labels(entropy, shuffled, expected):
    said = run_findings.class_match(made.clustering(match=made.match(entropy, shuffled)), 0.97)
    assert said.startswith(f"The clustering {expected}: entropy {entropy:.3f} bits, against 0.970")


@pytest.mark.parametrize(
    ("overlaps", "expected"),
    [
        ([0.9, 0.75, 0.6], "On resamples, 2 of 3 clusters come back."),
        ([0.99, 0.6, 0.4], "On resamples, 1 of 3 clusters comes back; cluster 3 dissolves."),
        (
            [0.3, 0.4, None],
            "On resamples, 0 of the 2 tested clusters come back; clusters 1 and 2 dissolve.",
        ),
        ([None, None, None], ""),
    ],
)
def test_stability_names_the_clusters_that_dissolve(overlaps, expected):
    assert run_findings.stability(made.clustering((50, 30, 20), stability=overlaps)) == expected


@pytest.mark.parametrize(("helped", "expected"), [(0.85, "Yes"), (0.81, "No clear gain"), (0.7, "No, they hurt")])
def test_clusters_help_only_beyond_the_margin(helped, expected):
    tested = made.usefulness(0.6, 0.7, 0.8, helped)
    assert run_findings.usefulness(tested).startswith(f"{expected}: logistic regression is right for {helped:.0%} of")
    overall = dataset_findings.classifier_gain(made.dataset(made.run(made.clustering(), tested=tested)))
    assert overall.startswith("Yes") == (expected == "Yes")


@pytest.mark.parametrize(("best", "expected"), [(0.97, "Easy"), (0.85, "Moderately hard"), (0.7, "Hard")])
def test_difficulty_is_the_share_of_errors_that_is_left(best, expected):
    run = made.run(made.clustering(), tested=made.usefulness(0.6, 0.65, best, best))
    assert dataset_findings.difficulty(made.dataset(run)).startswith(f"{expected}: ")


@pytest.mark.parametrize(("score", "expected"), [(1, "No"), (0.95, "Hardly"), (0.3, "Yes")])
def test_the_distance_matters_as_far_as_the_runs_disagree(score, expected):
    a = made.run(made.clustering(id="a", match=made.match(0.8)), "pam")
    b = made.run(made.clustering(id="b", match=made.match(0.6)), "pam", weights={"x": 0, "y": 1})
    agreement = {"a": {"a": 1, "b": score}, "b": {"a": score, "b": 1}}
    said = dataset_findings.distances(made.dataset(a, b, agreement=agreement))
    assert said.startswith(f"{expected}: for PAM with k = 2") and said.endswith("gives most weight to y.")


def searched(name, objective, entropy, ari):
    limits = {"min_points_tried": (2, 9), "cluster_limits": (2, 12), "max_outliers": 0.08}
    search = Search(objective=objective, eps_range=(0.5, 0.6), on_grid=False, **limits)
    details = Details(eps=0.55, min_points=3, saw_classes=True, search=search)
    return made.run(
        made.clustering(id=name, k=None, details=details, match=made.match(entropy, ari=ari)), "dbscan_search"
    )


def test_a_search_tuned_on_the_label_is_named_as_such_and_does_not_lead():
    means = made.run(made.clustering(details=Details(centre="centroid"), match=made.match(0.6, ari=0.4)))
    best, worst = searched("best", "min_entropy", 0, 1), searched("worst", "max_entropy", 0.85, 0.1)
    table = made.dataset(means, worst, best)
    assert findings.better_match(table).startswith(
        'best (DBSCAN search, 2 clusters) follows "kind" more closely, but was tuned'
    )
    assert "min_entropy gives entropy 0.000" in dataset_findings.objectives(table).split("while")[0]
    assert "the classes are not compact" in dataset_findings.recovery(table)
    assert "Any eps from 0.5 to 0.6 scores the same." in run_findings.search_choice(best.pick)
    assert "the worst match" in run_findings.search_choice(worst.pick)
    assert findings.better_match(made.dataset(means, worst)) == ""
    assert "tuned on the label" in findings.why_chosen(made.dataset(best).headline)


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.9], "The one alternative gives much the same clusters."),
        ([0.1, -0.02], "Both alternatives give quite different clusters."),
        ([0.8, 0.95, 0.5], "Of 3 alternatives, 2 give much the same clusters and 1 gives partly the same clusters."),
    ],
)
def test_agreement_is_counted(scores, expected):
    assert findings.agreement(dict(zip("abc", scores, strict=False))) == expected


def test_a_methods_own_carrying_columns_come_before_the_general_rule():
    profile = [made.column(name, importance) for name, importance in {"x": 0.7, "y": 0.2, "z": 0.01}.items()]
    assert findings.carrying(made.clustering(profile=profile), 3) == "2 of the 3 columns carry the groups: x and y."
    named = made.clustering(profile=profile, details=Details(carrying=["x"]))
    assert findings.carrying(named, 3) == "1 of the 3 columns carries the groups: x."
    assert findings.carrying(made.clustering(profile=profile[2:]), 1).startswith("No single column")


def test_clusters_under_the_stability_thresholds_are_marked():
    one = made.clustering((40, 30, 20, 10), stability=[0.75, 0.749, 0.499, None])
    assert [findings.doubt(cluster) for cluster in one.clusters] == ["", "less stable", "fragile", ""]
    assert [words.rounded_down(cluster.stability) for cluster in one.clusters[:2]] == ["0.75", "0.74"]
    assert findings.doubts_explained(one).endswith("comes back only in part and a fragile cluster dissolves.")
    assert findings.doubts_explained(made.clustering(stability=[0.9, 0.8])) == ""


def test_weights_blanks_and_rows_left_out_are_told():
    table = made.facts(effective_rows=81.6, blank_share=0.125, rows_left_out=1)
    weighted = made.dataset(made.run(made.clustering(), table=table))
    assert "effective sample size of 82" in findings.weighting(weighted)
    assert "the fit itself, are unweighted" in findings.weighting(weighted)
    assert findings.about_table(weighted).endswith(
        "12.5% of the cells are blank. Left without a cluster because of blanks: 1 row."
    )
    assert findings.weighting(made.dataset(made.run(made.clustering()))) == ""


def test_the_terminal_gets_the_verdict_every_cluster_and_no_control_character():
    verdict = Verdict(word="reproducible")
    status = made.deaths([10, 24, 5, 5], (40, 30, 20, 10), made.comparison(0.5, 0.0001))
    one = made.clustering((40, 30, 20, 10), names=["A", "B\x1b[2J", "C", "D"], verdict=verdict, described=[status])
    assert findings.closing_lines(made.study(made.dataset(made.run(one)))) == [
        "t: 4 clusters, from a",
        f"  {verdict_sentence(verdict)}",
        "  A (40%): high x1.",
        "  B [2J (30%): high x2.",
        "  C (20%): high x3.",
        "  D (10%): high x4.",
        '  status differs strongly between the clusters: the share of "dead" is 80% in B [2J, against 25% in A.',
    ]


def test_no_verdict_is_claimed_without_checks_or_for_one_cluster():
    assert "not checked" in findings.verdict(made.clustering())
    assert (
        findings.verdict(made.clustering((9,))) == "All rows fall in one cluster, so this clustering divides nothing."
    )


def split(sizes, flows=(), in_pick=()):
    descriptions = [f"high x{number}" for number in range(1, len(sizes) + 1)]
    return Split(
        k=len(sizes), id=None, sizes=sizes, descriptions=descriptions, silhouette=None, flows=flows, in_pick=in_pick
    )


def test_a_step_in_k_names_what_is_new():
    two = split([60, 40])
    assert splitting.change(two, split([45, 40, 15], [[45, 0, 15], [0, 40, 0]])) == "Splits off: 15% with high x3."
    mixed = split([40, 30, 30], [[40, 0, 20], [0, 20, 20]])
    assert splitting.change(two, mixed).startswith("Rows regroup.")


def test_a_new_cluster_without_traits_still_reads_as_a_sentence():
    three = split([45, 40, 15], [[45, 0, 15], [0, 40, 0]])
    three.descriptions[2] = "no single column sets it apart"
    assert splitting.change(split([60, 40]), three) == "Splits off: 15% (no single column sets it apart)."


def test_the_terminal_accounts_for_the_outliers():
    one = made.clustering(outliers=30, outlier_share=0.3)
    assert "  Outliers (30%): in no cluster." in findings.closing_lines(made.study(made.dataset(made.run(one))))


@quick
@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 2), st.integers(0, 3)), max_size=40), st.integers(2, 4))
def test_ribbons_stay_inside_the_blocks_that_they_join(rows, chosen):
    labels = np.array([(0, 0, 0), (1, 1, 1), (1, 2, 2), (0, 2, 3), *rows]).T
    flows = [[], *(crosstab(before, after).count.tolist() for before, after in pairwise(labels))]
    splits = [
        split(np.bincount(own).tolist(), flow, crosstab(own, labels[chosen - 2]).count.tolist())
        for own, flow in zip(labels, flows, strict=True)
    ]
    steps = splitting.steps(splits, chosen)
    assert [step.k for step in steps if step.chosen] == [chosen]
    assert all(block.kin == block.number for block in steps[chosen - 2].blocks)
    for before, step in pairwise(steps):
        assert step.blocks[-1].left + step.blocks[-1].width == pytest.approx(100)
        for blocks, spans in [
            (before.blocks, [(ribbon.top, ribbon.top_width) for ribbon in step.ribbons]),
            (step.blocks, [(ribbon.bottom, ribbon.bottom_width) for ribbon in step.ribbons]),
        ]:
            for block in blocks:
                inside = [width for left, width in spans if block.left <= left + width / 2 <= block.left + block.width]
                assert sum(inside) == pytest.approx(block.width)

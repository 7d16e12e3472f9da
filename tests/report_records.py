"""Records made by hand, so that the report's sentences are tested from known numbers."""

import math

from scipy.stats import binomtest

from clusterline.clustering.model import Details
from clusterline.config.study import make_study, run_settings
from clusterline.evaluation import scores
from clusterline.report.results import DatasetResult, RunResult, StudyResult
from clusterline.settings.dataset import DatasetConfig


def cluster(number, size, share, **given):
    plain = {"stability": None, "small": False, "description": f"high x{number}", "traits": [], "centre": None}
    return scores.Cluster(number=number, size=size, share=share, **plain | given)


def clustering(sizes=(60, 40), id="a", names=None, stability=None, **given):
    blanks = [None] * len(sizes)
    clusters = [
        cluster(number, size, size / sum(sizes), name=name, stability=overlap)
        for number, (size, name, overlap) in enumerate(zip(sizes, names or blanks, stability or blanks, strict=True), 1)
    ]
    plain = dict.fromkeys(["cost", "silhouette", "silhouette_rows", "stability", "verdict", "match"])
    plain |= {"k": len(sizes), "count": len(sizes), "clusters": clusters, "outliers": 0, "outlier_share": 0.0}
    plain |= {"single_rows": [], "metric": "euclidean", "details": Details(), "profile": [], "described": []}
    plain["outlier_weight"] = given.get("outlier_share", 0.0)
    return scores.Clustering(id=id, **plain | given)


def match(entropy, shuffled=1.0, ari=0.5):
    return scores.ClassScores(entropy=entropy, shuffled_entropy=shuffled, purity=0.9, ari=ari, ami=0.4)


def comparison(effect, p, name="Cramér's V", tests=1):
    test = "chi-squared" if name == "Cramér's V" else "Welch's ANOVA"
    return scores.Comparison(test=test, effect_name=name, effect=effect, p=p / tests, corrected_p=p, tests=tests)


def column(name, importance=0.5, bases=(60, 40), **given):
    plain = {"wording": "", "kind": "number", "role": "describe", "mean": None, "levels": []}
    return scores.ColumnSummary(name=name, importance=importance, base=sum(bases), bases=bases, **plain | given)


def share_of(level, counts, bases):
    overall = sum(counts) / sum(bases)
    shares = [count / base for count, base in zip(counts, bases, strict=True)]
    limits = [binomtest(*pair).proportion_ci(method="wilson") for pair in zip(counts, bases, strict=True)]
    return scores.Measure(
        level=level,
        overall=overall,
        values=shares,
        low=[limit.low for limit in limits],
        high=[limit.high for limit in limits],
        effects=[(share - overall) / (math.sqrt(overall * (1 - overall)) or 1) for share in shares],
        marks=[0] * len(bases),
    )


def deaths(dead, bases, tested):
    alive = [base - count for count, base in zip(dead, bases, strict=True)]
    levels = [share_of("alive", alive, bases), share_of("dead", dead, bases)]
    return column("status", bases=bases, kind="category", levels=levels, comparison=tested)


def mean_of(values, reach, deviation):
    overall = sum(values) / len(values)
    return scores.Measure(
        level=None,
        overall=overall,
        values=values,
        low=[value - reach for value in values],
        high=[value + reach for value in values],
        effects=[(value - overall) / deviation for value in values],
        marks=[0] * len(values),
    )


def usefulness(guess, vote, plain, helped, margin=0.02):
    accuracies = {"majority": guess, "cluster_majority": vote, "classifier": plain, "classifier_with_clusters": helped}
    return scores.Usefulness(
        folds=5,
        rows=100,
        folds_without_clusters=0,
        gain=helped - plain,
        gain_margin=margin,
        **{name: scores.Accuracy(mean=mean, deviation=0.01) for name, mean in accuracies.items()},
    )


def facts(**given):
    label = scores.LabelFacts(name="kind", classes={"a": 70, "b": 30}, entropy=0.881, columns={"x": 0.4, "y": 0.1})
    plain = {"rows": 100, "rows_left_out": 0, "blank_share": 0, "numbers": 2, "categories": 0, "effective_rows": None}
    return scores.TableFacts(**plain | {"label": label, "notes": []} | given)


def run(one, method="kmeans", table=None, weights=None, reason=None, tested=None, **settings):
    if method in ("kmeans", "pam"):
        settings["k"] = one.count
    found = scores.RunScores(
        table=table or facts(),
        weights=weights or {"x": 1, "y": 1},
        notes=[],
        clusterings=[one],
        pick=one.id,
        reason=reason,
        splits=[],
    )
    return RunResult(one.id, run_settings(method, **settings), found, tested)


def dataset(*runs, agreement=None):
    return DatasetResult("t", DatasetConfig(path="t.csv"), "", list(runs), scores.Agreement(scores=agreement or {}))


def study(*datasets):
    written = {"datasets": {"t": {"path": "t.csv"}}, "runs": {"a": {"dataset": "t", "method": "kmeans", "k": 2}}}
    return StudyResult(make_study(written).options, "", {}, list(datasets), {})

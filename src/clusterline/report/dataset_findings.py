"""Sentences that compare the runs on one table."""

from collections import defaultdict
from itertools import combinations

from clusterline.errors import counted
from clusterline.report.key_findings import by_purity, in_brief
from clusterline.report.results import Clustering, DatasetResult, RunResult
from clusterline.report.run_findings import explained, grade
from clusterline.report.words import exact, fixed, joined, percent


def introduction(dataset: DatasetResult) -> str:
    table = dataset.table
    kinds = [
        counted(table[key], noun)
        for key, noun in (("numbers", "number column"), ("categories", "category column"))
        if table[key]
    ]
    scaled = (
        ""
        if not table["numbers"]
        else " Numbers are z-scored."
        if dataset.settings["scale"] == "zscore"
        else " Numbers are not scaled."
    )
    label = ""
    if "classes" in table:
        classes = joined(f"{name} ({count:,})" for name, count in table["classes"].items())
        label = (
            f' The label "{table["label"]}" is not clustered on. Its classes are {classes}, with '
            f"an entropy of {fixed(table['class_entropy'], 3)} bits."
        )
    return f"{counted(table['rows'], 'row')}, with {joined(kinds)}.{scaled}{label}"


def questions(dataset: DatasetResult) -> dict[str, str]:
    found = {
        "How well does each method recover the classes?": _methods(dataset),
        "Does the distance change the result?": _distances(dataset),
        "Lowest or highest entropy?": _objectives(dataset),
        "Which columns matter for the classes?": _class_columns(dataset),
        "How hard are the classes to tell apart?": _difficulty(dataset),
    }
    return {question: answer for question, answer in found.items() if answer}


def _methods(dataset: DatasetResult) -> str:
    best: dict[str, Clustering] = {}
    for run, one in by_purity(dataset):
        best.setdefault(run.method, one)
    if not best:
        return ""
    lines = [
        f"{method} separates them {grade(one)} ({one['id']}: {in_brief(one)}; ARI {fixed(one['ari'])})."
        for method, one in best.items()
    ]
    return (
        f"The classes alone have {fixed(dataset.table['class_entropy'], 3)} bits. At its best, "
        + " ".join(lines)
        + _shape_hint(dataset)
    )


def _shape_hint(dataset: DatasetResult) -> str:
    dense, central = (
        [one for _, one in by_purity(dataset) if ("eps" in one["details"]) == wanted] for wanted in (True, False)
    )
    if dense and central and explained(dense[0]) > max(0.8, explained(central[0]) + 0.15):
        return (
            " A method that gives each row to its nearest centre can only cut compact cells, however many it has. "
            "DBSCAN follows dense regions of any shape, and its lead suggests that the classes are not compact."
        )
    if dense and dense[0]["rows"][0]["share"] > 0.75 * (1 - dense[0]["outlier_share"]) and explained(dense[0]) < 0.3:
        return (
            f" DBSCAN puts {percent(dense[0]['rows'][0]['share'])} of the rows in one cluster, so its clustering "
            "is of little use here: at that setting no low-density gap divides the classes."
        )
    return ""


def _distances(dataset: DatasetResult) -> str:
    alike = defaultdict(list)
    for run in dataset.clustered:
        if run.pick["k"] and run.pick["id"] in dataset.agreement:
            alike[run.method, run.pick["k"]].append(run)
    sentences = []
    for (method, k), runs in alike.items():
        pairs = [(a.pick, b.pick) for a, b in combinations(runs, 2) if _distance(a) != _distance(b)]
        if not (scores := [dataset.agreement[a["id"]][b["id"]] or 0.0 for a, b in pairs]):
            continue
        span = " to ".join(dict.fromkeys(fixed(score) for score in (min(scores), max(scores))))
        verdict = "No" if min(scores) == 1 else "Hardly" if min(scores) >= 0.9 else "Yes"
        sentences.append(
            f"{verdict}: for {method} with k = {k}, {joined(run.name for run in runs)} agree with an "
            f"adjusted Rand index of {span} (1 is identical, 0 is chance)."
        )
        if dataset.table.get("class_entropy"):
            runs.sort(key=lambda run: (run.pick["entropy"], run.name))
            entropies = joined(f"{fixed(run.pick['entropy'], 3)} ({run.name})" for run in runs)
            sentences.append(f"Their entropies are {entropies}. The lowest has the {_distance_words(runs[0])}.")
    return " ".join(sentences)


def _distance(run: RunResult) -> tuple:
    return run.pick["metric"], run.scores["weights"]


def _distance_words(run: RunResult) -> str:
    weights = run.scores["weights"]
    heaviest = [name for name, weight in weights.items() if weight == max(weights.values())]
    emphasis = (
        "weighs all columns alike" if len(heaviest) == len(weights) else f"gives most weight to {joined(heaviest)}"
    )
    return f"{run.pick['metric']} distance that {emphasis}"


def _objectives(dataset: DatasetResult) -> str:
    found = {run.pick["details"].get("objective"): run.pick for run in dataset.clustered}
    if "max_entropy" not in found:
        return ""
    results = [
        f"{key} gives {in_brief(one)} ({one['id']}: eps "
        f"{exact(one['details']['eps'])}, MinPts {one['details']['min_points']})"
        for key in ("min_entropy", "max_entropy")
        if (one := found.get(key))
    ]
    return (
        "Use the lowest. Entropy measures how mixed the classes are inside the clusters, so maximising it rewards "
        f"merging them. Here {', while '.join(results)}. No clustering at all would "
        f"give {fixed(dataset.table['class_entropy'], 3)}."
    )


def _class_columns(dataset: DatasetResult) -> str:
    if not dataset.table.get("class_entropy"):
        return ""
    top = joined(f"{name} ({share:.0%})" for name, share in dataset.table["class_columns"][:4])
    return f"Taken one at a time: {top}, by the share of their variation between the classes.{_richest(dataset)}"


def _richest(dataset: DatasetResult) -> str:
    """With two classes: where the rarer one gathers."""
    classes = dataset.table["classes"]
    if len(classes) != 2 or not (scored := by_purity(dataset)):
        return ""
    one, rare = scored[0][1], min(classes, key=classes.get)
    place = list(classes).index(rare)
    shares = [
        (row["classes"][place] / sum(row["classes"]), row)
        for row in one["rows"]
        if len(row["classes"]) == 2 and sum(row["classes"]) >= 20
    ]
    if len(shares) < 2:
        return ""
    (low, poor), (high, rich) = (end(shares, key=lambda pair: pair[0]) for end in (min, max))
    return (
        f' In {one["id"]}, the share of "{rare}" runs from {low:.0%} in cluster '
        f"{poor['cluster']} ({poor['description']}) to "
        f"{high:.0%} in cluster {rich['cluster']} ({rich['description']}), against "
        f"{classes[rare] / sum(classes.values()):.0%} overall. "
        + (
            "The table is synthetic, so this describes its generator and nothing else."
            if dataset.settings["synthetic"]
            else "This is an association, not a cause."
        )
    )


def _difficulty(dataset: DatasetResult) -> str:
    if not (tested := {run.name: run.usefulness["accuracy"] for run in dataset.clustered if run.usefulness}):
        return ""
    name = max(sorted(tested), key=lambda name: tested[name]["cluster_majority"][0])
    guess, vote, plain = (tested[name][key][0] for key in ("majority", "cluster_majority", "classifier"))
    left = (1 - max(vote, plain)) / max(1 - guess, 1e-9)
    return (
        f"{'Easy' if left < 0.2 else 'Moderately hard' if left < 0.5 else 'Hard'}: on "
        "unseen rows, always guessing the most common class is "
        f"right for {percent(guess)}, the majority class of the row's cluster for {percent(vote)} at best ({name}), "
        f"and logistic regression for {percent(plain)}."
    )

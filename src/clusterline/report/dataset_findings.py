"""Sentences that compare the runs on one table with each other, and with its known classes."""

from collections import defaultdict
from itertools import combinations
from typing import NamedTuple

from clusterline.errors import counted
from clusterline.evaluation.scores import ClassScores, Clustering, LabelFacts, Usefulness
from clusterline.report.results import DatasetResult, RunResult
from clusterline.report.run_findings import explained, helps, separation
from clusterline.report.words import exact, fixed, joined, percent, sentences

ENOUGH_FOR_A_SHARE = 20  # rows


class Matched(NamedTuple):
    run: RunResult
    clustering: Clustering
    match: ClassScores


def by_purity(dataset: DatasetResult) -> list[Matched]:
    """Clusterings by how well they separate the classes. Outliers count as not separated."""

    def rank(matched: Matched) -> tuple[float, int, str]:
        one = matched.clustering
        return -round(explained(matched.match) * (1 - one.outlier_share), 9), one.count, one.id

    if not (dataset.table.label and dataset.table.label.entropy):
        return []
    return sorted(
        (Matched(run, one, one.match) for run in dataset.runs for one in run.clusterings if one.match), key=rank
    )


def about_label(label: LabelFacts) -> str:
    classes = joined(f"{name} ({count:,})" for name, count in label.classes.items())
    return (
        f'The label "{label.name}" is not clustered on. Its classes are {classes}, with '
        f"an entropy of {fixed(label.entropy, 3)} bits."
    )


def about_centres(dataset: DatasetResult, one: Clustering) -> str:
    """Why the fit's centres are not the means that the profile shows."""
    if one.details.centre == "medoid":
        return ""
    settings = dataset.settings
    causes = {
        "are averaged on the transformed scale and then turned back": settings.transform,
        "are unweighted": dataset.table.effective_rows,
        "include the filled blanks": settings.missing == "fill" and dataset.table.blank_share,
    }
    found = joined(cause for cause, applies in causes.items() if applies)
    return f"These centres {found}, so they can differ from the profile's figures." if found else ""


def questions(dataset: DatasetResult) -> dict[str, str]:
    found = {
        "How well does each method recover the classes?": recovery(dataset),
        "Does the distance change the result?": distances(dataset),
        "Lowest or highest entropy?": objectives(dataset),
        "Which columns matter for the classes?": class_columns(dataset),
        "How hard are the classes to tell apart?": difficulty(dataset),
        "Do the clusters help a classifier?": classifier_gain(dataset),
    }
    return {question: answer for question, answer in found.items() if answer}


def recovery(dataset: DatasetResult) -> str:
    best: dict[str, Matched] = {}
    for matched in by_purity(dataset):
        best.setdefault(matched.run.method, matched)
    if not best or not dataset.table.label:
        return ""
    return sentences(
        f"The classes alone have {fixed(dataset.table.label.entropy, 3)} bits. At its best,",
        *(
            f"{method} {separation(match)} ({one.id}: {_in_brief(one, match)}; ARI {fixed(match.ari)})."
            for method, (_, one, match) in best.items()
        ),
        _shape_hint(dataset),
    )


def _in_brief(one: Clustering, match: ClassScores) -> str:
    outliers = f" and {percent(one.outlier_share, 1)} outliers" if one.outliers else ""
    return f"entropy {fixed(match.entropy, 3)} with {counted(one.count, 'cluster')}{outliers}"


def _shape_hint(dataset: DatasetResult) -> str:
    """Compares the best clustering that places rows by centres with the best that follows density."""
    ranked = by_purity(dataset)
    central = next((matched for matched in ranked if matched.clustering.details.centre != "mean"), None)
    dense = next((matched for matched in ranked if matched.clustering.details.min_points), None)
    if not dense:
        return ""
    if central and explained(dense.match) > max(0.8, explained(central.match) + 0.15):
        return (
            "A method that gives each row to its nearest centre can only cut compact cells, however many it has. "
            f"{dense.run.method} follows dense regions of any shape, and its lead suggests that the classes are not "
            "compact."
        )
    largest = dense.clustering.clusters[0].share
    if largest > 0.75 * (1 - dense.clustering.outlier_share) and explained(dense.match) < 0.3:
        return (
            f"{dense.run.method} puts {percent(largest)} of the rows in one cluster, so its clustering "
            "is of little use here: at that setting no low-density gap divides the classes."
        )
    return ""


def distances(dataset: DatasetResult) -> str:
    alike = defaultdict(list)
    for run in dataset.runs:
        if run.pick and run.pick.k and run.pick.id in dataset.agreement.scores:
            alike[run.method, run.pick.k].append((run, run.pick))
    parts = []
    for (method, k), runs in alike.items():
        scores = [
            dataset.agreement.scores[one.id][other.id] or 0.0
            for (run, one), (other_run, other) in combinations(runs, 2)
            if (one.metric, run.scores.weights) != (other.metric, other_run.scores.weights)
        ]
        if not scores:
            continue
        span = " to ".join(dict.fromkeys(fixed(score) for score in (min(scores), max(scores))))
        answer = "No" if min(scores) == 1 else "Hardly" if min(scores) >= 0.9 else "Yes"
        parts.append(
            f"{answer}: for {method} with k = {k}, {joined(run.name for run, _ in runs)} agree with an "
            f"adjusted Rand index of {span} (1 is identical, 0 is chance)."
        )
        parts.append(_purest_distance([Matched(run, one, one.match) for run, one in runs if one.match]))
    return sentences(*parts)


def _purest_distance(runs: list[Matched]) -> str:
    if len({matched.match.entropy for matched in runs}) < 2:
        return ""
    runs = sorted(runs, key=lambda matched: (matched.match.entropy, matched.run.name))
    entropies = joined(f"{fixed(match.entropy, 3)} ({run.name})" for run, _, match in runs)
    weights = runs[0].run.scores.weights
    top = max(weights.values())
    heaviest = [name for name, weight in weights.items() if weight == top]
    emphasis = (
        f"gives most weight to {joined(heaviest)}" if len(heaviest) < len(weights) else "weighs all columns alike"
    )
    return f"Their entropies are {entropies}. The lowest has the {runs[0].clustering.metric} distance that {emphasis}."


def objectives(dataset: DatasetResult) -> str:
    found = {one.details.search.objective: (one, match) for _, one, match in by_purity(dataset) if one.details.search}
    if "max_entropy" not in found or not dataset.table.label:
        return ""
    results = [
        f"{objective} gives {_in_brief(one, match)} "
        f"({one.id}: eps {exact(one.details.eps or 0)}, MinPts {one.details.min_points})"
        for objective, (one, match) in sorted(found.items(), reverse=True)
        if one.details.saw_classes
    ]
    return (
        "Use the lowest. Entropy measures how mixed the classes are inside the clusters, so maximising it rewards "
        f"merging them. Here {', while '.join(results)}. No clustering at all would "
        f"give {fixed(dataset.table.label.entropy, 3)}."
    )


def class_columns(dataset: DatasetResult) -> str:
    if not (label := dataset.table.label) or not label.entropy or not any(label.columns.values()):
        return ""
    top = joined(f"{name} ({percent(share)})" for name, share in list(label.columns.items())[:4])
    return sentences(
        f"Taken one at a time: {top}, by the share of their variation between the classes.", _richest(dataset, label)
    )


def _richest(dataset: DatasetResult, label: LabelFacts) -> str:
    """With two classes: where the rarer one gathers."""
    if len(label.classes) != 2 or not (ranked := by_purity(dataset)):
        return ""
    one, rare = ranked[0].clustering, min(label.classes, key=lambda name: label.classes[name])
    place = list(label.classes).index(rare)
    shares = [
        (cluster.classes[place] / sum(cluster.classes), cluster)
        for cluster in one.clusters
        if cluster.classes and len(cluster.classes) == 2 and sum(cluster.classes) >= ENOUGH_FOR_A_SHARE
    ]
    if len(shares) < 2:
        return ""
    shares.sort(key=lambda pair: pair[0])
    (low, poor), (high, rich) = shares[0], shares[-1]
    caution = "This is an association, not a cause."
    if dataset.settings.synthetic:
        caution = "The table is synthetic, so this describes its generator and nothing else."
    return (
        f'In {one.id}, the share of "{rare}" runs from {percent(low)} in cluster {poor.number} ({poor.description}) '
        f"to {percent(high)} in cluster {rich.number} ({rich.description}), against "
        f"{percent(label.classes[rare] / sum(label.classes.values()))} overall. {caution}"
    )


def _cross_validated(dataset: DatasetResult) -> dict[str, Usefulness]:
    return {run.name: run.usefulness for run in dataset.clustered if run.usefulness}


def difficulty(dataset: DatasetResult) -> str:
    if not (tested := _cross_validated(dataset)):
        return ""
    name = max(sorted(tested), key=lambda name: tested[name].cluster_majority.mean)
    guess, vote, plain = tested[name].majority.mean, tested[name].cluster_majority.mean, tested[name].classifier.mean
    errors_left = (1 - max(vote, plain)) / max(1 - guess, 1e-9)
    answer = "Easy" if errors_left < 0.2 else "Moderately hard" if errors_left < 0.5 else "Hard"
    return (
        f"{answer}: on unseen rows, always guessing the most common class is right for {percent(guess, 1)}, "
        f"the majority class of the row's cluster for {percent(vote, 1)} at best ({name}), "
        f"and logistic regression for {percent(plain, 1)}."
    )


def classifier_gain(dataset: DatasetResult) -> str:
    if not (tested := _cross_validated(dataset)):
        return ""
    if not (useful := sorted(name for name, result in tested.items() if helps(result))):
        accuracy = percent(tested[min(tested)].classifier.mean, 1)
        return f"No run's clusters clearly do. It is right for {accuracy} of unseen rows without them."
    name = max(useful, key=lambda name: tested[name].gain)
    without, with_them = tested[name].classifier.mean, tested[name].classifier_with_clusters.mean
    return (
        f"Yes, those of {name} most: its accuracy on unseen rows rises from {percent(without, 1)} "
        f"to {percent(with_them, 1)}."
    )

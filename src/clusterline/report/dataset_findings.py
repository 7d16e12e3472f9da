"""Sentences that compare the runs on one table."""

from collections import defaultdict
from itertools import combinations

from clusterline.errors import counted
from clusterline.report.results import Clustering, DatasetResult, RunResult
from clusterline.report.run_findings import explained, grade, headline, helps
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
        label = f' The label "{table["label"]}" is not clustered on. Its classes are {classes}, with an entropy of {fixed(table["class_entropy"], 3)} bits.'
    return f"{counted(table['rows'], 'row')}, with {joined(kinds)}.{scaled}{label}"


def key_findings(dataset: DatasetResult, brief: bool = False) -> list[str]:
    """The few sentences that head the report and end the terminal output."""
    empty = [
        f"{run.name}: {' '.join(run.pick['details']['notes']) if run.pick else headline(run)}"
        for run in dataset.runs
        if run not in dataset.clustered
    ]
    parts = (_structure, _best_match) if brief else (_structure, _groups, _best_match, _help)
    return [sentence for part in parts if (sentence := part(dataset))] + empty


def questions(dataset: DatasetResult) -> dict[str, str]:
    found = {
        "How well does each method recover the classes?": _methods(dataset),
        "Does the distance change the result?": _distances(dataset),
        "Lowest or highest entropy?": _objectives(dataset),
        "Which columns matter for the classes?": _class_columns(dataset),
        "How hard are the classes to tell apart?": _difficulty(dataset),
    }
    return {question: answer for question, answer in found.items() if answer}


def _real(dataset: DatasetResult) -> list[RunResult]:
    """Runs that beat their structureless references, clearest first. A run that seeks the worst match comes last."""

    def clarity(run: RunResult) -> tuple:
        one, test = run.pick, run.pick["structure"]
        worst = one["details"].get("objective") == "max_entropy"
        return worst, test["reference_silhouette"] - test["silhouette"], run.name

    return sorted(
        (run for run in dataset.clustered if (run.pick["structure"] or {}).get("found")), key=clarity
    )


def _structure(dataset: DatasetResult) -> str:
    tested = [run for run in dataset.clustered if run.pick["structure"]]
    if not (real := _real(dataset)):
        if tested:
            return (
                "Found no structure: no run's clusters stand out from what the same method finds in structureless "
                "tables. Read them as convenient cuts, not as natural groups."
            )
        return " ".join(f"{run.name}: {headline(run)}" for run in dataset.clustered[:3])
    run, test = real[0], real[0].pick["structure"]
    weak = test["found"] == "silhouette" and test["silhouette"] < 0.25
    evidence = (
        f"silhouette {fixed(test['silhouette'])}, against {fixed(test['reference_silhouette'])} on structureless tables"
        if test["found"] == "silhouette"
        else "their borders follow gaps in the data"
    )
    among = f" in {len(real)} of {len(tested)} runs" if len(tested) > 1 else ""
    verb = "recommends" if run.scores["reason"] else "has"
    return (
        f"Found {'weak ' * weak}structure{among}{', most clearly' * (len(real) > 1)}: {run.name} ({run.method}) {verb} "
        f"{run.pick['clusters']} clusters ({evidence})."
    )


def _groups(dataset: DatasetResult) -> str:
    if not (real := _real(dataset)):
        return ""
    rows = real[0].pick["rows"]
    parts = [
        f"Cluster {row['cluster']} ({row['share']:.0%} of rows): {row['description']}." for row in rows[:3]
    ]
    return " ".join(parts) + (
        f" There are {real[0].pick['clusters'] - 3} smaller ones."
        if len(rows) > 4
        else " There is one more." * (len(rows) == 4)
    )


def _scored(dataset: DatasetResult) -> list[tuple[RunResult, Clustering]]:
    """Clusterings by how well they separate the classes. Outliers count as not separated."""
    pairs = [(run, one) for run in dataset.runs for one in run.clusterings if one.get("entropy") is not None]
    pairs.sort(
        key=lambda pair: (
            -round(explained(pair[1]) * (1 - pair[1]["outlier_share"]), 9),
            pair[1]["clusters"],
            pair[1]["id"],
        )
    )
    return pairs if dataset.table.get("class_entropy") else []


def _brief(one: Clustering) -> str:
    outliers = f" and {percent(one['outlier_share'])} outliers" if one["outliers"] else ""
    return f"entropy {fixed(one['entropy'], 3)} with {counted(one['clusters'], 'cluster')}{outliers}"


def _best_match(dataset: DatasetResult) -> str:
    if not (scored := _scored(dataset)):
        return ""
    run, one = scored[0]
    tuned = " It was tuned on these classes." if one["details"].get("objective") == "min_entropy" else ""
    return (
        f'Against "{dataset.table["label"]}", the purest clustering is {one["id"]} ({run.method}). It separates the classes {grade(one)}: '
        f"{_brief(one)}, against {fixed(dataset.table['class_entropy'], 3)} bits for the classes alone.{tuned}"
    )


def _help(dataset: DatasetResult) -> str:
    tested = {run.name: run.usefulness for run in dataset.clustered if run.usefulness}
    if not tested:
        return ""
    if not (useful := [run.name for run in dataset.clustered if helps(run)]):
        accuracy = percent(next(iter(tested.values()))["accuracy"]["classifier"][0])
        return f"No run's clusters clearly help a classifier, which is right for {accuracy} of unseen rows without them."
    name = max(sorted(useful), key=lambda name: tested[name]["gain"])
    without, with_them = (
        percent(tested[name]["accuracy"][key][0]) for key in ("classifier", "classifier_with_clusters")
    )
    return f"The clusters of {name} help a classifier: its accuracy on unseen rows rises from {without} to {with_them}."


def _methods(dataset: DatasetResult) -> str:
    best: dict[str, Clustering] = {}
    for run, one in _scored(dataset):
        best.setdefault(run.method, one)
    if not best:
        return ""
    lines = [
        f"{method} separates them {grade(one)} ({one['id']}: {_brief(one)}; ARI {fixed(one['ari'])})."
        for method, one in best.items()
    ]
    return (
        f"The classes alone have {fixed(dataset.table['class_entropy'], 3)} bits. At its best, "
        + " ".join(lines)
        + _shape_hint(dataset)
    )


def _shape_hint(dataset: DatasetResult) -> str:
    dense, central = (
        [one for _, one in _scored(dataset) if ("eps" in one["details"]) == wanted]
        for wanted in (True, False)
    )
    if dense and central and explained(dense[0]) > max(0.8, explained(central[0]) + 0.15):
        return (
            " A method that gives each row to its nearest centre can only cut compact cells, however many it has. "
            "DBSCAN follows dense regions of any shape, and its lead suggests that the classes are not compact."
        )
    if (
        dense
        and dense[0]["rows"][0]["share"] > 0.75 * (1 - dense[0]["outlier_share"])
        and explained(dense[0]) < 0.3
    ):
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
            f"{verdict}: for {method} with k = {k}, {joined(run.name for run in runs)} agree with an adjusted Rand index of {span} (1 is identical, 0 is chance)."
        )
        if dataset.table.get("class_entropy"):
            runs.sort(key=lambda run: (run.pick["entropy"], run.name))
            entropies = joined(f"{fixed(run.pick['entropy'], 3)} ({run.name})" for run in runs)
            sentences.append(
                f"Their entropies are {entropies}. The lowest has the {_distance_words(runs[0])}."
            )
    return " ".join(sentences)


def _distance(run: RunResult) -> tuple:
    return run.pick["metric"], run.scores["weights"]


def _distance_words(run: RunResult) -> str:
    weights = run.scores["weights"]
    heaviest = [name for name, weight in weights.items() if weight == max(weights.values())]
    emphasis = (
        "weighs all columns alike"
        if len(heaviest) == len(weights)
        else f"gives most weight to {joined(heaviest)}"
    )
    return f"{run.pick['metric']} distance that {emphasis}"


def _objectives(dataset: DatasetResult) -> str:
    found = {run.pick["details"].get("objective"): run.pick for run in dataset.clustered}
    if "max_entropy" not in found:
        return ""
    results = [
        f"{key} gives {_brief(one)} ({one['id']}: eps {exact(one['details']['eps'])}, MinPts {one['details']['min_points']})"
        for key in ("min_entropy", "max_entropy")
        if (one := found.get(key))
    ]
    return (
        "Use the lowest. Entropy measures how mixed the classes are inside the clusters, so maximising it rewards "
        f"merging them. Here {', while '.join(results)}. No clustering at all would give {fixed(dataset.table['class_entropy'], 3)}."
    )


def _class_columns(dataset: DatasetResult) -> str:
    if not dataset.table.get("class_entropy"):
        return ""
    top = joined(f"{name} ({share:.0%})" for name, share in dataset.table["class_columns"][:4])
    return f"Taken one at a time, the classes account for most variation in {top}.{_richest(dataset)}"


def _richest(dataset: DatasetResult) -> str:
    """With two classes: where the rarer one gathers."""
    classes = dataset.table["classes"]
    if len(classes) != 2 or not (scored := _scored(dataset)):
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
        f' In {one["id"]}, the share of "{rare}" runs from {low:.0%} in cluster {poor["cluster"]} ({poor["description"]}) to '
        f"{high:.0%} in cluster {rich['cluster']} ({rich['description']}), against {classes[rare] / sum(classes.values()):.0%} overall. "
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
        f"{'Easy' if left < 0.2 else 'Moderately hard' if left < 0.5 else 'Hard'}: on unseen rows, always guessing the most common class is "
        f"right for {percent(guess)}, the majority class of the row's cluster for {percent(vote)} at best ({name}), "
        f"and logistic regression for {percent(plain)}."
    )

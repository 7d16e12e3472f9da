"""The few sentences about a table that head the report and end the terminal output."""

from clusterline.errors import counted
from clusterline.report.results import Clustering, DatasetResult, RunResult
from clusterline.report.run_findings import explained, grade, headline, helps, tested_silhouette
from clusterline.report.words import fixed, joined, percent


def key_findings(dataset: DatasetResult, brief: bool = False) -> list[str]:
    empty = [
        f"{run.name}: {' '.join(run.pick['details']['notes']) if run.pick else headline(run)}"
        for run in dataset.runs
        if run not in dataset.clustered
    ]
    parts = (_structure, _best_match) if brief else (_structure, _groups, _best_match, _help)
    return [sentence for part in parts if (sentence := part(dataset))] + empty


def _real(dataset: DatasetResult) -> list[RunResult]:
    """Runs that beat their structureless references, in the config's order within each kind of evidence."""

    def clarity(run: RunResult) -> tuple:
        one, test = run.pick, run.pick["structure"]
        worst = one["details"].get("objective") == "max_entropy"
        return worst, test["found"] == "weak", test["found"] != "leak"

    return sorted((run for run in dataset.clustered if (run.pick["structure"] or {}).get("found")), key=clarity)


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
    weak = test["found"] == "weak"
    versus = f"{tested_silhouette(run.pick)}, against {fixed(test['reference_silhouette'])}"
    evidence = f"silhouette {versus} on structureless tables"
    evidence = "their borders follow gaps in the data" if test["found"] == "leak" else evidence
    among = f" in {len(real)} of {len(tested)} runs" if len(tested) > 1 else ""
    verb = "recommends" if run.scores["reason"] else "has"
    # Only runs that chose their own number of clusters can be said to disagree.
    free = [
        other for other in real if other.scores["reason"] or other.pick["details"].get("objective") == "persistence"
    ]
    rivals = [
        f"{other.pick['clusters']} ({other.name})" for other in free if other.pick["clusters"] != run.pick["clusters"]
    ]
    return (
        f"Found {'weak ' * weak}structure{among}: {run.name} ({run.method}) {verb} {run.pick['clusters']} clusters "
        f"({evidence})." + (f" Other runs point to {joined(rivals, 3)}." if rivals else "")
    )


def _groups(dataset: DatasetResult) -> str:
    if not (real := _real(dataset)):
        return ""
    rows = real[0].pick["rows"]
    parts = [f"Cluster {row['cluster']} ({percent(row['share'])} of rows): {row['description']}." for row in rows[:3]]
    return " ".join(parts) + (
        f" There are {real[0].pick['clusters'] - 3} smaller ones."
        if len(rows) > 4
        else " There is one more." * (len(rows) == 4)
    )


def by_purity(dataset: DatasetResult) -> list[tuple[RunResult, Clustering]]:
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


def in_brief(one: Clustering) -> str:
    outliers = f" and {percent(one['outlier_share'])} outliers" if one["outliers"] else ""
    return f"entropy {fixed(one['entropy'], 3)} with {counted(one['clusters'], 'cluster')}{outliers}"


def _best_match(dataset: DatasetResult) -> str:
    if not (scored := by_purity(dataset)):
        return ""
    run, one = scored[0]
    tuned = " It was tuned on these classes." if one["details"].get("objective") == "min_entropy" else ""
    return (
        f'Against "{dataset.table["label"]}", the purest clustering is {one["id"]} '
        f"({run.method}). It separates the classes {grade(one)}: "
        f"{in_brief(one)}, against {fixed(dataset.table['class_entropy'], 3)} bits for the classes alone.{tuned}"
    )


def _help(dataset: DatasetResult) -> str:
    tested = {run.name: run.usefulness for run in dataset.clustered if run.usefulness}
    if not tested:
        return ""
    if not (useful := [run.name for run in dataset.clustered if helps(run)]):
        accuracy = percent(next(iter(tested.values()))["accuracy"]["classifier"][0])
        return (
            f"No run's clusters clearly help a classifier, which is right for {accuracy} of unseen rows without them."
        )
    name = max(sorted(useful), key=lambda name: tested[name]["gain"])
    without, with_them = (
        percent(tested[name]["accuracy"][key][0]) for key in ("classifier", "classifier_with_clusters")
    )
    return f"The clusters of {name} help a classifier: its accuracy on unseen rows rises from {without} to {with_them}."

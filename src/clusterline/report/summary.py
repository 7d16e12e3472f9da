"""summary.csv: a row per clustering, in an order that does not depend on the config's."""

from typing import Any

from clusterline.report.results import Clustering, DatasetResult, RunResult, StudyResult

COLUMNS = (
    *("id", "run", "dataset", "method", "clusters", "outlier_share", "entropy", "cost", "eps", "min_points"),
    *("recommended", "silhouette", "silhouette_rows", "stability", "structure", "approximate"),
    *("class_entropy", "shuffled_entropy", "purity", "ari", "ami"),
    *("cv_majority", "cv_cluster_majority", "cv_classifier", "cv_classifier_with_clusters"),
)


def summary_table(study: StudyResult) -> dict[str, list[Any]]:
    rows = [_row(dataset, run, one) for dataset in study.datasets for run in dataset.runs for one in run.clusterings]
    rows.sort(key=lambda row: (row["dataset"], row["run"], row["clusters"]))
    return {column: [row.get(column) for row in rows] for column in COLUMNS}


def _row(dataset: DatasetResult, run: RunResult, one: Clustering) -> dict[str, Any]:
    accuracy = run.usefulness["accuracy"] if run.usefulness and one is run.pick else {}
    eps = one["details"].get("eps")
    return one | {
        "run": run.name,
        "dataset": dataset.name,
        "method": run.settings["method"],
        "eps": None if eps is None else repr(eps),  # every digit, so that it can be typed elsewhere
        "min_points": one["details"].get("min_points"),
        "recommended": one is run.pick,
        "structure": one["structure"] and bool(one["structure"]["found"]),
        "approximate": one["details"].get("approximate", False),
        "class_entropy": dataset.table.get("class_entropy"),
        **{f"cv_{name}": mean for name, (mean, _) in accuracy.items()},
    }

"""The scores as flat tables."""

from clusterline.evaluation.scores import Clustering
from clusterline.report.results import DatasetResult, RunResult, StudyResult

Cell = str | float | bool | None

PREDICTORS = ("majority", "cluster_majority", "classifier", "classifier_with_clusters")
COLUMNS = (
    *("id", "run", "dataset", "method", "clusters", "outlier_share", "entropy", "cost", "eps", "min_points"),
    *("recommended", "silhouette", "silhouette_rows", "stability", "structure", "approximate"),
    *("class_entropy", "shuffled_entropy", "purity", "ari", "ami"),
    *(f"cv_{name}" for name in PREDICTORS),
    *("headline", "verdict", "bic"),
)
DESCRIBED = (
    *("column", "category", "cluster", "name", "base", "mean_or_share", "low", "high", "median", "whole_table"),
    *("effect_name", "effect", "test", "p", "corrected_p"),
)


def summary_table(study: StudyResult) -> dict[str, list[Cell]]:
    """summary.csv: a row per clustering, in an order that does not depend on the config's."""
    rows = [_row(dataset, run, one) for dataset in study.datasets for run in dataset.runs for one in run.clusterings]
    rows.sort(key=lambda row: (row["dataset"], row["run"], row["clusters"]))
    return {column: [row.get(column) for row in rows] for column in COLUMNS}


def described_table(one: Clustering) -> dict[str, list[Cell]]:
    """A row for each cluster's mean of a described column, or its share of one answer."""
    rows = []
    for column in one.described:
        tested = column.comparison.model_dump() if column.comparison else {}
        for measure in filter(None, [column.mean, *column.levels]):
            medians = column.medians if measure is column.mean else None
            rows += [
                {
                    "column": column.name,
                    "category": measure.level,
                    "cluster": cluster.number,
                    "name": cluster.title,
                    "base": column.bases[g],
                    "mean_or_share": measure.values[g],
                    "low": measure.low[g],
                    "high": measure.high[g],
                    "median": medians[g] if medians else None,
                    "whole_table": measure.overall,
                    **tested,
                }
                for g, cluster in enumerate(one.clusters)
            ]
    return {column: [row.get(column) for row in rows] for column in DESCRIBED}


def _row(dataset: DatasetResult, run: RunResult, one: Clustering) -> dict[str, Cell]:
    details, label = one.details, dataset.table.label
    row: dict[str, Cell] = {
        "id": one.id,
        "run": run.name,
        "dataset": dataset.name,
        "method": run.settings.method,
        "clusters": one.count,
        "outlier_share": one.outlier_share,
        "cost": one.cost,
        "eps": None if details.eps is None else repr(details.eps),  # every digit, so that it can be typed elsewhere
        "min_points": details.min_points,
        "recommended": one is run.pick,
        "silhouette": one.silhouette,
        "silhouette_rows": one.silhouette_rows,
        "stability": one.stability,
        "structure": one.verdict.word == "natural" if one.verdict and one.verdict.gaps else None,
        "approximate": details.approximate,
        "class_entropy": label.entropy if label else None,
        "headline": dataset.headline is not None and one is dataset.headline.clustering,
        "verdict": one.verdict.word if one.verdict else None,
        "bic": details.bic,
    }
    if one.match:
        row |= one.match.model_dump()
    if run.usefulness and one is run.pick:
        row |= {f"cv_{name}": getattr(run.usefulness, name).mean for name in PREDICTORS}
    return row

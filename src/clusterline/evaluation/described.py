"""The label and the `describe` columns by cluster. They did not form the clusters, so they can be tested."""

from collections.abc import Container

import numpy as np

from clusterline.clustering.model import Model
from clusterline.evaluation.by_cluster import summarise
from clusterline.evaluation.comparisons import compare
from clusterline.evaluation.lines import Lines, lines_of
from clusterline.evaluation.profile import profile
from clusterline.evaluation.scores import ColumnSummary, Measure
from clusterline.table.dataset import Dataset
from clusterline.table.table import Column, Table

SIGNIFICANT = 0.05


def described_columns(dataset: Dataset, model: Model, fewest: int, seed: int) -> list[ColumnSummary]:
    """The label first. It gets no test if it guided the fit."""
    columns, cells = [], []
    if dataset.label is not None and (classes := dataset.table.classes) is not None:
        columns.append(Column(dataset.label, dataset.class_names))
        cells.append(np.where(classes < 0, np.nan, classes))
    if dataset.described is not None:
        columns += dataset.described.columns
        cells += list(dataset.described.values.T)
    if not columns:
        return []
    shaping = {*dataset.table.names, dataset.label if model.details.saw_classes else None}
    tested = {j for j, column in enumerate(columns) if column.name not in shaping}
    lines = lines_of(Table(np.column_stack(cells), columns), dataset.row_weights, fewest)
    return [
        summary.model_copy(update={"role": "label" if summary.name == dataset.label else "describe"})
        for summary in summarise_described(lines, model.labels, tested, seed)
    ]


def summarise_described(lines: Lines, labels: np.ndarray, tested: Container[int], seed: int) -> list[ColumnSummary]:
    """Every column, with its medians, and with a test if it is among `tested`."""
    found, columns = profile(lines, labels), np.flatnonzero(~lines.withheld).tolist()
    comparisons = compare(found, labels, [j for j in columns if j in tested], seed)
    summaries = []
    for j, summary in zip(columns, summarise(found, columns), strict=True):
        comparison, mean, levels = comparisons.get(j), summary.mean, summary.levels
        if comparison and comparison.corrected_p >= SIGNIFICANT:
            mean, levels = mean and _unmarked(mean), [_unmarked(level) for level in levels]
        median, medians = _medians(lines, labels, j, summary)
        changes = {"comparison": comparison, "mean": mean, "levels": levels, "median": median, "medians": medians}
        summaries.append(summary.model_copy(update=changes))
    return summaries


def _medians(
    lines: Lines, labels: np.ndarray, j: int, summary: ColumnSummary
) -> tuple[float | None, list[float | None] | None]:
    """Of all rows and of each cluster, from the same rows as the means."""
    if summary.mean is None:
        return None, None
    cells = lines.table.values[:, j]
    rows = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
    rows = rows[lines.weights[rows] > 0]
    if summary.base < len(rows):  # a few answers are withheld
        rows = rows[(labels[rows] > 0) & (np.bincount(labels[rows])[labels[rows]] >= lines.fewest)]
    cells, weights, groups = cells[rows], lines.weights[rows], labels[rows]
    return _weighted_median(cells, weights) if len(rows) else None, [
        None if mean is None else _weighted_median(cells[groups == group], weights[groups == group])
        for group, mean in enumerate(summary.mean.values, 1)
    ]


def _weighted_median(rising: np.ndarray, weights: np.ndarray) -> float:
    """The mean of two values if half the weight ends just between them, as for an even number of rows."""
    below = weights.cumsum()
    sides = np.searchsorted(below, below[-1] / 2 * np.array([1 - 1e-10, 1 + 1e-10]))
    return float(rising[sides].mean())


def _unmarked(measure: Measure) -> Measure:
    return measure.model_copy(update={"marks": [0] * len(measure.marks)})

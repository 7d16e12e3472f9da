"""A clustering's clusters one by one: in full for its CSV files, and as records that are safe to share."""

from collections.abc import Sequence

import numpy as np

from clusterline.clustering.model import Model
from clusterline.evaluation.by_cluster import MOST_CLUSTERS
from clusterline.evaluation.entropy import cross_table, row_entropies
from clusterline.evaluation.portraits import Portrait
from clusterline.evaluation.profile import Profile
from clusterline.evaluation.scores import OTHER, Cluster, known
from clusterline.evaluation.table_facts import shown_classes
from clusterline.table.dataset import Dataset
from clusterline.table.table import Column

Columns = dict[str, Sequence[object] | np.ndarray]

CENTRE_COLUMNS = 12


def cluster_table(
    dataset: Dataset, model: Model, centres: np.ndarray, stability: np.ndarray, portraits: list[Portrait]
) -> Columns:
    """clusters.csv. `centres` are in original units."""
    sizes = np.bincount(model.labels)[1:]
    table: Columns = {"cluster": np.arange(1, len(sizes) + 1), "size": sizes, "share": _shares(dataset, model)}
    if dataset.table.classes is not None:
        counts = cross_table(model.labels, dataset.table.classes)
        table["entropy"] = row_entropies(counts)
        table["majority_class"] = [dataset.class_names[row.argmax()] if row.any() else None for row in counts]
        table["majority_share"] = [row.max() / row.sum() if row.any() else None for row in counts]
    table |= {"stability": stability, "description": [portrait.in_full for portrait in portraits]}
    if model.details.medoids is not None:
        table["medoid_row"] = dataset.rows[model.details.medoids] + 1
    own = set(table)
    for column, cells in zip(dataset.table.columns, centres.T.tolist(), strict=True):
        table[f"{column.name} (centre)" if column.name in own else column.name] = [_show(column, x) for x in cells]
    return table


def profile_table(found: Profile) -> Columns:
    """profile.csv: for each column and cluster, the mean, or the share of the answer most typical of it."""
    lines, clusters = found.lines, len(found.values) - 1
    columns = [j for j in found.ranking.tolist() if lines.of(j)]
    shown = np.repeat(lines.firsts[columns], clusters).reshape(len(columns), clusters)
    excess = np.nan_to_num(found.values - found.overall)[1:].round(12)
    for place, j in enumerate(columns):
        if lines.table.columns[j].categorical:
            shown[place] += excess[:, lines.firsts[j] : lines.firsts[j + 1]].argmax(axis=1)
    groups, line = np.tile(np.arange(1, clusters + 1), len(columns)), shown.ravel()
    return {
        "column": [lines.table.columns[j].name for j in columns for _ in range(clusters)],
        "importance": np.repeat(found.importance[columns], clusters),
        "cluster": groups,
        "category": [lines.levels[one] or "" for one in line],
        "mean_or_share": found.values[groups, line],
        "whole_table": found.overall[line],
        "effect": found.effects[groups, line],
    }


def cluster_records(
    dataset: Dataset,
    model: Model,
    centres: np.ndarray,
    stability: np.ndarray,
    portraits: list[Portrait],
    found: Profile,
) -> list[Cluster]:
    fewest, medoids = found.lines.fewest, model.details.medoids
    sizes, shares = np.bincount(model.labels)[1:], _shares(dataset, model)
    centres_are_rows = medoids is not None or model.details.centre == "medoid"
    records = []
    for g, size in enumerate(sizes[:MOST_CLUSTERS].tolist()):
        withheld = (fewest > 1) if centres_are_rows else (size < fewest)
        records.append(
            Cluster(
                number=g + 1,
                size=size,
                share=shares[g],
                stability=known(stability[g]),
                small=size < fewest,
                description=portraits[g].description,
                traits=portraits[g].traits,
                centre=None if withheld else _centre(found, g + 1, centres[g]),
                medoid_row=None if withheld or medoids is None else dataset.rows[medoids[g]] + 1,
            )
        )
    if dataset.table.classes is None:
        return records
    counts = cross_table(np.where(model.labels > MOST_CLUSTERS, 0, model.labels), dataset.table.classes)
    names, shown = shown_classes(dataset, counts, fewest)
    for g, (row, bits) in enumerate(zip(counts, row_entropies(counts).tolist(), strict=True)):
        if row.sum() >= fewest:
            majority = dataset.class_names[row.argmax()]
            records[g] = records[g].model_copy(
                update={
                    "classes": shown[g].tolist(),
                    "entropy": bits,
                    "majority_class": majority if majority in names else names[-1],
                    "majority_share": float(row.max() / row.sum()),
                }
            )
    return records


def _shares(dataset: Dataset, model: Model) -> np.ndarray:
    totals = np.bincount(model.labels, dataset.row_weights)
    return totals[1:] / totals.sum()


def _centre(found: Profile, group: int, centre: np.ndarray) -> dict[str, float | str | None]:
    lines, cells = found.lines, {}
    for j in sorted(found.shown_ranking[:CENTRE_COLUMNS].tolist()):
        column, own = lines.table.columns[j], lines.of(j)
        cell = _show(column, centre[j])
        if lines.fewest > 1:
            common = {lines.levels[line] for line in own if not lines.rare[line]} - {OTHER}
            if not own or found.bases[group, own[0]] < lines.fewest or (column.categorical and cell not in common):
                cell = None
        cells[column.name] = cell
    return cells


def _show(column: Column, cell: float) -> float | str | None:
    return None if np.isnan(cell) else column.show(cell)

"""Everything that the tables and the report say about one run, as plain values."""

from collections.abc import Callable
from typing import Any

import numpy as np

from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run
from clusterline.evaluation.choosing import recommend
from clusterline.evaluation.entropy import cross_table, row_entropies
from clusterline.evaluation.indices import class_scores
from clusterline.evaluation.profile import ColumnProfile, describe, profile
from clusterline.evaluation.silhouette import silhouette, silhouette_rows
from clusterline.features.prepared import Prepared
from clusterline.table.dataset import Dataset

Columns = dict[str, Any]
# The report shows no more than this; the CSV files hold everything.
SHOWN_CLUSTERS, SHOWN_COLUMNS = 24, 12


def score_run(
    dataset: Dataset,
    prepared: Prepared,
    run: Run,
    checks: dict[str, Any],
    save: Callable[[str, Columns], None],
) -> dict[str, Any]:
    """Score each clustering, hand its `clusters` and `profile` tables to `save`, and recommend one."""
    scored = []
    for name, model in run.models.items():
        profiles, checked = profile(dataset.table, model.labels), checks.get(name, {})
        stability = np.array(checked.get("stability", [np.nan] * len(model.centres)), float)
        clusters = _cluster_table(dataset, model, profiles, stability)
        centres = _centres(prepared, model)
        save(
            f"{name}/clusters.csv",
            clusters | {f"{n} (centre)" if n in clusters else n: c for n, c in centres.items()},
        )
        save(f"{name}/profile.csv", _profile_table(profiles, len(model.centres)))
        scored.append(
            {"id": name, "k": run.settings["ids"][name], "structure": checked.get("structure")}
            | _scores(prepared, model, stability, run.settings["seed"])
            | _excerpt(dataset, model, clusters, centres, profiles)
        )
    pick, reason = 0, None
    if len(scored) > 1:
        pick, reason = recommend(*([one[key] for one in scored] for key in ("k", "silhouette", "cost")))
    return {
        "table": _table_facts(dataset),
        "weights": dict(zip(dataset.table.names, run.settings["weights"], strict=True)),
        "notes": run.notes,
        "clusterings": scored,
        "pick": scored[pick]["id"] if scored else None,
        "reason": reason,
    }


def _scores(prepared: Prepared, model: Model, stability: np.ndarray, seed: int) -> dict[str, Any]:
    features = prepared.dataset.table
    most = silhouette_rows(len(features.columns))
    score, sampled = silhouette(features.values, model.labels, model.distance, most, seed)
    sizes, tested = np.bincount(model.labels)[1:], ~np.isnan(stability)
    return {
        "clusters": len(sizes),
        "outliers": len(features) - sizes.sum(),
        "outlier_share": (model.labels == 0).mean(),
        "single_rows": prepared.dataset.rows[np.isin(model.labels, np.flatnonzero(sizes == 1) + 1)][:50] + 1,
        "cost": model.cost,
        "metric": model.distance.name,
        "silhouette": score,
        "silhouette_rows": most if sampled else None,
        "stability": np.average(stability[tested], weights=sizes[tested]) if tested.any() else None,
        "details": model.details,
        **({} if features.classes is None else class_scores(model.labels, features.classes)),
    }


def _cluster_table(dataset: Dataset, model: Model, profiles: list[ColumnProfile], stability: np.ndarray) -> Columns:
    sizes = np.bincount(model.labels)[1:]
    table: Columns = {
        "cluster": np.arange(1, len(sizes) + 1),
        "size": sizes,
        "share": sizes / len(model.labels),
    }
    if dataset.table.classes is not None:
        counts = cross_table(model.labels, dataset.table.classes)
        table["entropy"] = row_entropies(counts)
        table["majority_class"] = [dataset.class_names[row.argmax()] if row.any() else None for row in counts]
        table["majority_share"] = [row.max() / row.sum() if row.any() else None for row in counts]
    table |= {"stability": stability, "description": describe(profiles, len(sizes))}
    if "medoids" in model.details:
        table["medoid_row"] = dataset.rows[model.details["medoids"]] + 1
    return table


def _centres(prepared: Prepared, model: Model) -> Columns:
    original = prepared.scaling.undo(model.centres)
    return {
        column.name: [column.show(v) for v in original[:, j]] for j, column in enumerate(prepared.dataset.table.columns)
    }


def _profile_table(profiles: list[ColumnProfile], clusters: int) -> Columns:
    return {
        "column": [one.column.name for one in profiles for _ in range(clusters)],
        "importance": np.repeat([one.importance for one in profiles], clusters),
        "cluster": np.tile(np.arange(1, clusters + 1), len(profiles)),
        "category": [one.level(group) for one in profiles for group in range(clusters)],
        "mean_or_share": np.concatenate([one.values for one in profiles]),
        "whole_table": np.concatenate([one.overall for one in profiles]),
        "effect": np.concatenate([one.effects for one in profiles]),
    }


def _excerpt(
    dataset: Dataset, model: Model, clusters: Columns, centres: Columns, profiles: list[ColumnProfile]
) -> dict[str, Any]:
    shown = range(min(SHOWN_CLUSTERS, len(model.centres)))
    top = profiles[:SHOWN_COLUMNS]
    names = [name for name in centres if name in {one.column.name for one in top}]
    rows = [
        {key: cells[g] for key, cells in clusters.items()} | {"centre": {n: centres[n][g] for n in names}}
        for g in shown
    ]
    if dataset.table.classes is not None:
        for row, counts in zip(rows, cross_table(model.labels, dataset.table.classes), strict=False):
            row["classes"] = counts
    return {
        "rows": rows,
        "profile": [
            {
                "name": one.column.name,
                "importance": one.importance,
                "cells": [
                    {
                        "level": one.level(g),
                        "value": one.values[g],
                        "overall": one.overall[g],
                        "effect": one.effects[g],
                    }
                    for g in shown
                ],
            }
            for one in top
        ],
    }


def _table_facts(dataset: Dataset) -> dict[str, Any]:
    table = dataset.table
    facts = {
        "rows": len(table),
        "numbers": (~table.categorical).sum(),
        "categories": table.categorical.sum(),
        "label": dataset.label,
        "notes": dataset.notes,
    }
    if table.classes is not None:
        counts = np.bincount(table.classes + 1, minlength=len(dataset.class_names) + 1)[1:]
        facts |= {
            "classes": dict(zip(dataset.class_names, counts, strict=True)),
            "class_entropy": row_entropies(counts[None])[0],
            "class_columns": [[one.column.name, one.importance] for one in profile(table, table.classes + 1)[:5]],
        }
    return facts

"""The tables that have a line per row of the user's file."""

import math
from typing import Any

import numpy as np

from clusterline.table.dataset import Dataset


def labels_table(labels: np.ndarray, rows: np.ndarray, total_rows: int) -> dict[str, Any]:
    """Every row of the file. Those not among `rows` get no cluster."""
    clusters = labels
    if len(rows) < total_rows:
        clusters = np.full(total_rows, None)
        clusters[rows] = labels
    return {"row": np.arange(1, total_rows + 1), "cluster": clusters}


def labels_with_ids(labels: np.ndarray, dataset: Dataset) -> dict[str, Any]:
    table = labels_table(labels, dataset.rows, dataset.total_rows)
    if dataset.id_name is not None:
        table["id" if dataset.id_name in table else dataset.id_name] = dataset.ids
    return table


def features_table(dataset: Dataset) -> dict[str, Any]:
    """The scaled columns, with the class column copied beside them."""
    table = dataset.table
    columns = {
        c.name: [None if math.isnan(v) else c.show(v) for v in cells]
        for c, cells in zip(table.columns, table.values.T.tolist(), strict=True)
    }
    if dataset.label is not None and table.classes is not None:
        columns[dataset.label] = [dataset.class_names[code] if code >= 0 else "" for code in table.classes]
    return columns

"""The mean silhouette in a run's own distance. Outliers are no cluster."""

import numpy as np

from clusterline.distances.metric import Distance
from clusterline.distances.pairwise import by_column, sums_between
from clusterline.table.table import sample_rows


def silhouette_rows(width: int) -> int:
    """The most rows that are scored in full; wider tables get fewer, to cap the time."""
    return int(np.clip((1e9 / width) ** 0.5, 2000, 5000))


def silhouette(values: np.ndarray, labels: np.ndarray, distance: Distance, most: int, seed: int) -> tuple[float, bool]:
    """The score, NaN with fewer than two clusters, and whether it comes from a sample of `most` rows."""
    inside = np.flatnonzero(labels)
    rows = inside[sample_rows(len(inside), most, seed)]
    rows = rows[np.argsort(labels[rows], kind="stable")]
    _, starts, own, sizes = np.unique(labels[rows], return_index=True, return_inverse=True, return_counts=True)
    if len(sizes) < 2:
        return np.nan, False
    points = values[rows]
    columns, scores = by_column(points), []
    step = max(1, 1_000_000 // len(rows))
    for start in range(0, len(rows), step):
        mine = own[start : start + step]
        gaps = distance.from_sum(sums_between(points[start : start + step], columns, distance.terms))
        totals, each = np.add.reduceat(gaps, starts, axis=1), np.arange(len(mine))
        within = totals[each, mine] / np.maximum(sizes[mine] - 1, 1)
        totals[each, mine] = np.inf
        between = (totals / sizes).min(axis=1)
        larger = np.maximum(within, between)
        scores.append(
            np.divide(between - within, larger, out=np.zeros(len(mine)), where=(larger > 0) & (sizes[mine] > 1))
        )
    return float(np.concatenate(scores).mean()), len(rows) < len(inside)

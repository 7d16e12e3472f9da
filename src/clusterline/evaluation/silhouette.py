"""The mean silhouette in a run's own distance. Outliers are no cluster."""

from itertools import pairwise

import numpy as np

from clusterline.distances.gaps import widths
from clusterline.distances.metric import Distance, has_blanks
from clusterline.distances.pairwise import by_column, sums_between
from clusterline.table.table import sample_rows

BLOCK_CELLS = 250_000  # distances at a time, so that they stay in the cache


def silhouette_rows(width: int) -> int:
    """The most rows that are scored in full; wider tables get fewer, to cap the time."""
    return int(np.clip((1e9 / width) ** 0.5, 2000, 5000))


def silhouette(values: np.ndarray, labels: np.ndarray, distance: Distance, most: int, seed: int) -> tuple[float, bool]:
    """The score, NaN with fewer than two clusters, and whether it comes from a sample of `most` rows.

    Two rows that share no cell have no distance. A row without any to its own cluster, or to another, scores 0.
    """
    inside = np.flatnonzero(labels)
    rows = inside[sample_rows(len(inside), most, seed)]
    rows = rows[np.argsort(labels[rows], kind="stable")]
    clusters, own = np.unique(labels[rows], return_inverse=True)
    if len(clusters) < 2:
        return np.nan, False
    with np.errstate(invalid="ignore"):
        scores = widths(_sums_by_cluster(values[rows], own, distance), own, np.bincount(own))
    return float(np.nan_to_num(scores).mean()), len(rows) < len(inside)


def _sums_by_cluster(points: np.ndarray, own: np.ndarray, distance: Distance) -> np.ndarray:
    """Each point's total distance to each cluster; infinite if it has none to any member. `own` rises from 0.

    A block is compared only with itself and the later points, since each distance serves both of its ends.
    """
    terms, blanks = distance.terms._replace(apart=np.nan), has_blanks(points)
    totals = np.zeros((len(points), own[-1] + 1))
    lacking = np.zeros(totals.shape, np.int32)
    step = max(BLOCK_CELLS // len(points), 50)
    for start in range(0, len(points), step):
        gaps = distance.from_sum(sums_between(points[start : start + step], by_column(points[start:]), terms))
        np.fill_diagonal(gaps, 0)
        if blanks and (unknown := np.isnan(gaps)).any():
            gaps[unknown] = 0
            _add_both_ways(lacking[start:], unknown.astype(np.int32), own[start:])
        _add_both_ways(totals[start:], gaps, own[start:])
    if not lacking.any():
        return totals
    others = np.bincount(own) - (own[:, None] == np.arange(own[-1] + 1))
    return np.where(lacking < others, totals * others / np.maximum(others - lacking, 1), np.inf)


def _add_both_ways(totals: np.ndarray, block: np.ndarray, own: np.ndarray) -> None:
    size, edges = len(block), np.flatnonzero(np.diff(own, prepend=-1, append=-1))
    totals[:size, own[0] :] += np.add.reduceat(block, edges[:-1], axis=1)
    for first, end in pairwise(edges):
        if first >= size:
            break
        totals[size:, own[first]] += block[first:end, size:].sum(axis=0)

"""The mean silhouette in a run's own distance. Outliers are no cluster."""

from itertools import pairwise

import numpy as np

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
    totals, counts = _sums_by_cluster(values[rows], own, distance)
    mine = (np.arange(len(rows)), own)
    counts[mine] -= 1  # the row itself
    means = np.divide(totals, counts, out=totals, where=counts > 0)
    means[counts <= 0] = np.inf
    within = means[mine]
    means[mine] = np.inf
    between = means.min(axis=1)
    larger = np.maximum(within, between)
    scored = (larger > 0) & (larger < np.inf)
    return float(((between[scored] - within[scored]) / larger[scored]).sum() / len(rows)), len(rows) < len(inside)


def _sums_by_cluster(points: np.ndarray, own: np.ndarray, distance: Distance) -> tuple[np.ndarray, np.ndarray]:
    """Each point's total distance to each cluster, and the points that it is over. `own` rises from 0.

    A block is compared only with itself and the later points, since each distance serves both of its ends.
    """
    terms, blanks = distance.terms._replace(apart=np.nan), has_blanks(points)
    totals = np.zeros((len(points), own[-1] + 1))
    counts = np.tile(np.bincount(own).astype(np.int32), (len(points), 1))
    step = max(BLOCK_CELLS // len(points), 50)
    for start in range(0, len(points), step):
        gaps = distance.from_sum(sums_between(points[start : start + step], by_column(points[start:]), terms))
        if blanks and (unknown := np.isnan(gaps)).any():
            gaps[unknown] = 0
            _add_both_ways(counts[start:], -unknown.astype(np.int32), own[start:])
        _add_both_ways(totals[start:], gaps, own[start:])
    return totals, counts


def _add_both_ways(totals: np.ndarray, block: np.ndarray, own: np.ndarray) -> None:
    size, edges = len(block), np.flatnonzero(np.diff(own, prepend=-1, append=-1))
    totals[:size, own[0] :] += np.add.reduceat(block, edges[:-1], axis=1)
    for first, end in pairwise(edges):
        if first >= size:
            break
        totals[size:, own[first]] += block[first:end, size:].sum(axis=0)

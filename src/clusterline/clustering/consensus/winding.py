"""The candidate for clusters of any shape: HDBSCAN, where there are few measurements."""

import numpy as np

from clusterline.clustering.hdbscan import HdbscanRule, find_clusters
from clusterline.distances.gaps import CLEAR_GAP, leak, separations
from clusterline.distances.metric import make_distance
from clusterline.distances.partitions import adjusted_rand
from clusterline.table.table import Table

MOST_COLUMNS, FEWEST_ROWS, MOST_ROWS = 5, 200, 5000
# The smallest cluster is a share of the rows, so that a sample of them gives the same clusters.
SMALLEST_SHARE, SMALLEST, MIN_POINTS = 0.02, 10, 5
# Its clusters count only if they hold most rows, split next to no near neighbours, and are not one and some crumbs.
MOST_OUTLIERS, LEAK_LIMIT, LARGEST_SHARE = 0.1, 0.01, 0.9
NESTED, ROUND = 0.98, 0.55


def suits(table: Table, weights: np.ndarray) -> bool:
    """Density means little in many columns, and the steps of a scale or a blank would pass for gaps."""
    used = np.flatnonzero(weights)
    measured = not any(table.columns[j].categorical or table.columns[j].code_like for j in used)
    few = 2 <= len(used) <= MOST_COLUMNS
    return measured and few and len(table) >= FEWEST_ROWS and np.isnan(table.values[:, used]).mean() < 0.01


def dense_clusters(table: Table, weights: np.ndarray) -> HdbscanRule:
    smallest = max(SMALLEST, int(SMALLEST_SHARE * len(table)))
    return find_clusters(table.values, make_distance("euclidean", table, weights), smallest, MIN_POINTS)


def are_clear(found: HdbscanRule) -> bool:
    inside = found.labels > 0
    if inside.mean() < 1 - MOST_OUTLIERS or (found.labels == 1).sum() > LARGEST_SHARE * inside.sum():
        return False
    return leak(found.anchors[inside], found.labels[inside], found.distance) <= LEAK_LIMIT


def beats_compact(dense: np.ndarray, compact: np.ndarray, points: np.ndarray, silhouette: float) -> bool:
    """`dense` counts from 1, with this silhouette, and `compact` from 0. Both are for these points.

    The compact clusters stand if they only repeat or divide the dense ones, and the extra cuts follow gaps or
    divide round clusters, which the panel could have chosen to leave whole.
    """
    inside = dense > 0
    dense, compact = dense[inside], np.unique(compact[inside], return_inverse=True)[1]
    counts = np.zeros((compact.max() + 1, dense.max() + 1))
    np.add.at(counts, (compact, dense), 1)
    if adjusted_rand(counts.argmax(axis=1)[compact], dense) < NESTED:
        return True
    if len(counts) == dense.max() or silhouette >= ROUND:
        return False
    return bool(separations(points[inside], compact).min() < CLEAR_GAP)

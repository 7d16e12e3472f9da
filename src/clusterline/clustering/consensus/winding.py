"""The candidate for clusters of any shape, where there are few measurements: by HDBSCAN or the DBSCAN search."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from clusterline.clustering import dbscan_search
from clusterline.clustering.consensus.choice import size_entropy
from clusterline.clustering.consensus.rule import AutoRule
from clusterline.clustering.hdbscan import find_clusters
from clusterline.clustering.rules import OUTLIER, Rule
from clusterline.distances.gaps import WIDE_GAP, leak, separations
from clusterline.distances.metric import make_distance
from clusterline.distances.partitions import adjusted_rand
from clusterline.errors import NoClusteringError
from clusterline.settings.runs import DbscanSearchRun
from clusterline.table.table import Table

MOST_COLUMNS, FEWEST_ROWS, MOST_ROWS = 5, 200, 5000
# The smallest cluster is a share of the rows, so that a sample of them gives the same clusters.
SMALLEST_SHARES, SMALLEST = (0.02, 0.04), 10
MIN_POINTS = (3, 5, 8, 12)
# Its clusters count only if they hold most rows, split next to no near neighbours, and are not one and some crumbs.
MOST_OUTLIERS, LEAK_LIMIT, LARGEST_SHARE = 0.1, 0.01, 0.9
# Compact clusters stand on an adjusted Rand index and a silhouette of at least these.
NESTED, ROUND = 0.98, 0.55


def suits(table: Table, weights: np.ndarray) -> bool:
    """Density means little in many columns, and the steps of a scale or a blank would pass for gaps."""
    used = np.flatnonzero(weights)
    measured = not any(table.columns[j].categorical or table.columns[j].code_like for j in used)
    few = 2 <= len(used) <= MOST_COLUMNS
    return measured and few and len(table) >= FEWEST_ROWS and np.isnan(table.values[:, used]).mean() < 0.01


@dataclass(frozen=True)
class Dense:
    rule: AutoRule
    labels: np.ndarray

    @property
    def worth(self) -> float:
        """How far it divides the rows, and how few it leaves out."""
        inside = self.labels > 0
        return size_entropy(self.labels[inside]) * inside.mean() ** 2


def dense_clusters(table: Table, weights: np.ndarray) -> Dense | None:
    """The better of the two methods' clusterings, among those with empty space between their clusters."""
    table, distance = _unrounded(table), make_distance("euclidean", table, weights)
    sizes = [max(SMALLEST, int(share * len(table))) for share in SMALLEST_SHARES]
    tried = [find_clusters(table.values, distance, size, points) for size in sizes for points in MIN_POINTS]
    # One setting alone can cut at a chance thin spot, so the one most like the others speaks for HDBSCAN.
    usual = max(tried, key=lambda one: sum(adjusted_rand(one.labels + 1, other.labels + 1) for other in tried))
    found = [_without_crumbs(usual, usual.labels, sizes[0], len(weights))]
    with suppress(NoClusteringError):
        settings = DbscanSearchRun(
            dataset="", method="dbscan_search", weights=weights.tolist(), objective="persistence"
        )
        searched = dbscan_search.fit(table, settings)
        found.append(_without_crumbs(searched.rule, searched.labels, sizes[0], len(weights)))

    def is_clear(labels: np.ndarray) -> bool:
        inside = labels > 0
        if inside.mean() < 1 - MOST_OUTLIERS or (labels == 1).sum() > LARGEST_SHARE * inside.sum():
            return False
        return follows_gaps(table, weights, labels)

    return max((one for one in found if is_clear(one.labels)), key=lambda one: one.worth, default=None)


def _unrounded(table: Table) -> Table:
    """Each repeated value spread halfway to its neighbours, or ages in whole years would form a stripe each."""
    values, rng = table.values.copy(), np.random.default_rng(0)
    for column in values.T:
        known = ~np.isnan(column)
        distinct, places, counts = np.unique(column[known], return_inverse=True, return_counts=True)
        if len(distinct) > 1:
            halves = np.pad(np.diff(distinct) / 2, 1, "edge")
            column[known] += rng.uniform(-halves[places], halves[places + 1]) * (counts[places] > 2)
    return replace(table, values=values)


def _without_crumbs(rule: Rule, labels: np.ndarray, smallest: int, columns: int) -> Dense:
    sizes = np.bincount(labels)
    numbers = np.where(sizes >= smallest, np.arange(len(sizes)), OUTLIER)
    unlimited = np.repeat([[-np.inf], [np.inf]], columns, axis=1)
    return Dense(AutoRule("density", unlimited, rule, numbers), numbers[labels])


def follows_gaps(table: Table, weights: np.ndarray, labels: np.ndarray) -> bool:
    """Whether next to no near neighbours are split. `labels` are 0 for outliers."""
    inside = labels > 0
    return leak(table.values[inside], labels[inside], make_distance("euclidean", table, weights)) <= LEAK_LIMIT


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
    return bool(separations(points[inside], compact).min() < WIDE_GAP)

"""The candidate for clusters of any shape, where there are few measurements: by HDBSCAN or the DBSCAN search."""

from dataclasses import dataclass, replace

import numpy as np

from clusterline.clustering import dbscan_search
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
# Only complete rows are searched, since a row with a blank can bridge any gap.
COMPLETE_SHARE = 0.8
# The smallest cluster is a share of the rows, so that a sample of them gives the same clusters.
SMALLEST_SHARES, SMALLEST = (0.02, 0.04), 10
MIN_POINTS = (3, 5, 8, 12)
# Its clusters count only if they hold most rows, split next to no near neighbours, and are not one and some crumbs.
MOST_OUTLIERS, LEAK_LIMIT, LARGEST_SHARE = 0.1, 0.01, 0.9
# Compact clusters stand on an adjusted Rand index and a silhouette of at least these.
NESTED, ROUND = 0.98, 0.55


def all_measured(table: Table, weights: np.ndarray) -> bool:
    """Whether no column is a category or a rating, whose steps would pass for gaps."""
    return not any(table.columns[j].categorical or table.columns[j].code_like for j in np.flatnonzero(weights))


def suits(table: Table, weights: np.ndarray) -> bool:
    """Density means little in many columns."""
    complete = _are_complete(table, weights)
    enough = complete.sum() >= FEWEST_ROWS and complete.mean() >= COMPLETE_SHARE
    return bool(enough and 2 <= np.count_nonzero(weights) <= MOST_COLUMNS and all_measured(table, weights))


def _are_complete(table: Table, weights: np.ndarray) -> np.ndarray:
    return ~np.isnan(table.values[:, weights > 0]).any(axis=1)


@dataclass(frozen=True)
class Dense:
    rule: AutoRule
    labels: np.ndarray


def dense_clusters(table: Table, weights: np.ndarray) -> Dense | None:
    """Clusters with empty space between them: the search's, unless HDBSCAN finds more that lie well apart."""
    table = _unrounded(table.take(np.flatnonzero(_are_complete(table, weights))))
    sizes = [max(SMALLEST, int(share * len(table))) for share in SMALLEST_SHARES]
    searched, nested = _by_search(table, weights, sizes[0]), _by_hdbscan(table, weights, sizes)
    if searched is None or nested is None:
        return searched or nested
    inside = nested.labels > 0
    apart = separations(table.values[inside][:, weights > 0], nested.labels[inside] - 1)
    return nested if nested.labels.max() > searched.labels.max() and apart.min() >= WIDE_GAP else searched


def _by_search(table: Table, weights: np.ndarray, smallest: int) -> Dense | None:
    settings = DbscanSearchRun(dataset="", method="dbscan_search", weights=weights.tolist(), objective="persistence")
    try:
        model = dbscan_search.fit(table, settings)
    except NoClusteringError:
        return None
    return _if_clear(table, weights, model.rule, model.labels, smallest)


def _by_hdbscan(table: Table, weights: np.ndarray, sizes: list[int]) -> Dense | None:
    """One setting alone can cut at a chance thin spot, so the one most like the others is taken."""
    distance = make_distance("euclidean", table, weights)
    tried = [find_clusters(table.values, distance, size, points) for size in sizes for points in MIN_POINTS]
    usual = max(tried, key=lambda one: sum(adjusted_rand(one.labels + 1, other.labels + 1) for other in tried))
    return _if_clear(table, weights, usual, usual.labels, sizes[0])


def _if_clear(table: Table, weights: np.ndarray, rule: Rule, labels: np.ndarray, smallest: int) -> Dense | None:
    """Clusters under `smallest` become outliers."""
    sizes = np.bincount(labels)
    numbers = np.where(sizes >= smallest, np.arange(len(sizes)), OUTLIER)
    labels = numbers[labels]
    if (labels == OUTLIER).mean() > MOST_OUTLIERS or (labels == 1).sum() > LARGEST_SHARE * np.count_nonzero(labels):
        return None
    unlimited = np.repeat([[-np.inf], [np.inf]], len(weights), axis=1)
    return (
        Dense(AutoRule("density", unlimited, rule, numbers), labels) if follows_gaps(table, weights, labels) else None
    )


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

"""The candidate for clusters of any shape: the DBSCAN search without labels, where there are few measurements."""

from dataclasses import replace

import numpy as np

from clusterline.clustering import dbscan_search
from clusterline.clustering.model import Model
from clusterline.clustering.rules import NearestRule, ReachRule
from clusterline.distances.gaps import leak, separations
from clusterline.distances.partitions import adjusted_rand
from clusterline.errors import NoClusteringError
from clusterline.settings.runs import DbscanSearchRun
from clusterline.table.table import Table

MOST_COLUMNS, FEWEST_ROWS, MOST_ROWS = 5, 200, 5000
# Its clusters count only if next to no near neighbours are split, and the largest leaves room for the others.
LEAK_LIMIT, LARGEST_SHARE = 0.01, 0.9
# Compact clusters inside a dense one are kept if they are this many standard deviations apart.
CLEAR_SEPARATION = 4.0
NESTED, ROUND = 0.98, 0.55


def suits(table: Table, weights: np.ndarray) -> bool:
    """Density means little in many columns, and the steps of a scale or a blank would pass for gaps."""
    used = np.flatnonzero(weights)
    measured = not any(table.columns[j].categorical or table.columns[j].code_like for j in used)
    few = 2 <= len(used) <= MOST_COLUMNS
    return measured and few and len(table) >= FEWEST_ROWS and np.isnan(table.values[:, used]).mean() < 0.01


def dense_clusters(table: Table, weights: np.ndarray, fewest: int, most: int, handful: int) -> Model | None:
    """Clusters with empty space between them, if there are any. Smaller ones than `handful` become outliers."""
    settings = DbscanSearchRun(
        dataset="", method="dbscan_search", weights=weights.tolist(), clusters=[fewest, most], objective="persistence"
    )
    try:
        model = dbscan_search.fit(replace(table, classes=None), settings)
    except NoClusteringError:
        return None
    kept = int((np.bincount(model.labels)[1:] >= handful).sum())
    labels = np.where(model.labels > kept, 0, model.labels)
    inside = labels > 0
    if kept < fewest or (labels == 1).sum() > LARGEST_SHARE * inside.sum():
        return None
    if leak(table.values[inside], labels[inside], model.distance) > LEAK_LIMIT:
        return None
    assert isinstance(model.rule, ReachRule)
    cores = model.rule.cores
    stays = cores.numbers[cores.groups] <= kept
    groups, places = np.unique(cores.groups[stays], return_inverse=True)
    cores = NearestRule(cores.distance, cores.anchors[stays], places, cores.numbers[groups])
    return replace(model, labels=labels, rule=ReachRule(cores, model.rule.eps))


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
    return bool(separations(points[inside], compact).min() < CLEAR_SEPARATION)

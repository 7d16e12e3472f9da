"""HDBSCAN: of all the clusters that DBSCAN finds at any eps, those that last the longest."""

from dataclasses import dataclass

import numpy as np

from clusterline.clustering.density.condensing import select_clusters
from clusterline.clustering.density.spanning_tree import spanning_tree
from clusterline.clustering.distinct import first_copies
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.clustering.rules import OUTLIER, SavedRule
from clusterline.distances.metric import Distance, chosen_distance
from clusterline.distances.neighbours import nearest_known, nearest_neighbours, sum_to_neighbour
from clusterline.distances.tree import build_tree
from clusterline.settings.runs import HdbscanRun
from clusterline.table.table import Table

# Longer lists of neighbours cost more than they save the spanning tree.
LONGEST_LIST, SHORT_LIST = 24, 6


@dataclass(frozen=True)
class HdbscanRule:
    """A row follows the nearest row of the fit, unless that lies further off than its cluster reaches."""

    distance: Distance
    anchors: np.ndarray  # every row of the fit, outliers too
    labels: np.ndarray
    reaches: np.ndarray  # per cluster number, the sum of terms at which it parts from the other clusters

    def assign(self, rows: np.ndarray) -> np.ndarray:
        both = np.concatenate([self.anchors, rows])
        firsts = first_copies(both[:, self.distance.used])
        distinct = np.flatnonzero(firsts == np.arange(len(both)))
        known = int(np.searchsorted(distinct, len(self.anchors)))
        labels = np.append(self.labels, np.full(len(rows), OUTLIER))
        if known < len(distinct):
            nearest, sums = nearest_known(build_tree(both[distinct], self.distance), known)
            followed = labels[distinct[nearest]]
            labels[distinct[known:]] = np.where(sums <= self.reaches[followed], followed, OUTLIER)
        return labels[firsts[len(self.anchors) :]]

    def memberships(self, rows: np.ndarray) -> None:
        return None

    def saved(self) -> SavedRule:
        arrays = {"anchors": self.anchors, "labels": self.labels, "reaches": self.reaches}
        return SavedRule("hdbscan", self.distance.saved(), arrays)


def restore_rule(saved: SavedRule) -> HdbscanRule:
    return HdbscanRule(Distance.restore(saved.facts), **saved.arrays)


def distance_for(features: Table, settings: HdbscanRun) -> Distance:
    return chosen_distance(features, settings.metric, settings.weights, "euclidean")


def fit(features: Table, settings: HdbscanRun, k: None = None, seed: int = 0) -> Model:
    values, distance = features.values, distance_for(features, settings)
    size, min_points = settings.min_cluster_size, settings.min_points or settings.min_cluster_size
    rule = find_clusters(values, distance, size, min_points)
    notes = [] if rule.labels.any() else [f"Every row is an outlier. {_advice(len(values), size, min_points)}"]
    details = Details(min_cluster_size=size, min_points=min_points, notes=notes)
    return Model(rule.labels, np.nan, centres_of(values, rule.labels, distance), distance, rule, details)


def find_clusters(values: np.ndarray, distance: Distance, min_cluster_size: int, min_points: int) -> HdbscanRule:
    """The rule's `labels` are 0 for outliers, then from 1 by size. `min_points` counts the row itself."""
    if len(values) < max(2 * min_cluster_size, min_points):
        return HdbscanRule(distance, values, np.full(len(values), OUTLIER), np.zeros(1))
    tree = build_tree(values, distance)
    if min_points <= LONGEST_LIST:
        neighbours = nearest_neighbours(tree, min_points)
        core = neighbours.sums[:, -1].copy()
    else:
        neighbours, core = nearest_neighbours(tree, SHORT_LIST), sum_to_neighbour(tree, min_points)
    edges = spanning_tree(tree, neighbours, core)
    sums = np.maximum(edges.sums, np.maximum(core[edges.a], core[edges.b]))
    groups, partings = select_clusters(edges, distance.from_sum(sums), min_cluster_size)
    groups = tree.by_row(groups)
    # Copies of a row that bridges two clusters could have joined one each.
    repeated = np.flatnonzero(tree.by_row((neighbours.sums[:, 1:2] == 0).any(axis=1)))
    groups[repeated] = groups[repeated[first_copies(values[repeated][:, distance.used])]]
    labels, numbers = number_clusters(groups, len(partings))
    return HdbscanRule(distance, values, labels, np.append(0.0, sums[partings][np.argsort(numbers)]))


def _advice(rows: int, min_cluster_size: int, min_points: int) -> str:
    if min_points > rows:
        return f"A core needs {min_points:,} rows, but there are only {rows:,}. Lower min_cluster_size or min_points."
    return (
        f"At no density do the rows part into two groups of {min_cluster_size:,} or more. "
        "If you expect smaller groups, lower min_cluster_size or min_points."
    )

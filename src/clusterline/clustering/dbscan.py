"""DBSCAN, with scikit-learn's partition, in memory linear in the rows."""

import numpy as np

from clusterline.clustering.density.cores import UNREACHED, count_neighbours, limit_for, reach_borders
from clusterline.clustering.density.linking import link_cores
from clusterline.clustering.density.union_find import connect
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.clustering.rules import NearestRule, ReachRule
from clusterline.distances.metric import Distance, chosen_distance
from clusterline.distances.pairwise import by_column, sums_between
from clusterline.distances.tree import Tree, build_tree
from clusterline.distances.wide import near_pairs
from clusterline.settings.runs import DbscanRun, MetricRun
from clusterline.table.table import Table, sample_rows


def distance_for(features: Table, settings: MetricRun) -> Distance:
    return chosen_distance(features, settings.metric, settings.weights, "euclidean")


def fit(features: Table, settings: DbscanRun, k: None = None, seed: int = 0) -> Model:
    distance = distance_for(features, settings)
    tree = build_tree(features.values, distance)
    return model_at(features.values, tree, distance, settings.eps, settings.min_points)


def model_at(values: np.ndarray, tree: Tree, distance: Distance, eps: float, min_points: int) -> Model:
    groups, core = find_groups(tree, distance, eps, min_points)
    labels, numbers = number_clusters(groups, groups.max() + 1)
    notes = [] if core.any() else [f"Every row is an outlier. {_advice(values, distance, min_points)}"]
    details = Details(eps=float(eps), min_points=int(min_points), notes=notes)
    rule = ReachRule(NearestRule(distance, values[core], groups[core], numbers), float(eps))
    return Model(labels, np.nan, centres_of(values, labels, distance), distance, rule, details)


def find_groups(tree: Tree, distance: Distance, eps: float, min_points: int) -> tuple[np.ndarray, np.ndarray]:
    """Per row: its cluster, counted from 0 in order of first core row (-1: outlier), and whether it is a core."""
    limit = limit_for(distance, eps)
    if (pairs := near_pairs(tree, limit)) is not None:
        core = np.bincount(pairs.ravel(), minlength=len(tree.rows)) + 1 >= min_points
        ranks = _rank_cores(tree, core, connect(len(core), pairs[:, core[pairs].all(axis=0)]))
        np.minimum.at(ranks, pairs.ravel(), ranks[pairs[::-1].ravel()])
    else:
        counts = count_neighbours(tree, limit, int(min(min_points, len(tree.rows) + 1)))
        core = counts >= min_points
        ranks = _rank_cores(tree, core, link_cores(tree, limit, core))
        ranks = reach_borders(tree, limit, ranks, asking=~core & (counts > 1))
    ranks[ranks == UNREACHED] = -1
    return tree.by_row(ranks), tree.by_row(core)


def _rank_cores(tree: Tree, core: np.ndarray, roots: np.ndarray) -> np.ndarray:
    """Each core's cluster, in order of first core row, and UNREACHED for other points."""
    ranks = np.full(len(roots), UNREACHED)
    np.minimum.at(ranks, roots, tree.rows)
    clusters = np.flatnonzero(core & (ranks != UNREACHED))
    ranks[~core] = UNREACHED
    ranks[clusters[np.argsort(ranks[clusters])]] = np.arange(len(clusters))
    return ranks[roots]


def _advice(values: np.ndarray, distance: Distance, min_points: int) -> str:
    if min_points > len(values):
        return f"min_points is {min_points}, but there are only {len(values)} rows."
    columns, some = by_column(values), values[sample_rows(len(values), 100, 0), None]
    sums = [np.partition(sums_between(row, columns, distance.terms)[0], min_points - 1)[min_points - 1] for row in some]
    return f"Try eps: {distance.from_sum(np.quantile(sums, 0.9)):.3g}, at which about nine rows in ten are core points."

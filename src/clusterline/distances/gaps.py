"""Measures of the gaps between clusters, for compact ones and for winding ones."""

import numpy as np

from clusterline.distances.metric import Distance
from clusterline.distances.neighbours import nearest_neighbours
from clusterline.distances.tree import build_tree

NEIGHBOURS = 10
# A share of the distance between two centres that is added to their spreads, which can be 0.
LEAST_SPREAD = 0.025
# Separations: a cut through an even spread gives the first, and the others leave a clear and a deep valley.
NO_GAP, CLEAR_GAP, WIDE_GAP = 3.2, 3.5, 4.0


def separations(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Per group (from 0, none empty): how many standard deviations it lies from its nearest neighbour.

    Both are measured along the line between their centres, so columns that tell nothing do not dilute it.
    The halves of one bell curve give about 2.5, and those of an even spread 3.2.
    """
    members = np.eye(groups.max() + 1)[groups]
    sizes = members.sum(axis=0)
    centres = members.T @ points / sizes[:, None]
    along = (points - centres[groups]) @ centres.T
    along -= along[np.arange(len(groups)), groups, None]
    products = centres @ centres.T
    # Both of these are too large by the distance between the two centres, which cancels.
    apart = np.maximum(np.diag(products)[:, None] + np.diag(products) - 2 * products, 1e-300)
    spreads = np.sqrt(members.T @ along**2 / sizes[:, None])
    ratios = apart / ((spreads + spreads.T) / 2 + LEAST_SPREAD * apart)
    np.fill_diagonal(ratios, np.inf)
    return ratios.min(axis=1)


def sphered(points: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The points, stretched so that the average group is round."""
    members = np.eye(groups.max() + 1)[groups]
    within = points - (members.T @ points / members.sum(axis=0)[:, None])[groups]
    scatter = within.T @ within + 0.01 * np.diag((points**2).sum(axis=0))
    return points @ np.linalg.inv(np.linalg.cholesky(scatter)).T


def typical(apart: np.ndarray, groups: np.ndarray) -> float:
    """The geometric mean of the groups' separations, by size."""
    return float(np.exp(np.average(np.log(np.maximum(apart, 1e-9)), weights=np.bincount(groups))))


def leak(values: np.ndarray, labels: np.ndarray, distance: Distance) -> float:
    """The share of links between near neighbours that cross a border, over the share under random labels."""
    complete = ~np.isnan(values[:, distance.used]).any(axis=1)
    if complete.mean() > 0.5 and len(np.unique(labels[complete])) > 1:  # a row with a blank is near rows of any cluster
        values, labels = values[complete], labels[complete]
    tree = build_tree(values, distance)
    near, labels = nearest_neighbours(tree, min(NEIGHBOURS + 1, len(labels))).points[:, 1:], labels[tree.rows]
    by_chance = 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()
    return float((labels[near] != labels[:, None]).mean() / by_chance)


def widths(totals: np.ndarray, own: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Silhouette widths, from each row's (rows, groups) summed distances to the groups. 0 for a row on its own."""
    each = np.arange(len(own))
    within, means = totals[each, own] / np.maximum(sizes[own] - 1, 1), totals / sizes
    means[each, own] = np.inf
    between = means.min(axis=1)
    larger = np.maximum(within, between)
    return np.divide(between - within, larger, out=np.zeros(len(own)), where=(larger > 0) & (sizes[own] > 1))

"""From a spanning tree to HDBSCAN's clusters: condense the hierarchy, and keep its most lasting branches.

The edges are taken from the lightest, so clusters are met from the leaves up. All edges of one weight act
at once, as in the method's paper, so that the order of the rows makes and breaks no cluster. A row that is
the bridge between two clusters joins the nearer.
"""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.density.spanning_tree import Edges
from clusterline.clustering.density.union_find import find, unite
from clusterline.compiled import helper, kernel

NONE = -1


class Pieces(NamedTuple):
    """Sets of points, each of which is still too small for a cluster, or has entered one as a whole."""

    parent: np.ndarray
    size: np.ndarray
    branch: np.ndarray  # the one that it entered, or NONE


class Branches(NamedTuple):
    parent: np.ndarray  # NONE for the root; a parent comes after its children
    top: np.ndarray  # a union-find that leads to the latest ancestor
    size: np.ndarray
    mass: np.ndarray  # the sum of the densities at which its points leave it, above that at which it parts
    parting: np.ndarray  # the edge at which it parts from its sibling


def select_clusters(edges: Edges, weights: np.ndarray, smallest: int) -> tuple[np.ndarray, np.ndarray]:
    """Each point's cluster from 0 (-1: outlier), and per cluster the edge at which it parts from the rest.

    `weights` are the edges' distances under mutual reachability. The whole table is never a cluster.
    """
    points = len(weights) + 1
    order = _lightest_first(weights, edges.sums)
    pieces = Pieces(np.arange(points), np.ones(points, np.int64), np.full(points, NONE))
    most = 2 * (points // smallest) + 1
    branches = Branches(
        np.full(most, NONE), np.arange(most), np.zeros(most, np.int64), np.zeros(most), np.zeros(most, np.int64)
    )
    count = _condense(edges.a[order], edges.b[order], weights[order], smallest, pieces, branches)
    chosen = np.full(count + 1, NONE)  # the last entry serves NONE
    _choose(branches, np.zeros(count), chosen)
    kept = np.flatnonzero(chosen == np.arange(count + 1))
    groups = np.where(chosen == NONE, NONE, np.searchsorted(kept, chosen))
    return groups[pieces.branch], order[branches.parting[kept]]


def _lightest_first(weights: np.ndarray, sums: np.ndarray) -> np.ndarray:
    """Among equal weights, the shorter edge goes first. Three quick sorts beat one `lexsort`."""
    by_length = np.argsort(sums)
    by_weight = np.argsort(weights[by_length])
    ordered = weights[by_length[by_weight]]
    levels = np.cumsum(np.diff(ordered, prepend=-1.0) > 0)
    return by_length[np.sort(levels << 32 | by_weight) & 0xFFFFFFFF]


@helper
def _enter(piece: int, branch: int, density: float, pieces: Pieces, branches: Branches) -> None:
    pieces.branch[piece] = branch
    branches.size[branch] += pieces.size[piece]
    branches.mass[branch] += pieces.size[piece] * density


@kernel
def _condense(
    a: np.ndarray, b: np.ndarray, weights: np.ndarray, smallest: int, pieces: Pieces, branches: Branches
) -> int:
    count, first = 0, 0
    while first < len(weights):
        stop, density = first, 1 / weights[first]
        while stop < len(weights) and weights[stop] == weights[first]:
            stop += 1
        for edge in range(first, stop):  # small pieces join each other, or a branch
            p, q = find(pieces.parent, a[edge]), find(pieces.parent, b[edge])
            p, q = (q, p) if pieces.branch[p] != NONE else (p, q)
            if pieces.branch[q] == NONE:
                unite(pieces.parent, p, q)
                pieces.size[min(p, q)] = pieces.size[p] + pieces.size[q]
            elif pieces.branch[p] == NONE:
                _enter(p, find(branches.top, pieces.branch[q]), density, pieces, branches)
        for edge in range(first, stop):  # pieces that have grown enough start a branch, and branches meet
            p, q = find(pieces.parent, a[edge]), find(pieces.parent, b[edge])
            if pieces.branch[p] == NONE:
                if pieces.size[p] >= smallest:
                    _enter(p, np.int64(count), density, pieces, branches)
                    count += 1
                continue
            left, right = find(branches.top, pieces.branch[p]), find(branches.top, pieces.branch[q])
            if left != right:
                for child in (left, right):
                    branches.parent[child] = branches.top[child] = count
                    branches.parting[child] = edge
                    branches.mass[child] -= branches.size[child] * density
                    branches.size[count] += branches.size[child]
                branches.mass[count] = branches.size[count] * density
                count += 1
        first = stop
    for point in range(len(pieces.parent)):
        pieces.branch[point] = pieces.branch[find(pieces.parent, np.int64(point))]
    return count


@kernel
def _choose(branches: Branches, below: np.ndarray, chosen: np.ndarray) -> None:
    """Excess of mass. `chosen` gets, per branch, the chosen one that holds it."""
    for branch in range(len(below)):
        if branches.parent[branch] != NONE:
            below[branches.parent[branch]] += max(below[branch], branches.mass[branch])
    for branch in range(len(below) - 1, -1, -1):
        parent = branches.parent[branch]
        if parent != NONE:
            lasts = below[branch] == 0 or branches.mass[branch] >= below[branch]
            chosen[branch] = branch if lasts and chosen[parent] == NONE else chosen[parent]

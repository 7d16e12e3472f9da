"""Boruvka's minimum spanning tree under mutual reachability: max(d(p, q), core(p), core(q))."""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.density.union_find import absorb, unite
from clusterline.compiled import kernel
from clusterline.distances.neighbours import Neighbours
from clusterline.distances.tree import Tree, lowest_per_node, next_leaf, scan


class Edges(NamedTuple):
    a: np.ndarray
    b: np.ndarray
    sums: np.ndarray  # the plain sum of terms between the two ends, without the core distances


def spanning_tree(tree: Tree, neighbours: Neighbours, core: np.ndarray | None = None) -> Edges:
    """The tree for the largest MinPts that `neighbours` covers, or for the `core` sums of a larger one."""
    points = len(tree.rows)
    core = neighbours.sums[:, -1].copy() if core is None else core
    component, leaves = np.arange(points), tree.leaves()
    chosen, offers = (Edges(np.zeros(points, np.int64), np.zeros(points, np.int64), np.zeros(points)) for _ in "12")
    floor = core.copy()  # no edge out of a point's component, from that point, weighs less
    count = 0
    while count < points - 1:
        lowest = lowest_per_node(tree, component)
        pure = np.where(lowest == -lowest_per_node(tree, -component), lowest, -1)
        weight = np.full(points, np.inf)
        _offer(tree, leaves, neighbours, core, component, pure, floor, weight, offers, tree.leaf_buffer())
        count = _accept(component, weight, offers, chosen, count)
        absorb(component, component)
    return Edges(*(part[:count] for part in chosen))


@kernel
def _offer(
    tree: Tree,
    leaves: np.ndarray,
    neighbours: Neighbours,
    core: np.ndarray,
    component: np.ndarray,
    pure: np.ndarray,
    floor: np.ndarray,
    weight: np.ndarray,
    offers: Edges,
    sums: np.ndarray,
) -> None:
    """Find each component's lightest edge to another. The neighbour lists give a cheap first bound."""
    for p in range(len(core)):
        own = component[p]
        for i in range(neighbours.points.shape[1] if floor[p] < weight[own] else 0):
            q = neighbours.points[p, i]
            if component[q] != own and max(core[p], core[q]) < weight[own]:
                weight[own] = max(core[p], core[q])
                offers.a[own], offers.b[own], offers.sums[own] = p, q, neighbours.sums[p, i]
    for home in leaves:
        done = leaf = home
        while leaf >= 0:
            limit = 0.0
            for p in range(tree.start[home], tree.stop[home]):
                own = component[p]
                if floor[p] >= weight[own]:
                    continue
                for i in range(scan(tree, p, leaf, weight[own], sums) if pure[leaf] != own else 0):
                    q = tree.start[leaf] + i
                    if sums[i] < weight[own] and component[q] != own and max(core[p], core[q]) < weight[own]:
                        weight[own] = max(sums[i], max(core[p], core[q]))
                        offers.a[own], offers.b[own], offers.sums[own] = p, q, sums[i]
                limit = max(limit, weight[own])
            if limit == 0:
                break
            done, leaf = next_leaf(tree, home, done, leaf, limit, pure, max(pure[home], 0), pure[home])
        for p in range(tree.start[home], tree.stop[home]):
            floor[p] = max(floor[p], weight[component[p]])


@kernel
def _accept(component: np.ndarray, weight: np.ndarray, offers: Edges, chosen: Edges, count: int) -> int:
    for own in range(len(weight)):
        if weight[own] < np.inf and unite(component, offers.a[own], offers.b[own]):
            chosen.a[count], chosen.b[count], chosen.sums[count] = (
                offers.a[own],
                offers.b[own],
                offers.sums[own],
            )
            count += 1
    return count

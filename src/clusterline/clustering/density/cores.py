"""DBSCAN's two questions about a single point: is it a core, and which cluster reaches it?"""

import numpy as np

from clusterline.compiled import kernel
from clusterline.distances.metric import Distance
from clusterline.distances.tree import Tree, box_span, build_tree, lowest_per_node, next_leaf, scan
from clusterline.machine import in_parts

UNREACHED = np.iinfo(np.int64).max


def count_neighbours(tree: Tree, limit: float, enough: int) -> np.ndarray:
    """Per tree position, the points with a sum below `limit`, itself included. Counting stops at `enough`."""
    counts = np.zeros(len(tree.rows), np.int64)
    leaves = tree.leaves()
    in_parts(
        lambda a, b: _count(tree, leaves[a:b], limit, enough, counts, tree.leaf_buffer()),
        len(leaves),
        tree.work(),
    )
    return counts


@kernel
def _count(tree: Tree, leaves: np.ndarray, limit: float, enough: int, counts: np.ndarray, sums: np.ndarray) -> None:
    for home in leaves:
        done = leaf = home
        while leaf >= 0:
            all_near, undecided = box_span(tree, home, leaf) < limit, False
            for p in range(tree.start[home], tree.stop[home]):
                if all_near:
                    counts[p] += tree.stop[leaf] - tree.start[leaf]
                elif counts[p] < enough:
                    near = 0
                    for i in range(scan(tree, p, leaf, limit, sums)):
                        near += sums[i] < limit
                    counts[p] += near
                undecided |= counts[p] < enough
            if not undecided:
                break
            done, leaf = next_leaf(tree, home, done, leaf, limit, tree.skip, np.int64(1), np.int64(0))


def reach_borders(tree: Tree, limit: float, ranks: np.ndarray, asking: np.ndarray) -> np.ndarray:
    """`ranks`, with each asking point given the lowest rank among the cores that reach it.

    Both arrays go by tree position. Points that are not cores have the rank UNREACHED.
    """
    result, lowest = ranks.copy(), lowest_per_node(tree, ranks)
    leaves = tree.leaves()
    leaves = leaves[np.logical_or.reduceat(asking, tree.start[leaves])]

    def part(a: int, b: int) -> None:
        _reach(tree, leaves[a:b], limit, ranks, lowest, asking, result, tree.leaf_buffer())

    in_parts(part, len(leaves), tree.work())
    return result


@kernel
def _reach(
    tree: Tree,
    leaves: np.ndarray,
    limit: float,
    ranks: np.ndarray,
    lowest: np.ndarray,
    asking: np.ndarray,
    result: np.ndarray,
    sums: np.ndarray,
) -> None:
    for home in leaves:
        done = leaf = home
        while leaf >= 0:
            worst = 0
            for p in range(tree.start[home], tree.stop[home]):
                if asking[p] and lowest[leaf] < result[p]:
                    best, theirs = result[p], ranks[tree.start[leaf] :]
                    for i in range(scan(tree, p, leaf, limit, sums)):
                        best = min(best, theirs[i] if sums[i] < limit else UNREACHED)
                    result[p] = best
                if asking[p]:
                    worst = max(worst, result[p])
            done, leaf = next_leaf(tree, home, done, leaf, limit, lowest, worst, np.int64(UNREACHED))


def limit_for(distance: Distance, eps: float) -> float:
    """Kernels test `sum < limit`, and a distance equal to eps counts."""
    return float(np.nextafter(distance.to_sum(float(eps)), np.inf))


def groups_in_reach(
    rows: np.ndarray, cores: np.ndarray, groups: np.ndarray, distance: Distance, eps: float
) -> np.ndarray:
    """The border rule for new rows: the first group with a core within eps, or -1."""
    tree = build_tree(np.concatenate([rows, cores]), distance)
    ranks = np.concatenate([np.full(len(rows), UNREACHED), groups])[tree.rows]
    found = tree.by_row(reach_borders(tree, limit_for(distance, eps), ranks, tree.rows < len(rows)))[: len(rows)]
    return np.where(found == UNREACHED, -1, found)

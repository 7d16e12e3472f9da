"""Each point's nearest neighbours."""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import helper, kernel
from clusterline.distances.tree import Tree, lowest_per_node, next_leaf, scan
from clusterline.machine import in_parts


class Neighbours(NamedTuple):
    """(points, count), nearest first, by tree position. A point, or a copy of it, is its own first."""

    sums: np.ndarray
    points: np.ndarray


def nearest_neighbours(tree: Tree, count: int) -> Neighbours:
    shape = (len(tree.rows), count)
    found = Neighbours(np.full(shape, np.inf), np.zeros(shape, np.int32))
    leaves = tree.leaves()
    in_parts(lambda a, b: _query(tree, leaves[a:b], found, tree.leaf_buffer()), len(leaves), tree.work() * 4)
    return found


@kernel
def _query(tree: Tree, leaves: np.ndarray, found: Neighbours, sums: np.ndarray) -> None:
    last = found.sums.shape[1] - 1
    for home in leaves:
        done = leaf = home
        while leaf >= 0:
            limit = 0.0
            for p in range(tree.start[home], tree.stop[home]):
                for i in range(scan(tree, p, leaf, found.sums[p, last], sums)):
                    if sums[i] < found.sums[p, last]:
                        place = last
                        while place > 0 and found.sums[p, place - 1] > sums[i]:
                            found.sums[p, place] = found.sums[p, place - 1]
                            found.points[p, place] = found.points[p, place - 1]
                            place -= 1
                        found.sums[p, place], found.points[p, place] = sums[i], tree.start[leaf] + i
                limit = max(limit, found.sums[p, last])
            done, leaf = next_leaf(tree, home, done, leaf, limit, tree.skip, np.int64(1), np.int64(0))


def sum_to_neighbour(tree: Tree, rank: int) -> np.ndarray:
    """The last column of `nearest_neighbours(tree, rank).sums`, in memory that does not grow with `rank`."""
    found, leaves = np.full(len(tree.rows), np.inf), tree.leaves()

    def part(a: int, b: int) -> None:
        sums = tree.leaf_buffer()
        pools = np.empty((len(sums), 2 * rank + len(sums)))
        _rank(tree, leaves[a:b], rank, found, pools, np.empty(len(sums), np.int64), sums)

    in_parts(part, len(leaves), tree.work() * rank)
    return found


@helper
def _keep_least(pool: np.ndarray, size: int, rank: int) -> float:
    """Move the `rank` least of the first `size` values to the front, and return the largest of them."""
    low, high = 0, size
    while True:
        pivot, below = pool[(low + high) // 2], low
        for i in range(low, high):
            value = pool[np.uint64(i)]
            pool[np.uint64(i)], pool[np.uint64(below)] = pool[np.uint64(below)], value
            below += value < pivot
        if below >= rank:
            high = below
            continue
        low = below
        for i in range(below, high):
            if pool[np.uint64(i)] == pivot:
                pool[np.uint64(i)], pool[np.uint64(low)] = pool[np.uint64(low)], pivot
                low += 1
        if low >= rank:
            return pivot


@kernel
def _rank(
    tree: Tree, leaves: np.ndarray, rank: int, found: np.ndarray, pools: np.ndarray, sizes: np.ndarray, sums: np.ndarray
) -> None:
    """Each point pools the sums below its bound, which tightens whenever the pool is full."""
    for home in leaves:
        first, done, leaf = tree.start[home], home, home
        for i in range(len(sizes)):
            sizes[i] = 0
        while leaf >= 0:
            limit = 0.0
            for p in range(first, tree.stop[home]):
                pool, size, bound = pools[p - first], sizes[p - first], found[p]
                for i in range(scan(tree, p, leaf, bound, sums)):
                    pool[np.uint64(size)] = sums[i]
                    size += sums[i] < bound
                if size >= 2 * rank:
                    found[p], size = _keep_least(pool, size, rank), rank
                sizes[p - first], limit = size, max(limit, found[p])
            done, leaf = next_leaf(tree, home, done, leaf, limit, tree.skip, np.int64(1), np.int64(0))
        for p in range(first, tree.stop[home]):
            found[p] = _keep_least(pools[p - first], sizes[p - first], rank)


def nearest_known(tree: Tree, known: int) -> tuple[np.ndarray, np.ndarray]:
    """For each row of the tree from `known` on: the first of the nearest rows before those, and the sum to it."""
    sums, rows = np.where(tree.rows < known, -1.0, np.inf), np.zeros(len(tree.rows), np.int64)
    lowest, leaves = lowest_per_node(tree, tree.rows), tree.leaves()
    leaves = leaves[np.maximum.reduceat(tree.rows, tree.start[leaves]) >= known]
    in_parts(
        lambda a, b: _find_known(tree, leaves[a:b], known, lowest, sums, rows, tree.leaf_buffer()),
        len(leaves),
        tree.work(),
    )
    return tree.by_row(rows)[known:], tree.by_row(sums)[known:]


@kernel
def _find_known(
    tree: Tree, leaves: np.ndarray, known: int, lowest: np.ndarray, best: np.ndarray, rows: np.ndarray, sums: np.ndarray
) -> None:
    for home in leaves:
        done = leaf = home
        while leaf >= 0:
            limit = 0.0
            for p in range(tree.start[home], tree.stop[home]):
                if tree.rows[p] < known:
                    continue
                for i in range(scan(tree, p, leaf, np.nextafter(best[p], np.inf), sums)):
                    row = tree.rows[tree.start[leaf] + i]
                    if row < known and (sums[i] < best[p] or (sums[i] == best[p] and row < rows[p])):
                        best[p], rows[p] = sums[i], row
                limit = max(limit, np.nextafter(best[p], np.inf))
            done, leaf = next_leaf(tree, home, done, leaf, limit, lowest, known, np.int64(len(best)))

"""Each point's nearest neighbours."""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import kernel
from clusterline.distances.tree import Tree, next_leaf, scan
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

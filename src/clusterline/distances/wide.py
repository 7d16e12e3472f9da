"""All near pairs in a wide Euclidean table, where boxes exclude little but matrix products are fast.

Single-precision products only screen the pairs. Any pair within their rounding error of the limit is
decided by the exact sum, so the result is the same as the tree's.
"""

import numpy as np

from clusterline.compiled import kernel
from clusterline.distances.metric import SQUARED
from clusterline.distances.pairwise import sums_to
from clusterline.distances.tree import Tree

FEWEST_COLUMNS = 17
# Denser tables go to the tree, which is quick on them and stores no pairs.
MOST_PAIRS_PER_POINT = 64


def near_pairs(tree: Tree, limit: float) -> np.ndarray | None:
    """(2, pairs) of tree positions with a sum below `limit`, each pair once; None if this way does not suit."""
    width, points = tree.columns.shape
    if width < FEWEST_COLUMNS or (tree.terms.kinds != SQUARED).any() or limit < 1e-100:
        return None
    if tree.terms.shares is not None:
        return None
    scaled = (tree.columns.T - tree.columns.mean(axis=1)) * np.sqrt(tree.terms.weights / limit)
    squares, error = np.einsum("ij,ij->i", scaled, scaled), (width + 8) * 2.0**-22
    if squares.max() > 1e30:
        return None
    # The product of a left row and a right row is a lower bound on their sum, in units of the limit.
    ends = np.column_stack([(1 - error) * squares, np.ones(points)])
    left = np.concatenate([scaled, ends], axis=1, dtype=np.float32)
    right = np.concatenate([-2 * scaled, ends[:, ::-1]], axis=1, dtype=np.float32)
    leaves, found, total = tree.leaves(), [], 0
    for i, home in enumerate(leaves):
        gaps = np.maximum(0, np.maximum(tree.low[leaves[i:]] - tree.high[home], tree.low[home] - tree.high[leaves[i:]]))
        for leaf in leaves[i:][gaps**2 @ tree.terms.weights < limit * (1 + error)]:
            bounds = left[tree.start[home] : tree.stop[home]] @ right[tree.start[leaf] : tree.stop[leaf]].T
            if not len(cells := np.flatnonzero(bounds <= 1 + error)):
                continue
            if (total := total + len(cells)) > MOST_PAIRS_PER_POINT * points:
                return None
            pairs = np.stack(np.divmod(cells, bounds.shape[1])) + tree.start[[home, leaf], None]
            near = bounds.ravel()[cells] + 2 * error * squares[pairs].sum(axis=0) < 1 - error
            _decide_rest(tree, pairs, limit, near, np.empty(1))
            found.append(pairs[:, near & (pairs[0] < pairs[1])])
    return np.concatenate(found, axis=1)


@kernel
def _decide_rest(tree: Tree, pairs: np.ndarray, limit: float, near: np.ndarray, sums: np.ndarray) -> None:
    for i in range(len(near)):
        if not near[i]:
            sums_to(tree.columns[:, pairs[0, i]], tree.columns, pairs[1, i], np.int64(1), tree.terms, sums)
            near[i] = sums[0] < limit

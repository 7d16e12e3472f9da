"""A k-d tree that works under every distance, categories included.

Nodes are numbered depth first: the left child of `node` is `node + 1`, and `skip[node]` is the first
node after its subtree. Points are known by their position in the tree; `rows` maps them back.
"""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import helper, kernel
from clusterline.distances.metric import MISMATCH, SQUARED, Distance, Terms
from clusterline.distances.pairwise import sums_to


class Tree(NamedTuple):
    columns: np.ndarray  # (columns, points)
    rows: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    skip: np.ndarray
    sibling: np.ndarray
    low: np.ndarray  # (nodes, columns): the box around a node's points
    high: np.ndarray
    terms: Terms

    def leaves(self) -> np.ndarray:
        return np.flatnonzero(self.skip == np.arange(1, len(self.skip) + 1))

    def leaf_buffer(self) -> np.ndarray:
        return np.empty(leaf_size(len(self.columns)))

    def by_row(self, by_position: np.ndarray) -> np.ndarray:
        result = np.empty_like(by_position)
        result[self.rows] = by_position
        return result

    def work(self) -> int:
        return 100 * self.columns.size


def leaf_size(width: int) -> int:
    """Boxes exclude less as columns multiply, and long vector loops pay more."""
    return 32 if width <= 3 else 128 if width <= 16 else 512


def build_tree(values: np.ndarray, distance: Distance) -> Tree:
    """Index the rows of `values`, in memory linear in their number."""
    used = np.flatnonzero(distance.used) if distance.used.any() else np.arange(1)
    points, most_leaf = len(values), leaf_size(len(used))
    columns = np.empty((len(used), points))
    for place, j in enumerate(used):
        columns[place] = values[:, j]
    terms = Terms(distance.terms.kinds[used], distance.terms.weights[used])
    # A split leaves at least an eighth of a full leaf on each side, which bounds the nodes.
    most = 16 * points // most_leaf + 2
    start, stop, skip, sibling = (np.empty(most, np.int64) for _ in range(4))
    low, high = np.empty((most, len(used))), np.empty((most, len(used)))
    tree = Tree(columns, np.arange(points), start, stop, skip, sibling, low, high, terms)
    nodes = _split_all(tree, most_leaf, np.empty(most, np.int64), np.empty((2, points + 1), np.uint32))
    per_node = ("start", "stop", "skip", "sibling", "low", "high")
    return tree._replace(**{name: getattr(tree, name)[:nodes] for name in per_node})


@helper
def term(terms: Terms, j: int, gap: float) -> float:
    """What a difference of `gap`, which is not negative, adds in column j."""
    if terms.kinds[j] == SQUARED:
        return terms.weights[j] * (gap * gap)
    return terms.weights[j] * ((gap > 0) * 1.0 if terms.kinds[j] == MISMATCH else gap)


@helper
def _fit_box(tree: Tree, node: int) -> int:
    """Set the node's box, and return the column in which it is widest."""
    widest, most = 0, -1.0
    for j in range(len(tree.columns)):
        column = tree.columns[j, tree.start[node] : tree.stop[node]]
        low = high = column[0]
        for value in column:
            low = value if value < low else low
            high = value if value > high else high
        tree.low[node, j], tree.high[node, j] = low, high
        if term(tree.terms, j, high - low) > most:
            widest, most = j, term(tree.terms, j, high - low)
    return widest


@helper
def _partition(tree: Tree, start: int, stop: int, j: int, misplaced: np.ndarray) -> int:
    """Move the points below column j's mean to the front, without branching, and count them."""
    column = tree.columns[j, start:stop]
    step = 1 + len(column) // 64
    total, seen = 0.0, 0
    for i in range(0, len(column), step):
        total, seen = total + column[i], seen + 1
    mean, below = total / seen, 0
    for i in range(len(column)):
        below += column[i] < mean
    swaps = 0
    for i in range(below):
        misplaced[0, np.uint64(swaps)] = start + i
        swaps += column[i] >= mean
    swaps = 0
    for i in range(len(column) - below):
        misplaced[1, np.uint64(swaps)] = start + below + i
        swaps += column[np.uint64(below + i)] < mean
    for cells in tree.columns:
        _swap(cells, misplaced, swaps)
    _swap(tree.rows, misplaced, swaps)
    return below


@helper
def _swap(cells: np.ndarray, pairs: np.ndarray, count: int) -> None:
    for i in range(count):
        a, b = pairs[0, i], pairs[1, i]
        cells[a], cells[b] = cells[b], cells[a]


@kernel
def _split_all(tree: Tree, most_leaf: int, stops: np.ndarray, misplaced: np.ndarray) -> int:
    stops[0] = len(tree.rows)
    nodes, start, depth = 0, 0, 1
    while depth:
        stop = stops[depth - 1]
        tree.start[nodes], tree.stop[nodes] = start, stop
        widest = _fit_box(tree, nodes)
        nodes += 1
        if stop - start <= most_leaf:
            start, depth = stop, depth - 1
            continue
        below = _partition(tree, start, stop, widest, misplaced)
        if below == 0 or below == stop - start:
            below = (stop - start) // 2
        stops[depth] = min(max(start + below, start + most_leaf // 8), stop - most_leaf // 8)
        depth += 1
    tree.sibling[0] = 0
    for node in range(nodes - 1, -1, -1):
        tree.skip[node] = node + 1
        if tree.stop[node] - tree.start[node] > most_leaf:
            right = tree.skip[node + 1]
            tree.skip[node] = tree.skip[right]
            tree.sibling[node + 1], tree.sibling[right] = right, node + 1
    return nodes


@helper
def box_gap(tree: Tree, a: int, b: int) -> float:
    """No pair of points from nodes a and b has a smaller sum."""
    total = 0.0
    for j in range(len(tree.columns)):
        total += term(tree.terms, j, max(0.0, max(tree.low[a, j] - tree.high[b, j], tree.low[b, j] - tree.high[a, j])))
    return total


@helper
def box_span(tree: Tree, a: int, b: int) -> float:
    """No pair of points from nodes a and b has a larger sum."""
    total = 0.0
    for j in range(len(tree.columns)):
        total += term(tree.terms, j, max(tree.high[a, j] - tree.low[b, j], tree.high[b, j] - tree.low[a, j]))
    return total


@helper
def scan(tree: Tree, point: int, leaf: int, limit: float, sums: np.ndarray) -> int:
    """Write the sums from a point to a leaf's points and count them; 0 if none can be below `limit`."""
    gap = 0.0
    for j in range(len(tree.columns)):
        value = tree.columns[j, point]
        gap += term(tree.terms, j, max(0.0, max(tree.low[leaf, j] - value, value - tree.high[leaf, j])))
    if gap >= limit:
        return 0
    count = tree.stop[leaf] - tree.start[leaf]
    sums_to(tree.columns[:, point], tree.columns, tree.start[leaf], count, tree.terms, sums)
    return count


@helper
def next_leaf(
    tree: Tree, home: int, done: int, leaf: int, limit: float, marks: np.ndarray, least: int, most: int
) -> tuple[int, int]:
    """Step outwards from the leaf `home` to the next leaf whose box is nearer than `limit`.

    Start with `done = leaf = home` and pass the returned pair back in, until `leaf` is -1. Subtrees
    whose mark lies from `least` to `most` are passed over.
    """
    node = tree.sibling[home] if leaf == home else leaf + 1
    while done != 0:
        other = tree.sibling[done]
        while node < tree.skip[other]:
            if least <= marks[node] <= most or box_gap(tree, home, node) >= limit:
                node = tree.skip[node]
            elif tree.skip[node] == node + 1:
                return done, node
            else:
                node += 1
        done = min(done, other) - 1
        node = tree.sibling[done]
    return done, -1


def lowest_per_node(tree: Tree, by_position: np.ndarray) -> np.ndarray:
    """The lowest value among each node's points."""
    lowest = np.empty(len(tree.skip), np.int64)
    leaves = tree.leaves()
    lowest[leaves] = np.minimum.reduceat(by_position, tree.start[leaves])
    _pass_up(tree.skip, lowest)
    return lowest


@kernel
def _pass_up(skip: np.ndarray, lowest: np.ndarray) -> None:
    for node in range(len(skip) - 1, -1, -1):
        if skip[node] != node + 1:
            lowest[node] = min(lowest[node + 1], lowest[skip[node + 1]])

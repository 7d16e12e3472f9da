"""A k-d tree that works under every distance, categories included.

Nodes are numbered depth first: the left child of `node` is `node + 1`, and `skip[node]` is the first
node after its subtree. Points are known by their position in the tree; `rows` maps them back.

Points with blanks are first parted by their pattern of blanks. In a column, a box is NaN if all its
points are blank, and unbounded if only some are.
"""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import helper, kernel
from clusterline.distances.metric import FAR, MISMATCH, SQUARED, Distance, Terms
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
    distance.terms.require_width(values.shape[1])
    terms = distance.terms.for_rows(values)
    counted = distance.used if terms.shares is None else terms.shares > 0
    used = np.flatnonzero(counted) if counted.any() else np.arange(1)
    points, most_leaf = len(values), leaf_size(len(used))
    columns = np.empty((len(used), points))
    for place, j in enumerate(used):
        columns[place] = values[:, j]
    terms = Terms(
        terms.kinds[used], terms.weights[used], None if terms.shares is None else terms.shares[used], terms.apart
    )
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
def _fit_box(tree: Tree, node: int, shares: np.ndarray | None) -> int:
    """Set the node's box, and return the column in which it is widest."""
    widest, most = 0, -1.0
    for j in range(len(tree.columns)):
        column = tree.columns[j, tree.start[node] : tree.stop[node]]
        low = high = column[0]
        for value in column:
            low = value if value < low else low
            high = value if value > high else high
        width = term(tree.terms, j, high - low)
        if shares is not None:
            blanks = 0
            for value in column:
                blanks += value != value
            if blanks == len(column):
                width = -1.0
            elif blanks:
                # The column with the most blanks goes first, so that rare patterns are parted last.
                low, high, width = -np.inf, np.inf, FAR * blanks
        tree.low[node, j], tree.high[node, j] = low, high
        if width > most:
            widest, most = j, width
    return widest


@helper
def _partition(tree: Tree, node: int, j: int, misplaced: np.ndarray) -> int:
    """Move the points below column j's mean, or those that are not blank, to the front, and count them."""
    start = tree.start[node]
    column = tree.columns[j, start : tree.stop[node]]
    step = 1 + len(column) // 64
    total, seen = 0.0, 0
    for i in range(0, len(column), step):
        total, seen = total + column[i], seen + 1
    mean, below = np.inf if tree.high[node, j] == np.inf else total / seen, 0
    for i in range(len(column)):
        below += column[i] < mean
    swaps = 0
    for i in range(below):
        misplaced[0, np.uint64(swaps)] = start + i
        swaps += not column[i] < mean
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
        widest = _fit_box(tree, nodes, tree.terms.shares)
        nodes += 1
        if stop - start <= most_leaf:
            start, depth = stop, depth - 1
            continue
        below = _partition(tree, nodes - 1, widest, misplaced)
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
def _least_sum(
    terms: Terms, shares: np.ndarray | None, low: np.ndarray, high: np.ndarray, lows: np.ndarray, highs: np.ndarray
) -> float:
    """The least sum between a point in the box from `low` to `high` and one in the box from `lows` to `highs`."""
    least, total, shared = 0.0, 0.0, 0.0
    for j in range(len(terms.weights)):
        if shares is not None:
            total += shares[j]
            if low[j] != low[j] or lows[j] != lows[j]:
                continue
            shared += shares[j]
        least += term(terms, j, max(0.0, max(low[j] - highs[j], lows[j] - high[j])))
    if shares is None:
        return least
    return least * (total / shared) if shared > 0 else terms.apart


@helper
def box_gap(tree: Tree, a: int, b: int) -> float:
    """No pair of points from nodes a and b has a smaller sum."""
    return _least_sum(tree.terms, tree.terms.shares, tree.low[a], tree.high[a], tree.low[b], tree.high[b])


@helper
def _most_sum(tree: Tree, shares: np.ndarray | None, a: int, b: int) -> float:
    most, total, shared = 0.0, 0.0, 0.0
    for j in range(len(tree.columns)):
        span = max(tree.high[a, j] - tree.low[b, j], tree.high[b, j] - tree.low[a, j])
        if shares is not None:
            total += shares[j]
            if span != span:
                continue
            if span == np.inf:
                return np.inf
            shared += shares[j]
        most += term(tree.terms, j, span)
    if shares is None:
        return most
    return most * (total / shared) if shared > 0 else tree.terms.apart


@helper
def box_span(tree: Tree, a: int, b: int) -> float:
    """No pair of points from nodes a and b has a larger sum."""
    return _most_sum(tree, tree.terms.shares, a, b)


@helper
def scan(tree: Tree, point: int, leaf: int, limit: float, sums: np.ndarray) -> int:
    """Write the sums from a point to a leaf's points and count them; 0 if none can be below `limit`."""
    cells = tree.columns[:, point]
    if _least_sum(tree.terms, tree.terms.shares, cells, cells, tree.low[leaf], tree.high[leaf]) >= limit:
        return 0
    count = tree.stop[leaf] - tree.start[leaf]
    sums_to(cells, tree.columns, tree.start[leaf], count, tree.terms, sums)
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

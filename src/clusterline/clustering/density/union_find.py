"""Disjoint sets in one array of parents."""

import numpy as np

from clusterline.compiled import helper, kernel


@helper
def find(parent: np.ndarray, point: int) -> int:
    while parent[point] != point:
        parent[point] = parent[parent[point]]
        point = parent[point]
    return point


@helper
def unite(parent: np.ndarray, a: int, b: int) -> bool:
    """Join two sets under the lower root; False if they were one already."""
    a, b = find(parent, a), find(parent, b)
    parent[max(a, b)] = min(a, b)
    return a != b


@kernel
def absorb(parent: np.ndarray, other: np.ndarray) -> None:
    """Add the unions of `other` to `parent`, and point every member straight at its root."""
    for point in range(len(parent)):
        if other[point] != parent[point]:
            unite(parent, np.int64(point), other[point])
    for point in range(len(parent)):
        parent[point] = parent[parent[point]]


def connect(points: int, pairs: np.ndarray) -> np.ndarray:
    """Each point's root, after uniting the (2, count) pairs."""
    parent = np.arange(points)
    _unite_pairs(parent, np.ascontiguousarray(pairs))
    absorb(parent, parent)
    return parent


@kernel
def _unite_pairs(parent: np.ndarray, pairs: np.ndarray) -> None:
    for i in range(pairs.shape[1]):
        unite(parent, pairs[0, i], pairs[1, i])

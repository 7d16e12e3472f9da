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

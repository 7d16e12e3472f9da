"""How alike two groupings of the same rows are."""

import numpy as np


def overlaps(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The pairs of labels that occur together, and how often. Memory does not grow with the labels' product."""
    width = int(b.max(initial=0)) + 1
    cells = a.astype(np.int64) * width + b
    if cells.max(initial=0) < len(cells):  # counting is quicker than sorting
        pairs = np.flatnonzero(counts := np.bincount(cells))
        return pairs // width, pairs % width, counts[pairs]
    pairs, counts = np.unique(cells, return_counts=True)
    return pairs // width, pairs % width, counts


def adjusted_rand(a: np.ndarray, b: np.ndarray) -> float:
    """Over the rows that are above 0 in both."""
    inside = (a > 0) & (b > 0)
    a, b = a[inside], b[inside]
    if len(a) < 2:
        return np.nan
    both, in_a, in_b = (float((n * (n - 1)).sum()) for n in (overlaps(a, b)[2], np.bincount(a), np.bincount(b)))
    if both == in_a == in_b:
        return 1.0
    chance = in_a * in_b / (len(a) * (len(a) - 1))
    return (both - chance) / ((in_a + in_b) / 2 - chance)

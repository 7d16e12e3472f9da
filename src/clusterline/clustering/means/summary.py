"""The means of a finished clustering, and its cost around them."""

import numpy as np

from clusterline.compiled import kernel


def means_and_cost(values: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, float]:
    """For labels from 1. The cost is the weighted sum of squares over the cells that are not blank."""
    means, counts, squares = np.zeros((3, labels.max() + 1, len(weights)))
    _summarise(np.require(values, np.float64, ("C", "W")), labels, means, counts, squares)
    return means[1:], float((squares.sum(axis=0) * weights).sum())


@kernel
def _summarise(
    values: np.ndarray, labels: np.ndarray, means: np.ndarray, counts: np.ndarray, squares: np.ndarray
) -> None:
    width = values.shape[1]
    for row in range(len(labels)):
        label = np.uint64(labels[row])
        for j in range(width):
            known = values[row, j] == values[row, j]
            means[label, j] += values[row, j] if known else 0.0
            counts[label, j] += known
    for cluster in range(len(means)):
        for j in range(width):
            means[cluster, j] /= counts[cluster, j]
    for row in range(len(labels)):
        label = np.uint64(labels[row])
        for j in range(width):
            gap = values[row, j] - means[label, j]
            squares[label, j] += gap * gap if gap == gap else 0.0

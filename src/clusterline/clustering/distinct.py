"""No method can make more clusters than there are distinct rows."""

from collections.abc import Callable

import numpy as np

from clusterline.errors import NoClusteringError, counted


def first_distinct(rows: np.ndarray) -> np.ndarray:
    """The positions at which each distinct row first occurs, in order."""
    rows = np.ascontiguousarray(rows + 0)  # adding 0 turns -0.0 into 0.0
    if rows.size == 0:
        return np.arange(min(1, len(rows)))
    return np.sort(np.unique(rows.view(f"V{rows[0].nbytes}").ravel(), return_index=True)[1])


def count_distinct(take: Callable[[np.ndarray], np.ndarray], rows: int, used: np.ndarray, k: int) -> int:
    """How many rows differ in the columns used, or some number from k up. Reads no more of them than it must."""
    found, start = take(np.arange(0))[:, used], 0
    while len(found) < k and start < rows:
        stop = min(rows, start + min(4 * start + 4 * k, 100_000))
        found = np.concatenate([found, take(np.arange(start, stop))[:, used]])
        found, start = found[first_distinct(found)], stop
    return len(found)


def require_distinct(take: Callable[[np.ndarray], np.ndarray], rows: int, used: np.ndarray, k: int) -> None:
    if (found := count_distinct(take, rows, used, k)) < k:
        raise NoClusteringError(
            f"k is {k}, but the table has only {counted(found, 'distinct row')}. Choose a smaller k."
        )

"""No method can make more clusters than there are distinct rows."""

from collections.abc import Callable

import numpy as np

from clusterline.errors import NoClusteringError, counted


def first_copies(rows: np.ndarray) -> np.ndarray:
    """For each row, the position of the first one with the same cells and blanks."""
    if rows.size == 0:
        return np.zeros(len(rows), np.int64)
    _, firsts, copies = np.unique(_as_bytes(rows), return_index=True, return_inverse=True)
    return firsts[copies]


def first_distinct(rows: np.ndarray) -> np.ndarray:
    """The positions at which each distinct row first occurs, in order."""
    if rows.size == 0:
        return np.arange(min(1, len(rows)))
    return np.sort(np.unique(_as_bytes(rows), return_index=True)[1])


def _as_bytes(rows: np.ndarray) -> np.ndarray:
    """One value per row, equal only for equal rows."""
    rows = np.ascontiguousarray(rows + 0)  # adding 0 turns -0.0 into 0.0
    if rows.dtype.kind == "f":
        rows[np.isnan(rows)] = np.inf  # a NaN has many spellings
    return rows.view(f"V{rows[0].nbytes}").ravel()


def with_distinct(sample: np.ndarray, values: np.ndarray, used: np.ndarray, k: int) -> np.ndarray:
    """A sample's row numbers, and more of them if it holds fewer than k distinct rows."""
    if len(sample) == len(values) or len(first_distinct(values[sample][:, used])) >= k:
        return sample
    return np.union1d(sample, first_distinct(values[:, used])[:k])


def require_distinct(take: Callable[[np.ndarray], np.ndarray], rows: int, used: np.ndarray, k: int) -> None:
    """Raise unless k of the rows differ in the columns used. Reads no more of them than it must."""
    found, start = take(np.arange(0))[:, used], 0
    while len(found) < k and start < rows:
        stop = min(rows, start + min(4 * start + 4 * k, 100_000))
        found = np.concatenate([found, take(np.arange(start, stop))[:, used]])
        found, start = found[first_distinct(found)], stop
    if len(found) < k:
        raise NoClusteringError(
            f"k is {k}, but the table has only {counted(len(found), 'distinct row')}. Choose a smaller k."
        )

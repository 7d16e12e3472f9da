"""Rows kept in blocks, column by column, so that comparing a column with a value is one vector loop."""

from typing import Any, NamedTuple

import numpy as np

from clusterline.compiled import kernel
from clusterline.machine import in_parts

# A multiple of the vector width but not of 1,024: a row's cells then fall in different cache sets.
BLOCK = 1280


class Blocks(NamedTuple):
    cells: np.ndarray  # (blocks, columns, BLOCK)
    rows: int
    levels: np.ndarray  # per column, how many codes it has; 0 for numbers

    def take(self, rows: Any) -> np.ndarray:
        return self.cells[rows // BLOCK, :, rows % BLOCK]

    def column(self, j: int) -> np.ndarray:
        return self.cells[:, j].reshape(-1)[: self.rows]


def _empty(rows: int, width: int, dtype: Any) -> np.ndarray:
    return np.zeros((-(-rows // BLOCK), width, BLOCK), dtype)


def pack_columns(columns: list[np.ndarray], levels: list[int]) -> Blocks:
    """Blocks of the narrowest type that holds every code, or of floats if a column holds numbers."""
    rows = len(columns[0])
    cells = _empty(rows, len(columns), np.min_scalar_type(max(levels) - 1) if all(levels) else np.float64)
    whole, rest = divmod(rows, BLOCK)
    for j, column in enumerate(columns):
        cells[:whole, j] = column[: whole * BLOCK].reshape(whole, BLOCK)
        cells[-1, j, :rest] = column[whole * BLOCK :]
    return Blocks(cells, rows, np.array(levels, np.int64))


def pack_small_integers(values: np.ndarray) -> tuple[Blocks, np.ndarray] | None:
    """Blocks and each column's minimum, in one pass, if no column spans more than a byte."""
    cells = _empty(len(values), values.shape[1], np.uint8)

    def part(first: int, last: int) -> tuple[np.ndarray, np.ndarray]:
        low, high = values[0].copy(), values[0].copy()
        _pack_low_bytes(values[first * BLOCK : last * BLOCK], cells[first:last], low, high)
        return low, high

    lows, highs = zip(*in_parts(part, len(cells), values.size), strict=True)
    low, high = np.min(lows, axis=0), np.max(highs, axis=0)
    spans = [int(top) - int(bottom) + 1 for bottom, top in zip(low, high, strict=True)]
    if max(spans) > 256:
        return None
    if low.any():
        cells -= low.astype(np.uint8)[:, None]  # wraps around just as the low bytes did
    return Blocks(cells, len(values), np.array(spans, np.int64)), low


@kernel
def _pack_low_bytes(values: np.ndarray, cells: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    for row in range(len(values)):
        block, i = np.uint64(row) // np.uint64(BLOCK), np.uint64(row) % np.uint64(BLOCK)
        for j in range(len(low)):
            low[j], high[j] = min(low[j], values[row, j]), max(high[j], values[row, j])
        for j in range(len(low)):
            cells[block, j, i] = values[row, j]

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
    blank: np.ndarray  # per column, whether it has blanks: NaN among numbers, and otherwise its last code
    fill: np.ndarray  # per column with blanks, its mean or its most common code

    def take(self, rows: Any) -> np.ndarray:
        """Rows that can serve as centres, which are never blank."""
        cells = self.cells[rows // BLOCK, :, rows % BLOCK]
        return np.where(self.known(cells), cells, self.fill) if self.blank.any() else cells

    def known(self, cells: np.ndarray) -> np.ndarray:
        """Which cells of these rows are not blank."""
        return np.where(self.blank & (self.levels > 0), cells != self.levels - 1, cells == cells)

    def column(self, j: int) -> np.ndarray:
        return self.cells[:, j].reshape(-1)[: self.rows]


def _empty(rows: int, width: int, dtype: Any) -> np.ndarray:
    return np.zeros((-(-rows // BLOCK), width, BLOCK), dtype)


def pack_columns(columns: list[np.ndarray], levels: list[int], blank: list[bool]) -> Blocks:
    """Blocks of the narrowest type that holds every code, or of floats if a column holds numbers."""
    rows = len(columns[0])
    cells = _empty(rows, len(columns), np.min_scalar_type(max(levels) - 1) if all(levels) else np.float64)
    whole, rest = divmod(rows, BLOCK)
    fill = np.zeros(len(columns), cells.dtype)
    for j, column in enumerate(columns):
        cells[:whole, j] = column[: whole * BLOCK].reshape(whole, BLOCK)
        cells[-1, j, :rest] = column[whole * BLOCK :]
        if blank[j]:
            fill[j] = _typical(column, levels[j])
    return Blocks(cells, rows, np.array(levels, np.int64), np.array(blank, bool), fill)


def _typical(column: np.ndarray, levels: int) -> float:
    if levels:
        return float(np.bincount(column.astype(np.intp), minlength=levels)[:-1].argmax()) if levels > 1 else 0.0
    known = column[~np.isnan(column)]
    return known.mean() if len(known) else 0.0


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
    blank, fill = np.zeros(len(spans), bool), np.zeros(len(spans), np.uint8)
    return Blocks(cells, len(values), np.array(spans, np.int64), blank, fill), low


@kernel
def _pack_low_bytes(values: np.ndarray, cells: np.ndarray, low: np.ndarray, high: np.ndarray) -> None:
    for row in range(len(values)):
        block, i = np.uint64(row) // np.uint64(BLOCK), np.uint64(row) % np.uint64(BLOCK)
        for j in range(len(low)):
            low[j], high[j] = min(low[j], values[row, j]), max(high[j], values[row, j])
        for j in range(len(low)):
            cells[block, j, i] = values[row, j]

"""Copy some of a table's columns into the layout in which kernels run along rows."""

import numpy as np

from clusterline.compiled import kernel
from clusterline.machine import in_parts

TILE = 128  # rows that are turned while they sit in the cache


def take_columns(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(positions, rows), in memory of its own."""
    values, columns = np.require(values, np.float64, ("C", "W")), np.empty((len(positions), len(values)))
    positions = np.array(positions, np.int64)
    in_parts(lambda first, stop: _turn(values, positions, first, stop, columns), len(values), columns.size)
    return columns


@kernel
def _turn(values: np.ndarray, positions: np.ndarray, first: int, stop: int, columns: np.ndarray) -> None:
    for start in range(first, stop, TILE):
        tile = values[start : min(stop, start + TILE)]
        for j in range(len(positions)):
            column, position = columns[j, start:], np.uint64(positions[j])
            for i in range(len(tile)):
                column[i] = tile[i, position]

"""Memory in the layout in which kernels run along rows."""

import math

import numpy as np

from clusterline.compiled import kernel
from clusterline.machine import in_parts

LINE = 8  # floats in a cache line
TILE = 128  # rows that are turned while they sit in the cache


def take_columns(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(positions, rows), in memory of its own."""
    values, columns = np.require(values, np.float64, ("C", "W")), aligned(len(positions), len(values))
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


def aligned(*shape: int) -> np.ndarray:
    """Empty floats that begin on a cache line. A vector that straddles two lines takes twice as long to load."""
    size = math.prod(shape)
    memory = np.empty(size + LINE)
    start = -(memory.ctypes.data // memory.itemsize) % LINE
    return memory[start : start + size].reshape(shape)

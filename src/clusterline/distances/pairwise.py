"""Distances from rows to rows. `add_terms` is the one loop in which a distance is computed."""

from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from clusterline.compiled import helper, kernel
from clusterline.distances.metric import ABSOLUTE, SQUARED, Distance, Terms
from clusterline.machine import in_parts, require_memory

CHUNK = 512


def by_column(values: np.ndarray) -> np.ndarray:
    """(columns, rows), in the one layout that kernels are compiled for."""
    return np.require(values.T, np.float64, ("C", "W"))


@helper
def sums_to(point: np.ndarray, columns: np.ndarray, start: int, count: int, terms: Terms, out: np.ndarray) -> None:
    """Write the sum of terms from `point` to each of `count` rows, scaled up for the cells that either lacks."""
    add_terms(point, columns, start, count, terms, out)
    _scale_up(point, columns, start, count, terms.shares, terms.apart, out)


@helper
def add_terms(point: np.ndarray, columns: np.ndarray, start: int, count: int, terms: Terms, out: np.ndarray) -> None:
    """As `sums_to`, but a blank simply adds nothing.

    The inner loops run along rows, so they vectorise while each sum is still added up in column order.
    """
    for i in range(count):
        out[i] = 0.0
    first = np.uint64(start)  # unsigned, or numba would test each index for wrap-around
    for j in range(len(terms.weights)):
        weight, value = terms.weights[j], point[j]
        if weight == 0 or _is_blank(value, terms.shares):
            continue
        if terms.kinds[j] == SQUARED:
            for i in range(count):
                gap = columns[j, first + np.uint64(i)] - value
                out[i] += 0.0 if _is_blank(gap, terms.shares) else weight * (gap * gap)
        elif terms.kinds[j] == ABSOLUTE:
            for i in range(count):
                gap = columns[j, first + np.uint64(i)] - value
                out[i] += 0.0 if _is_blank(gap, terms.shares) else weight * abs(gap)
        else:
            for i in range(count):
                cell = columns[j, first + np.uint64(i)]
                out[i] += weight * ((cell < value) | (cell > value))


@helper
def _is_blank(value: float, shares: np.ndarray | None) -> bool:
    # numba drops the branch for an argument that is None as it compiles.
    if shares is None:
        return False
    return value != value


@intrinsic
def _scratch(typing_context: Any) -> Any:
    """CHUNK floats on the stack, since kernels cannot allocate."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(context.get_data_type(types.float64), CHUNK)

    return types.CPointer(types.float64)(), generate


@helper
def _scale_up(
    point: np.ndarray,
    columns: np.ndarray,
    start: int,
    count: int,
    shares: np.ndarray | None,
    apart: float,
    out: np.ndarray,
) -> None:
    if shares is None:
        return
    shared: Any = _scratch()  # type: ignore[call-arg]
    for done in range(0, count, CHUNK):
        size, first, total = min(CHUNK, count - done), np.uint64(start + done), 0.0
        for i in range(size):
            shared[i] = 0.0
        for j in range(len(shares)):
            share = shares[j]
            total += share
            if point[j] == point[j]:
                for i in range(size):
                    cell = columns[j, first + np.uint64(i)]
                    shared[i] += share if cell == cell else 0.0
        sums = out[done:]
        for i in range(size):
            sums[i] = sums[i] * (total / shared[i]) if shared[i] > 0 else apart


@kernel
def _fill(points: np.ndarray, columns: np.ndarray, terms: Terms, out: np.ndarray) -> None:
    rows = columns.shape[1]
    for start in range(0, rows, CHUNK):
        for p in range(len(points)):
            sums_to(points[p], columns, start, min(CHUNK, rows - start), terms, out[p, start:])


def sums_between(points: np.ndarray, columns: np.ndarray, terms: Terms) -> np.ndarray:
    """(points, rows) sums of terms, from row-major `points` to rows laid out by `by_column`."""
    points = np.require(points, np.float64, ("C", "W"))
    terms.require_width(points.shape[1], len(columns))
    terms = terms.for_rows(points, columns)
    out = np.empty((len(points), columns.shape[1]))
    in_parts(lambda a, b: _fill(points[a:b], columns, terms, out[a:b]), len(points), out.size * len(columns) / 8)
    return out


def distance_matrix(
    values: np.ndarray, distance: Distance, remedy: str = "Use fewer rows.", stand_ins: np.ndarray | None = None
) -> np.ndarray:
    """All pairwise distances, or those from each row's stand-in to every row. Takes 8 bytes per pair of rows."""
    require_memory(8 * len(values) ** 2, f"The distance matrix of {len(values):,} rows", remedy)
    matrix = sums_between(values if stand_ins is None else stand_ins, by_column(values), distance.terms)
    return np.sqrt(matrix, out=matrix) if distance.rooted else matrix


@helper
def keep_nearer(sums: np.ndarray, count: int, centre: int, best: np.ndarray, which: np.ndarray) -> None:
    """Move to `centre` the rows that are strictly nearer to it, so that a tie goes to the earlier centre."""
    for i in range(count):
        nearer = centre == 0 or sums[i] < best[i]
        best[i] = sums[i] if nearer else best[i]
        which[i] = centre if nearer else which[i]


@kernel
def _nearest(
    centres: np.ndarray,
    columns: np.ndarray,
    terms: Terms,
    sums: np.ndarray,
    best: np.ndarray,
    which: np.ndarray,
) -> None:
    for start in range(0, len(best), CHUNK):
        count = min(CHUNK, len(best) - start)
        for centre in range(len(centres)):
            sums_to(centres[centre], columns, start, count, terms, sums)
            keep_nearer(sums, count, centre, best[start:], which[start:])


def nearest(values: np.ndarray, centres: np.ndarray, distance: Distance) -> tuple[np.ndarray, np.ndarray]:
    """Each row's nearest centre, and the sum of terms to it."""
    distance.terms.require_width(values.shape[1], centres.shape[1])
    best, which = np.empty(len(values)), np.empty(len(values), np.int64)
    centres = np.require(centres, np.float64, ("C", "W"))

    def part(start: int, stop: int) -> None:
        for first in range(start, stop, 16 * CHUNK):  # pieces small enough to transpose inside the cache
            rows = slice(first, min(stop, first + 16 * CHUNK))
            columns = by_column(values[rows])
            _nearest(
                centres, columns, distance.terms.for_rows(centres, columns), np.empty(CHUNK), best[rows], which[rows]
            )

    in_parts(part, len(values), values.size * len(centres) / 8)
    return which, best

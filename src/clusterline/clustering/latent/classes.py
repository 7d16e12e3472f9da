"""The classes' parameters, the tallies of the rows, and the M step, which makes the one from the other."""

import math
from typing import Literal, NamedTuple

import numpy as np

from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.sums import dot
from clusterline.compiled import helper, kernel

Covariance = Literal["diagonal", "tied", "full"]
KINDS: tuple[Covariance, ...] = ("diagonal", "tied", "full")
DIAGONAL, TIED, FULL = range(3)

LOG_ROOT_TAU = 0.5 * math.log(2 * math.pi)
# Rows from the whole table that every class holds, so that no answer is impossible and no count is 0.
TRACE = 1e-6
# A class needs this many rows more than it has correlated columns; it borrows the rest of its spread.
SPARE_ROWS = 4


class Classes(NamedTuple):
    """In the standardised units of a Coding. Under diagonal covariance the matrices are empty."""

    kind: int
    log_shares: np.ndarray  # (k,)
    log_chances: np.ndarray  # (k, slots), times the column's weight; 0 for a blank
    means: np.ndarray  # (k, numbers)
    log_peaks: np.ndarray  # (k, numbers): the density at the mean, given the columns before
    scales: np.ndarray  # (k, numbers): one over the standard deviation, given the columns before
    whiteners: np.ndarray  # (k, numbers, numbers): the inverse of the covariance's Cholesky factor
    precisions: np.ndarray  # (k, numbers, numbers): the inverse of the covariance


class Tallies(NamedTuple):
    """Sums over rows, each weighted by its membership. All are views of `flat`."""

    flat: np.ndarray
    sizes: np.ndarray  # (k,)
    counts: np.ndarray  # (k, slots)
    present: np.ndarray  # (k, numbers): the rows that are not blank; not kept for correlated numbers
    sums: np.ndarray  # (k, numbers)
    squares: np.ndarray  # (k, numbers, 1), or the lower triangle of products; if tied, only their total means anything


def blank_classes(table: Encoded, k: int, kind: int) -> Classes:
    width, side = table.width, 0 if kind == DIAGONAL else table.width
    shapes = [(k,), (k, len(table.shares)), (k, width), (k, width), (k, width), (k, side, side), (k, side, side)]
    return Classes(kind, *map(np.zeros, shapes))


def blank_tallies(classes: Classes) -> Tallies:
    k, width = classes.means.shape
    shapes = [(k,), classes.log_chances.shape, (k, width), (k, width), (k, width, max(1, classes.whiteners.shape[2]))]
    flat, parts, start = np.zeros(sum(map(math.prod, shapes))), [], 0
    for shape in shapes:
        parts.append(flat[start : start + math.prod(shape)].reshape(shape))
        start += math.prod(shape)
    return Tallies(flat, *parts)


def count_parameters(table: Encoded, k: int, kind: int) -> int:
    width, chances = table.width, len(table.shares) - 2 * len(table.cells.codes)
    spreads = k * width if kind == DIAGONAL else width * (width + 1) // 2 * (k if kind == FULL else 1)
    return k - 1 + k * (chances + width) + spreads


def maximise(table: Encoded, tallies: Tallies, smoothing: float, classes: Classes) -> None:
    """Write into `classes` the likeliest parameters that the floors allow."""
    cells = table.cells
    _fit_categories(tallies, cells.offsets, cells.category_weights, table.shares, smoothing + TRACE, classes)
    if classes.kind != DIAGONAL:
        floors = table.floors.shared if classes.kind == TIED else table.floors.own
        _fit_correlated(tallies, floors, table.complete, smoothing + TRACE, classes)
    elif table.width:
        _fit_independent(tallies, table.floors.own, smoothing + TRACE, classes)


@kernel
def _fit_categories(
    tallies: Tallies, offsets: np.ndarray, weights: np.ndarray, shares: np.ndarray, prior: float, classes: Classes
) -> None:
    rows = 0.0
    for size in tallies.sizes:
        rows += max(size, TRACE)
    for c in range(len(tallies.sizes)):
        classes.log_shares[c] = math.log(max(tallies.sizes[c], TRACE) / rows)
        for j in range(len(weights)):
            answers = prior
            for slot in range(offsets[j], offsets[j + 1] - 1):
                answers += max(tallies.counts[c, slot], 0.0)
            for slot in range(offsets[j], offsets[j + 1] - 1):
                count = max(tallies.counts[c, slot], 0.0) + prior * shares[slot]
                classes.log_chances[c, slot] = weights[j] * math.log(count / answers)


@helper
def _set_variance(classes: Classes, c: int, j: int, variance: float) -> None:
    classes.scales[c, j] = 1 / math.sqrt(variance)
    classes.log_peaks[c, j] = -0.5 * math.log(variance) - LOG_ROOT_TAU


@kernel
def _fit_independent(tallies: Tallies, floors: np.ndarray, prior: float, classes: Classes) -> None:
    for j in range(len(floors)):
        scatter, rows = TRACE, TRACE
        for c in range(len(tallies.sizes)):
            present = max(tallies.present[c, j], TRACE)
            classes.means[c, j] = tallies.sums[c, j] / present
            scatter += tallies.squares[c, j, 0] - tallies.sums[c, j] * classes.means[c, j]
            rows += present
        for c in range(len(tallies.sizes)):
            present = max(tallies.present[c, j], TRACE)
            borrowed = max(prior, 1 + SPARE_ROWS - present)
            own = tallies.squares[c, j, 0] - tallies.sums[c, j] * classes.means[c, j]
            _set_variance(classes, c, j, max((own + borrowed * scatter / rows) / (present + borrowed), floors[j]))


@kernel
def _fit_correlated(tallies: Tallies, floors: np.ndarray, complete: float, prior: float, classes: Classes) -> None:
    k, width = classes.means.shape
    tied, rows = classes.kind == TIED, 0.0
    scatters = classes.precisions  # a free buffer until the last step
    for c in range(k):
        rows += max(tallies.sizes[c], TRACE)
        for a in range(width):
            classes.means[c, a] = tallies.sums[c, a] / max(tallies.sizes[c], TRACE)
            for b in range(a + 1):
                scatters[c, a, b] = tallies.squares[c, a, b] - tallies.sums[c, a] * classes.means[c, b]
    for a in range(width):
        for b in range(0 if tied else a, a + 1):
            pooled = 0.0
            for c in range(k):
                pooled += scatters[c, a, b]
            for c in range(k):
                scatters[c, a, b] = pooled if tied else scatters[c, a, b]
                classes.scales[c, a] = pooled / rows  # ends on the diagonal: the variance to borrow
    for c in range(k):
        size = rows if tied else max(tallies.sizes[c], TRACE)
        needed = width + SPARE_ROWS + (k if tied else 0)
        # A few complete rows can lie in a plane that the rows with blanks cannot contradict.
        for_blanks = 2 * (1 - complete) * (1 - size * complete / (2 * needed))
        borrowed = max(prior, max(needed - size, for_blanks))
        for a in range(width):
            scatters[c, a, a] += borrowed * classes.scales[c, a]
        _factorise(scatters[c], size + borrowed, floors, classes, c)


@helper
def _factorise(scatter: np.ndarray, size: float, floors: np.ndarray, classes: Classes, c: int) -> None:
    """Cholesky's method, in place. The floors hold for each column's variance given the columns before it."""
    width, whitener = len(floors), classes.whiteners[c]
    for a in range(width):
        row = scatter[a]
        for b in range(a):
            row[b] = (row[b] / size - dot(row, scatter[b], np.int64(b))) * classes.scales[c, b]
        _set_variance(classes, c, np.int64(a), max(row[a] / size - dot(row, row, np.int64(a)), floors[a]))
        for b in range(a):
            whitener[a, b] = 0.0
        for b in range(a):
            factor = row[b] * classes.scales[c, a]
            for j in range(b + 1):
                whitener[a, j] -= factor * whitener[b, j]
        whitener[a, a] = classes.scales[c, a]
    for a in range(width):
        for b in range(a + 1):
            product = 0.0
            for j in range(a, width):
                product += whitener[j, a] * whitener[j, b]
            classes.precisions[c, a, b] = classes.precisions[c, b, a] = product

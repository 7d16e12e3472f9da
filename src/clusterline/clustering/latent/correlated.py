"""The E step for correlated numbers, on one block of rows.

A row with blanks is completed, for each class, with the values that the class expects given its other cells.
The density of the cells that it has is that of the completed row, over the peak of the blanks' own density.
"""

import math
from typing import NamedTuple

import numpy as np

from clusterline.clustering.latent.classes import LOG_ROOT_TAU, TIED, Classes, Tallies
from clusterline.clustering.sums import dot
from clusterline.compiled import helper


class Room(NamedTuple):
    """Buffers for a block of rows."""

    completed: np.ndarray  # (k, numbers, block); only the first where no row has a blank
    derived: np.ndarray  # (numbers, block)
    gaps: np.ndarray  # (block, most blanks): the columns that are blank in each row
    doubts: np.ndarray  # (block, k, most blanks squared): the covariance of those blanks, given the rest
    pulls: np.ndarray  # (numbers,)
    offsets: np.ndarray  # (numbers,)


def make_room(classes: Classes, block: int, most_blanks: int) -> Room:
    k, width = classes.means.shape
    return Room(
        np.empty((k if most_blanks else 1, width, block)),
        np.empty((width, block)),
        np.empty((block, most_blanks), np.uint64),
        np.empty((block, 1 if classes.kind == TIED else k, most_blanks**2)),
        np.empty(width),
        np.empty(width),
    )


@helper
def _invert(matrix: np.ndarray, side: int) -> float:
    """Invert a flat, positive definite matrix in place, and return the log of its determinant."""
    log_determinant, product = 0.0, 1.0
    for p in range(side):
        lead = matrix[p * side : (p + 1) * side]
        pivot, lead[p] = max(lead[p], 1e-12), 1.0
        product *= pivot
        if p % 16 == 15:
            log_determinant, product = log_determinant + math.log(product), 1.0
        inverse = 1 / pivot
        for b in range(side):
            lead[b] *= inverse
        for a in range(side):
            if a != p:
                row = matrix[a * side : (a + 1) * side]
                factor, row[p] = row[p], 0.0
                for b in range(side):
                    row[b] -= factor * lead[b]
    return log_determinant + math.log(product)


@helper
def complete(
    numbers: np.ndarray, start: int, blanks: np.ndarray, weight: float, classes: Classes, room: Room, scores: np.ndarray
) -> None:
    """Fill in the blanks of the block's rows for each class, and correct their scores."""
    k, width = classes.means.shape
    for i in range(len(blanks)):
        side, gaps, correction = 0, room.gaps[i], 0.0
        if blanks[i] == 0:
            continue
        for j in range(width):
            if numbers[j, start + i] != numbers[j, start + i]:
                gaps[side] = j
                side += 1
        for c in range(k):
            precision, doubt = classes.precisions[c], room.doubts[i, min(c, room.doubts.shape[1] - 1)]
            if c < room.doubts.shape[1]:
                for a in range(side):
                    for b in range(side):
                        doubt[np.uint64(a * side + b)] = precision[gaps[a], gaps[b]]
                correction = weight * (side * LOG_ROOT_TAU - 0.5 * _invert(doubt, np.int64(side)))
            scores[c, i] += correction
            for j in range(width):
                offset = numbers[j, start + i] - classes.means[c, j]
                room.offsets[j] = offset if offset == offset else 0.0
            for a in range(side):
                room.pulls[a] = dot(precision[gaps[a]], room.offsets, width)
            for a in range(side):
                shift = dot(doubt[a * side :], room.pulls, np.int64(side))
                room.completed[c, gaps[a], i] = classes.means[c, gaps[a]] - shift


@helper
def load(numbers: np.ndarray, start: int, count: int, room: Room) -> None:
    for rows in room.completed:
        for j in range(len(numbers)):
            column = numbers[j, start:]
            for i in range(count):
                rows[j, i] = column[i]


@helper
def _whiten(whitener: np.ndarray, rows: np.ndarray, count: int, out: np.ndarray) -> None:
    for a in range(len(whitener)):
        line = out[a]
        for i in range(count):
            line[i] = 0.0
        for four in range((a + 1) // 4):  # four columns to each store
            b = 4 * four
            p, q, r, s = whitener[a, b], whitener[a, b + 1], whitener[a, b + 2], whitener[a, b + 3]
            pp, qq, rr, ss = rows[b], rows[b + 1], rows[b + 2], rows[b + 3]
            for i in range(count):
                line[i] += (p * pp[i] + q * qq[i]) + (r * rr[i] + s * ss[i])
        for b in range(a + 1 - (a + 1) % 4, a + 1):
            p, pp = whitener[a, b], rows[b]
            for i in range(count):
                line[i] += p * pp[i]


@helper
def score_correlated(count: int, weight: float, classes: Classes, room: Room, scores: np.ndarray) -> None:
    """Add the log-density of the completed rows to each class's scores."""
    k, width = classes.means.shape
    shared = classes.kind == TIED and len(room.completed) == 1
    for c in range(k):
        if c == 0 or not shared:
            _whiten(classes.whiteners[c], room.completed[min(c, len(room.completed) - 1)], count, room.derived)
        line = scores[c]
        for a in range(width):
            mean = dot(classes.whiteners[c, a], classes.means[c], np.int64(a + 1))
            white, peak, half = room.derived[a], weight * classes.log_peaks[c, a], weight / 2
            for i in range(count):
                gap = white[i] - mean
                line[i] += peak - half * (gap * gap)


@helper
def tally_correlated(
    blanks: np.ndarray, memberships: np.ndarray, classes: Classes, room: Room, tallies: Tallies
) -> None:
    count, (k, width) = len(blanks), classes.means.shape
    shared = classes.kind == TIED and len(room.completed) == 1
    weighted = room.derived[0]
    for c in range(k):
        rows, weights, squares = room.completed[min(c, len(room.completed) - 1)], memberships[c], tallies.squares[c]
        for a in range(width):
            tallies.sums[c, a] += dot(weights, rows[a], count)
            if shared and c > 0:
                continue
            for i in range(count):
                weighted[i] = rows[a, i] * (1.0 if shared else weights[i])
            for b in range(a + 1):
                squares[a, b] += dot(weighted, rows[b], count)
        for i in range(count):
            side, gaps, doubt = blanks[i], room.gaps[i], room.doubts[i, min(c, room.doubts.shape[1] - 1)]
            for a in range(side if weights[i] > 0 else 0):
                for b in range(a + 1):
                    squares[gaps[a], gaps[b]] += weights[i] * doubt[np.uint64(a * side + b)]

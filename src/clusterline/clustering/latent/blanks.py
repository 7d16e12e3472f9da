"""Blanks among correlated numbers, on one block of rows.

For each class, a row is completed with the values that the class expects given its other cells. The density
of the cells that it has is that of the completed row, over the peak of the blanks' own density.

Each row has a small matrix to invert. They are inverted side by side, in lanes with the most blanks first,
so that the rows that have a given cell of the matrix are always the first lanes.
"""

import math
from typing import NamedTuple

import numpy as np

from clusterline.clustering.latent.classes import LOG_ROOT_TAU, TIED, Classes, Tallies
from clusterline.clustering.latent.correlated import combine
from clusterline.clustering.sums import dot
from clusterline.compiled import helper


class Lanes(NamedTuple):
    rows: np.ndarray  # (lanes,): the row of the block
    reach: np.ndarray  # (most blanks,): how many lanes have more than 0, 1, ... blanks
    gaps: np.ndarray  # (most blanks, lanes): the columns that are blank
    doubts: np.ndarray  # (k or 1, most blanks, most blanks, lanes): minus the blanks' covariance; the lower triangle
    pulls: np.ndarray  # (most blanks, lanes)
    log_peaks: np.ndarray  # (lanes,), as are the rest
    products: np.ndarray
    spare: np.ndarray


def make_lanes(classes: Classes, block: int, most_blanks: int) -> Lanes:
    matrices = 1 if classes.kind == TIED else len(classes.means)
    return Lanes(
        np.empty(block, np.uint32),
        np.empty(most_blanks, np.int64),
        np.empty((most_blanks, block), np.uint32),
        np.empty((matrices, most_blanks, most_blanks, block)),
        np.empty((most_blanks, block)),
        *np.empty((3, block)),
    )


@helper
def _line_up(numbers: np.ndarray, start: int, blanks: np.ndarray, lanes: Lanes) -> None:
    lane = 0
    for side in range(len(lanes.reach), 0, -1):
        for i in range(len(blanks)):
            if blanks[i] == side:
                found = 0
                for j in range(len(numbers)):
                    if found < side:
                        lanes.gaps[np.uint64(found), lane] = j
                    found += math.isnan(numbers[j, np.uint64(start + i)])
                lanes.rows[lane] = i
                lane += 1
        lanes.reach[side - 1] = lane


@helper
def _invert(precision: np.ndarray, lanes: Lanes, doubts: np.ndarray) -> None:
    """Sweep each lane's part of `precision`, pivot by pivot, and note the peak of its blanks' density."""
    reach, inverses, products = lanes.reach, lanes.spare, lanes.products
    for a in range(len(reach)):
        for b in range(a + 1):
            for i in range(reach[a]):
                doubts[a, b, i] = precision[lanes.gaps[a, i], lanes.gaps[b, i]]
    for i in range(reach[0]):
        lanes.log_peaks[i], products[i] = 0.0, 1.0
    for p in range(len(reach)):
        for i in range(reach[p]):
            pivot = max(doubts[p, p, i], 1e-12)
            inverses[i] = 1 / pivot
            products[i] *= pivot
            lanes.log_peaks[i] -= LOG_ROOT_TAU
        for a in range(len(reach)):
            for b in range(a + 1 if a != p and reach[a] else 0):
                cell, left, right = doubts[a, b], doubts[max(a, p), min(a, p)], doubts[max(b, p), min(b, p)]
                for i in range(reach[max(a, p)] if b != p else 0):
                    cell[i] -= left[i] * right[i] * inverses[i]
        for a in range(len(reach)):
            cell = doubts[max(a, p), min(a, p)]
            for i in range(reach[max(a, p)]):
                cell[i] = -inverses[i] if a == p else cell[i] * inverses[i]
        if p % 16 == 15 or p == len(reach) - 1:  # before a product can overflow
            for i in range(reach[p - p % 16]):
                lanes.log_peaks[i] += 0.5 * math.log(products[i])
                products[i] = 1.0


@helper
def complete(
    numbers: np.ndarray,
    start: int,
    blanks: np.ndarray,
    weight: float,
    classes: Classes,
    lanes: Lanes,
    blocks: np.ndarray,
    spare: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill the blanks of each class's block, which hold its means so far, and correct its scores."""
    _line_up(numbers, start, blanks, lanes)
    reach, gaps, rows, shifts = lanes.reach, lanes.gaps, lanes.rows, lanes.spare
    for c in range(len(blocks)):
        precision, block, doubts = classes.precisions[c], blocks[c], lanes.doubts[min(c, len(lanes.doubts) - 1)]
        if c < len(lanes.doubts):
            _invert(precision, lanes, doubts)
        for i in range(reach[0]):
            scores[c, rows[i]] -= weight * lanes.log_peaks[i]
        for j in range(len(block)):
            combine(precision[j], block, len(blanks), spare[j])
            at_mean = dot(precision[j], classes.means[c], len(block))
            for i in range(len(blanks)):
                spare[j, i] -= at_mean
        for a in range(len(reach)):
            for i in range(reach[a]):
                lanes.pulls[a, i] = spare[gaps[a, i], rows[i]]
        for a in range(len(reach)):
            for i in range(reach[a]):
                shifts[i] = 0.0
            for b in range(len(reach)):
                doubt, pulls = doubts[max(a, b), min(a, b)], lanes.pulls[b]
                for i in range(reach[max(a, b)]):
                    shifts[i] += doubt[i] * pulls[i]
            for i in range(reach[a]):
                block[gaps[a, i], rows[i]] += shifts[i]


@helper
def tally_doubts(lanes: Lanes, memberships: np.ndarray, tied: bool, tallies: Tallies) -> None:
    """The completed values vary less than the true ones would, by the blanks' covariance."""
    weights, gaps = lanes.spare, lanes.gaps
    for c in range(len(lanes.doubts)):
        doubts, squares = lanes.doubts[c], tallies.squares[c]
        for i in range(lanes.reach[0]):
            weights[i] = memberships[len(tallies.sizes) if tied else c, lanes.rows[i]]
        for a in range(len(lanes.reach)):
            for b in range(a + 1):
                for i in range(lanes.reach[a]):
                    squares[gaps[a, i], gaps[b, i]] -= weights[i] * doubts[a, b, i]

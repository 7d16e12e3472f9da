"""Lloyd's rounds from one start, ending where scikit-learn's do. Blanks add nothing to the cost or to a mean."""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.columns import aligned
from clusterline.clustering.sums import dot
from clusterline.compiled import helper, kernel
from clusterline.distances.pairwise import keep_nearer

# Rows and columns that stay in the cache while each centre is compared with them.
BLOCK, TILE = 256, 16
MOST_ROUNDS = 300


class Means(NamedTuple):
    cost: float
    labels: np.ndarray  # from 0: each row's nearest centre
    centres: np.ndarray  # (k, columns)
    gaps: np.ndarray  # each row's squared distance to that centre


class Work(NamedTuple):
    centres: np.ndarray
    labels: np.ndarray  # k stands for "not placed yet"
    gaps: np.ndarray
    sizes: np.ndarray
    totals: np.ndarray  # (k, columns)
    present: np.ndarray  # (k, columns): the mass of the cells in each total
    sums: np.ndarray  # (k, block); the last two are per row of a block as well
    which: np.ndarray
    moved: np.ndarray


def lloyd(columns: np.ndarray, masses: np.ndarray, start: np.ndarray, rounds: int, least_shift: float) -> Means:
    """Move the centres until no row changes, or until their squared shifts add up to `least_shift` or less.

    `columns` is (columns, rows), and each row counts as many times as its mass, which is at least 1.
    """
    (k, width), rows = start.shape, len(masses)
    work = Work(
        centres=np.array(start, order="C"),
        labels=np.full(rows, k),
        gaps=np.empty(rows),
        sizes=np.zeros(k + 1, np.int64),
        totals=np.zeros((k, width)),
        present=np.zeros((k, width)),
        sums=aligned(k, BLOCK),
        which=np.empty(BLOCK, np.int64),
        moved=np.empty(BLOCK, np.uint32),
    )
    return Means(_lloyd(columns, masses, work, rounds, least_shift), work.labels, work.centres, work.gaps)


@helper
def _square(gap: float) -> float:
    square = gap * gap
    return square if square > 0 else 0.0  # NaN fails the test


@helper
def _add_squares(centre: np.ndarray, columns: np.ndarray, start: int, count: int, out: np.ndarray) -> None:
    width = len(centre)
    for four in range(width // 4):  # four columns to each store
        j = 4 * four
        a, b, c, d = centre[j], centre[j + 1], centre[j + 2], centre[j + 3]
        aa, bb, cc, dd = columns[j, start:], columns[j + 1, start:], columns[j + 2, start:], columns[j + 3, start:]
        for i in range(count):
            out[i] = out[i] + _square(aa[i] - a) + _square(bb[i] - b) + _square(cc[i] - c) + _square(dd[i] - d)
    for j in range(width - width % 4, width):
        a, aa = centre[j], columns[j, start:]
        for i in range(count):
            out[i] += _square(aa[i] - a)


@helper
def _place_block(columns: np.ndarray, start: int, count: int, work: Work) -> None:
    for first in range(0, max(1, len(columns)), TILE):
        for centre in range(len(work.centres)):
            sums = work.sums[centre]
            for i in range(0 if first else count):
                sums[i] = 0.0
            _add_squares(work.centres[centre, first : first + TILE], columns[first:], start, count, sums)
            if first + TILE >= len(columns):
                keep_nearer(sums, count, centre, work.gaps[start:], work.which)


@helper
def _add_row(columns: np.ndarray, row: int, mass: float, totals: np.ndarray, present: np.ndarray) -> None:
    for j in range(len(columns)):
        known = columns[j, row] == columns[j, row]
        totals[j] += mass * columns[j, row] if known else 0.0
        present[j] += mass if known else 0.0


@helper
def _move_rows(columns: np.ndarray, masses: np.ndarray, start: int, count: int, work: Work) -> int:
    """Take the block's rows that have a new nearest centre out of the old totals and into the new."""
    labels, moves = work.labels[start:], 0
    for i in range(count):
        work.moved[np.uint64(moves)] = i
        moves += labels[i] != work.which[i]
    for first in range(0, len(columns) if moves else 0, TILE):
        tile = columns[first : first + TILE]
        for i in work.moved[:moves]:
            row, old, new = np.uint64(start + i), labels[i], work.which[i]
            _add_row(tile, row, masses[row], work.totals[new, first:], work.present[new, first:])
            if old < len(work.centres):
                _add_row(tile, row, -masses[row], work.totals[old, first:], work.present[old, first:])
    for i in work.moved[:moves]:
        work.sizes[labels[i]] -= 1
        work.sizes[work.which[i]] += 1
        labels[i] = work.which[i]
    return moves


@helper
def _refill(columns: np.ndarray, work: Work) -> bool:
    """If a cluster is empty, put its centre on the row that is worst off."""
    for centre in range(len(work.centres)):
        if work.sizes[centre] == 0:
            worst = 0
            for row in range(len(work.gaps)):
                worst = row if work.gaps[row] > work.gaps[worst] else worst
            for j in range(len(columns)):
                if columns[j, worst] == columns[j, worst]:
                    work.centres[centre, j] = columns[j, worst]
            return work.gaps[worst] > 0
    return False


@kernel
def _lloyd(columns: np.ndarray, masses: np.ndarray, work: Work, rounds: int, least_shift: float) -> float:
    rows, shift = len(masses), np.inf
    while True:
        moves = 0
        for start in range(0, rows, BLOCK):
            count = min(BLOCK, rows - start)
            _place_block(columns, start, count, work)
            moves += _move_rows(columns, masses, start, count, work)
        if _refill(columns, work):
            shift = np.inf
            continue
        if moves == 0 or shift <= least_shift or rounds == 0:
            return dot(masses, work.gaps, rows)
        rounds, shift = rounds - 1, 0.0
        for centre in range(len(work.centres)):
            for j in range(len(columns)):
                if work.present[centre, j] > 0.5:  # what is left of no mass is rounding
                    mean = work.totals[centre, j] / work.present[centre, j]
                    shift += _square(mean - work.centres[centre, j])
                    work.centres[centre, j] = mean

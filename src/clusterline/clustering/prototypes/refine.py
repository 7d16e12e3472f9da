"""One replication: give each row to its nearest centre, recompute the centres, and repeat.

Centres are never blank. So a blank code is one mismatch with every centre, which moves no row, and
`replications` takes it off the cost. A blank number adds nothing.
"""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.prototypes.blocks import BLOCK, Blocks
from clusterline.compiled import helper, kernel
from clusterline.distances.metric import Terms
from clusterline.distances.pairwise import add_terms, keep_nearer

MOST_ROUNDS = 300


class Work(NamedTuple):
    centres: np.ndarray
    labels: np.ndarray  # k stands for "not placed yet"
    sizes: np.ndarray
    tallies: np.ndarray  # per cluster: the count of each code and each number column's total and blanks
    offsets: np.ndarray  # where each column starts in a row of `tallies`
    sums: np.ndarray  # these last ones are per row of a block
    best: np.ndarray
    which: np.ndarray
    moved: np.ndarray


def refine(
    blocks: Blocks, terms: Terms | None, start: np.ndarray, epsilon: float, relative: float
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cost, labels from 0, and centres. Each label is a nearest centre, and no cluster is empty.

    The cost is infinite if the rows do not differ enough to fill every cluster.
    Without `terms` the distance is a plain count of mismatches, which is kept in bytes where it fits.
    It stops when the cost falls by less than `epsilon` plus `relative` times the cost.
    """
    k, width = start.shape
    numbers = blocks.cells.dtype == np.float64
    label_type = np.min_scalar_type(max(k, width)) if terms is None else np.dtype(np.int64)
    sum_type = label_type if terms is None else np.dtype(np.float64)
    offsets = np.concatenate([[0], np.cumsum(np.where(blocks.levels > 0, blocks.levels, 2))])
    work = Work(
        centres=np.array(start, blocks.cells.dtype, order="C"),
        labels=np.full(blocks.rows, k, label_type),
        sizes=np.zeros(k + 1, np.int64),
        tallies=np.zeros((k + 1, offsets[-1]), np.float64 if numbers else np.int32),
        offsets=offsets.astype(np.uint64),
        sums=np.empty(BLOCK, sum_type),
        best=np.empty(BLOCK, sum_type),
        which=np.empty(BLOCK, label_type),
        moved=np.empty(BLOCK, np.uint32),
    )
    cost = _refine(blocks, terms, blocks.levels if numbers else None, work, float(epsilon), float(relative))
    return cost, work.labels, work.centres


@helper
def _count_mismatches(centre: np.ndarray, block: np.ndarray, out: np.ndarray) -> None:
    for i in range(BLOCK):
        out[i] = 0
    width = len(centre)
    for four in range(width // 4):  # four columns to each store
        j = 4 * four
        a, b, c, d = centre[j], centre[j + 1], centre[j + 2], centre[j + 3]
        aa, bb, cc, dd = block[j], block[j + 1], block[j + 2], block[j + 3]
        for i in range(BLOCK):
            out[i] += (aa[i] != a) + (bb[i] != b) + (cc[i] != c) + (dd[i] != d)
    for j in range(width - width % 4, width):
        a, aa = centre[j], block[j]
        for i in range(BLOCK):
            out[i] += aa[i] != a


@helper
def _place_block(block: np.ndarray, rows: int, terms: Terms | None, work: Work) -> None:
    for centre in range(len(work.centres)):
        if terms is None:
            _count_mismatches(work.centres[centre], block, work.sums)
        else:
            add_terms(work.centres[centre], block, np.int64(0), rows, terms, work.sums)
        keep_nearer(work.sums, np.int64(BLOCK) if terms is None else rows, centre, work.best, work.which)


@helper
def _retally(block: np.ndarray, labels: np.ndarray, levels: np.ndarray | None, work: Work) -> int:
    """Update the tallies for the rows of a block that moved, and count those rows."""
    moves = 0
    for i in range(len(labels)):
        work.moved[np.uint64(moves)] = i
        moves += labels[i] != work.which[i]
    for i in work.moved[:moves]:
        old, new = work.tallies[labels[i]], work.tallies[work.which[i]]
        placed = labels[i] < len(work.centres)
        for j in range(len(block)):
            if levels is not None and levels[j] == 0:
                cell = block[j, i]
                place, amount = work.offsets[j] + np.uint64(cell != cell), cell if cell == cell else 1.0
                old[place] -= amount
                new[place] += amount
            else:
                place = work.offsets[j] + np.uint32(block[j, i])
                new[place] += 1
                if placed:
                    old[place] -= 1
        work.sizes[labels[i]] -= 1
        work.sizes[work.which[i]] += 1
        labels[i] = work.which[i]
    return moves


@helper
def _recompute_centres(blocks: Blocks, work: Work) -> None:
    """Means of numbers and modes of codes. A tie goes to the lowest code. With only blanks, a value stays."""
    for centre in range(len(work.centres)):
        for j in range(len(blocks.levels)):
            tally = work.tallies[centre, work.offsets[j] :]
            if blocks.levels[j] == 0:
                if work.sizes[centre] > tally[1]:
                    work.centres[centre, j] = tally[0] / (work.sizes[centre] - tally[1])
                continue
            mode, most = work.centres[centre, j], 0
            for code in range(blocks.levels[j] - blocks.blank[j]):
                if tally[code] > most:
                    mode, most = code, tally[code]
            work.centres[centre, j] = mode


@helper
def _is_known(blocks: Blocks, j: int, cell: float) -> bool:
    return cell == cell and not (blocks.blank[j] and blocks.levels[j] > 0 and cell == blocks.levels[j] - 1)


@helper
def _differs(blocks: Blocks, row: int, terms: Terms | None, centre: np.ndarray) -> bool:
    """Whether a row is off this centre in a cell that it has."""
    for j in range(len(centre)):
        cell = blocks.cells[row // BLOCK, j, row % BLOCK]
        gap = np.float64(cell) - centre[j]
        if _is_known(blocks, j, cell) and gap * gap * (1.0 if terms is None else terms.weights[j]) > 0:
            return True
    return False


@kernel
def _refine(
    blocks: Blocks,
    terms: Terms | None,
    levels: np.ndarray | None,
    work: Work,
    epsilon: float,
    relative: float,
) -> float:
    before, rounds, moves, empty, refills = np.inf, 0, 0, -1, 0
    while True:
        cost, farthest, far, home = 0.0, 0, 0.0, 0
        for b in range(len(blocks.cells)):
            labels = work.labels[b * BLOCK : (b + 1) * BLOCK]
            _place_block(blocks.cells[b], len(labels), terms, work)
            if empty >= 0:
                worst = work.best[0]
                for i in range(len(labels)):
                    worst = max(worst, work.best[i])
                for i in range(len(labels) if worst > far else 0):
                    if work.best[i] > far and _differs(blocks, b * BLOCK + i, terms, work.centres[work.which[i]]):
                        farthest, far, home = b * BLOCK + i, work.best[i], int(work.which[i])
                continue
            part = 0
            for i in range(len(labels)):
                part += work.best[i]
            cost += part
            moves += _retally(blocks.cells[b], labels, levels, work)
        if empty >= 0:  # that pass only looked for the row that is worst off, to refill the empty cluster
            if far == 0:
                return np.inf
            for j in range(len(blocks.levels)):
                cell = blocks.cells[farthest // BLOCK, j, farthest % BLOCK]
                work.centres[empty, j] = cell if _is_known(blocks, j, cell) else work.centres[home, j]
            empty, refills = -1, refills + 1
            if refills > MOST_ROUNDS * len(work.centres):  # a gain can vanish in rounding
                return np.inf
            continue
        for centre in range(len(work.centres)):
            empty = centre if work.sizes[centre] == 0 else empty
        if empty >= 0:
            continue
        # While only ties move, one more round makes the centres those of the final labels.
        fall, rounds = before - cost, rounds + 1
        if moves == 0 or (fall != 0 and fall < epsilon + relative * cost) or rounds == MOST_ROUNDS:
            return cost
        _recompute_centres(blocks, work)
        before, moves = cost, 0

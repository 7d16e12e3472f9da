"""The E step: score a block of rows under each class, turn the scores into memberships, and tally them."""

import math
from typing import NamedTuple

import numpy as np

from clusterline.clustering.columns import LINE, aligned
from clusterline.clustering.latent.blanks import Lanes, complete, make_lanes, tally_doubts
from clusterline.clustering.latent.categories import Bundles, add_across, score_categories, tally_categories, unbundled
from clusterline.clustering.latent.classes import DIAGONAL, TIED, Classes, Tallies, blank_tallies
from clusterline.clustering.latent.coding import Cells
from clusterline.clustering.latent.correlated import score_correlated, tally_correlated
from clusterline.clustering.sums import moments, total
from clusterline.compiled import helper, kernel
from clusterline.machine import on_threads

BLOCK = 256
# Parts are added up in order, and their size ignores the threads, so that the result does too.
PART = 32 * BLOCK
MOST_PARTS = 32
MOST_DOUBTS = 1_000_000
# A class this far behind a row's best, in log-likelihood, is lost in the rounding of their sum.
OUT_OF_REACH = -37.0

_NO_MEMBERSHIPS, _NO_LIKELIHOODS = np.empty((0, 0)), np.empty(0)


class Room(NamedTuple):
    """The buffers of one pass. The last three serve correlated numbers only."""

    tallies: Tallies
    scores: np.ndarray  # (k + 2, block): a line per class, and two to work in
    bundled: np.ndarray  # (2, k, combinations): their log-chances, and their counts
    blocks: np.ndarray  # (k, numbers, block), completed for each class; a single one if there are no blanks
    spare: np.ndarray  # (numbers, block)
    lanes: Lanes


class Expectation:
    """Passes over a table under `classes`, whose arrays may be overwritten between them."""

    def __init__(self, cells: Cells, blanks: np.ndarray, classes: Classes, bundles: Bundles | None = None) -> None:
        self._cells, self._blanks, self._classes = cells, blanks, classes
        self._bundles = bundles or unbundled(cells.codes, int(cells.offsets[-1]))
        self._most_blanks = 0 if classes.kind == DIAGONAL else int(blanks.max(initial=0))
        rows, (k, width) = len(blanks), classes.means.shape
        step = PART * max(1, math.ceil(rows / (PART * MOST_PARTS)))
        self._parts = [(start, min(rows, start + step)) for start in range(0, max(1, rows), step)]
        self._work = rows * k * (len(self._bundles.codes) + width)
        self._room = self._new_room()
        self.tallies = self._room.tallies

    def tally(self, given: np.ndarray | None = None) -> float:
        """The log-likelihood. `tallies` gets the rows' memberships, or the (k, rows) `given` in their place."""
        return self._run(given is not None, True, _NO_MEMBERSHIPS if given is None else given, _NO_LIKELIHOODS)

    def place(self) -> tuple[np.ndarray, np.ndarray]:
        """(rows, k) memberships, and each row's log-likelihood."""
        memberships, likelihoods = np.empty((len(self._classes.means), len(self._blanks))), np.empty(len(self._blanks))
        self._run(False, False, memberships, likelihoods)
        return memberships.T, likelihoods

    def _new_room(self) -> Room:
        classes, most_blanks = self._classes, self._most_blanks
        k, correlated, _ = classes.whiteners.shape
        block = min(BLOCK, len(self._blanks), MOST_DOUBTS // max(1, k * most_blanks**2))
        block = LINE * max(1, math.ceil(block / LINE))
        return Room(
            blank_tallies(classes),
            aligned(k + 2, block),
            np.empty((2, k, self._bundles.combinations)),
            aligned(k if most_blanks else 1, correlated, block),
            aligned(correlated, block),
            make_lanes(classes, block, most_blanks),
        )

    def _run(self, given: bool, tallying: bool, memberships: np.ndarray, likelihoods: np.ndarray) -> float:
        task = (self._cells, self._blanks, self._bundles, self._classes, given, tallying, memberships, likelihoods)
        if len(self._parts) == 1:
            return _expect(*task, *self._parts[0], self._room)

        def part(rows: tuple[int, int]) -> tuple[float, np.ndarray]:
            room = self._new_room()
            return _expect(*task, *rows, room), room.tallies.flat

        totals, tallies = zip(*on_threads(part, self._parts, self._work), strict=True)
        if tallying:
            self.tallies.flat[:] = sum(tallies)
        return sum(totals)


@helper
def _score_independent(cells: Cells, start: int, count: int, classes: Classes, scores: np.ndarray) -> None:
    for j in range(len(cells.numbers)):
        column, weight = cells.numbers[j, start:], cells.number_weights[j]
        for c in range(len(classes.log_shares)):
            line, mean = scores[c], classes.means[c, j]
            peak, half = weight * classes.log_peaks[c, j], weight / 2 * classes.scales[c, j] * classes.scales[c, j]
            for i in range(count):
                gap = column[i] - mean
                line[i] += peak - half * (gap * gap) if gap == gap else 0.0


@helper
def _exp(x: float) -> float:
    """For x up to 0, to 13 digits. Unlike the library's, it vectorises."""
    y = max(x, OUT_OF_REACH) * (1 / 256)
    upper = 1 / 120 + y * (1 / 720 + y * (1 / 5040 + y * (1 / 40320 + y * (1 / 362880))))
    power = 1 + y * (1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * upper))))
    for _ in range(8):
        power *= power
    return power if x > OUT_OF_REACH else 0.0


@helper
def _normalise(scores: np.ndarray, count: int) -> float:
    """Turn scores into memberships and return the log-likelihood. The last two lines get each row's peak and sum."""
    k = len(scores) - 2
    peaks, sums = scores[k], scores[k + 1]
    for i in range(count):
        peaks[i], sums[i] = -np.inf, 0.0
    for c in range(k):
        for i in range(count):
            peaks[i] = scores[c, i] if scores[c, i] > peaks[i] else peaks[i]
    for c in range(k):
        line = scores[c]
        for i in range(count):
            line[i] = _exp(line[i] - peaks[i])
            sums[i] += line[i]
    for c in range(k):
        for i in range(count):
            scores[c, i] /= sums[i]
    likelihood, product = total(peaks, count), 1.0
    for i in range(count):
        product *= sums[i]
        if product > 1e200:
            likelihood, product = likelihood + math.log(product), 1.0
    return likelihood + math.log(product)


@helper
def _tally_independent(numbers: np.ndarray, start: int, count: int, memberships: np.ndarray, tallies: Tallies) -> None:
    for j in range(len(numbers)):
        for c in range(len(tallies.sizes)):
            present, sums, squares = moments(numbers[j, start:], memberships[c], count)
            tallies.present[c, j] += present
            tallies.sums[c, j] += sums
            tallies.squares[c, j, 0] += squares


@helper
def _load(numbers: np.ndarray, start: int, count: int, means: np.ndarray, blocks: np.ndarray) -> None:
    for c in range(len(blocks)):
        for j in range(len(numbers)):
            column, mean = numbers[j, start:], means[c, j]
            for i in range(count):
                blocks[c, j, i] = column[i] if column[i] == column[i] else mean


@kernel
def _expect(
    cells: Cells,
    blanks: np.ndarray,
    bundles: Bundles,
    classes: Classes,
    given: bool,
    tallying: bool,
    memberships: np.ndarray,
    likelihoods: np.ndarray,
    first: int,
    stop: int,
    room: Room,
) -> float:
    k, likelihood = len(classes.log_shares), 0.0
    tallies, scores, bundled, blocks, spare, lanes = room
    for i in range(len(tallies.flat) if tallying else 0):
        tallies.flat[i] = 0.0
    log_chances, counts = bundled[0], bundled[1]
    for c in range(k):
        for i in range(bundles.combinations):
            log_chances[c, i] = counts[c, i] = 0.0
    add_across(bundles.members, np.int64(1), classes.log_chances, log_chances)

    for start in range(first, stop, scores.shape[1]):
        count = min(scores.shape[1], stop - start)
        for c in range(k):
            for i in range(count):
                scores[c, i] = classes.log_shares[c]
        score_categories(bundles.codes, start, count, log_chances, scores)
        if classes.kind == DIAGONAL:
            _score_independent(cells, start, count, classes, scores)
        else:
            weight = cells.number_weights[0]
            _load(cells.numbers, start, count, classes.means, blocks)
            if len(lanes.reach):
                complete(
                    cells.numbers, start, blanks[start : start + count], weight, classes, lanes, blocks, spare, scores
                )
            score_correlated(blocks, count, weight, classes, spare, scores)
        likelihood += _normalise(scores, count)

        if not tallying:
            for i in range(count):
                likelihoods[start + i] = scores[k, i] + math.log(scores[k + 1, i])
            for c in range(k):
                line = memberships[c, start:]
                for i in range(count):
                    line[i] = scores[c, i]
            continue
        for i in range(count):
            scores[k, i] = 0.0 if given else 1.0  # the row's mass in all classes together
        for c in range(k if given else 0):
            for i in range(count):
                scores[c, i] = memberships[c, start + i]
                scores[k, i] += scores[c, i]
        for c in range(k):
            tallies.sizes[c] += total(scores[c], count)
        tally_categories(bundles.codes, start, count, scores, counts)
        if classes.kind == DIAGONAL:
            _tally_independent(cells.numbers, start, count, scores, tallies)
        else:
            tally_correlated(blocks, count, scores, classes, spare, tallies)
            if len(lanes.reach):
                tally_doubts(lanes, scores, classes.kind == TIED, tallies)
    add_across(bundles.members, np.int64(0), counts, tallies.counts)
    return likelihood

"""The E step: score a block of rows under each class, turn the scores into memberships, and tally them."""

import math

import numpy as np

from clusterline.clustering.latent.categories import Bundles, add_across, score_categories, tally_categories, unbundled
from clusterline.clustering.latent.classes import DIAGONAL, FULL, Classes, Tallies, blank_tallies
from clusterline.clustering.latent.coding import Cells
from clusterline.clustering.latent.correlated import (
    Room,
    complete,
    load,
    make_room,
    score_correlated,
    tally_correlated,
)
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


class Expectation:
    """Passes over a table under `classes`, whose arrays may be overwritten between them."""

    def __init__(self, cells: Cells, blanks: np.ndarray, classes: Classes, bundles: Bundles | None = None) -> None:
        bundles = bundles or unbundled(cells.codes, int(cells.offsets[-1]))
        self._table, self._bundles, self._classes = (cells, blanks, bundles), bundles, classes
        self._rows = len(blanks)
        rows, k = len(blanks), len(classes.means)
        self._most_blanks = 0 if classes.kind == DIAGONAL else int(blanks.max(initial=0))
        self._block = max(1, min(BLOCK, rows, MOST_DOUBTS // max(1, k * self._most_blanks**2)))
        step = PART * -(-rows // (PART * MOST_PARTS)) or 1
        self._parts = [(start, min(rows, start + step)) for start in range(0, max(1, rows), step)]
        self._work = rows * k * (len(bundles.codes) + len(cells.numbers) * (2 if classes.kind == FULL else 1))
        self._buffers = self._new_buffers()
        self.tallies = self._buffers[0]

    def tally(self, given: np.ndarray | None = None) -> float:
        """The log-likelihood. `tallies` gets the rows' memberships, or the (k, rows) `given` in their place."""
        return self._run(given is not None, True, _NO_MEMBERSHIPS if given is None else given, _NO_LIKELIHOODS)

    def place(self) -> tuple[np.ndarray, np.ndarray]:
        """(rows, k) memberships, and each row's log-likelihood."""
        memberships, likelihoods = np.empty((len(self._classes.means), self._rows)), np.empty(self._rows)
        self._run(False, False, memberships, likelihoods)
        return memberships.T, likelihoods

    def _new_buffers(self) -> tuple[Tallies, np.ndarray, np.ndarray, Room | None]:
        classes = self._classes
        room = None if classes.kind == DIAGONAL else make_room(classes, self._block, self._most_blanks)
        k = len(classes.means)
        return (
            blank_tallies(classes),
            np.empty((k + 2, self._block)),
            np.empty((2, k, self._bundles.combinations)),
            room,
        )

    def _run(self, given: bool, tallying: bool, memberships: np.ndarray, likelihoods: np.ndarray) -> float:
        request = (given, tallying, memberships, likelihoods)
        if len(self._parts) == 1:
            return _expect(*self._table, *self._parts[0], self._classes, *self._buffers, *request)

        def part(rows: tuple[int, int]) -> tuple[float, np.ndarray]:
            buffers = self._new_buffers()
            return _expect(*self._table, *rows, self._classes, *buffers, *request), buffers[0].flat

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


@kernel
def _expect(
    cells: Cells,
    blanks: np.ndarray,
    bundles: Bundles,
    first: int,
    stop: int,
    classes: Classes,
    tallies: Tallies,
    scores: np.ndarray,
    bundled: np.ndarray,
    room: Room | None,
    given: bool,
    tallying: bool,
    memberships: np.ndarray,
    likelihoods: np.ndarray,
) -> float:
    k, likelihood = len(classes.log_shares), 0.0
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
        if room is None:
            _score_independent(cells, start, count, classes, scores)
        else:
            load(cells.numbers, start, count, room)
            complete(
                cells.numbers, start, blanks[start : start + count], cells.number_weights[0], classes, room, scores
            )
            score_correlated(count, cells.number_weights[0], classes, room, scores)
        likelihood += _normalise(scores, count)
        for c in range(k if given else 0):
            for i in range(count):
                scores[c, i] = memberships[c, start + i]
        if not tallying:
            for i in range(count):
                likelihoods[start + i] = scores[k, i] + math.log(scores[k + 1, i])
                for c in range(k):
                    memberships[c, start + i] = scores[c, i]
            continue
        for c in range(k):
            tallies.sizes[c] += total(scores[c], count)
        tally_categories(bundles.codes, start, count, scores, counts)
        if room is None:
            _tally_independent(cells.numbers, start, count, scores, tallies)
        else:
            tally_correlated(blanks[start : start + count], scores, classes, room, tallies)
    add_across(bundles.members, np.int64(0), counts, tallies.counts)
    return likelihood

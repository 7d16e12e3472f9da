"""Memberships from which EM starts: at random, or a change to the best fit so far. All are (k, rows)."""

import numpy as np

from clusterline.clustering.latent.climbing import Climb
from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.latent.expectation import Expectation
from clusterline.clustering.means.fitting import fit_means
from clusterline.clustering.means.seeds import draw_count, spread_seeds
from clusterline.clustering.sums import moments
from clusterline.compiled import kernel
from clusterline.distances.metric import MISMATCH, SQUARED, Terms
from clusterline.distances.pairwise import sums_between

SPARE_DIRECTIONS, POWER_ROUNDS = 5, 6
K_MEANS_STARTS = 3


def indicators(labels: np.ndarray, k: int) -> np.ndarray:
    """From labels that count from 0. A row labelled -1 is shared out by the classes' sizes."""
    memberships = (labels == np.arange(k)[:, None]).astype(float)
    if (unplaced := labels < 0).any():
        memberships[:, unplaced] = memberships.sum(axis=1, keepdims=True) / max(1, (~unplaced).sum())
    return memberships


class Starts:
    def __init__(self, table: Encoded) -> None:
        cells = table.cells
        kinds = np.repeat([SQUARED, MISMATCH], [len(cells.numbers), len(cells.codes)])
        self._table, self._columns = table, np.concatenate([np.nan_to_num(cells.numbers), cells.codes])
        self._numbers = self._columns[: table.width]
        self._terms = Terms(kinds, np.concatenate([cells.number_weights, 2 * cells.category_weights]))

    def fresh(self, number: int, k: int, rng: np.random.Generator) -> np.ndarray:
        """k-means twice. Then mostly around spread-out rows; every third is noise, which favours no shape."""
        if number == 0:
            return _by_k_means(self._leading(k, rng), k, rng)
        if number == 1 and (humps := self._humps(np.ones(len(self._table)))).any():
            return _by_k_means(self._numbers.T * humps, k, rng)
        if number % 3 < 2:
            return self._around_seeds(np.ones(len(self._table)), k, rng)
        noise = rng.random((k, len(self._table))) ** 3
        return noise / noise.sum(axis=0)

    def changed(self, number: int, best: Climb, rng: np.random.Generator) -> np.ndarray:
        """In turn: move a class, forget half of the rows, move a class in another way, forget a fifth.

        Forgetting frees the rows that stay in a class only because it was fitted to them.
        """
        if number % 2 == 0:
            return self._with_class_moved(best, number % 4 == 2, rng)
        return best.place()[0].T * (rng.random(len(self._table)) < (0.5 if number % 4 == 1 else 0.8))

    def _leading(self, k: int, rng: np.random.Generator) -> np.ndarray:
        """The rows along their k main directions, in which groups show that are faint in each of many columns.

        A category's code counts as a number here: rough, but it is only a start.
        """
        columns = self._columns - self._columns.mean(axis=1, keepdims=True)
        columns *= np.sqrt(self._terms.weights / np.maximum(np.einsum("ji,ji->j", columns, columns), 1e-9))[:, None]
        if len(columns) <= k + SPARE_DIRECTIONS:
            return columns.T
        basis = rng.normal(size=(columns.shape[1], k + SPARE_DIRECTIONS))
        for _ in range(POWER_ROUNDS):
            basis = np.linalg.qr(columns.T @ (columns @ basis))[0]
        loadings = columns @ basis
        variances, turn = np.linalg.eigh(loadings.T @ loadings)
        return (basis @ turn * np.sqrt(np.abs(variances)))[:, -k:]

    def _humps(self, masses: np.ndarray) -> np.ndarray:
        """Per number column, from 0 for a bell curve to 2 for two points. It finds telling columns among noise."""
        humps = np.empty(len(self._numbers))
        _measure_humps(self._table.cells.numbers, masses, humps)
        return humps

    def _with_class_moved(self, best: Climb, by_column: bool, rng: np.random.Generator) -> np.ndarray:
        """End a class, likely a small one, and split another, likely a large one."""
        log_shares, table = best.classes.log_shares.copy(), self._table
        sizes = np.exp(log_shares) * len(table) + 1
        ended = np.argmax(-np.log(sizes) + rng.gumbel(size=len(sizes)))
        log_shares[ended] = -np.inf
        split = np.argmax(log_shares + rng.gumbel(size=len(sizes)))
        memberships = Expectation(table.cells, table.blanks, best.classes._replace(log_shares=log_shares)).place()[0].T
        masses = memberships[split]
        if by_column and (humps := self._humps(masses)).any():
            column = self._numbers[humps.argmax()]
            halves = indicators(column * masses.sum() > (column * masses).sum(), 2)
        else:
            halves = self._around_seeds(masses, 2, rng)
        memberships[[ended, split]] = masses * halves
        return memberships

    def _around_seeds(self, masses: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        seeds = spread_seeds(self._columns, masses, self._terms, k, rng.random(draw_count(k)))
        sums = sums_between(self._columns[:, seeds].T, self._columns, self._terms)
        memberships = np.exp(sums.min(axis=0) - sums)
        return memberships / memberships.sum(axis=0)


def _by_k_means(points: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
    return indicators(fit_means(points, k, K_MEANS_STARTS, int(rng.integers(2**31))).labels, k)


@kernel
def _measure_humps(numbers: np.ndarray, masses: np.ndarray, humps: np.ndarray) -> None:
    """3, less the kurtosis, plus the squared skewness."""
    for j in range(len(numbers)):
        mass, total, _ = moments(numbers[j], masses, len(masses))
        mean, second, third, fourth = total / mass, 0.0, 0.0, 0.0
        for i in range(len(masses)):
            gap = numbers[j, i] - mean
            gap = gap if gap == gap else 0.0
            square = masses[i] * gap * gap
            second, third, fourth = second + square, third + square * gap, fourth + square * gap * gap
        hump = 3 - mass * (fourth - third * third / second) / (second * second)
        humps[j] = min(hump, 2.0) if hump > 0 and second > 1e-12 * mass else 0.0

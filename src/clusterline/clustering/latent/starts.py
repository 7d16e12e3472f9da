"""Memberships from which EM starts: at random, or a change to the best fit so far. All are (k, rows)."""

import numpy as np

from clusterline.clustering.latent.climbing import Climb
from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.latent.expectation import Expectation
from clusterline.clustering.means.fitting import fit_means
from clusterline.clustering.means.seeds import draw_count, spread_seeds
from clusterline.distances.metric import MISMATCH, SQUARED, Terms
from clusterline.distances.pairwise import sums_between

SPARE_DIRECTIONS, POWER_ROUNDS = 5, 6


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
        self._terms = Terms(kinds, np.concatenate([cells.number_weights, 2 * cells.category_weights]))

    def fresh(self, number: int, k: int, rng: np.random.Generator) -> np.ndarray:
        """First k-means. Then mostly around spread-out rows; every third is noise, which favours no shape."""
        if number == 0:
            return indicators(fit_means(self._leading(k, rng), k, 3, int(rng.integers(2**31))).labels, k)
        if number % 3 < 2:
            return self._around_seeds(np.ones(len(self._table)), k, rng)
        noise = rng.random((k, len(self._table))) ** 3
        return noise / noise.sum(axis=0)

    def changed(self, number: int, best: Climb, rng: np.random.Generator) -> np.ndarray:
        """In turn: move a class, forget half of the rows, forget a fifth.

        Forgetting frees the rows that stay in a class only because it was fitted to them.
        """
        if number % 3 == 0:
            return self._with_class_moved(best, rng)
        return best.place()[0].T * (rng.random(len(self._table)) < (0.5 if number % 3 == 1 else 0.8))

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

    def _with_class_moved(self, best: Climb, rng: np.random.Generator) -> np.ndarray:
        """End a class, likely a small one, and split another, likely a large one."""
        log_shares, table = best.classes.log_shares.copy(), self._table
        sizes = np.exp(log_shares) * len(table) + 1
        ended = np.argmax(-np.log(sizes) + rng.gumbel(size=len(sizes)))
        log_shares[ended] = -np.inf
        split = np.argmax(log_shares + rng.gumbel(size=len(sizes)))
        memberships = Expectation(table.cells, table.blanks, best.classes._replace(log_shares=log_shares)).place()[0].T
        memberships[[ended, split]] = memberships[split] * self._around_seeds(memberships[split], 2, rng)
        return memberships

    def _around_seeds(self, masses: np.ndarray, k: int, rng: np.random.Generator) -> np.ndarray:
        seeds = spread_seeds(self._columns, masses, self._terms, k, rng.random(draw_count(k)))
        sums = sums_between(self._columns[:, seeds].T, self._columns, self._terms)
        memberships = np.exp(sums.min(axis=0) - sums)
        return memberships / memberships.sum(axis=0)

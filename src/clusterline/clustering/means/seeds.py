"""Greedy k-means++: rows far from the seeds so far are the likeliest next ones."""

import numpy as np

from clusterline.compiled import kernel
from clusterline.distances.metric import Terms
from clusterline.distances.pairwise import CHUNK, sums_to


def seed_draws(k: int, starts: int, seed: int) -> np.ndarray:
    """(starts, draws) random numbers, in the order in which scikit-learn's KMeans would use them."""
    trials = 2 + int(np.log(k))
    return np.random.RandomState(seed).random_sample((starts, 1 + (k - 1) * trials))


def spread_seeds(columns: np.ndarray, terms: Terms, k: int, draws: np.ndarray) -> np.ndarray:
    """The positions of k rows, for one row of `seed_draws`. `columns` is (columns, rows), with no blanks."""
    trials = (len(draws) - 1) // max(1, k - 1)
    chosen = np.empty(k, np.int64)
    _spread(columns, terms, draws, chosen, np.empty((trials + 2, columns.shape[1])))
    return chosen


@kernel
def _spread(columns: np.ndarray, terms: Terms, draws: np.ndarray, chosen: np.ndarray, work: np.ndarray) -> None:
    rows, trials = columns.shape[1], len(work) - 2
    gaps, odds = work[trials], work[trials + 1]
    for i in range(rows):
        gaps[i], odds[i] = np.inf, i + 1.0
    drawn = 0
    for seed in range(len(chosen)):
        best, least = 0, np.inf
        for trial in range(trials if seed else 1):
            target, row, high = draws[drawn] * odds[rows - 1], 0, rows - 1
            drawn += 1
            while row < high:
                middle = (row + high) // 2
                row, high = (middle + 1, high) if odds[middle] < target else (row, middle)
            sums, total = work[trial], 0.0
            for start in range(0, rows, CHUNK):
                sums_to(columns[:, row], columns, start, min(CHUNK, rows - start), terms, sums[start:])
            for i in range(rows):
                sums[i] = min(sums[i], gaps[i])
                total += sums[i]
            if total < least:
                best, least, chosen[seed] = trial, total, row
        total = 0.0
        for i in range(rows):
            gaps[i] = work[best, i]
            total += gaps[i]
            odds[i] = total

"""Greedy k-means++: rows far from the seeds so far are the likeliest next ones."""

import numpy as np

from clusterline.clustering.sums import dot
from clusterline.compiled import kernel
from clusterline.distances.metric import Terms
from clusterline.distances.pairwise import CHUNK, sums_to


def draw_count(k: int) -> int:
    """The random numbers that one start takes: for the first seed, and for the trials of each later one."""
    return 1 + (k - 1) * (2 + int(np.log(k)))


def spread_seeds(columns: np.ndarray, masses: np.ndarray, terms: Terms, k: int, draws: np.ndarray) -> np.ndarray:
    """The positions of k rows, from draws between 0 and 1. `columns` is (columns, rows), with no blanks."""
    trials = (len(draws) - 1) // max(1, k - 1)
    chosen = np.empty(k, np.int64)
    _spread(columns, masses, terms, draws, chosen, np.empty((max(1, trials) + 2, len(masses))))
    return chosen


@kernel
def _spread(
    columns: np.ndarray, masses: np.ndarray, terms: Terms, draws: np.ndarray, chosen: np.ndarray, work: np.ndarray
) -> None:
    rows, trials = len(masses), len(work) - 2
    gaps, odds = work[trials], work[trials + 1]
    for i in range(rows):
        gaps[i] = np.inf
    drawn = 0
    for seed in range(len(chosen)):
        running = 0.0
        for i in range(rows):
            running += masses[i] * (gaps[i] if seed else 1.0)
            odds[i] = running
        best, least = 0, np.inf
        for trial in range(trials if seed else 1):
            target, row, high = draws[drawn] * running, 0, rows - 1
            drawn += 1
            while row < high:
                middle = (row + high) // 2
                row, high = (middle + 1, high) if odds[middle] < target else (row, middle)
            sums = work[trial]
            for start in range(0, rows, CHUNK):
                sums_to(columns[:, row], columns, start, min(CHUNK, rows - start), terms, sums[start:])
            for i in range(rows):
                sums[i] = sums[i] if sums[i] < gaps[i] else gaps[i]
            cost = dot(masses, sums, rows)
            if trial == 0 or cost < least:
                best, least, chosen[seed] = trial, cost, row
        for i in range(rows):
            gaps[i] = work[best, i]

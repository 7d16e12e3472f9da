"""Improve on the best start by moving a centre from where it is least missed to where it is most needed."""

import numpy as np

from clusterline.clustering.means.lloyd import MOST_ROUNDS, Means, lloyd

MOST_FAILURES = 3


def swapped(
    columns: np.ndarray, masses: np.ndarray, start: np.ndarray, least_shift: float, rng: np.random.Generator
) -> Means:
    """Swap until a few in a row have failed. With many clusters, starts seldom give each group just one centre."""
    best, failures = lloyd(columns, masses, start, 0, 0.0), 0
    while failures < MOST_FAILURES and len(start) > 2 and best.cost > 0:
        rival = lloyd(columns, masses, _swap(columns, masses, best, failures, rng), MOST_ROUNDS, least_shift)
        failures = 0 if rival.cost < best.cost * (1 - 1e-3) else failures + 1
        best = rival if rival.cost < best.cost else best
    return best


def _swap(columns: np.ndarray, masses: np.ndarray, means: Means, rank: int, rng: np.random.Generator) -> np.ndarray:
    """Merge the two clusters that cost least to merge, and seed the freed centre in a costly cluster."""
    centres, k = means.centres.copy(), len(means.centres)
    sizes, costs = np.bincount(means.labels, masses, k) + 1, masses * means.gaps
    merging = np.array([((centres - centre) ** 2).sum(axis=1) for centre in centres]) / (1 / sizes + 1 / sizes[:, None])
    np.fill_diagonal(merging, np.inf)
    kept, freed = np.unravel_index(merging.argmin(), merging.shape)
    centres[kept] = np.average(centres[[kept, freed]], axis=0, weights=sizes[[kept, freed]])
    costly = np.argsort(-np.bincount(means.labels, costs, k), kind="stable")[rank]
    odds = np.cumsum(costs * (means.labels == costly))
    seed = columns[:, np.searchsorted(odds, rng.random() * odds[-1])]
    centres[freed] = np.where(np.isnan(seed), means.centres[costly], seed)
    return centres

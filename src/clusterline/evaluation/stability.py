"""Does each cluster come back when the method sees other rows?"""

import numpy as np

from clusterline.distances.partitions import overlaps
from clusterline.evaluation.refitting import Refitter
from clusterline.table.table import Table, sample_rows


def cluster_stability(features: Table, labels: np.ndarray, refit: Refitter, resamples: int, seed: int) -> np.ndarray:
    """Per cluster, its mean Jaccard overlap with the most similar cluster of each refit."""
    rng, count = np.random.default_rng(seed), int(labels.max()) + 1
    totals, tries = np.zeros(count), np.zeros(count)
    for _ in range(resamples if count > 1 else 0):
        drawn = _resample(len(labels), refit, rng)
        rows, firsts = np.unique(drawn, return_index=True)
        tries += np.bincount(labels[rows], minlength=count) > 0
        if model := refit(features.take(drawn), int(rng.integers(2**31))):
            totals += _best_overlaps(labels[rows], model.labels[firsts], count)
    return np.divide(totals, tries, out=np.full(count, np.nan), where=tries > 0)[1:]


def _resample(rows: int, refit: Refitter, rng: np.random.Generator) -> np.ndarray:
    """Half of the rows, or a bootstrap sample where the method needs the table's own density."""
    if refit.needs_all_rows:
        return np.sort(rng.integers(rows, size=rows))
    return sample_rows(rows, refit.rows((rows + 1) // 2), rng)


def _best_overlaps(old: np.ndarray, new: np.ndarray, count: int) -> np.ndarray:
    a, b, shared = overlaps(old, new)
    best = np.zeros(count)
    np.maximum.at(best, a, (b > 0) * shared / (np.bincount(old)[a] + np.bincount(new)[b] - shared))
    return best

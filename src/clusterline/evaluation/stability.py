"""Does each cluster come back when the method sees other rows?"""

import numpy as np

from clusterline.distances.partitions import overlaps
from clusterline.evaluation.refitting import Refitter
from clusterline.table.table import Table, sample_rows


def cluster_stability(features: Table, labels: np.ndarray, refit: Refitter, resamples: int, seed: int) -> np.ndarray:
    """Per cluster, its mean Jaccard overlap with the most similar cluster of each refit."""
    count = int(labels.max()) + 1
    if count == 1:
        return np.empty(0)

    def overlaps_in(resample: int) -> tuple[np.ndarray, np.ndarray]:
        rng = np.random.default_rng([seed, resample])
        drawn = _resample(len(labels), refit, rng)
        rows, firsts = np.unique(drawn, return_index=True)
        model = refit(features.take(drawn), int(rng.integers(2**31)))
        best = _best_overlaps(labels[rows], model.labels[firsts], count) if model else np.zeros(count)
        return best, np.bincount(labels[rows], minlength=count) > 0

    cells = refit.rows(len(labels) // 2) * len(features.columns)
    totals, tries = np.sum(refit.each(overlaps_in, resamples, cells), axis=0)
    return np.divide(totals, tries, out=np.full(count, np.nan), where=tries > 0)[1:]


def _resample(rows: int, refit: Refitter, rng: np.random.Generator) -> np.ndarray:
    """Half of the rows, or a bootstrap sample where the method needs the table's own density."""
    if refit.needs_all_rows:
        drawn = np.sort(rng.integers(rows, size=rows))
        # A fixed radius needs the copies to stay as dense. Any other method could take them for tight clusters.
        return drawn if getattr(refit.settings, "eps", None) else np.unique(drawn)
    return sample_rows(rows, refit.rows((rows + 1) // 2), rng)


def _best_overlaps(old: np.ndarray, new: np.ndarray, count: int) -> np.ndarray:
    a, b, shared = overlaps(old, new)
    best = np.zeros(count)
    np.maximum.at(best, a, (b > 0) * shared / (np.bincount(old)[a] + np.bincount(new)[b] - shared))
    return best

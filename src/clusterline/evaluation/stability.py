"""Does each cluster come back when the method sees other rows?"""

import numpy as np

from clusterline.evaluation.indices import overlaps
from clusterline.evaluation.refitting import Refitter
from clusterline.table.table import Table, sample_rows

# Drawn without replacement: repeated rows would look like dense spots to DBSCAN.
SHARE = 0.8


def cluster_stability(features: Table, labels: np.ndarray, refit: Refitter, resamples: int, seed: int) -> np.ndarray:
    """Per cluster, its mean Jaccard overlap with the most similar cluster of each refit."""
    rng, count = np.random.default_rng(seed), int(labels.max()) + 1
    totals, tries = np.zeros(count), np.zeros(count)
    for _ in range(resamples if count > 1 else 0):
        rows = sample_rows(len(labels), refit.rows(int(np.ceil(SHARE * len(labels)))), rng)
        sizes = np.bincount(labels[rows], minlength=count)
        tries += sizes > 0
        if model := refit(features.take(rows), int(rng.integers(2**31))):
            old, new, shared = overlaps(labels[rows], model.labels)
            jaccard = (new > 0) * shared / (sizes[old] + np.bincount(model.labels)[new] - shared)
            best = np.zeros(count)
            np.maximum.at(best, old, jaccard)
            totals += best
    return np.divide(totals, tries, out=np.full(count, np.nan), where=tries > 0)[1:]

"""How well clusters match classes. Outliers and unlabelled rows are left out.

These equal scikit-learn's. They are computed here from counts because the expected information is
also the baseline for entropy, and because importing scikit-learn takes longer than the whole job.
"""

import numpy as np

from clusterline.distances.partitions import adjusted_rand
from clusterline.evaluation.entropy import cross_table, row_entropies, weighted_entropy
from clusterline.evaluation.scores import ClassScores, known


def expected_information(counts: np.ndarray) -> float:
    """The mean mutual information, in bits, over all shuffles of the classes."""
    rows = int(counts.sum())
    expected = 0.0
    for a, a_times in zip(*np.unique(counts.sum(axis=1), return_counts=True), strict=True):
        for b, b_times in zip(*np.unique(counts.sum(axis=0), return_counts=True), strict=True):
            if a and b:
                # A cell's count is hypergeometric; beyond this reach of its mean the chances vanish.
                mean = a * b / rows
                reach = 30 + 10 * mean**0.5
                n = np.arange(int(max(0, a + b - rows, mean - reach)), int(min(a, b, mean + reach)) + 1.0)
                steps = np.log((a - n[:-1]) * (b - n[:-1]) / (n[1:] * (rows - a - b + n[1:])))
                logs = np.concatenate([[0], np.cumsum(steps)])
                chances = np.exp(logs - logs.max())
                information = n / rows * np.log2(np.maximum(n, 1) / mean)
                expected += a_times * b_times * (chances * information).sum() / chances.sum()
    return float(expected)


def class_scores(labels: np.ndarray, classes: np.ndarray) -> ClassScores | None:
    """None if no clustered row has a class."""
    counts = cross_table(labels, classes)
    if not counts.any():
        return None
    of_classes, of_clusters = (row_entropies(counts.sum(axis=axis)[None])[0] for axis in (0, 1))
    bits, chance = weighted_entropy(counts), expected_information(counts)
    room = (of_classes + of_clusters) / 2 - chance
    return ClassScores(
        entropy=bits,
        shuffled_entropy=max(0.0, of_classes - chance),
        purity=counts.max(axis=1).sum() / counts.sum(),
        ari=known(adjusted_rand(labels, classes + 1)),
        ami=(of_classes - bits - chance) / room if room > 1e-12 else 1.0,
    )

"""How far the runs on one table agree."""

from collections.abc import Mapping

import numpy as np

from clusterline.evaluation.indices import adjusted_rand


def agreement(labels: Mapping[str, np.ndarray]) -> dict[str, dict[str, float]]:
    """The adjusted Rand index of each pair of clusterings, over the rows that both cluster."""
    names = sorted(labels)
    scores: dict[str, dict[str, float]] = {name: {} for name in names}
    for i, a in enumerate(names):
        for b in names[i:]:
            scores[a][b] = scores[b][a] = adjusted_rand(labels[a], labels[b])
    return scores

"""How far the runs on one table agree."""

from collections.abc import Mapping

import numpy as np

from clusterline.distances.partitions import adjusted_rand
from clusterline.evaluation.scores import Agreement, known


def agreement(labels: Mapping[str, np.ndarray]) -> Agreement:
    """The adjusted Rand index of each pair of clusterings, over the rows that both cluster."""
    names = sorted(labels)
    scores: dict[str, dict[str, float | None]] = {name: {} for name in names}
    for i, a in enumerate(names):
        for b in names[i:]:
            scores[a][b] = scores[b][a] = known(adjusted_rand(labels[a], labels[b]))
    return Agreement(scores=scores)


def agreement_table(found: Agreement) -> dict[str, list[str] | list[float | None]]:
    """agreement.csv."""
    return {"": list(found.scores)} | {other: [row[other] for row in found.scores.values()] for other in found.scores}

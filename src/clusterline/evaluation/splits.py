"""How clusters split as k grows: the rows that each cluster hands to each at the next k."""

from typing import NamedTuple

import numpy as np

from clusterline.evaluation.by_cluster import MOST_CLUSTERS
from clusterline.evaluation.entropy import cross_table
from clusterline.evaluation.portraits import Portrait
from clusterline.evaluation.scores import Split, known


class Step(NamedTuple):
    labels: np.ndarray
    portraits: list[Portrait]
    id: str | None = None
    silhouette: float = np.nan

    @property
    def k(self) -> int:
        return len(self.portraits)


def splits(steps: list[Step], pick: np.ndarray) -> list[Split]:
    """Of steps with the same number of clusters, the first stands for all. `pick` is the recommended labels."""
    by_k = {step.k: step for step in reversed(steps) if 0 < step.k <= MOST_CLUSTERS}
    rising = [by_k[k] for k in sorted(by_k)]
    if len(rising) < 2:
        return []
    return [
        Split(
            k=step.k,
            id=step.id,
            sizes=np.bincount(step.labels)[1:].tolist(),
            descriptions=[portrait.description for portrait in step.portraits],
            silhouette=known(step.silhouette),
            flows=[] if before is None else cross_table(before.labels, step.labels - 1).tolist(),
            in_pick=cross_table(step.labels, pick - 1)[:, :MOST_CLUSTERS].tolist(),
        )
        for before, step in zip([None, *rising], rising, strict=False)
    ]

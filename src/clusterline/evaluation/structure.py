"""Are the clusters better separated than what the same method finds in structureless tables?

Two measures, because compact clusters and winding ones show differently: the silhouette, and the
leak, which is the share of links between near neighbours that cross a cluster border, over the share
that random labels would give.
"""

from typing import Any

import numpy as np

from clusterline.clustering.model import Model
from clusterline.distances.metric import Distance
from clusterline.distances.neighbours import nearest_neighbours
from clusterline.distances.tree import build_tree
from clusterline.evaluation.reference import Structureless
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.silhouette import silhouette
from clusterline.table.table import Table, sample_rows

ROWS, NEIGHBOURS = 2000, 10
# A silhouette must beat the references' mean by this many of their deviations, and by the margin.
DEVIATIONS, MARGIN = 3, 0.03
# A leak must be under the limit, and under this share of the lowest among the references.
LEAK_LIMIT, LEAK_SHARE = 0.03, 1 / 3
# One cluster with a few stray rows beside it is not structure.
SMALLEST_REST = 0.03


def structureless_like(features: Table, distance: Distance, seed: int) -> Structureless:
    return Structureless(features.take(sample_rows(len(features), 5000, seed)), distance)


def compare_with_references(
    features: Table, model: Model, source: Structureless, refit: Refitter, references: int, seed: int
) -> dict[str, Any]:
    """The two measures for the table and its references, and `found`: by which, if any, it stands out."""
    rng, rows = np.random.default_rng(seed), refit.rows(len(features), ROWS)
    own_silhouette, own_leak = _measures(features, model, min(rows, ROWS), seed)
    others = []
    for _ in range(references if len(model.centres) > 1 else 0):
        table = source.draw(rows, rng)
        others.append(_measures(table, refit(table, int(rng.integers(2**31))), ROWS, seed))
    silhouettes, leaks = np.array(others or [(0, 1)] * 2).T
    noise = max(silhouettes.std(ddof=1), 0.1 / rows**0.5)  # a few references can agree by luck
    needed = silhouettes.mean() + max(MARGIN, DEVIATIONS * noise)
    sizes = np.bincount(model.labels, minlength=2)[1:]
    found = None
    if sizes[1:].sum() >= SMALLEST_REST * len(features):
        if own_silhouette > needed:
            found = "silhouette"
        elif own_leak < min(LEAK_LIMIT, LEAK_SHARE * leaks.min()) and rows >= 10 * NEIGHBOURS:
            found = "leak"
    return {
        "found": found,
        "silhouette": own_silhouette,
        "reference_silhouette": silhouettes.mean(),
        "needed_silhouette": needed,
        "leak": own_leak,
        "reference_leak": leaks.mean(),
    }


def _measures(table: Table, model: Model | None, most: int, seed: int) -> tuple[float, float]:
    """Without two clusters there is no separation: a silhouette of 0 and a leak of 1."""
    if model is None:
        return 0.0, 1.0
    rows = sample_rows(len(table), most, seed)
    values, labels = table.values[rows], model.labels[rows]
    if len(np.unique(labels[labels > 0])) < 2:
        return 0.0, 1.0
    score, _ = silhouette(values, labels, model.distance, most, seed)
    values, labels = values[labels > 0], labels[labels > 0]
    tree = build_tree(values, model.distance)
    near, labels = nearest_neighbours(tree, min(NEIGHBOURS + 1, len(labels))).points[:, 1:], labels[tree.rows]
    by_chance = 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()
    return score, float((labels[near] != labels[:, None]).mean() / by_chance)

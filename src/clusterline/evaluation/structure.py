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

Sample = tuple[np.ndarray, np.ndarray, Distance]  # rows, their labels, and the distance

ROWS, NEIGHBOURS = 2000, 10
# A silhouette must beat the references' mean by this many of their deviations, and by the margin.
DEVIATIONS, MARGIN = 3, 0.03
# Below this silhouette, clusters overlap so much that the structure is called weak.
CLEAR = 0.25
# A leak must be under the limit, and under this share of the lowest among the references.
LEAK_LIMIT, LEAK_SHARE = 0.03, 1 / 3
# One cluster with a few stray rows beside it is not structure.
SMALLEST_REST = 0.03


def structureless_like(features: Table, distance: Distance, seed: int) -> Structureless:
    return Structureless(features.take(sample_rows(len(features), 5000, seed)), distance)


def compare_with_references(
    features: Table, model: Model, source: Structureless, refit: Refitter, references: int, seed: int
) -> dict[str, Any]:
    """The measures for the table and its references, and `found`: "silhouette", "leak", "weak" or None."""
    # The time grows with columns times rows squared.
    most = int(np.clip((1e8 / len(features.columns)) ** 0.5, 500, ROWS))
    rng, rows = np.random.default_rng(seed), refit.rows(len(features), most)
    own, others = _sample(features, model, min(rows, most), seed), []
    for _ in range(references):
        table = source.draw(rows, rng)
        others.append(_sample(table, refit(table, int(rng.integers(2**31))), most, seed))
    score, *scores = (silhouette(*one, most, seed)[0] if one else 0.0 for one in (own, *others))
    noise = max(float(np.std(scores, ddof=1)), 0.1 / rows**0.5)  # a few references can agree by luck
    needed = max(float(np.mean(scores)), 0) + max(MARGIN, DEVIATIONS * noise)
    result = {"found": None, "silhouette": score, "reference_silhouette": np.mean(scores), "needed_silhouette": needed}
    if np.bincount(model.labels)[2:].sum() < SMALLEST_REST * len(features):
        return result
    if score > max(needed, CLEAR):
        return result | {"found": "silhouette"}
    if rows >= 10 * NEIGHBOURS and (leak := _leak(own)) < LEAK_LIMIT:
        leaks = [_leak(other) for other in others]
        if leak < LEAK_SHARE * min(leaks):
            return result | {"found": "leak", "leak": leak, "reference_leak": np.mean(leaks)}
    return result | {"found": "weak" if score > needed else None}


def _sample(table: Table, model: Model | None, most: int, seed: int) -> Sample | None:
    """Some clustered rows; None without two clusters, which counts as a silhouette of 0 and a leak of 1."""
    if model is None:
        return None
    rows = sample_rows(len(table), most, seed)
    rows = rows[model.labels[rows] > 0]
    return (table.values[rows], model.labels[rows], model.distance) if len(set(model.labels[rows])) > 1 else None


def _leak(sample: Sample | None) -> float:
    if sample is None:
        return 1.0
    values, labels, distance = sample
    tree = build_tree(values, distance)
    near, labels = nearest_neighbours(tree, min(NEIGHBOURS + 1, len(labels))).points[:, 1:], labels[tree.rows]
    by_chance = 1 - ((np.bincount(labels) / len(labels)) ** 2).sum()
    return float((labels[near] != labels[:, None]).mean() / by_chance)

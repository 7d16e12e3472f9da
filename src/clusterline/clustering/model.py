"""What every method returns, and the one way in which clusters are numbered."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clusterline.distances.metric import MISMATCH, Distance

OUTLIER = 0


@dataclass(frozen=True)
class Rule:
    """All that is needed to place a row: the nearest anchor, or with `eps` the first group in reach.

    Groups are the clusters in the order in which the fit broke ties, so renumbering moves no row.
    """

    distance: Distance
    anchors: np.ndarray  # (anchors, columns): the centres, or DBSCAN's core points
    groups: np.ndarray  # each anchor's group, from 0
    numbers: np.ndarray  # each group's cluster number
    eps: float | None = None

    def assign(self, rows: np.ndarray) -> np.ndarray:
        # Imported here so that jobs which only read a model do not pay for numba.
        if self.eps is None:
            from clusterline.distances.pairwise import nearest

            return self.numbers[self.groups[nearest(rows, self.anchors, self.distance)[0]]]
        from clusterline.clustering.density.cores import groups_in_reach

        groups = groups_in_reach(rows, self.anchors, self.groups, self.distance, self.eps)
        return np.append(self.numbers, OUTLIER)[groups]


@dataclass(frozen=True)
class Model:
    labels: np.ndarray  # per row: 0 for outliers, then from 1, largest cluster first
    cost: float  # NaN where the method minimises nothing
    centres: np.ndarray  # (clusters, columns), in the units of the features
    rule: Rule
    details: dict[str, Any] = field(default_factory=dict)  # plain values, such as eps or the medoids' rows
    tables: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # what the fit saw, by column

    @property
    def distance(self) -> Distance:
        return self.rule.distance

    def assign(self, rows: np.ndarray) -> np.ndarray:
        """Cluster numbers for rows that were prepared like the features of the fit."""
        return self.rule.assign(rows)


def number_clusters(groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Labels and each group's number: largest first, ties by first row. Group -1 becomes the outliers."""
    sizes = np.bincount(groups.astype(np.intp) + 1, minlength=count + 1)[1:]
    first = np.full(count + 1, len(groups))
    if len(np.unique(sizes)) < count:
        np.minimum.at(first, groups.astype(np.intp), np.arange(len(groups)))
    numbers = np.zeros(count + 1, np.int64)
    numbers[np.lexsort((first[:count], -sizes))] = np.arange(1, count + 1)
    return numbers[groups], numbers[:count]


def centre_model(groups: np.ndarray, anchors: np.ndarray, distance: Distance, cost: float, **details: Any) -> Model:
    """The model of a method that gives each row to its nearest anchor."""
    labels, numbers = number_clusters(groups, len(anchors))
    rule = Rule(distance, anchors, np.arange(len(anchors)), numbers)
    return Model(labels, float(cost), anchors[np.argsort(numbers)], rule, details)


def centres_of(values: np.ndarray, labels: np.ndarray, distance: Distance) -> np.ndarray:
    """Each cluster's means, or its most common values in the columns that the distance only matches."""
    sizes = np.bincount(labels, minlength=1)
    centres = np.empty((len(sizes), values.shape[1]))
    for j, kind in enumerate(distance.terms.kinds):
        if kind == MISMATCH:
            levels, codes = np.unique(values[:, j], return_inverse=True)
            cells, counts = np.unique(labels * len(levels) + codes, return_counts=True)
            cells = cells[np.lexsort((-counts, cells // len(levels)))]
            clusters, first = np.unique(cells // len(levels), return_index=True)
            centres[clusters, j] = levels[cells[first] % len(levels)]
        else:
            centres[:, j] = np.bincount(labels, values[:, j]) / np.maximum(sizes, 1)
    return centres[1:]

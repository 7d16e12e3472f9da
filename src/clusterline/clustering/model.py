"""What every method returns, and the one way in which clusters are numbered."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from pydantic import Field

from clusterline.clustering.rules import NearestRule, Rule
from clusterline.distances.metric import MISMATCH, Distance, has_blanks
from clusterline.records import Record

# "mean" only sums a cluster up: rows are not placed by it, and it may lie outside a winding cluster.
Centre = Literal["centroid", "medoid", "core", "prototype", "mean"]

BLOCK_CELLS = 100_000  # summed at a time, so that a wide table needs no call per column


class Search(Record):
    """What a DBSCAN search was asked, and the range of eps that scores like its winner."""

    objective: str
    eps_range: tuple[float, float | None]  # None: without an upper end
    on_grid: bool
    min_points_tried: tuple[int, int]
    cluster_limits: tuple[int, int]
    max_outliers: float


class Details(Record):
    """What a fit can tell beyond its labels. Each method fills in the parts that it has."""

    centre: Centre = "mean"
    notes: list[str] = Field(default_factory=list)
    approximate: bool = False
    saw_classes: bool = False  # the label guided the fit
    medoids: list[int] | None = None  # rows of the features, from 0; cluster 1 first
    eps: float | None = None
    min_points: int | None = None
    min_cluster_size: int | None = None
    search: Search | None = None
    log_likelihood: float | None = None
    bic: float | None = None  # lower is better
    covariance: str | None = None
    reason: str | None = None  # why this clustering was chosen among others
    agreement: dict[str, float] = Field(default_factory=dict)  # per method tried, its ARI with the result
    carrying: list[str] = Field(default_factory=list)  # the columns that carry the groups


@dataclass(frozen=True)
class Model:
    labels: np.ndarray  # per row: 0 for outliers, then from 1, largest cluster first
    cost: float  # NaN where the method minimises nothing
    centres: np.ndarray  # (clusters, columns), in the units of the features; NaN where no member has a value
    distance: Distance  # by which the clustering is scored
    rule: Rule
    details: Details = field(default_factory=Details)
    probability: np.ndarray | None = None  # per row, that of its own cluster
    tables: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # what the fit saw, by column
    ladder: dict[int, np.ndarray] = field(default_factory=dict)  # the labels that other k would give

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


def spread_labels(labels: np.ndarray, answered: np.ndarray) -> np.ndarray:
    """The labels of the rows with answers, and 0 for the others."""
    if len(labels) == len(answered):
        return labels
    everyone = np.zeros(len(answered), np.int64)
    everyone[answered] = labels
    return everyone


def centre_model(groups: np.ndarray, anchors: np.ndarray, distance: Distance, cost: float, centre: Centre) -> Model:
    """The model of a method that gives each row to its nearest anchor."""
    labels, numbers = number_clusters(groups, len(anchors))
    rule = NearestRule(distance, anchors, np.arange(len(anchors)), numbers)
    return Model(labels, float(cost), anchors[np.argsort(numbers)], distance, rule, Details(centre=centre))


def centres_of(values: np.ndarray, labels: np.ndarray, distance: Distance) -> np.ndarray:
    """Each cluster's means, or its most common values in the columns that the distance only matches.

    Blanks are left out, and a cell is NaN where the whole cluster is blank.
    """
    count, matched = int(labels.max(initial=0)) + 1, distance.terms.kinds == MISMATCH
    centres = np.full((count, values.shape[1]), np.nan)
    numbers, step = np.flatnonzero(~matched), max(1, BLOCK_CELLS // max(1, len(values)))
    for first in range(0, len(numbers), step):
        block = numbers[first : first + step]
        centres[:, block] = _means(values[:, block], labels, count)
    for j in np.flatnonzero(matched):
        if (known := ~np.isnan(values[:, j])).any():
            clusters, modes = _modes(values[known, j], labels[known])
            centres[clusters, j] = modes
    return centres[1:]


def _means(values: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """(count, columns), added in the order of the rows, so that no digit depends on the block or on threads."""
    width, cells = values.shape[1], values.T.ravel()
    owners = (labels + count * np.arange(width)[:, None]).ravel()
    if has_blanks(cells):
        known = ~np.isnan(cells)
        cells, owners = cells[known], owners[known]
    totals, counts = np.bincount(owners, cells, width * count), np.bincount(owners, minlength=width * count)
    return np.divide(totals, counts, out=np.full(len(totals), np.nan), where=counts > 0).reshape(width, count).T


def _modes(column: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The labels that occur, and each one's most common value; the lowest among ties."""
    levels = np.unique(column)
    cells, counts = np.unique(labels * len(levels) + np.searchsorted(levels, column), return_counts=True)
    cells = cells[np.lexsort((-counts, cells // len(levels)))]
    clusters, first = np.unique(cells // len(levels), return_index=True)
    return clusters, levels[cells[first] % len(levels)]

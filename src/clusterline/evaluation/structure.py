"""Do the clusters stand further apart than those that the same method finds in tables without groups?"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clusterline.clustering.model import Model
from clusterline.distances.gaps import NEIGHBOURS, NO_GAP, leak, separations, sphered, typical
from clusterline.evaluation.margins import many_valued
from clusterline.evaluation.reference import Structureless, several_valued
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.verdict import Gaps
from clusterline.features.embedding import components, embed
from clusterline.table.table import Table, sample_rows

ROWS, FEWEST_ROWS = 2000, 500
# The separation must beat every reference's by this share, plus the second over the root of the rows.
MARGIN, CHANCE = 0.04, 1.0
# A leak must be under the limit, and under this share of the lowest among the references.
LEAK_LIMIT, LEAK_SHARE = 0.03, 1 / 3
# One cluster with a few stray rows beside it is not structure.
SMALLEST_REST = 0.03
MOST_CLUSTERS, MAIN_DIRECTIONS = 50, 10


class Separation(NamedTuple):
    overall: float  # the clusters' geometric mean, by size; 0 without two clusters
    by_cluster: np.ndarray


@dataclass(frozen=True)
class Sample:
    """A table, and the part of it on which gaps are measured."""

    table: Table
    rows: np.ndarray
    weights: np.ndarray

    @cached_property
    def points(self) -> np.ndarray:
        return embed(self.table.take(self.rows), self.weights).points

    @cached_property
    def main(self) -> np.ndarray | None:
        """The main directions, if every column is a measurement; along a scale's steps any gap could be found."""
        used = self.weights > 0
        measured = many_valued(self.table.values[self.rows][:, used]) & ~self.table.categorical[used]
        return components(self.points, MAIN_DIRECTIONS) if measured.all() else None

    def separation(self, labels: np.ndarray) -> Separation:
        labels = labels[self.rows]
        clusters = np.unique(labels[labels > 0])[:MOST_CLUSTERS]
        if len(clusters) < 2:
            return Separation(0.0, np.empty(0))
        groups, stray = np.searchsorted(clusters, labels), ~np.isin(labels, clusters)
        if stray.any():  # leaving out the rows between clusters would make gaps where there are none
            centres = np.array([self.points[labels == cluster].mean(axis=0) for cluster in clusters])
            groups[stray] = ((centres**2).sum(axis=1) - 2 * self.points[stray] @ centres.T).argmin(axis=1)
        apart = separations(self.points, groups)
        if self.main is not None:  # long, thin clusters can lie side by side with their centres askew
            apart = np.maximum(apart, separations(sphered(self.main, groups), groups))
        return Separation(typical(apart, groups), apart)

    def leak(self, model: Model | None, labels: np.ndarray) -> float:
        """1 without two clusters."""
        rows = self.rows[labels[self.rows] > 0]
        if model is None or len(np.unique(labels[rows])) < 2:
            return 1.0
        return leak(self.table.values[rows], labels[rows], model.distance)


class References:
    """A table's structureless twins, which all of a run's clusterings are compared with."""

    def __init__(self, features: Table, weights: np.ndarray, refit: Refitter, count: int, seed: int) -> None:
        most = int(np.clip((1e8 / len(features.columns)) ** 0.5, FEWEST_ROWS, ROWS))
        rows, rng = refit.rows(len(features), most), np.random.default_rng(seed)
        self.own = Sample(features, sample_rows(len(features), min(rows, max(most, 10 * (refit.k or 0))), rng), weights)
        like = features.take(self.own.rows)
        sources = [Structureless(like), *([Structureless(like, choices=True)] if len(several_valued(like)) else [])]
        tables = (sources[i % len(sources)].draw(rows, rng) for i in range(count))
        self.twins = [Sample(table, sample_rows(rows, len(like), rng), weights) for table in tables]
        self.seed = seed

    def compare(self, model: Model, labels: np.ndarray, refit: Refitter) -> Gaps:
        """`labels` are the model's, for the rows of the table that was given."""
        refits = refit.each(
            lambda i: refit(self.twins[i].table, self.seed + i), len(self.twins), self.twins[0].table.values.size
        )
        others = [(twin, other) for twin, other in zip(self.twins, refits, strict=True) if other]
        found = [twin.separation(other.labels).overall for twin, other in others]
        # Where the method finds no clusters in a twin, a cut through an even spread stands in for them.
        highest = max(found) if len(found) == len(self.twins) and all(found) else max([NO_GAP, *found])
        separation = self.own.separation(labels)
        gaps = Gaps(
            separation=separation.overall,
            reference_separation=highest,
            needed_separation=highest * (1 + MARGIN + CHANCE / len(self.own.rows) ** 0.5),
            touching=int((separation.by_cluster <= highest).sum()),
            lopsided=bool(np.bincount(labels)[2:].sum() < SMALLEST_REST * len(labels)),
        )
        if gaps.lopsided:
            return gaps
        if gaps.separation > gaps.needed_separation:
            return gaps.model_copy(update={"found": "separation"})
        if len(self.own.rows) < 10 * NEIGHBOURS or (own := self.own.leak(model, labels)) >= LEAK_LIMIT:
            return gaps
        lowest = min([1.0, *(twin.leak(other, other.labels) for twin, other in others)])
        evidence = "leak" if own < LEAK_SHARE * lowest else None
        return gaps.model_copy(update={"leak": own, "reference_leak": lowest, "found": evidence})

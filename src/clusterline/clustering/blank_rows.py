"""Rows that are left out of a fit, or completed for it, and how its model comes to cover them as they are."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from clusterline.clustering.model import Model, centres_of, spread_labels
from clusterline.clustering.rules import AnsweredRule, CompletingRule
from clusterline.distances.donors import Donors
from clusterline.distances.metric import Distance, answered_rows
from clusterline.errors import NoClusteringError, counted
from clusterline.table.table import Table


@dataclass(frozen=True)
class Answered:
    """The rows that have a cell of some weight."""

    table: Table
    marks: np.ndarray  # per row of the whole table, whether it is among them
    weighted: np.ndarray  # per column

    @classmethod
    def among(cls, features: Table, distance: Distance) -> Self | None:
        """None if every column has weight, since a table holds no row without a cell."""
        terms = distance.terms  # Gower gives a constant column no weight, but it keeps its share
        if (weighted := (terms.weights if terms.shares is None else terms.shares) > 0).all():
            return None
        marks = answered_rows(features.values, weighted)
        if not marks.any():
            raise NoClusteringError("every column with a weight above 0 is blank.")
        return cls(features if marks.all() else features.take(np.flatnonzero(marks)), marks, weighted)

    def on_all_rows(self, model: Model) -> Model:
        """A model of these rows as one of the whole table, in which the others are outliers."""
        model, rows = replace(model, rule=AnsweredRule(self.weighted, model.rule)), np.flatnonzero(self.marks)
        if len(rows) == len(self.marks):
            return model
        note = f"No cluster for {counted(len(self.marks) - len(rows), 'row')} with cells only in columns of weight 0."
        details, probability = model.details, None
        medoids = None if details.medoids is None else rows[details.medoids].tolist()
        if model.probability is not None:
            probability = np.full(len(self.marks), np.nan)
            probability[rows] = model.probability
        return replace(
            model,
            labels=spread_labels(model.labels, self.marks),
            probability=probability,
            ladder={k: spread_labels(labels, self.marks) for k, labels in model.ladder.items()},
            details=details.model_copy(update={"medoids": medoids, "notes": [*details.notes, note]}),
        )


def on_own_cells(model: Model, values: np.ndarray, donors: Donors) -> Model:
    """A model of completed rows as one of the rows themselves: its centres hold no borrowed cell."""
    note = (
        f"{counted(len(donors.thin(values)), 'row')} with many blanks could have linked clusters that lie apart. "
        "Where a fuller row is similar, its cells stood in for the blanks."
    )
    return replace(
        model,
        centres=centres_of(values, model.labels, donors.distance),
        distance=donors.distance,
        rule=CompletingRule(donors, model.rule),
        details=model.details.model_copy(update={"notes": [*model.details.notes, note]}),
    )

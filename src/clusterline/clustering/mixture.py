"""A latent class model as a method: each row joins its likeliest class."""

from dataclasses import dataclass, fields
from typing import Literal

import numpy as np

from clusterline.clustering.distinct import require_distinct
from clusterline.clustering.latent.classes import KINDS, Classes, Covariance
from clusterline.clustering.latent.coding import Coding, encode
from clusterline.clustering.latent.fitting import Fit, fit_classes, place
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.clustering.rules import SavedRule
from clusterline.distances.metric import Distance, Weights, chosen_distance, column_weights
from clusterline.settings.runs import MixtureRun
from clusterline.table.table import Table


@dataclass(frozen=True)
class MixtureRule:
    coding: Coding
    classes: Classes
    numbers: np.ndarray  # each class's cluster number; 0 if it was the likeliest class of no row

    def assign(self, rows: np.ndarray) -> np.ndarray:
        return self.numbers[self.numbers > 0][self._place(rows).argmax(axis=1)]

    def memberships(self, rows: np.ndarray) -> np.ndarray:
        return self._place(rows)[:, np.argsort(self.numbers[self.numbers > 0])]

    def saved(self) -> SavedRule:
        arrays = {part.name: getattr(self.coding, part.name) for part in fields(Coding)}
        arrays |= dict(zip(Classes._fields[1:], self.classes[1:], strict=True))
        return SavedRule("mixture", {"covariance": KINDS[self.classes.kind], "clusters": self.numbers}, arrays)

    def _place(self, rows: np.ndarray) -> np.ndarray:
        """Memberships of the classes that are clusters, in the order in which the fit broke ties."""
        kept = Classes(self.classes.kind, *(part[self.numbers > 0] for part in self.classes[1:]))
        return place(self.coding, kept, rows)[0]


def restore_rule(saved: SavedRule) -> MixtureRule:
    coding = Coding(**{part.name: saved.arrays[part.name] for part in fields(Coding)})
    classes = Classes(KINDS.index(saved.facts["covariance"]), *(saved.arrays[name] for name in Classes._fields[1:]))
    return MixtureRule(coding, classes, np.array(saved.facts["clusters"], np.int64))


def distance_for(features: Table, settings: MixtureRun) -> Distance:
    return chosen_distance(features, None, settings.weights, "euclidean")


def fit(features: Table, settings: MixtureRun, k: int, seed: int = 0) -> Model:
    found = fit_table(features, settings.weights, k, settings.covariance, settings.nstart, seed)
    return model_of(features, found, distance_for(features, settings))


def fit_table(
    table: Table, weights: Weights, k: int, covariance: Covariance | Literal["auto"], starts: int, seed: int
) -> Fit:
    values, per_column = table.values, column_weights(weights, table.names)
    require_distinct(values.__getitem__, len(values), per_column > 0, k)
    return fit_classes(encode(values, table.categorical, per_column), k, covariance, starts, seed)


def model_of(features: Table, found: Fit, distance: Distance) -> Model:
    """The model of a fit to these very rows. `distance` only scores it."""
    groups, k = found.labels, found.memberships.shape[1]
    labels, numbers = number_clusters(groups, k)
    numbers[np.bincount(groups, minlength=k) == 0] = 0
    rule, clusters = MixtureRule(found.coding, found.classes, numbers), np.count_nonzero(numbers)
    memberships, notes = found.memberships, []
    if clusters < k:
        memberships = rule.memberships(features.values)
        notes = [f"Only {clusters} of the {k} classes {'is' if clusters == 1 else 'are'} the likeliest for some row."]
    details = Details(log_likelihood=found.log_likelihood, bic=found.bic, covariance=found.covariance, notes=notes)
    centres = centres_of(features.values, labels, distance)
    return Model(labels, -found.log_likelihood, centres, distance, rule, details, memberships.max(axis=1))

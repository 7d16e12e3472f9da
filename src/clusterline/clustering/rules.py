"""The rule that places rows in clusters: the protocol, its saved form, and the rules that methods share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

import numpy as np

from clusterline.clustering.methods import METHODS
from clusterline.distances.donors import Donors
from clusterline.distances.metric import Distance, answered_rows

OUTLIER = 0


@dataclass(frozen=True)
class SavedRule:
    """A rule as data. A method's own tags are its name, or its name, a dot and anything."""

    tag: str
    facts: dict[str, Any] = field(default_factory=dict)  # JSON's types; an array comes back as a list, NaN as None
    arrays: dict[str, np.ndarray] = field(default_factory=dict)
    inner: list["SavedRule"] = field(default_factory=list)  # the rules that this one holds


class Rule(Protocol):
    """All that is needed to place rows that were prepared like the features of the fit."""

    def assign(self, rows: np.ndarray) -> np.ndarray:
        """Each row's cluster number; 0 for an outlier."""

    def memberships(self, rows: np.ndarray) -> np.ndarray | None:
        """(rows, clusters) probabilities, cluster 1 first; None if the rule has none."""

    def saved(self) -> SavedRule: ...


@dataclass(frozen=True)
class NearestRule:
    """A row joins the group of its nearest anchor.

    Groups are the clusters in the order in which the fit broke ties, so renumbering moves no row.
    """

    distance: Distance
    anchors: np.ndarray  # (anchors, columns)
    groups: np.ndarray  # each anchor's group, from 0
    numbers: np.ndarray  # each group's cluster number

    def assign(self, rows: np.ndarray) -> np.ndarray:
        # Imported here so that jobs which only read a model do not pay for numba.
        from clusterline.distances.pairwise import nearest

        return self.numbers[self.groups[nearest(rows, self.anchors, self.distance)[0]]]

    def memberships(self, rows: np.ndarray) -> None:
        return None

    def saved(self) -> SavedRule:
        facts = self.distance.saved() | {"numbers": self.numbers}
        return SavedRule("nearest", facts, {"anchors": self.anchors, "groups": self.groups})

    @classmethod
    def restore(cls, saved: SavedRule) -> Self:
        distance, numbers = Distance.restore(saved.facts), np.array(saved.facts["numbers"], np.int64)
        return cls(distance, saved.arrays["anchors"], saved.arrays["groups"], numbers)


@dataclass(frozen=True)
class ReachRule:
    """A row joins the first group that has a core point within `eps`, or else is an outlier."""

    cores: NearestRule
    eps: float

    def assign(self, rows: np.ndarray) -> np.ndarray:
        from clusterline.clustering.density.cores import groups_in_reach

        cores = self.cores
        groups = groups_in_reach(rows, cores.anchors, cores.groups, cores.distance, self.eps)
        return np.append(cores.numbers, OUTLIER)[groups]

    def memberships(self, rows: np.ndarray) -> None:
        return None

    def saved(self) -> SavedRule:
        cores = self.cores.saved()
        return SavedRule("reach", cores.facts | {"eps": self.eps}, cores.arrays)

    @classmethod
    def restore(cls, saved: SavedRule) -> Self:
        return cls(NearestRule.restore(saved), saved.facts["eps"])


@dataclass(frozen=True)
class CompletingRule:
    """A thin row is completed as those of the fit were, and then placed by the inner rule."""

    donors: Donors
    inner: Rule

    def assign(self, rows: np.ndarray) -> np.ndarray:
        return self.inner.assign(self.donors.complete(rows))

    def memberships(self, rows: np.ndarray) -> np.ndarray | None:
        return self.inner.memberships(self.donors.complete(rows))

    def saved(self) -> SavedRule:
        facts = self.donors.distance.saved() | {"fewest_cells": self.donors.fewest_cells, "reach": self.donors.reach}
        return SavedRule("completing", facts, {"donors": self.donors.rows}, [self.inner.saved()])

    @classmethod
    def restore(cls, saved: SavedRule) -> Self:
        facts = saved.facts
        donors = Donors(Distance.restore(facts), saved.arrays["donors"], facts["fewest_cells"], facts["reach"])
        return cls(donors, restore_rule(saved.inner[0]))


@dataclass(frozen=True)
class AnsweredRule:
    """A row whose only cells have no weight is near to nothing, so it is an outlier. The inner rule places the rest."""

    weighted: np.ndarray  # per column
    inner: Rule

    def assign(self, rows: np.ndarray) -> np.ndarray:
        return np.where(answered_rows(rows, self.weighted), self.inner.assign(rows), OUTLIER)

    def memberships(self, rows: np.ndarray) -> np.ndarray | None:
        return self.inner.memberships(rows)

    def saved(self) -> SavedRule:
        return SavedRule("answered", {}, {"weighted": self.weighted}, [self.inner.saved()])

    @classmethod
    def restore(cls, saved: SavedRule) -> Self:
        return cls(saved.arrays["weighted"], restore_rule(saved.inner[0]))


_SHARED: dict[str, Callable[[SavedRule], Rule]] = {
    "nearest": NearestRule.restore,
    "reach": ReachRule.restore,
    "completing": CompletingRule.restore,
    "answered": AnsweredRule.restore,
}


def restore_rule(saved: SavedRule) -> Rule:
    if saved.tag in _SHARED:
        return _SHARED[saved.tag](saved)
    if (method := METHODS.get(saved.tag.partition(".")[0])) is None:
        raise ValueError(f'no method has the rule "{saved.tag}"')
    return method.load().restore_rule(saved)


def flatten(saved: SavedRule, prefix: str = "") -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """A saved rule as JSON's values, and its arrays and those of its inner rules under distinct names."""
    arrays = {prefix + name: array for name, array in saved.arrays.items()}
    inner = []
    for place, rule in enumerate(saved.inner):
        facts, more = flatten(rule, f"{prefix}{place}.")
        inner.append(facts)
        arrays.update(more)
    return {"tag": saved.tag, "facts": saved.facts, "arrays": list(saved.arrays), "inner": inner}, arrays


def unflatten(facts: Mapping[str, Any], arrays: Mapping[str, np.ndarray], prefix: str = "") -> SavedRule:
    inner = [unflatten(rule, arrays, f"{prefix}{place}.") for place, rule in enumerate(facts["inner"])]
    return SavedRule(facts["tag"], facts["facts"], {name: arrays[prefix + name] for name in facts["arrays"]}, inner)

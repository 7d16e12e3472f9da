"""Distances as data: each is a weighted sum of one term per column, and some take its square root."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from clusterline.errors import InputError, listed, suggestion
from clusterline.table.table import Table, find_column

MISMATCH, ABSOLUTE, SQUARED = 0, 1, 2
NUMBER_TERM = {
    "euclidean": SQUARED,
    "manhattan": ABSOLUTE,
    "hamming": MISMATCH,
    "gower": ABSOLUTE,
    "prototype": SQUARED,
}

Weights = Sequence[float] | Mapping[Any, float] | np.ndarray | None


class Terms(NamedTuple):
    kinds: np.ndarray  # MISMATCH, ABSOLUTE or SQUARED, per column
    weights: np.ndarray


@dataclass(frozen=True)
class Distance:
    name: str
    terms: Terms

    @property
    def rooted(self) -> bool:
        return NUMBER_TERM[self.name] == SQUARED

    @property
    def used(self) -> np.ndarray:
        return self.terms.weights > 0

    def from_sum(self, sums: Any) -> Any:
        return np.sqrt(sums) if self.rooted else sums

    def to_sum(self, eps: Any) -> Any:
        """The largest sum of terms that lies within `eps`."""
        # Fractional weights add up inexactly (three fifths exceed 0.6), yet a distance equal to eps counts.
        slack = 1 + 1e-12 * bool((self.terms.weights % 1).any())
        return (eps * eps if self.rooted else eps) * slack

    def saved(self) -> dict[str, Any]:
        return {"distance": self.name, "kinds": self.terms.kinds, "weights": self.terms.weights}

    @classmethod
    def restore(cls, facts: Mapping[str, Any]) -> Self:
        return cls(facts["distance"], Terms(np.array(facts["kinds"], np.int64), np.array(facts["weights"], float)))


def make_distance(name: str, table: Table, weights: Weights = None, balance: float = 1.0) -> Distance:
    """The named distance on this table's columns. `balance` multiplies the weights of categories."""
    if name not in NUMBER_TERM:
        raise InputError(f'no metric "{name}". {suggestion(name, list(NUMBER_TERM)[:4])}')
    scaled = column_weights(weights, table.names)
    categorical = table.categorical
    if name == "gower":
        ranges = np.where(categorical, 1.0, np.ptp(table.values, axis=0))
        scaled = np.divide(scaled / scaled.sum(), ranges, out=np.zeros_like(scaled), where=ranges > 0)
    kinds = np.where(categorical, MISMATCH, NUMBER_TERM[name]).astype(np.int64)
    return Distance(name, Terms(kinds, np.where(categorical, scaled * balance, scaled)))


def chosen_distance(table: Table, metric: str | None, weights: Weights, on_numbers: str) -> Distance:
    """The distance that `metric` and `weights` ask for; by default, the one that suits the column types."""
    categorical = table.categorical[column_weights(weights, table.names) > 0]
    default = "hamming" if categorical.all() else "gower" if categorical.any() else on_numbers
    return make_distance(metric or default, table, weights)


def column_weights(weights: Weights, names: list[str]) -> np.ndarray:
    """One weight per column, from a list or from a mapping in which unnamed columns weigh 1."""
    result = np.ones(len(names))
    if hasattr(weights, "to_dict") and all(isinstance(key, str) for key in getattr(weights, "index", [0])):
        weights = dict(weights)  # type: ignore[arg-type]  # a Series that is indexed by column name
    if isinstance(weights, Mapping):
        for column, weight in weights.items():
            result[find_column(column, names, "weights")] = weight
    elif weights is not None:
        result = np.array(weights, dtype=float)
        if result.shape != (len(names),):
            raise InputError(f"weights has {result.size} values for {len(names)} columns ({listed(names)}).")
    if not (result.min() >= 0 and 0 < result.max() < 1e50):
        raise InputError("weights must be from 0 to 1e50, and at least one must be above 0.")
    return result


def unusable_columns(metric: str, table: Table, weights: Weights) -> list[str]:
    """The columns that this metric cannot compare: categories for geometry, measurements for matching."""
    weighted = column_weights(weights, table.names) > 0
    if metric in ("euclidean", "manhattan"):
        return [table.names[j] for j in np.flatnonzero(weighted & table.categorical)]
    if metric == "hamming":
        numbers = np.flatnonzero(weighted & ~table.categorical)
        return [table.names[j] for j in numbers if not table.columns[j].code_like]
    return []

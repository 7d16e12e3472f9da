"""Distances as data: each is a weighted sum of one term per column, and some take its square root.

Two rows with blanks (NaN) are compared on the cells that both have, and the sum is scaled up to all the
columns, as R's `dist` and `daisy` do.
"""

import math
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

# Beyond any real sum, yet finite, so that a spanning tree can always be completed.
FAR = 1e290
# The squares of smaller differences round to 0.
FINEST = 1e-150


class Terms(NamedTuple):
    kinds: np.ndarray  # MISMATCH, ABSOLUTE or SQUARED, per column
    weights: np.ndarray
    shares: np.ndarray | None = None  # each column's part in scaling a sum up; None tells a kernel "no blanks"
    apart: float = FAR  # the sum between rows that share no cell

    def for_rows(self, *tables: np.ndarray) -> "Terms":
        """These terms as a kernel should get them, so that complete tables pay nothing for blanks."""
        shares = self.weights if self.shares is None else self.shares
        return Terms(self.kinds, self.weights, shares if any(map(has_blanks, tables)) else None, self.apart)

    def require_width(self, *widths: int) -> None:
        """Kernels check no bounds."""
        if (
            len(
                {*widths, len(self.kinds), len(self.weights), len(self.weights if self.shares is None else self.shares)}
            )
            > 1
        ):
            raise InputError(f"the distance is for {len(self.weights)} columns, and does not suit these rows.")


def has_blanks(values: np.ndarray) -> bool:
    return values.size > 0 and math.isnan(values.min())


def answered_rows(values: np.ndarray, weighted: np.ndarray | None = None) -> np.ndarray:
    """Per row, whether it has a cell; with `weighted`, in one of the columns that this marks."""
    if not has_blanks(values):
        return np.ones(len(values), bool)
    blank = np.isnan(values)
    return ~(blank if weighted is None else blank[:, weighted]).all(axis=1)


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
        return {"distance": self.name, **self.terms._asdict()}

    @classmethod
    def restore(cls, facts: Mapping[str, Any]) -> Self:
        kinds, weights = np.array(facts["kinds"], np.int64), np.array(facts["weights"], float)
        shares = weights if facts.get("shares") is None else np.array(facts["shares"], float)
        return cls(facts["distance"], Terms(kinds, weights, shares, facts.get("apart", FAR)))


def make_distance(name: str, table: Table, weights: Weights = None, balance: float = 1.0) -> Distance:
    """The named distance on this table's columns. `balance` multiplies the weights of categories."""
    if not isinstance(name, str) or name not in NUMBER_TERM:
        raise InputError(f'no metric "{name}". {suggestion(name, list(NUMBER_TERM)[:4])}')
    categorical = table.categorical
    kinds = np.where(categorical, MISMATCH, NUMBER_TERM[name]).astype(np.int64)
    scaled = shares = column_weights(weights, table.names) * np.where(categorical, balance, 1.0)
    if name == "gower":
        ranges = np.where(categorical, 1.0, _ranges(table.values))
        scaled = np.divide(shares / shares.sum(), ranges, out=np.zeros_like(shares), where=ranges > 0)
    terms = Terms(kinds, scaled, shares)
    if has_blanks(table.values):
        terms = terms._replace(apart=_largest_sum(terms, shares, _ranges(table.values)))
    return Distance(name, terms)


def require_measurable(values: np.ndarray, distance: Distance) -> None:
    """Refuse rows that differ, but by so little that all their distances would be 0."""
    used = distance.used
    if not used.any() or (distance.terms.kinds[used] != SQUARED).any() or _ranges(values[:100])[used].max() >= FINEST:
        return
    if 0 < (widest := _ranges(values)[used].max()) < FINEST:
        raise InputError(
            f"the numbers differ by at most {widest:.1g}, which is too little to square. "
            "Use their z-scores (scale: zscore), or a smaller unit."
        )


def _ranges(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(np.fmax.reduce(values) - np.fmin.reduce(values))


def _largest_sum(terms: Terms, shares: np.ndarray, ranges: np.ndarray) -> float:
    """The sum between two rows that share only the widest column, and lie at its two ends."""
    widths = np.select([terms.kinds == SQUARED, terms.kinds == ABSOLUTE], [ranges**2, ranges], 1.0)
    counted = shares > 0
    largest = shares.sum() * np.max((terms.weights * widths)[counted] / shares[counted], initial=0.0)
    return float(largest) if largest > 0 else 1.0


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
        places = [find_column(column, names, "weights") for column in weights]
        result[places] = _as_weights(list(weights.values()))
    elif weights is not None:
        result = _as_weights(weights)
        if result.shape != (len(names),):
            raise InputError(f"weights has {result.size} values for {len(names)} columns ({listed(names)}).")
    if not (result.min() >= 0 and 0 < result.max() < 1e50):
        raise InputError("weights must be from 0 to 1e50, and at least one must be above 0.")
    return result


def _as_weights(given: Any) -> np.ndarray:
    try:
        return np.array(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"weights must be numbers ({error}).") from error


def unusable_columns(metric: str, table: Table, weights: Weights) -> list[str]:
    """The columns that this metric cannot compare: categories for geometry, measurements for matching."""
    weighted = column_weights(weights, table.names) > 0
    if metric in ("euclidean", "manhattan"):
        return [table.names[j] for j in np.flatnonzero(weighted & table.categorical)]
    if metric == "hamming":
        numbers = np.flatnonzero(weighted & ~table.categorical)
        return [table.names[j] for j in numbers if not table.columns[j].code_like]
    return []

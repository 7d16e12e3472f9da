"""Checks of the arguments that the public functions and estimators are given."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from clusterline.clustering.methods import METHODS
from clusterline.clustering.model import spread_labels
from clusterline.distances.metric import Weights, answered_rows, column_weights, unusable_columns
from clusterline.errors import InputError, listed
from clusterline.features.scaling import fit_scaling
from clusterline.settings.runs import RunConfig
from clusterline.table.arrays import as_matrix, as_table, find_levels, require_missing
from clusterline.table.table import Table


@dataclass(frozen=True)
class Rows:
    """A function's X as a table, without the rows that have no cell of any weight."""

    table: Table
    levels: list[np.ndarray | None]
    answered: np.ndarray  # per row of X, whether it is in the table

    @classmethod
    def of(cls, X: Any, metric: str | None, weights: Weights = None, missing: str = "error") -> Self:
        require_missing(missing)
        data, skip = as_matrix(X), missing == "skip"
        levels = find_levels(data, skip_blanks=skip)
        table = as_table(data, levels, allow_missing=missing != "error", skip_blanks=skip)
        if metric in ("euclidean", "manhattan") and (text := unusable_columns(metric, table, weights)):
            raise InputError(f"This needs numbers, but these columns hold categories: {listed(text)}.")
        if missing == "fill":
            table = fit_scaling(table, "none").apply(table)
        answered = require_answers(answered_rows(table.values, column_weights(weights, table.names) > 0))
        return cls(table if answered.all() else table.take(answered), levels, answered)

    def spread(self, labels: np.ndarray) -> np.ndarray:
        return spread_labels(labels, self.answered)


def require_answers(answered: np.ndarray) -> np.ndarray:
    if not answered.any():
        raise InputError("every cell of X is blank, or has weight 0.")
    return answered


def settings_for(method: str, **checked: Any) -> RunConfig:
    """A method's settings from arguments that are already checked. A config's own checks refuse NumPy's types."""
    return METHODS[method].settings.model_construct(method=method, dataset="", **checked)


def require_count(**arguments: Any) -> None:
    for name, value in arguments.items():
        if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")


def require_positive(name: str, values: list[Any]) -> list[float]:
    for value in values or [None]:
        if not (isinstance(value, Real) and 0 < float(value) < 1e150):
            raise InputError(f"{name} must be a number above 0, not {value!r}.")
    return [float(value) for value in values]


def require_seed(seed: Any) -> int:
    """The seed as a plain number; a fresh one for None."""
    if seed is None:
        return int(np.random.default_rng().integers(2**31))
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed must be None or a whole number from 0 up, not {seed!r}.")
    return int(seed)

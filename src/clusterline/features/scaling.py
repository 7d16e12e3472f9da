"""Filling and scaling number columns, with values that are frozen when a model is fitted."""

from dataclasses import dataclass, replace

import numpy as np

from clusterline.table.table import Table


@dataclass(frozen=True)
class Scaling:
    """Per column: `(value or fill - centre) / spread`. Categories pass through unchanged."""

    fill: np.ndarray
    centre: np.ndarray
    spread: np.ndarray

    def filled(self, table: Table) -> Table:
        return replace(table, values=np.where(np.isnan(table.values), self.fill, table.values))

    def apply(self, table: Table) -> Table:
        features = self.filled(table)
        np.subtract(features.values, self.centre, out=features.values)
        np.divide(features.values, self.spread, out=features.values)
        return features

    def undo(self, values: np.ndarray) -> np.ndarray:
        """Back to original units, without the rounding dust that would turn a 0 into 1e-16."""
        original = values * self.spread + self.centre
        return np.where(np.abs(original) < 1e-13 * np.abs(self.centre), 0.0, original)


def fit_scaling(table: Table, scale: str) -> Scaling:
    """Medians to fill with and, for `zscore`, means and sample standard deviations (as R's `scale`)."""
    width = len(table.columns)
    fill, centre, spread = np.zeros(width), np.zeros(width), np.ones(width)
    for j in np.flatnonzero(~table.categorical):
        column = table.values[:, j]
        known = column[~np.isnan(column)]
        if len(known) == 0:
            continue
        fill[j] = np.median(known)
        if scale == "zscore":
            centre[j], spread[j] = mean_and_spread(np.where(np.isnan(column), fill[j], column))
    return Scaling(fill, centre, spread)


def mean_and_spread(column: np.ndarray) -> tuple[float, float]:
    """A constant column gets its own value and 1, so that its z-scores are exactly 0."""
    if column.min() == column.max():
        return float(column[0]), 1.0
    return float(column.mean()), float(
        column.std(ddof=1) or (column * 1e200).std(ddof=1) / 1e200
    )  # squares can underflow

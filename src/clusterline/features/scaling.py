"""Filling, transforming and scaling number columns, with values that are frozen when a model is fitted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from clusterline.bundles import plain
from clusterline.table.table import Table
from clusterline.table.transforms import fit_knee, transformed, untransformed


@dataclass(frozen=True)
class Scaling:
    """Per column: `(transform(value) - centre) / spread`. Categories pass through unchanged."""

    fill: np.ndarray  # medians and commonest categories, in original units
    centre: np.ndarray
    spread: np.ndarray
    knee: np.ndarray  # where a logarithm gives way to a straight line through zero
    transforms: list[str]  # "" for none
    scale: str = "zscore"
    missing: str = "fill"  # blanks stay blank only under "skip"

    def filled(self, table: Table) -> Table:
        return replace(table, values=np.where(np.isnan(table.values), self.fill, table.values))

    def apply(self, table: Table) -> Table:
        values = table.values.copy(order="K") if self.missing == "skip" else self.filled(table).values
        for j, transform in enumerate(self.transforms):
            if transform:
                values[:, j] = transformed(values[:, j], transform, self.knee[j])
        values -= self.centre
        values /= self.spread
        return replace(table, values=values)

    def undo(self, values: np.ndarray) -> np.ndarray:
        """Back to original units, without the rounding dust that would turn a 0 into 1e-16."""
        original = values * self.spread + self.centre
        original = np.where(np.abs(original) < 1e-13 * np.abs(self.centre), 0.0, original)
        for j, transform in enumerate(self.transforms):
            if transform:
                original[..., j] = untransformed(original[..., j], transform, self.knee[j])
        return original

    def refit(self, table: Table) -> "Scaling":
        """The same recipe, fitted on other rows in original units."""
        return fit_scaling(table, self.scale, self.missing, self.transforms)

    def saved(self) -> dict[str, Any]:
        return plain(vars(self))

    @classmethod
    def from_saved(cls, saved: Mapping[str, Any]) -> Self:
        """Format 1 holds only `fill`, `centre` and `spread`."""
        width = len(saved["centre"])
        return cls(
            fill=np.array(saved["fill"], float),
            centre=np.array(saved["centre"], float),
            spread=np.array(saved["spread"], float),
            knee=np.array(saved.get("knee", np.ones(width)), float),
            transforms=saved.get("transforms", [""] * width),
            scale=saved.get("scale", "zscore"),
            missing=saved.get("missing", "fill"),
        )


def fit_scaling(table: Table, scale: str, missing: str = "fill", transforms: Sequence[str] | None = None) -> Scaling:
    """Medians to fill with and, for `zscore`, means and sample standard deviations (as R's `scale`)."""
    width = len(table.columns)
    transforms = list(transforms or [""] * width)
    fill, centre, spread, knee = np.zeros(width), np.zeros(width), np.ones(width), np.ones(width)
    for j, (column, cells) in enumerate(zip(table.columns, table.values.T, strict=True)):
        blank = np.isnan(cells)
        known = cells[~blank]
        if len(known) == 0:
            continue
        if column.categorical:
            fill[j] = np.bincount(np.maximum(known, 0).astype(np.intp)).argmax()
            continue
        fill[j] = np.median(known)
        used = known if missing == "skip" else np.where(blank, fill[j], cells)
        if transforms[j]:
            knee[j] = fit_knee(known)
            used = transformed(used, transforms[j], knee[j])
        if scale == "zscore":
            centre[j], spread[j] = mean_and_spread(used)
    return Scaling(fill, centre, spread, knee, transforms, scale, missing)


def mean_and_spread(column: np.ndarray) -> tuple[float, float]:
    """A constant column gets its own value and 1, so that its z-scores are exactly 0."""
    if column.min() == column.max():
        return float(column[0]), 1.0
    spread = column.std(ddof=1) or (column * 1e200).std(ddof=1) / 1e200  # squares can underflow
    return float(column.mean()), float(spread)

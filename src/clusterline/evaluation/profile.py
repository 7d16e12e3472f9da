"""Every line of a table by group, in original units. Blanks are left out, and rows count by their weights."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from clusterline.compiled import kernel
from clusterline.evaluation.lines import Lines, Lookup

# A share's standard deviation counts as at least this, or one row with a rare answer would be a huge effect.
LEAST_SHARE_SPREAD = 0.2


@dataclass(frozen=True)
class Profile:
    """Arrays are (groups, lines), where group 0 is the rows outside every cluster."""

    lines: Lines
    sizes: np.ndarray  # (groups,)
    bases: np.ndarray  # rows with an answer in the line's column
    weights: np.ndarray  # their weight
    square_weights: np.ndarray
    sums: np.ndarray  # weighted, of the cells or of the rows with that answer
    scatter: np.ndarray  # weighted squares about the group's mean, in `units`
    transformed: "Profile | None" = None  # of `lines.transformed`

    @cached_property
    def units(self) -> np.ndarray:
        return np.where(self.lines.is_mean, self.lines.units[self.lines.column], 1.0)

    @cached_property
    def values(self) -> np.ndarray:
        """Means and shares; NaN without an answer."""
        return ratio(self.sums, self.weights)

    @cached_property
    def overall(self) -> np.ndarray:
        return ratio(self.sums.sum(axis=0), self.weights.sum(axis=0))

    @cached_property
    def rest(self) -> np.ndarray:
        """The mean or share among all rows but the group's."""
        return ratio(_of_the_others(self.sums), _of_the_others(self.weights))

    @cached_property
    def effective_rows(self) -> np.ndarray:
        """Kish's effective sample size, which is the base if all weights are equal."""
        return ratio(self.weights**2, self.square_weights)

    @cached_property
    def effective_rest(self) -> np.ndarray:
        return ratio(_of_the_others(self.weights) ** 2, _of_the_others(self.square_weights))

    @cached_property
    def spread(self) -> np.ndarray:
        """Each line's standard deviation over all rows."""
        between, within = self.variation(slice(None))
        return self.units * np.sqrt(ratio(between + within, self.weights.sum(axis=0)))

    @cached_property
    def deviations(self) -> np.ndarray:
        """The standard deviation within each group."""
        return self.units * np.sqrt(ratio(self.scatter, self.weights))

    @cached_property
    def rest_deviations(self) -> np.ndarray:
        gaps = np.nan_to_num((self.values - self.overall) / self.units)
        squares = ratio(_of_the_others(self.scatter + self.weights * gaps**2), _of_the_others(self.weights))
        return self.units * np.sqrt(np.maximum(squares - ((self.rest - self.overall) / self.units) ** 2, 0))

    def in_deviations(self, differences: np.ndarray) -> np.ndarray:
        """Differences over their line's spread; 0 in a constant column."""
        constant = ~(self.spread > 1e-13 * np.abs(self.overall))
        of_means = np.where(constant, np.inf, self.spread)
        return differences / np.where(self.lines.is_mean, of_means, np.fmax(self.spread, LEAST_SHARE_SPREAD))

    @cached_property
    def effects(self) -> np.ndarray:
        return self.in_deviations(self.values - self.overall)

    @cached_property
    def importance(self) -> np.ndarray:
        """Per column, the share of its variation that lies between the clusters.

        This is eta squared for numbers, and Goodman and Kruskal's tau for categories. A transformed column is
        judged as it was clustered.
        """
        if self.transformed:
            return self.transformed.importance
        lines = self.lines
        counts = lines.is_mean | lines.table.categorical[lines.column]
        between, within = (
            np.bincount(lines.column, part * counts, len(lines.table.columns))
            for part in self.variation(slice(1, None))
        )
        varies = between + within > 1e-24 * self.weights.sum(axis=0).max(initial=0)
        return np.where(varies, ratio(between, between + within), 0.0)

    @cached_property
    def ranking(self) -> np.ndarray:
        """The columns, most telling first."""
        return np.argsort(-self.importance.round(9), kind="stable")

    @property
    def shown_ranking(self) -> np.ndarray:
        """The columns that may be named, ranked by the groups that may be shown."""
        ranking = self.shareable().ranking
        return ranking[~self.lines.withheld[ranking]]

    def shareable(self) -> Self:
        """Without the groups' figures that rest on too few rows.

        Those rows join group 0. If that is still too few they go altogether, or subtracting the clusters from the
        whole table would give them away.
        """
        few = self.bases < self.lines.fewest
        if not self.bases[few].any():
            return self
        few[0] = True
        bases, weights, square_weights, sums = (
            (part * few).sum(axis=0) for part in (self.bases, self.weights, self.square_weights, self.sums)
        )
        gaps = np.nan_to_num((self.values - ratio(sums, weights)) / self.units)
        scatter = ((self.scatter + self.weights * gaps**2) * few).sum(axis=0)
        pooled = {
            "bases": bases,
            "weights": weights,
            "square_weights": square_weights,
            "sums": sums,
            "scatter": scatter,
        }
        parts = {name: getattr(self, name) * ~few for name in pooled}
        for name, part in parts.items():
            part[0] = pooled[name] * (bases >= self.lines.fewest)
        return replace(self, transformed=self.transformed and self.transformed.shareable(), **parts)

    def variation(self, groups: slice | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Per line, the squares between these groups and within them."""
        weights = self.weights[groups]
        gaps = (self.values[groups] - ratio(self.sums[groups].sum(axis=0), weights.sum(axis=0))) / self.units
        return np.nansum(weights * gaps**2, axis=0), self.scatter[groups].sum(axis=0)


def profile(lines: Lines, labels: np.ndarray) -> Profile:
    """Two passes over the table. Memory is clusters times lines."""
    table, groups = lines.table, int(labels.max(initial=0)) + 1
    by_column = np.zeros((groups, len(table.columns), 5))
    sums = np.zeros((groups, len(lines.column)))
    values, numbered = np.require(table.values, np.float64, ("C", "W")), np.require(labels, np.int64, ("C", "W"))
    _add_up(values, numbered, lines.weights, lines.lookup, lines.units, by_column, sums)
    bases, weights, square_weights, totals, scatter = (by_column[:, lines.column, part] for part in range(5))
    sums = np.where(lines.is_mean, totals, sums)
    np.fmax(sums * (1 - ratio(sums, weights)), 0, where=~lines.is_mean, out=scatter)  # a share has its own
    sizes = np.bincount(labels, minlength=1)
    transformed = profile(lines.transformed, labels) if lines.transformed else None
    return Profile(lines, sizes, bases.astype(np.int64), weights, square_weights, sums, scatter, transformed)


@kernel
def _add_up(
    values: np.ndarray,
    labels: np.ndarray,
    weights: np.ndarray,
    lookup: Lookup,
    units: np.ndarray,
    by_column: np.ndarray,
    by_level: np.ndarray,
) -> None:
    """`by_column[group, column]` gets rows, weight, squared weight, sum and scatter; `by_level` gets weight."""
    for i in range(len(values)):
        group, weight = labels[i], weights[i]
        for j in range(values.shape[1]):
            cell = values[i, j]
            if weight > 0 and not np.isnan(cell):
                by_column[group, j, 0] += 1
                by_column[group, j, 1] += weight
                by_column[group, j, 2] += weight * weight
                by_column[group, j, 3] += weight * cell
                if lookup.starts[j + 1] > lookup.starts[j]:
                    by_level[group, lookup.places[lookup.starts[j] + int(cell - lookup.lowest[j])]] += weight
    for i in range(len(values)):
        group, weight = labels[i], weights[i]
        for j in range(values.shape[1]):
            cell = values[i, j]
            if weight > 0 and not np.isnan(cell):
                gap = (cell - by_column[group, j, 3] / by_column[group, j, 1]) / units[j]
                by_column[group, j, 4] += weight * gap * gap


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return above / np.where(below > 0, below, np.nan)


def _of_the_others(by_group: np.ndarray) -> np.ndarray:
    """Sums over the groups before and after each. Subtracting it from the total would lose a small rest."""
    others = np.zeros(by_group.shape)
    others[1:] += by_group[:-1].cumsum(axis=0)
    others[:-1] += by_group[:0:-1].cumsum(axis=0)[::-1]
    return others

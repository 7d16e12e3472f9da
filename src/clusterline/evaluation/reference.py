"""Tables that keep everything about a given one but its groups.

Behind the columns lies one normal cloud (a Gaussian copula). Each column is that cloud's axis, cut and stretched
to the column's own values, with one peak if it is a measurement. The cloud is tuned until the tables drawn from it
show the dependence that the given one shows. Blanks fall in the same patterns.
"""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from clusterline.evaluation.margins import many_valued, margins
from clusterline.features.embedding import all_components, components, embed
from clusterline.table.table import Table

TUNINGS, SHARED_DIRECTIONS = 6, 10
# Rarer values of a category share one axis.
MOST_CHOICES = 12


class Structureless:
    """A category is read as a scale in unknown order, or with `choices` as the best of several axes."""

    def __init__(self, like: Table, choices: bool = False) -> None:
        self.like, self.blank = like, np.isnan(like.values)
        self.measured = many_valued(like.values) & ~like.categorical
        values = like.values.copy()
        self.levels = _levels_in_order(like)
        for j, levels in self.levels.items():
            values[:, j] = _positions(values[:, j], levels)
        self.chosen = {j: _Choice(values[:, j]) for j in self.levels if choices}
        self.cut = np.array([j for j in range(values.shape[1]) if j not in self.chosen], int)
        self.margins = margins(values[:, self.cut], self.measured[self.cut])
        self.normal = np.array([NormalDist().inv_cdf((rank + 0.5) / len(like)) for rank in range(len(like))])
        self._fit_cloud(values)

    def draw(self, rows: int, rng: np.random.Generator) -> Table:
        values = self._values(self._noise(rows, rng), rng)
        for j, levels in self.levels.items():
            known = ~np.isnan(values[:, j])
            values[known, j] = levels[values[known, j].astype(int)]
        classes = None if self.like.classes is None else rng.choice(self.like.classes, rows)
        return replace(self.like, values=values, classes=classes)

    def _fit_cloud(self, values: np.ndarray) -> None:
        axes = self._axes(values)
        scores = all_components(axes)
        wanted = (scores**2).sum(axis=0)
        directions = (scores / wanted).T @ axes
        self.loadings = directions * np.sqrt(wanted)[:, None]
        if self.measured.all() and not self.blank.any():
            return
        # Cutting an axis into a few answers weakens its dependence on the others, and so do blanks.
        rng, shared = np.random.default_rng(0), min(SHARED_DIRECTIONS, int((wanted > 1).sum()))
        noise, target = self._noise(len(values), rng), self.loadings[:shared].copy()
        for _ in range(TUNINGS):
            drawn = self._axes(self._values(noise, rng, tuning=True))
            along = drawn @ directions.T
            # The strongest directions are mended column by column, since a rare tick loses more than a rating.
            self.loadings[:shared] += target - (along[:, :shared] / np.sqrt(wanted[:shared])).T @ drawn
            shown = np.maximum((along**2).sum(axis=0), 1e-3 * wanted)
            self.loadings[shared:] *= np.sqrt(wanted / shown)[shared:, None]

    def _noise(self, rows: int, rng: np.random.Generator) -> np.ndarray:
        """Normal noise without chance correlations, which in a wide table would outweigh the real ones."""
        noise = rng.standard_normal((rows, len(self.loadings)))
        noise -= noise.mean(axis=0)
        return noise @ np.linalg.inv(np.linalg.cholesky(noise.T @ noise)).T if rows > noise.shape[1] else noise

    def _values(self, noise: np.ndarray, rng: np.random.Generator, tuning: bool = False) -> np.ndarray:
        rows = len(noise)
        cloud = self.loadings.T @ noise.T
        values = np.empty((self.blank.shape[1], rows))
        values[self.cut[:, None], np.argsort(cloud[: len(self.cut)], axis=1)] = self._stretched_margins(rows).T
        start = len(self.cut)
        for j, choice in self.chosen.items():
            values[j] = choice.draw(cloud[start : start + len(choice.shares)], rng, tuning)
            start += len(choice.shares)
        if self.blank.any():
            values[self.blank[rng.permutation(max(rows, len(self.blank)))[:rows] % len(self.blank)].T] = np.nan
        return values.T

    def _stretched_margins(self, rows: int) -> np.ndarray:
        if rows == len(self.margins):
            return self.margins
        places = (np.arange(rows) + 0.5) / rows * len(self.margins)
        stretched = self.margins[places.astype(int)]
        for j in np.flatnonzero(self.measured[self.cut]):
            stretched[:, j] = np.interp(places - 0.5, np.arange(len(self.margins)), self.margins[:, j])
        return stretched

    def _axes(self, values: np.ndarray) -> np.ndarray:
        """The table in the cloud's terms: (rows, axes), each centred and of length 1."""
        parts = [_normal_scores(values[:, self.cut], self.normal)]
        axes = np.hstack(parts + [choice.flags(values[:, j]) for j, choice in self.chosen.items()])
        axes -= axes.mean(axis=0)
        return axes / np.maximum(np.linalg.norm(axes, axis=0), 1e-6)


class _Choice:
    """A category whose value is the one with the highest axis, after a bonus that makes each as common as it is."""

    def __init__(self, positions: np.ndarray) -> None:
        self.known = positions[~np.isnan(positions)].astype(int)
        counts = np.bincount(self.known)
        self.axis_of = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), MOST_CHOICES - 1)
        self.shares = np.bincount(self.axis_of, counts) / counts.sum()
        self.bonus = 0.5 * np.log(self.shares)

    def flags(self, positions: np.ndarray) -> np.ndarray:
        flags = np.tile(self.shares, (len(positions), 1))
        known = ~np.isnan(positions)
        flags[known] = np.eye(len(self.shares))[self.axis_of[positions[known].astype(int)]]
        return flags

    def draw(self, axes: np.ndarray, rng: np.random.Generator, tuning: bool) -> np.ndarray:
        best = (axes.T / np.maximum(axes.std(axis=1), 1e-300) + self.bonus).argmax(axis=1)
        if tuning:
            drawn = (np.bincount(best, minlength=len(self.shares)) + 0.5) / len(best)
            self.bonus += 0.5 * np.log(self.shares / drawn)
        positions = np.argsort(self.axis_of, kind="stable")[best]
        if (rare := best == MOST_CHOICES - 1).any():
            positions[rare] = rng.choice(self.known[self.axis_of[self.known] == MOST_CHOICES - 1], rare.sum())
        return positions


def several_valued(table: Table) -> np.ndarray:
    """The categories that hold more than two values."""
    low, high = np.fmin.reduce(table.values, axis=0), np.fmax.reduce(table.values, axis=0)
    return np.flatnonzero(table.categorical & ((table.values > low) & (table.values < high)).any(axis=0))


def _levels_in_order(table: Table) -> dict[int, np.ndarray]:
    """Each category's values by their rows' mean on the table's main direction, which no coding can change."""
    if len(columns := several_valued(table)) == 0:
        return {}
    trait, ordered = components(embed(table, np.ones(len(table.columns))).points, 1)[:, 0], {}
    for j in columns.tolist():
        known = ~np.isnan(table.values[:, j])
        levels, places = np.unique(table.values[known, j], return_inverse=True)
        ordered[j] = levels[np.argsort(np.bincount(places, trait[known]) / np.bincount(places), kind="stable")]
    return ordered


def _positions(codes: np.ndarray, levels: np.ndarray) -> np.ndarray:
    order = np.argsort(levels)
    return np.append(order, np.nan)[np.searchsorted(levels[order], codes)]


def _normal_scores(values: np.ndarray, normal: np.ndarray) -> np.ndarray:
    """Each answer as the mean normal quantile of its ranks; 0 for a blank."""
    columns = np.ascontiguousarray(values.T)
    order = np.argsort(columns, axis=1)
    ordered = np.take_along_axis(columns, order, axis=1)
    known = ~np.isnan(ordered)
    places = (np.arange(len(values)) + 0.5) / np.maximum(known.sum(axis=1, keepdims=True), 1) * len(normal)
    quantiles = known * normal[np.minimum(places.astype(int), len(normal) - 1)]
    ties = np.cumsum(np.diff(ordered, axis=1, prepend=np.nan) != 0) - 1
    scores = np.empty(columns.shape)
    means = np.bincount(ties, quantiles.ravel()) / np.bincount(ties)
    np.put_along_axis(scores, order, means[ties].reshape(columns.shape), axis=1)
    return scores.T

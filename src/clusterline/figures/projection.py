"""Two axes on which to draw a table: two of its columns, or a projection that suits their types."""

from dataclasses import dataclass, replace

import numpy as np

from clusterline.distances.metric import MISMATCH, SQUARED, Distance
from clusterline.evaluation.lines import RARE
from clusterline.features.indicators import indicators
from clusterline.features.scaling import Scaling
from clusterline.table.table import Column, Table, find_column


@dataclass(frozen=True)
class View:
    axes: list[Column]
    points: np.ndarray  # (rows, 2); NaN where a row is blank in a plotted column
    caption: str


def choose_view(
    sample: Table, scaling: Scaling, distance: Distance, columns: list[str | int] | None, fewest: int
) -> View:
    """No axis names a category that fewer than `fewest` rows have."""
    used = np.flatnonzero(distance.used).tolist() or [0]
    chosen = [find_column(column, sample.names, "plot") for column in columns] if columns else used
    if len(chosen) > 2:
        return _projection(sample, distance)
    axes = [*(_without_rare_names(sample, j, fewest) for j in chosen), Column("", [" "])][:2]
    points = np.column_stack([scaling.undo(sample.values)[:, chosen], np.zeros(len(sample))])[:, :2]
    jitter = np.array([0.3 if axis.categorical or axis.code_like else 0.0 for axis in axes])
    caption = "Original units, with equal values spread out a little." if jitter.any() else "Original units."
    return View(axes, _spread_out(points, jitter), caption)


def _without_rare_names(sample: Table, j: int, fewest: int) -> Column:
    column, cells = sample.columns[j], sample.values[:, j]
    if column.levels is None:
        return column
    counts = np.bincount(cells[cells >= 0].astype(int), minlength=len(column.levels))
    names = [name if count >= fewest else RARE for name, count in zip(column.levels, counts, strict=True)]
    return replace(column, levels=names)


def _projection(sample: Table, distance: Distance) -> View:
    embedded = _embed(sample.values, distance)
    points = embedded @ _main_directions(embedded)
    shares = (points**2).sum(axis=0) / max(np.vdot(embedded, embedded), 1e-300)
    axes = [Column(f"component {i + 1} ({share:.0%} of the variation)") for i, share in enumerate(shares)]
    matched = distance.terms.kinds[distance.used] == MISMATCH
    basis = "the categories" if matched.all() else "the numbers and categories" if matched.any() else "the numbers"
    caption = f"The first two principal components of {basis}; clusters that overlap here may be apart in others."
    return View(axes, _spread_out(points, 0.06 * points.std(axis=0)) if matched.all() else points, caption)


def _embed(values: np.ndarray, distance: Distance) -> np.ndarray:
    """Centred columns whose squared distances follow the run's own terms. A blank sits at its column's mean."""
    kinds, weights = distance.terms.kinds, distance.terms.weights
    stretch = np.sqrt(weights) if (kinds == SQUARED).any() else weights
    numbers = distance.used & (kinds != MISMATCH)
    parts = [stretch[numbers] * values[:, numbers]]
    for j in np.flatnonzero(distance.used & (kinds == MISMATCH)):
        parts.append(stretch[j] / np.sqrt(2) * indicators(values[:, j], values[:, j]))
    embedded = np.column_stack(parts)
    blank = np.isnan(embedded)
    embedded[blank] = 0
    embedded -= embedded.sum(axis=0) / np.maximum((~blank).sum(axis=0), 1)
    embedded[blank] = 0
    # Squares of very small or very large values would not fit in a float.
    largest = np.abs(embedded).max()
    return embedded if largest == 0 or 1e-6 < largest < 1e12 else embedded / largest


def _main_directions(centred: np.ndarray) -> np.ndarray:
    """The top two by subspace iteration, which stays quick with thousands of columns."""
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], 10))
    for _ in range(6):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    inner = centred @ basis
    directions = basis @ np.linalg.eigh(inner.T @ inner)[1][:, :-3:-1]
    return directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])


def _spread_out(points: np.ndarray, jitter: np.ndarray) -> np.ndarray:
    """So that equal rows do not hide each other."""
    return points + jitter * np.random.default_rng(0).uniform(-1, 1, points.shape)

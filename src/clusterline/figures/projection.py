"""Two axes on which to draw a table: two of its columns, or a projection that suits their types."""

from dataclasses import dataclass, replace

import numpy as np

from clusterline.evaluation.scores import RARE
from clusterline.features.embedding import components, embed
from clusterline.features.scaling import Scaling
from clusterline.table.table import Column, Table, find_column


@dataclass(frozen=True)
class View:
    axes: list[Column]
    points: np.ndarray  # (rows, 2); NaN where a row is blank in a plotted column
    caption: str


def choose_view(
    sample: Table, scaling: Scaling, weights: np.ndarray, columns: list[str | int] | None, fewest: int
) -> View:
    """No axis names a category that fewer than `fewest` rows have."""
    used = np.flatnonzero(weights).tolist() or [0]
    chosen = [find_column(column, sample.names, "plot") for column in columns] if columns else used
    if len(chosen) > 2:
        return _projection(sample, weights)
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


def _projection(sample: Table, weights: np.ndarray) -> View:
    embedded = embed(sample, weights).points
    found = components(embedded, 2)
    points = np.pad(found, ((0, 0), (0, 2 - found.shape[1])))
    shares = (points**2).sum(axis=0) / (np.vdot(embedded, embedded) or 1.0)
    axes = [Column(f"component {i + 1} ({share:.0%} of the variation)") for i, share in enumerate(shares)]
    caption = "The first two principal components; clusters that overlap here may be apart in others."
    if all(sample.columns[j].categorical or sample.columns[j].code_like for j in np.flatnonzero(weights)):
        points = _spread_out(points, 0.06 * points.std(axis=0))
    return View(axes, points, caption)


def _spread_out(points: np.ndarray, jitter: np.ndarray) -> np.ndarray:
    """So that equal rows do not hide each other."""
    return points + jitter * np.random.default_rng(0).uniform(-1, 1, points.shape)

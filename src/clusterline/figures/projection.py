"""Two axes on which to draw a table: two of its columns, or a projection that suits their types."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clusterline.distances.metric import MISMATCH, SQUARED, Distance
from clusterline.features.indicators import indicators
from clusterline.features.scaling import Scaling
from clusterline.table.table import Column, Table, find_column


@dataclass(frozen=True)
class View:
    axes: list[Column]
    place: Callable[[np.ndarray], np.ndarray]  # from features to (rows, 2)
    jitter: np.ndarray  # per axis, so that equal rows do not hide each other
    caption: str


def choose_view(sample: Table, scaling: Scaling, distance: Distance, columns: list[str | int] | None) -> View:
    used = np.flatnonzero(distance.used).tolist() or [0]
    chosen = [find_column(column, sample.names, "plot") for column in columns] if columns else used
    if len(chosen) > 2:
        return _projection(sample, distance)
    axes = [*(sample.columns[j] for j in chosen), Column("", [" "])][:2]

    def place(values: np.ndarray) -> np.ndarray:
        return np.column_stack([scaling.undo(values)[:, chosen], np.zeros(len(values))])[:, :2]

    jitter = np.array([0.3 * (axis.categorical or axis.code_like) for axis in axes])
    return View(
        axes,
        place,
        jitter,
        "Original units" + (", with equal values spread out a little." if jitter.any() else "."),
    )


def _projection(sample: Table, distance: Distance) -> View:
    """Principal components of the features, weighted as the run weighs them, with categories as 0/1 columns."""
    kinds, weights = distance.terms
    # Squared distances between the embedded rows then follow the run's own terms.
    stretch = np.sqrt(weights) if (kinds == SQUARED).any() else weights
    stretch = np.where(kinds == MISMATCH, stretch / np.sqrt(2), stretch)

    def embed(values: np.ndarray) -> np.ndarray:
        parts = (indicators(values[:, j], sample.values[:, j]) if kinds[j] == MISMATCH else values[:, j] for j in used)
        return np.column_stack([stretch[j] * part for j, part in zip(used, parts, strict=True)])

    used = np.flatnonzero(distance.used)
    embedded = embed(sample.values)
    mean = embedded.mean(axis=0)
    embedded -= mean
    directions = _main_directions(embedded)
    points = embedded @ directions
    shares = (points**2).sum(axis=0) / max((embedded**2).sum(), 1e-300)
    axes = [Column(f"component {i + 1} ({share:.0%} of the variation)") for i, share in enumerate(shares)]
    matched = kinds[used] == MISMATCH
    basis = "the categories" if matched.all() else "the numbers and categories" if matched.any() else "the numbers"
    caption = f"The first two principal components of {basis}; clusters that overlap here may be apart in others."
    return View(
        axes,
        lambda values: (embed(values) - mean) @ directions,
        0.06 * points.std(axis=0) * matched.all(),
        caption,
    )


def _main_directions(centred: np.ndarray) -> np.ndarray:
    """The top two by subspace iteration, which stays quick with thousands of columns."""
    basis = np.random.default_rng(0).standard_normal((centred.shape[1], 10))
    for _ in range(6):
        basis = np.linalg.qr(centred.T @ (centred @ basis))[0]
    inner = centred @ basis
    directions = basis @ np.linalg.eigh(inner.T @ inner)[1][:, :-3:-1]
    return directions * np.sign(directions[np.abs(directions).argmax(axis=0), [0, 1]])

"""A table of any columns as points in space, and the main directions of those points."""

from dataclasses import dataclass

import numpy as np

from clusterline.features.indicators import indicators
from clusterline.table.table import Table

# Values count as at most this many standard deviations out, the deviation being taken without the tails.
REACH, TAIL = 4, 0.01
# A full decomposition is cubic in the shorter side, so beyond this the directions are found by iteration.
EXACT_SIDE, ITERATIONS = 200, 5


@dataclass(frozen=True)
class Embedding:
    points: np.ndarray  # (rows, axes), centred; a blank lies at the centre
    blank: np.ndarray
    source: np.ndarray  # per axis, its column

    def explained(self, memberships: np.ndarray, columns: int) -> np.ndarray:
        """Per column, the share of its variation that lies between groups with these (rows, k) memberships."""
        present = memberships.T @ ~self.blank if self.blank.any() else memberships.sum(axis=0)[:, None]
        between = ((memberships.T @ self.points) ** 2 / np.maximum(present, 1e-9)).sum(axis=0)
        total = np.bincount(self.source, np.einsum("ij,ij->j", self.points, self.points), columns)
        return np.divide(np.bincount(self.source, between, columns), total, out=np.zeros(columns), where=total > 0)


def limits_of(table: Table) -> np.ndarray:
    """(2, columns): the bounds within which far-off numbers are held, so that a few rows cannot set the scale."""
    limits = np.repeat([[-np.inf], [np.inf]], len(table.columns), axis=1)
    numbers = np.flatnonzero(~table.categorical)
    ordered = np.sort(table.values[:, numbers], axis=0)
    known = (~np.isnan(ordered)).sum(axis=0)
    cut = (TAIL * known).astype(int)
    mean, spread = _moments(np.clip(ordered, *np.take_along_axis(ordered, np.array([cut, known - 1 - cut]), axis=0)))
    limits[:, numbers[spread > 0]] = (mean + np.outer([-REACH, REACH], spread))[:, spread > 0]
    return limits


def embed(table: Table, weights: np.ndarray) -> Embedding:
    """Numbers keep their spreads, relative to each other, without their far tails. A category is a 0/1 axis a value."""
    numbers = np.flatnonzero(~table.categorical & (weights > 0))
    held = np.clip(table.values, *limits_of(table))[:, numbers]
    wanted, left = _moments(table.values[:, numbers])[1], _moments(held)[1]
    typical = wanted[wanted > 0].mean() if wanted.any() else 1.0
    parts, source = [held / np.where(left > 0, left, 1) * (wanted / typical)], [numbers]
    for j in np.flatnonzero(table.categorical & (weights > 0)):
        codes = table.values[:, j]
        flags = indicators(codes, codes)
        flags[np.isnan(codes)] = np.nan
        parts.append(flags)
        source.append(np.full(flags.shape[1], j))
    points, columns = np.concatenate(parts, axis=1), np.concatenate(source)
    blank = np.isnan(points)
    points -= _moments(points)[0]
    points[blank] = 0
    points *= np.sqrt(weights[columns] / weights.max())
    return Embedding(points, blank, columns)


def components(points: np.ndarray, most: int) -> np.ndarray:
    """The scores of centred points on their first principal components, without those that hold nothing."""
    if min(points.shape) > EXACT_SIDE:
        basis = np.random.default_rng(0).standard_normal((points.shape[1], 2 * most))
        for _ in range(ITERATIONS):
            basis = np.linalg.qr(points.T @ (points @ basis))[0]
        points = points @ basis
    return all_components(points)[:, :most]


def all_components(points: np.ndarray) -> np.ndarray:
    """The time is linear in the longer side of `points`."""
    tall = len(points) >= points.shape[1]
    squares, vectors = np.linalg.eigh(points.T @ points if tall else points @ points.T)
    kept = np.flatnonzero(squares > 1e-9 * squares.max(initial=0))[::-1]
    scores = points @ vectors[:, kept] if tall else vectors[:, kept] * np.sqrt(squares[kept])
    return scores * np.sign(scores[np.abs(scores).argmax(axis=0), np.arange(len(kept))])


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and standard deviation, without blanks; 0 for an empty column."""
    known = ~np.isnan(values)
    counts = np.maximum(known.sum(axis=0), 1)
    mean = np.where(known, values, 0).sum(axis=0) / counts
    gaps = np.where(known, values - mean, 0)
    unit = np.maximum(np.abs(gaps).max(axis=0), 1e-300)  # the squares of very small numbers would vanish
    gaps /= unit
    varies = np.fmin.reduce(values, axis=0) < np.fmax.reduce(values, axis=0)
    return mean, varies * unit * np.sqrt(np.einsum("ij,ij->j", gaps, gaps) / counts)

"""Tables that look like a given one, column by column, but hold no clusters.

Number columns keep their correlations and their shape, except that each is given a single peak.
Categories keep their frequencies and are independent of everything else.
"""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from clusterline.distances.metric import MISMATCH, Distance
from clusterline.table.table import Table

QUANTILES = 40
FEW_VALUES = 10  # ratings and small counts keep their own values


class Structureless:
    def __init__(self, like: Table, distance: Distance) -> None:
        self.like = like
        distinct = [len(np.unique(column)) for column in like.values.T]
        self.ordered = [j for j, count in enumerate(distinct) if count > 2 and distance.terms.kinds[j] != MISMATCH]
        self.columns = np.sort(like.values, axis=0)
        self.smooth = {j for j in self.ordered if distinct[j] > min(FEW_VALUES, len(like) / 3)}
        for j in self.smooth:
            self.columns[:, j] = _single_peaked(self.columns[:, j])
        normal = np.array([NormalDist().inv_cdf((rank + 0.5) / len(like)) for rank in range(len(like))])
        scores = np.array([_normal_scores(like.values[:, j], normal) for j in self.ordered]).reshape(-1, len(like))
        # Ties weaken a correlation by the length that they take from the scores; dividing twice restores it.
        scores /= np.maximum((scores**2).sum(axis=1, keepdims=True), 1e-9) / np.linalg.norm(normal)
        correlations = scores @ scores.T
        np.fill_diagonal(correlations, 1)
        strengths, directions = np.linalg.eigh(correlations)
        self.mixing = (directions * np.sqrt(np.maximum(strengths, 0))) @ directions.T

    def draw(self, rows: int, rng: np.random.Generator) -> Table:
        values = np.empty((rows, len(self.like.columns)), order="F")
        latent = np.einsum("ri,ij->jr", rng.standard_normal((rows, len(self.mixing))), self.mixing)
        for j, column in enumerate(self.columns.T):
            shares = rng.random(rows)
            if j in self.ordered:
                shares[np.argsort(latent[self.ordered.index(j)])] = np.sort(shares)
            if j in self.smooth:
                values[:, j] = np.interp(shares * (len(column) - 1), np.arange(len(column)), column)
            else:
                values[:, j] = column[(shares * len(column)).astype(int)]
        classes = None if self.like.classes is None else rng.choice(self.like.classes, rows)
        return replace(self.like, values=values, classes=classes)


def _normal_scores(column: np.ndarray, normal: np.ndarray) -> np.ndarray:
    _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    return (np.add.reduceat(normal, np.cumsum(counts) - counts) / counts)[codes]


def _single_peaked(column: np.ndarray) -> np.ndarray:
    """Sorted values with their valleys filled: gaps between quantiles only grow, away from the densest spot."""
    knots = np.unique(np.linspace(0, len(column) - 1, QUANTILES + 1).round().astype(int))
    widths = np.diff(knots)
    gaps = np.diff(column[knots]) / widths
    options = []
    for peak in range(len(gaps)):
        even = np.concatenate([_rising(gaps[:peak][::-1])[::-1], _rising(gaps[peak:])])
        options.append(column[0] + np.concatenate([[0], np.cumsum(even * widths)]))
    moved = min(options, key=lambda option: np.abs(option - column[knots]).sum())
    result = np.interp(np.arange(len(column)), knots, moved)
    # Straight lines would fatten thin tails, so the outermost values keep their own spacing.
    for tail, end in ((slice(0, knots[1] + 1), [0, 1]), (slice(knots[-2], None), [-2, -1])):
        result[tail] = np.interp(column[tail], column[knots[end]], moved[end])
    return result


def _rising(gaps: np.ndarray) -> np.ndarray:
    """The nearest sequence that never falls (pool adjacent violators). SciPy's is too slow to import."""
    pools: list[tuple[float, int]] = []
    for gap in gaps.tolist():
        total, count = gap, 1
        while pools and pools[-1][0] / pools[-1][1] > total / count:
            before = pools.pop()
            total, count = total + before[0], count + before[1]
        pools.append((total, count))
    return np.array([total / count for total, count in pools for _ in range(count)])

"""Columns with their own shapes, but one peak each."""

import numpy as np

QUANTILES = 40
FEW_VALUES = 10  # ratings and small counts keep their own values


def margins(values: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """Each column's answers in order, stretched over all the rows. `measured` columns lose their valleys."""
    ordered = np.sort(values, axis=0)
    known = (~np.isnan(ordered)).sum(axis=0)
    places = (np.arange(len(values))[:, None] + 0.5) / len(values) * known
    ordered = np.take_along_axis(ordered, places.astype(int), axis=0)
    ordered[:, measured] = _single_peaked(ordered[:, measured])
    return ordered


def many_valued(values: np.ndarray) -> np.ndarray:
    distinct = 1 + (np.diff(np.sort(values, axis=0), axis=0) > 0).sum(axis=0)
    return distinct > max(2, min(FEW_VALUES, len(values) / 3))


def _single_peaked(ordered: np.ndarray) -> np.ndarray:
    """Sorted columns with their valleys filled: gaps between quantiles only grow, away from the densest spot."""
    knots = np.unique(np.linspace(0, len(ordered) - 1, QUANTILES + 1).round().astype(int))
    if len(knots) < 3:
        return ordered
    old = ordered[knots]
    gaps = np.diff(old, axis=0) / np.diff(knots)[:, None]
    span = max(1, len(gaps) // 5)
    peak = (old[span:] - old[:-span]).argmin(axis=0) + span // 2
    above = np.arange(len(gaps))[:, None] >= peak
    even = np.where(above, _rising(gaps, above), _rising(gaps[::-1], ~above[::-1])[::-1])
    moved = old[0] + np.cumsum(np.vstack([np.zeros_like(old[0]), even * np.diff(knots)[:, None]]), axis=0)
    piece = np.minimum(np.searchsorted(knots, np.arange(len(ordered)), "right") - 1, len(gaps) - 1)
    steps = (np.arange(len(ordered)) - knots[piece])[:, None] * even[piece]
    # Straight lines would fatten thin tails, so the outermost values keep their own spacing.
    for end in (0, len(gaps) - 1):
        stretch = np.divide(even[end], gaps[end], out=np.zeros_like(even[end]), where=gaps[end] > 0)
        steps[piece == end] = (ordered[piece == end] - old[end]) * stretch
    return moved[piece] + steps


def _rising(gaps: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """The isotonic regression of each column's `counted` end. SciPy's takes one column a call; this takes all."""
    totals = np.cumsum(np.vstack([np.zeros_like(gaps[0]), gaps]), axis=0)
    fitted = np.zeros_like(gaps)
    for first in range(len(gaps)):
        means = (totals[first + 1 :] - totals[first]) / np.arange(1, len(gaps) - first + 1)[:, None]
        lowest_ahead = np.minimum.accumulate(means[::-1], axis=0)[::-1]
        fitted[first:] = np.maximum(fitted[first:], lowest_ahead * counted[first])
    return fitted

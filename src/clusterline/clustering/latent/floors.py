"""The least variance that a class may have in each column, so that none collapses onto a repeated value."""

from typing import NamedTuple

import numpy as np

LEAST = 1e-8
# A value is a heap, and not merely rounded, as far as it is this much commoner than its two neighbours together.
HEAP = 3
PIECE = 100_000  # cells at a time, which bounds the memory


class Floors(NamedTuple):
    shared: np.ndarray  # for a variance that all classes have in common, which no heap can shrink alone
    own: np.ndarray


def variance_floors(numbers: np.ndarray) -> Floors:
    """For (columns, rows) of standardised numbers. Measurements that seldom repeat get next to no floor."""
    if numbers.size == 0 or numbers.shape[1] < 2:
        return Floors(*np.full((2, len(numbers)), LEAST))
    pieces = np.array_split(numbers, min(len(numbers), 1 + numbers.size // PIECE))
    return Floors(*np.concatenate([_floors(np.sort(piece, axis=1)) for piece in pieces], axis=1))


def _floors(ordered: np.ndarray) -> Floors:
    # On a scale with steps, a class's density times the step is a probability, and so at most 1.
    by_step = np.fmax(_usual_step(ordered) ** 2 / (2 * np.pi), LEAST)
    # A class that sits on a heap, such as the zeros among amounts, peaks no higher than the whole column does.
    by_heap = _heaped_share(ordered) ** 2
    return Floors(by_step, np.maximum(by_step, by_heap))


def _usual_step(ordered: np.ndarray) -> np.ndarray:
    """The median gap between neighbouring distinct values; NaN where there is none."""
    gaps = np.diff(ordered, axis=1)
    gaps[gaps == 0] = np.nan
    gaps.sort(axis=1)
    return gaps[np.arange(len(gaps)), ((gaps > 0).sum(axis=1) - 1) // 2]


def _heaped_share(ordered: np.ndarray) -> np.ndarray:
    known = ~np.isnan(ordered)
    is_first = np.ones((len(ordered), ordered.shape[1] + 1), bool)  # the extra cell keeps the columns apart
    is_first[:, 1:-1] = ordered[:, 1:] != ordered[:, :-1]
    firsts = np.flatnonzero(is_first)
    counts = np.diff(firsts, append=is_first.size) * np.pad(known, ((0, 0), (0, 1))).ravel()[firsts]
    excess = np.maximum(0, counts - HEAP * (np.roll(counts, 1) + np.roll(counts, -1)))
    largest = np.maximum.reduceat(excess, np.flatnonzero(firsts % is_first.shape[1] == 0))
    return largest / np.maximum(1, known.sum(axis=1))

"""A table as the mixture's kernels read it: standardised numbers and category codes, column by column."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from clusterline.clustering.columns import take_columns
from clusterline.clustering.latent.categories import Bundles, bundle
from clusterline.clustering.latent.floors import Floors, variance_floors
from clusterline.table.table import sample_rows

FLOOR_ROWS = 5000


class Cells(NamedTuple):
    numbers: np.ndarray  # (number columns, rows); NaN is a blank
    codes: np.ndarray  # (category columns, rows): each cell's slot
    offsets: np.ndarray  # each category column's first slot, and the end; its last slot is for blanks
    number_weights: np.ndarray
    category_weights: np.ndarray


@dataclass(frozen=True)
class Coding:
    """What is frozen at the fit. Columns that are constant or weigh nothing are in neither list."""

    numbers: np.ndarray  # positions among the table's columns
    centre: np.ndarray
    spread: np.ndarray
    categories: np.ndarray
    levels: np.ndarray  # per slot: its value, or NaN for a column's blanks
    offsets: np.ndarray
    two_valued: np.ndarray  # per category column: it holds numbers, so another value counts as the nearer one
    weights: np.ndarray  # per column of the table

    def cells(self, values: np.ndarray) -> Cells:
        numbers = take_columns(values, self.numbers)
        numbers -= self.centre[:, None]
        numbers /= self.spread[:, None]
        codes = np.empty((len(self.categories), len(values)), np.uint32)
        for j, position in enumerate(self.categories):
            levels, column = self.levels[self.offsets[j] : self.offsets[j + 1] - 1], values[:, position].copy()
            nearest = np.searchsorted(levels[:-1] / 2 + levels[1:] / 2, column)
            known = ~np.isnan(column) if self.two_valued[j] else levels[nearest] == column
            codes[j] = self.offsets[j] + np.where(known, nearest, len(levels))
        return Cells(numbers, codes, self.offsets.copy(), self.weights[self.numbers], self.weights[self.categories])

    def log_stretch(self, cells: Cells) -> np.ndarray:
        """Per row: what standardising added to its log-likelihood."""
        return np.einsum("j,ji->i", cells.number_weights * np.log(self.spread), ~np.isnan(cells.numbers))


@dataclass(frozen=True)
class Encoded:
    coding: Coding
    cells: Cells
    bundles: Bundles
    floors: Floors  # per number column: the least variance of a class
    shares: np.ndarray  # per slot: its share of its column's answers
    blanks: np.ndarray  # per row: how many of its numbers are blank
    log_stretch: np.ndarray

    def __len__(self) -> int:
        return len(self.blanks)

    @property
    def width(self) -> int:
        """How many number columns there are."""
        return len(self.cells.numbers)

    @cached_property
    def complete(self) -> float:
        """The share of rows that have all their numbers."""
        return float(np.mean(self.blanks == 0))

    def take(self, rows: np.ndarray) -> Self:
        """Some of the rows, under the same coding."""
        numbers, codes = self.cells.numbers.take(rows, axis=1), self.cells.codes.take(rows, axis=1)
        cells = self.cells._replace(numbers=numbers, codes=codes)
        bundles = self.bundles._replace(codes=self.bundles.codes.take(rows, axis=1))
        return replace(self, cells=cells, bundles=bundles, blanks=self.blanks[rows], log_stretch=self.log_stretch[rows])


def encode(values: np.ndarray, categorical: np.ndarray | None = None, weights: np.ndarray | None = None) -> Encoded:
    """Encode (rows, columns) floats, with NaN for blanks. Any values can stand for a column's categories.

    A number column with only two values is a category too: no bell curve fits it.
    """
    values = np.asarray(values, float)
    categorical = np.zeros(values.shape[1], bool) if categorical is None else np.asarray(categorical, bool)
    coding = _fit_coding(values, categorical, np.ones(values.shape[1]) if weights is None else np.array(weights, float))
    cells = coding.cells(values)
    shares = np.zeros(len(coding.levels))
    for codes, first, stop in zip(cells.codes, coding.offsets[:-1], coding.offsets[1:], strict=True):
        counts = np.bincount(codes - np.uint32(first), minlength=stop - first)[:-1]
        shares[first : stop - 1] = counts / counts.sum()
    floors = variance_floors(cells.numbers.take(sample_rows(len(values), FLOOR_ROWS, 0), axis=1))
    bundles = bundle(cells.codes, coding.offsets)
    return Encoded(coding, cells, bundles, floors, shares, blanks_per_row(cells), coding.log_stretch(cells))


def blanks_per_row(cells: Cells) -> np.ndarray:
    return np.isnan(cells.numbers).sum(axis=0)


def _fit_coding(values: np.ndarray, categorical: np.ndarray, weights: np.ndarray) -> Coding:
    low, high = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    used = (weights > 0) & (low < high)
    matched = categorical | ~((values > low) & (values < high)).any(axis=0)
    numbers, categories = np.flatnonzero(used & ~matched), np.flatnonzero(used & matched)
    levels = [np.append(np.unique(column[~np.isnan(column)]), np.nan) for column in (values[:, j] for j in categories)]
    # Measured in ranges first, so that the squares of very small numbers do not vanish.
    ranges, columns = (high - low)[numbers], take_columns(values, numbers)
    columns -= low[numbers, None]
    columns /= ranges[:, None]
    known = ~np.isnan(columns)
    counts = known.sum(axis=1)
    means = np.nan_to_num(columns, copy=False).sum(axis=1) / counts
    columns -= means[:, None]
    columns *= known
    return Coding(
        numbers=numbers,
        centre=low[numbers] + ranges * means,
        spread=ranges * np.sqrt(np.einsum("ji,ji->j", columns, columns) / counts),
        categories=categories,
        levels=np.concatenate([[], *levels]),
        offsets=np.cumsum([0, *map(len, levels)]),
        two_valued=~categorical[categories],
        weights=weights,
    )

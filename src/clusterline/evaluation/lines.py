"""The lines of a table by cluster: a mean for each number column, and a share for each answer."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from clusterline.evaluation.grids import grid_items
from clusterline.evaluation.scores import OTHER
from clusterline.features.prepared import Prepared
from clusterline.table.table import Column, Table

FEWEST_ROWS = 5  # to show a cluster, a figure or a category by default
MOST_LEVELS = 100
LONGEST_SCALE = 10  # whole numbers that lie closer than this are a rating, whose answers are counted too


class Lookup(NamedTuple):
    """Where a cell of column j is counted: on line `places[starts[j] + cell - lowest[j]]`."""

    starts: np.ndarray  # one more than the columns; a column without levels has no places
    lowest: np.ndarray
    places: np.ndarray


@dataclass(frozen=True)
class Lines:
    """A column's lines are adjacent: its mean if it holds numbers, then its levels. Arrays have an entry per line."""

    table: Table
    weights: np.ndarray  # per row, with a mean of 1
    units: np.ndarray  # per column: its range. Squares are taken in this unit, or tiny values would underflow.
    lookup: Lookup
    firsts: np.ndarray  # per column, and one more: its first line
    column: np.ndarray
    levels: list[str | None]  # None for a mean
    is_mean: np.ndarray
    rare: np.ndarray  # a level that so few rows have that it could name or single out one of them
    withheld: np.ndarray  # per column: a flag whose answer is that rare, and whose name therefore is too
    fewest: int
    grids: dict[str, tuple[str, str]]  # the question and the item in a column's name
    # The same lines on the scale that was clustered, if some columns were transformed. Beside a few huge amounts,
    # all other clusters would look alike in original units.
    transformed: "Lines | None" = None

    def title(self, column: Column) -> str:
        return self.grids[column.name][1] if column.name in self.grids else column.name

    def of(self, column: int) -> range:
        return range(self.firsts[column], self.firsts[column + 1])


def lines_of(table: Table, row_weights: np.ndarray | None = None, fewest: int = FEWEST_ROWS) -> Lines:
    lowest, highest = np.fmin.reduce(table.values, axis=0), np.fmax.reduce(table.values, axis=0)
    levels: list[str | None] = []
    rare: list[bool] = []
    withheld = np.zeros(len(table.columns), bool)
    places, firsts = [np.zeros(0, np.int64)], [0]
    for j, column in enumerate(table.columns):
        if not column.categorical:
            levels.append(None)
            rare.append(False)
        place = np.zeros(0, np.int64)
        if column.categorical or column.order or (column.code_like and highest[j] - lowest[j] <= LONGEST_SCALE):
            if column.categorical or column.order:
                lowest[j] = 0 if column.categorical else 1
            names, counts, place = _levels(column, table.values[:, j], lowest[j])
            place += len(levels)
            levels += names
            if column.source:
                withheld[j] = fewest > 1 and counts[-1] < fewest
                rare += [withheld[j]] * len(counts)
            else:
                # The points of a scale name nobody.
                rare += [count < fewest and column.categorical for count in counts]
        places.append(place)
        firsts.append(len(levels))
    return Lines(
        table=table,
        weights=np.ones(len(table)) if row_weights is None else row_weights / row_weights.mean(),
        units=np.where(highest > lowest, highest - lowest, 1.0),
        lookup=Lookup(np.cumsum([len(place) for place in places]), lowest, np.concatenate(places)),
        firsts=np.array(firsts),
        column=np.repeat(np.arange(len(table.columns)), np.diff(firsts)),
        levels=levels,
        is_mean=np.array([level is None for level in levels], bool),
        rare=np.array(rare, bool),
        withheld=withheld,
        fewest=fewest,
        grids=grid_items(table.names),
    )


def with_transformed(lines: Lines, prepared: Prepared) -> Lines:
    # A rating's answers are counted by their original values, and a scale has no far tail to tame.
    columns = [j for j, name in enumerate(prepared.scaling.transforms) if name and len(lines.of(j)) == 1]
    if not columns:
        return lines
    values, units = lines.table.values.copy(), lines.units.copy()
    for j in columns:
        scaled = prepared.dataset.table.values[:, j]
        values[:, j] = np.where(np.isnan(values[:, j]), np.nan, scaled)
        units[j] = np.nanmax(np.abs(scaled)) or 1.0
    return replace(lines, transformed=replace(lines, table=replace(lines.table, values=values), units=units))


def _levels(column: Column, cells: np.ndarray, lowest: float) -> tuple[list[str], list[int], np.ndarray]:
    """The levels' names and rows, and each code's place among them. The least common of very many share a place."""
    codes = (cells[~np.isnan(cells)] - lowest).astype(np.int64)
    counts = np.bincount(codes, minlength=len(column.order or column.levels or ()))
    kept = np.arange(len(counts)) if column.order or column.source else np.flatnonzero(counts)
    crowded = len(kept) > MOST_LEVELS
    if crowded:
        kept = np.sort(np.argsort(-counts, kind="stable")[:MOST_LEVELS])
    if column.order:
        names = [column.order[code] for code in kept]
    else:
        names = [str(column.show(code)) if column.categorical else f"{lowest + code:.0f}" for code in kept.tolist()]
    place = np.full(len(counts), len(kept))
    place[kept] = np.arange(len(kept))
    if crowded:
        return [*names, OTHER], [*counts[kept], np.delete(counts, kept).max()], place
    return names, counts[kept].tolist(), place

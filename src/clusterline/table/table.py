"""A table in memory: one matrix of floats, in which a category is the position of its value."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from clusterline.errors import InputError, listed, suggestion

MISSING = "(missing)"
MOST_CODES = 20
LARGEST = 1e100  # sums of squares of such numbers still fit in a float


@dataclass(frozen=True)
class Column:
    name: str
    levels: list[str] | None = None  # None for numbers; "" is the category of blanks under `missing: fill`
    code_like: bool = False  # few whole numbers, which can also be matched like categories
    order: list[str] | None = None  # an ordinal's answers, lowest first; its cells are the numbers 1, 2, ...
    source: str | None = None  # for a flag, the column of several answers that it came from
    wording: str = ""  # the question, where the file holds it

    @property
    def categorical(self) -> bool:
        return self.levels is not None

    def show(self, value: float) -> float | str:
        """A cell as the user knows it."""
        if self.levels is None:
            return float(value)
        return MISSING if np.isnan(value) else self.levels[int(value)] or MISSING


@dataclass(frozen=True)
class Table:
    values: np.ndarray  # (rows, columns); NaN is a blank, -1 a category unknown to the model
    columns: list[Column]
    classes: np.ndarray | None = None  # (rows,) from 0; -1 where the label is missing

    def __len__(self) -> int:
        return len(self.values)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def categorical(self) -> np.ndarray:
        return np.array([column.categorical for column in self.columns], dtype=bool)

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, values=self.values[rows], classes=None if self.classes is None else self.classes[rows])


def find_column(wanted: str | int, names: list[str], key: str) -> int:
    """The index of a column given by name, in any letter case, or by position from 1."""
    if isinstance(wanted, int) and 1 <= wanted <= len(names):
        if str(wanted) in names and names[wanted - 1] != str(wanted):
            raise InputError(
                f'{wanted} ({key}) is both a position and a name. Write "{wanted}" for the column of that name, '
                f'or "{names[wanted - 1]}" for the one in that position.'
            )
        return wanted - 1
    if str(wanted) in names:
        return names.index(str(wanted))
    alike = [j for j, name in enumerate(names) if name.casefold() == str(wanted).strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    if isinstance(wanted, int):
        raise InputError(f"no column {wanted} ({key}). Positions go from 1 to {len(names)}: {listed(names)}.")
    raise InputError(f'no column "{wanted}" ({key}). {suggestion(wanted, names)}')


class ColumnIndex:
    """`find_column` for many look-ups among many names."""

    def __init__(self, names: list[str]) -> None:
        self.names, self.places = names, {name: j for j, name in enumerate(names)}

    def find(self, wanted: str | int, key: str) -> int:
        if isinstance(wanted, str) and wanted in self.places:
            return self.places[wanted]
        if isinstance(wanted, int) and 1 <= wanted <= len(self.names) and str(wanted) not in self.places:
            return wanted - 1
        return find_column(wanted, self.names, key)


def looks_like_codes(numbers: np.ndarray) -> bool:
    # The first rows nearly always settle it, without sorting the whole column.
    if (numbers[:50] % 1 > 0).any():
        return False
    parts = (np.unique(part[~np.isnan(part)]) for part in (numbers[:1000], numbers))
    return all(len(distinct) <= MOST_CODES and not (distinct % 1).any() for distinct in parts)


def sample_rows(rows: int, most: int | None, seed: int | np.random.Generator) -> np.ndarray:
    """All row numbers, or a sorted random `most` of them."""
    if most is None or rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))

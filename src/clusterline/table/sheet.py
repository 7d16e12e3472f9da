"""A file's columns before any meaning is given to them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

# Trimmed text with "" for a blank or, where the format has types, numbers with nulls.
Cells: TypeAlias = pa.ChunkedArray


@dataclass(frozen=True)
class Declared:
    """What the file itself says of a column."""

    wording: str = ""
    categorical: bool = False
    answers: list[str] = field(default_factory=list)  # in the file's own order
    ranked: bool = False  # whether the file says that this order means something
    nominal: bool = False  # whether it says that it does not
    labels: dict[str, str] = field(default_factory=dict)  # the words for codes, by rising code


@dataclass
class Sheet:
    cells: list[Cells]
    names: list[str] | None = None  # None if the header, if any, is among the rows
    declared: dict[int, Declared] = field(default_factory=dict)
    decimal: str | None = "."  # the likely decimal mark; None if there is no telling
    skipped: int = 0  # lines above the table that are too short to be part of it
    origin: tuple[int, int] | None = None  # in a workbook, the first cell's row and column, from 0


def cell_address(row: int, column: int) -> str:
    """B3 for row 2 and column 1."""
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def is_text(cells: Cells) -> bool:
    return cells.type == pa.string()


def trimmed(cells: Cells) -> Cells:
    cells = pc.utf8_trim_whitespace(cells if is_text(cells) else cells.cast(pa.string()))
    return cells.fill_null("") if cells.null_count else cells


def as_text(cells: Cells) -> Cells:
    """Whole numbers are written in full, so that an id stored as a float keeps its digits."""
    if is_text(cells):
        return cells
    if not pa.types.is_floating(cells.type):
        return trimmed(cells)
    whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 1e18))
    digits = cells.cast(pa.int64(), safe=False).cast(pa.string())
    return trimmed(digits if pc.all(whole).as_py() else pc.if_else(whole, digits, cells.cast(pa.string())))


def spell(value: object) -> str:
    if value is None or (isinstance(value, float) and value != value):
        return ""
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e18
    return f"{value + 0:.0f}" if isinstance(value, float) and whole else str(value).strip()


def spelled(values: Iterable[object]) -> Cells:
    """Python's values as a column of text."""
    return pa.chunked_array([[spell(value) for value in values]], pa.string())

"""Find where a sheet's data starts and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from clusterline.errors import InputError, counted, listed
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.footers import refuse_foreign_rows, refuse_stray_cells
from clusterline.table.numbers import NOT_AVAILABLE, is_number
from clusterline.table.sheet import Cells, Declared, Sheet

Row = tuple[str, ...]

# The header is judged on at most this many rows, cells and columns.
TOP_ROWS, TOP_CELLS, TOP_COLUMNS = 1000, 100_000, 500
# What stands under a question that has a single column.
_NO_ITEM = ("", "Response", "Open-Ended Response")


@dataclass
class Grid:
    names: list[str]
    cells: list[Cells]
    declared: dict[int, Declared]
    header: list[str] | None  # as in the file, whereas `names` may come from the config
    notes: list[str]


class Header(NamedTuple):
    end: int  # the first row below the header and its extra rows
    names: list[str] | None
    wording: Row = ()


def find_grid(sheet: Sheet, config: DatasetConfig, expected: Iterable[str] = ()) -> Grid:
    """Drop any title and empty margins, and split the header from the data. `expected` are likely names."""
    cells, names, declared, notes = sheet.cells, sheet.names, sheet.declared, []
    if not cells:
        raise InputError("is empty.")
    if names is None:
        cells, filled = _without_margins(sheet)
        first_rows = filled[: max(30, min(TOP_ROWS, TOP_CELLS // len(cells)))]
        top = list(zip(*(column.tolist() for column in _rows_of(cells, first_rows)), strict=True))
        header = _find_header(top, sheet.skipped, config, expected)
        names = header.names
        declared = {j: Declared(wording=text) for j, text in enumerate(header.wording)}
        # An empty row among the data is a respondent who gave no answer, and keeps their row number.
        start = filled[header.end - 1] + 1 if header.end else filled[0]
        cells = [column[start : filled[-1] + 1] for column in cells]
        if above := sheet.skipped + header.end - (names is not None):
            notes.append(f"Skipped {counted(above, 'line')} of title, wording or units above the data.")
        refuse_foreign_rows(cells, names)
        if names is None and config.header is None:
            notes.append("Found no header, so the first row is data. If it is not, set header: true.")
    if len(cells[0]) == 0:
        raise InputError("has no rows of data.")
    if config.names and len(config.names) != len(cells):
        raise InputError(f"has {counted(len(cells), 'column')}, but `names` lists {len(config.names)}.")
    return Grid(_unique(config.names or names or [""] * len(cells)), cells, declared, names and _unique(names), notes)


def _without_margins(sheet: Sheet) -> tuple[list[Cells], np.ndarray]:
    """The columns from the first to the last that hold something, and the rows that do."""
    in_rows, in_columns = np.zeros(len(sheet.cells[0]), np.int32), np.zeros(len(sheet.cells), np.int64)
    for j, column in enumerate(sheet.cells):
        present = np.asarray(pc.binary_length(column)) > 0
        in_rows += present
        in_columns[j] = np.count_nonzero(present)
    if not in_columns.any():
        raise InputError("is empty.")
    refuse_stray_cells(sheet, in_rows, in_columns)
    used = np.flatnonzero(in_columns)
    return sheet.cells[used[0] : used[-1] + 1], np.flatnonzero(in_rows)


def _rows_of(cells: list[Cells], rows: np.ndarray) -> list[np.ndarray]:
    return [column[: rows[-1] + 1].to_numpy()[rows] for column in cells]


def _find_header(top: list[Row], skipped: int, config: DatasetConfig, expected: Iterable[str]) -> Header:
    if config.header is False:
        return Header(0, None)
    first = _below_titles(top[:30])
    for upper in range(max(0, first - 2), first + 1) if config.header is None else ():
        if len(top) > upper + 3 and _is_split_header(top[upper], top[upper + 1], top[upper + 2 :]):
            return _joined_header(upper + 2, top[upper], top[upper + 1])
    known = [config.label, config.id, *expected]
    mentioned = {name.casefold() for name in known if isinstance(name, str) and not is_number(name)}
    named = not config.names and any(cell.casefold() in mentioned for cell in top[first])
    verdict = named or _is_header(top[first][:TOP_COLUMNS], [row[:TOP_COLUMNS] for row in top[first + 1 :]])
    if config.header and not verdict:
        # A header with many blank names passes for a title.
        first, verdict = first - (first > 0 and verdict is False), True
    if verdict is None or (not verdict and first + skipped):
        raise InputError(
            f"cannot tell whether {listed(top[first], 5)} is the header or the first row of data. "
            "Set header: true or header: false."
        )
    if not verdict:
        return Header(first, None)
    names, below = list(top[first]), top[first + 2 :]
    if below and below[0][0].startswith('{"ImportId"'):  # Qualtrics adds two rows to its header
        return Header(first + 3, names, top[first + 1])
    if below and _is_units(top[first + 1]):
        return Header(first + 2, names)
    if len(below) >= 3 and not config.header:
        second = top[first + 1]
        votes = Counter(map(_vote, second[:TOP_COLUMNS], zip(*below, strict=True)))
        odd = votes["name"] + votes["unseen"] >= (2 if votes["name"] else 3) and not votes["number"] + votes["seen"]
        if odd and _is_wording(top[first], second, votes):
            return Header(first + 2, names, second)
        if odd and len(below) >= 20:
            raise InputError(
                f"{listed(second, 4)} looks like a second header row. Remove it, or set header: true if it is data."
            )
    return Header(first + 1, names)


def _below_titles(top: list[Row]) -> int:
    """The first row that is no title. Columns that are empty, or hold one remark, do not count."""
    used = [sum(map(bool, column)) > 1 for column in zip(*top, strict=True)]
    rows = [tuple(compress(row, used)) for row in top] if sum(used) > 2 else top
    return next((i for i, row in enumerate(rows) if any(row) and not _is_title(row)), 0)


def _is_wording(names: Row, row: Row, votes: Counter[str | None]) -> bool:
    """Whether a row spells out the names above it: `Start Date` under StartDate, or whole questions."""
    echoes = sum(bool(cell) and _squeezed(cell) == _squeezed(name) for name, cell in zip(names, row, strict=True))
    return (echoes >= 2 and row != names) or (
        votes["name"] >= 2 and 2 * sum(cell.count(" ") >= 2 for cell in row) > len(row)
    )


def _squeezed(text: str) -> str:
    return text.replace(" ", "").casefold()


def _is_split_header(upper: Row, lower: Row, below: list[Row]) -> bool:
    """Whether questions span several columns, with their items in the next row, as in SurveyMonkey's exports."""
    spans = any(lower[j] and upper[j] in ("", upper[j - 1]) for j in range(1, len(upper)))
    alone = [name for name, item in zip(upper, lower, strict=True) if name and item in (name, *_NO_ITEM)]
    # A title such as `Exported, 2024-03-01` may lie above a header whose first name is blank.
    if not spans or not alone or len(set(upper) - {""}) < 2 or any(name[:1].isdigit() for name in upper[:2]):
        return False
    votes: Counter[str | None] = Counter()
    for item, column in zip(lower, zip(*below, strict=True), strict=True):
        tick_box = bool(item) and set(column) == {item, ""}
        votes["tick" if tick_box else _vote(item, column)] += 1
    data_like = votes["number"] + votes["seen"]
    return votes["name"] + votes["unseen"] + votes["tick"] >= max(2, 5 * data_like)


def _joined_header(end: int, upper: Row, lower: Row) -> Header:
    names, question = [], ""
    for name, item in zip(upper, lower, strict=True):
        question = name or question
        if item in (question, *_NO_ITEM):
            names.append(name)
            question = ""
        else:
            names.append(f"{question.removesuffix(':')}: {item}" if question else item)
    return Header(end, names)


def _is_title(row: Row) -> bool:
    filled = sum(map(bool, row))
    return filled < len(row) and filled <= max(1, len(row) / 2) and (len(row) > 2 or bool(row[0]))


def _is_units(row: Row) -> bool:
    """Such as `[kg]` and `(years)`, with blanks or dashes between them."""
    return len(row) > 1 and all(re.fullmatch(r"-*|[\[(]\D[^\])]*[\])]", cell) for cell in row)


def _vote(cell: str, column: tuple[str, ...]) -> str | None:
    """What a cell says about its row, given the cells below it."""
    present = [value.casefold() for value in column if value.casefold() not in NOT_AVAILABLE]
    if cell.casefold() in NOT_AVAILABLE or not present:
        return None
    if 2 * sum(map(is_number, present[:50])) > len(present[:50]):
        return "number" if is_number(cell) else "name"
    if cell.casefold() in present:
        return "seen"
    return "unseen" if 2 * len(set(present)) <= len(present) else None


def _is_header(row: Row, below: list[Row]) -> bool | None:
    if not below:
        return not any(map(is_number, row))
    columns = list(zip(*below, strict=True))
    votes = Counter(_vote(cell, column) for cell, column in zip(row, columns, strict=True))
    numbers = [(cell, column) for cell, column in zip(row, columns, strict=True) if _vote(cell, column) == "number"]
    # Years and question numbers make headers that are numbers too: whole, rising, and unlike their columns.
    whole = [int(cell) for cell, _ in numbers if cell.isascii() and cell.isdigit()]
    rising = len(whole) == len(numbers) and whole == sorted(set(whole))
    counting = rising and len(whole) >= 2 and whole[-1] - whole[0] == len(whole) - 1
    foreign = rising and bool(whole) and all(cell not in column for cell, column in numbers)
    if votes["name"]:
        return True if votes["name"] >= votes["number"] + votes["seen"] or counting or foreign else None
    if counting and len(whole) >= 3 and not votes["seen"]:
        return True if (foreign and whole[0] == 0) or votes["unseen"] else None
    if len(numbers) >= 4 and _rises(row) and sum(map(_rises, below)) < len(below) / 50:
        return None  # such as doses or times
    if votes["number"]:
        return None if not votes["seen"] and ((foreign and counting) or (rising and votes["unseen"])) else False
    if not votes["seen"] or _only_in_copies(row, below):
        return True
    return None if votes["unseen"] >= votes["seen"] else False


def _rises(row: Row) -> bool:
    values = [float(cell) for cell in row if re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell)]
    return len(values) >= 4 and values == sorted(set(values))


def _only_in_copies(row: Row, below: list[Row]) -> bool:
    """Whether the row recurs now and then, while its cells occur nowhere else: a repeated header."""
    others = [other for other in below if other != row]
    return (
        len(row) > 1
        and len(others) > 0.9 * len(below)
        and not any(a == b for other in others for a, b in zip(row, other, strict=True))
    )


def _unique(names: list[str]) -> list[str]:
    """Blank names become `column3`, and a second `age` becomes `age (2)`."""
    result: dict[str, None] = {}
    for position, given in enumerate(names, 1):
        base = name = " ".join(unicodedata.normalize("NFC", given).split()) or f"column{position}"
        copy = 1
        while name in result:
            copy += 1
            name = f"{base} ({copy})"
        result[name] = None
    return list(result)

"""Numbers as people write them: with either decimal mark, grouped digits, or a currency or percent sign."""

import re
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.table.table import LARGEST

# These mean "missing" in a number column only: in text, NA may be Namibia.
NOT_AVAILABLE = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "?", "-", "--", "."}
_MINUS, _SPACES, _UNITS = "\u2212", " \u00a0\u202f'\u2019", "$€£¥%"


def _pattern(mark: str) -> str:
    group = f"[{',' if mark == '.' else '.'}{_SPACES}]"
    digits = rf"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    sign, unit = f"[-+{_MINUS}]?", f"[{_SPACES[:3]}]?[{_UNITS}][{_SPACES[:3]}]?"
    return rf"^(?:{sign}{digits}(?:[eE][-+]?[0-9]+)?(?:{unit})?|{sign}{unit}{digits}|{unit}{sign}{digits})$"


PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_ANY = "|".join(PATTERNS.values())


def is_number(text: str) -> bool:
    return re.match(_ANY, text) is not None


def are_numbers(cells: pa.ChunkedArray, mark: str | None = None) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(cells, PATTERNS[mark] if mark else _ANY))


def are_missing(cells: pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.is_in(pc.ascii_lower(cells), pa.array(NOT_AVAILABLE)))


def number_share(cells: pa.ChunkedArray) -> float:
    """The share of numbers among the cells that hold something, judged on up to 20,000 of them."""
    cells = cells.filter(pc.not_equal(cells, ""))
    if len(cells) == 0:
        return 1.0  # an empty column does no harm as numbers, whereas as a category it would stop k-means
    cells = cells.take(np.arange(0, len(cells), 1 + len(cells) // 20_000))
    present = ~are_missing(cells)
    if not present.any():
        return 0.0
    # Counted by distinct value too: readings stay numbers even where most of them are "not detected".
    distinct = are_numbers(pc.unique(cells.filter(present)))
    return max(float(are_numbers(cells)[present].mean()), distinct.mean() if distinct.sum() >= 12 else 0)


def decimal_marks(columns: Iterable[pa.ChunkedArray]) -> set[str]:
    """The marks that some cell proves: 1.5 proves a point, while 1.500 proves nothing."""
    proven = set()
    for cells in columns:
        point, comma = (are_numbers(cells[:20_000], mark) for mark in ".,")
        if (only_point := (point & ~comma).sum()) != (only_comma := (comma & ~point).sum()):
            proven.add("." if only_point > only_comma else ",")
    return proven


def parse_numbers(cells: pa.ChunkedArray, name: str, mark: str | None, likely: str | None) -> np.ndarray:
    """Floats, with NaN for missing cells. `mark` is the decimal mark if it is known."""
    missing = are_missing(cells)
    cells = pc.if_else(pa.array(missing), None, cells) if missing.any() else cells
    values = _plain(cells) if (mark or likely) == "." else None
    if values is None:
        values = _parse_written(cells.fill_null("0"), name, mark, likely)
    for row in np.flatnonzero(~missing & ~(np.abs(values) < LARGEST))[:1]:
        raise _stray(cells, row, name)
    return np.where(missing, np.nan, values)


def _plain(cells: pa.ChunkedArray) -> np.ndarray | None:
    try:
        return cells.cast(pa.float64()).to_numpy()
    except pa.ArrowInvalid:
        return None


def _parse_written(cells: pa.ChunkedArray, name: str, mark: str | None, likely: str | None) -> np.ndarray:
    if mark is None:
        for row in np.flatnonzero(np.asarray(pc.match_substring_regex(cells, "[.,]")) & are_numbers(cells))[:1]:
            if likely is None or "," in cells[row].as_py():
                raise InputError(
                    f'row {row + 1}, column "{name}": "{cells[row]}" could hold a decimal mark or a thousands '
                    'separator. Name the decimal mark: decimal: "," or decimal: "."'
                )
    mark = mark or "."
    for row in np.flatnonzero(~are_numbers(cells, mark))[:1]:
        raise _stray(cells, row, name)
    units = [unit for unit in _UNITS if pc.any(pc.match_substring(cells, unit)).as_py()]
    if len(units) > 1:
        raise InputError(f'column "{name}" mixes the units {" and ".join(units)}. Convert it to one.')
    bare = pc.replace_substring_regex(cells, f"[{',' if mark == '.' else '.'}{_SPACES}{_UNITS}+]", "")
    return pc.replace_substring(pc.replace_substring(bare, _MINUS, "-"), ",", ".").cast(pa.float64()).to_numpy()


def _stray(cells: pa.ChunkedArray, row: int, name: str) -> InputError:
    value = cells[row].as_py()
    problem = "is not written like the other numbers" if is_number(value) else "is not a number"
    return InputError(
        f'row {row + 1}, column "{name}": "{value[:40]}" {problem}. Correct it, list it under na_values if it '
        "means missing, or list the column under categorical."
    )

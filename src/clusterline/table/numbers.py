"""Numbers as people write them: with either decimal mark, grouped digits, a currency or percent sign, or a limit."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.table.sheet import Cells
from clusterline.table.table import LARGEST

# These mean "missing" in a number column only: in text, NA may be Namibia.
NOT_AVAILABLE = {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", "?", "-", "--", "."}
_MINUS, _SPACES, _UNITS = "\u2212", " \u00a0\u202f'\u2019", "$€£¥%"
_LIMIT = "(?:[<>]=?|[≤≥]) ?"
# A limit that has a name and no number, such as <LOD.
_BELOW, _ABOVE = (
    r"< ?[a-z]{2,4}|bdl|blo?q|below (the )?(detection|limit|lo[dq]).*|not detected|undetect.*",
    r"> ?[a-z]{2,4}",
)
NAMED_LIMIT = f"(?i)^({_BELOW}|{_ABOVE})$"
# So many different numbers are measurements, whatever else their column holds.
MANY_NUMBERS = 12
# Arrow compiles a pattern at each call, which costs more than Python needs for this many cells.
_FEW_CELLS = 300


def _pattern(mark: str) -> str:
    group = f"[{',' if mark == '.' else '.'}{_SPACES}]"
    digits = rf"(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+)"
    sign, unit = f"[-+{_MINUS}]?", f"[{_SPACES[:3]}]?[{_UNITS}][{_SPACES[:3]}]?"
    number = rf"{sign}{digits}(?:[eE][-+]?[0-9]+)?(?:{unit})?|{sign}{unit}{digits}|{unit}{sign}{digits}"
    return f"^(?:{_LIMIT})?(?:{number})$"


PATTERNS: dict[str | None, str] = {mark: _pattern(mark) for mark in ".,"}
PATTERNS[None] = "|".join(PATTERNS.values())


class Numbers(NamedTuple):
    values: np.ndarray  # NaN for a blank
    beyond: np.ndarray | None = None  # -1 for a cell such as <5, and 1 for >5; `values` holds the 5, or NaN for <LOD


@lru_cache(maxsize=10_000)
def is_number(text: str, mark: str | None = None) -> bool:
    return re.match(PATTERNS[mark], text) is not None


def are_numbers(cells: Cells, mark: str | None = None) -> np.ndarray:
    if len(cells) <= _FEW_CELLS:
        return np.array([is_number(text, mark) for text in cells.to_pylist()], bool)
    return np.asarray(pc.match_substring_regex(cells, PATTERNS[mark]))


@cache
def _not_available() -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(sorted(NOT_AVAILABLE)))


@cache
def _limit_signs() -> pc.SetLookupOptions:
    return pc.SetLookupOptions(pa.array(list("<>≤≥")))


def are_missing(cells: Cells) -> np.ndarray:
    return np.asarray(pc.is_in(pc.ascii_lower(cells), options=_not_available()))


def number_share(cells: Cells) -> float:
    """The share of numbers among the cells that hold something, judged on up to 20,000 of them."""
    if len(cells) > 20_000:
        cells = cells.filter(pc.not_equal(cells, ""))
        cells = cells.take(np.arange(0, len(cells), 1 + len(cells) // 20_000))
    texts, counts = pc.value_counts(cells).flatten()
    present = ~are_missing(texts)
    if not present.any():
        # An empty column does no harm as numbers, whereas as a category it would stop k-means.
        return float(not any(texts.to_pylist()))
    numbers, counts = are_numbers(texts)[present], counts.to_numpy()[present]
    limits = np.asarray(pc.is_in(pc.utf8_slice_codeunits(texts, 0, 1), options=_limit_signs()))[present]
    if (numbers & ~limits).sum() <= (~numbers).sum():
        numbers = numbers & ~limits  # the ends of bands: <5, 5-10, >10
    # Counted by distinct value too: readings stay numbers even where most of them are "not detected".
    return max(counts[numbers].sum() / counts.sum(), numbers.mean() if numbers.sum() >= MANY_NUMBERS else 0)


def shared_unit(cells: Cells, fewest: int) -> str | None:
    """The `kg` of 71.5 kg, if most of the different cells end so, and at least `fewest` of them."""
    texts = [text for text in pc.unique(cells[:2000]).to_pylist() if text.lower() not in NOT_AVAILABLE]
    parts = (re.fullmatch(r"(.*[0-9])( ?[a-zµμ°][\w/²³°]{0,9}| [A-Z][\w/²³]{0,5})", text[:50]) for text in texts)
    units = Counter(part[2].strip() for part in parts if part and not is_number(part[0]) and is_number(part[1]))
    return next((unit for unit, count in units.most_common(1) if count >= max(fewest, len(texts) / 2)), None)


def without_unit(cells: Cells, unit: str | None) -> Cells:
    return pc.replace_substring_regex(cells, f"([0-9]) ?{unit}$", r"\1") if unit else cells


def decimal_marks(columns: Iterable[Cells]) -> set[str]:
    """The marks that some cell proves: 1.5 proves a point, while 1.500 proves nothing."""
    proven = set()
    for cells in columns:
        point, comma = (are_numbers(cells[:20_000], mark) for mark in ".,")
        if (only_point := (point & ~comma).sum()) != (only_comma := (comma & ~point).sum()):
            proven.add("." if only_point > only_comma else ",")
    return proven


def plain_numbers(cells: Cells, mark: str | None) -> np.ndarray | None:
    """The quick way, for a column of bare numbers and blanks; None for any other."""
    if len(cells) and cells[0].as_py()[:1].isalpha() and cells[0].as_py().lower() not in NOT_AVAILABLE:
        return None
    if len(cells) > 2000 and plain_numbers(cells[:200], mark) is None:
        return None
    if mark != ".":
        if pc.any(pc.match_substring(cells, ".")).as_py():
            return None
        cells = pc.replace_substring(cells, ",", ".") if mark else cells
    missing = pc.is_in(pc.ascii_lower(cells), options=_not_available())
    try:
        blanked = pc.if_else(missing, "nan", cells) if pc.any(missing).as_py() else cells
        values = np.array(pc.cast(blanked, pa.float64()))
    except pa.ArrowInvalid:
        return None
    return None if (np.abs(values) >= LARGEST).any() else values


def parse_numbers(cells: Cells, name: str, mark: str | None, likely: str | None) -> Numbers:
    """`mark` is the decimal mark if it is known, and `likely` the one that the format suggests."""
    missing = are_missing(cells) | np.asarray(pc.match_substring_regex(cells, NAMED_LIMIT))
    below = np.asarray(pc.match_substring_regex(cells, f"(?i)^(< ?[^=a-z ].*|{_BELOW})$"), np.int8)
    above = np.asarray(pc.match_substring_regex(cells, f"(?i)^(> ?[^=a-z ].*|{_ABOVE})$"), np.int8)
    cells = pc.if_else(pa.array(missing), "0", cells)
    if mark is None:
        for row in np.flatnonzero(np.asarray(pc.match_substring_regex(cells, "[.,]")) & are_numbers(cells)):
            if likely is None or "," in cells[row].as_py():
                raise InputError(
                    f'row {row + 1}, column "{name}": "{cells[row]}" could hold a decimal mark or a thousands '
                    'separator. Name the decimal mark: decimal: "," or decimal: "."'
                )
            break
    mark = mark or "."
    for row in np.flatnonzero(~are_numbers(cells, mark))[:1]:
        raise stray(cells[row].as_py(), row, name)
    units = [unit for unit in _UNITS if pc.any(pc.match_substring(cells, unit)).as_py()]
    if len(units) > 1:
        raise InputError(f'column "{name}" mixes the units {" and ".join(units)}. Convert it to one.')
    bare = pc.replace_substring_regex(cells, f"[{',' if mark == '.' else '.'}{_SPACES}{_UNITS}+<>=≤≥]", "")
    values = pc.replace_substring(pc.replace_substring(bare, _MINUS, "-"), ",", ".").cast(pa.float64()).to_numpy()
    for row in np.flatnonzero(np.abs(values) >= LARGEST)[:1]:
        raise stray(cells[row].as_py(), row, name)
    return Numbers(np.where(missing, np.nan, values), above - below if below.any() or above.any() else None)


def past_limits(numbers: Numbers, low: float, high: float) -> np.ndarray:
    """Put `<5` a little below 5 and `>5` a little above: by half the limit, but at most a tenth of the column's span.

    A limit with no number is taken to be the column's lowest or highest.
    """
    if numbers.beyond is None:
        return numbers.values
    ends, span = np.array([low, np.nan, high]), high - low
    limits = np.where(np.isnan(numbers.values), ends[numbers.beyond + 1], numbers.values)
    half = np.abs(limits) / 2
    steps = np.where(half > 0, np.minimum(half, span / 10 or np.inf), span / 10)
    return limits + numbers.beyond * steps


def stray(value: str, row: int, name: str) -> InputError:
    problem = "is not written like the other numbers" if is_number(value) else "is not a number"
    return InputError(
        f'row {row + 1}, column "{name}": "{value[:40]}" {problem}. Correct it, list it under na_values if it '
        "means missing, or list the column under categorical."
    )

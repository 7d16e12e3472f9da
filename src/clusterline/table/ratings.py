"""Rating scales written as numbers, and the codes for "no answer" that stand beside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from clusterline.table.table import Table

Tally = Mapping[int, int]  # how many rows hold each whole number

# 8 and 9, 77, 88, 96 to 99, 996 to 999 and so on, or their negatives.
_CODE = re.compile(r"[789]|-[1-9]|-?(66+|77+|88+|9+[5-8]|99+)")
# A scale's end is well used. Counts thin out instead, so that a gap among them is chance.
END_SHARE, END_ROWS = 0.02, 5
LONGEST_SCALE = 11


def tally(numbers: np.ndarray) -> dict[int, int]:
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    return dict(zip(map(int, values), counts.tolist(), strict=True))


def far_codes(numbers: np.ndarray) -> list[int]:
    """Values such as 99 or -999 that lie far outside all the others."""
    if not (_is_far_code(np.fmin.reduce(numbers)) or _is_far_code(np.fmax.reduce(numbers))):
        return []
    known = numbers[~np.isnan(numbers)]
    distinct = np.unique(known)
    codes = [value for value in {*distinct[:3], *distinct[-3:]} if _is_far_code(value)]
    rest = known[~np.isin(known, codes)]
    if len(known) < 20 or len(rest) < len(known) / 2 or (span := np.ptp(rest)) == 0:
        return []
    return sorted(int(code) for code in codes if max(code - rest.max(), rest.min() - code) > 2 * span)


def _is_far_code(value: float) -> bool:
    return re.fullmatch(r"-?9+[789]|-9", f"{value:.15g}") is not None


def scale_of(counts: Tally) -> tuple[int, int] | None:
    """The ends of the unbroken run of values from 0 or 1, if every other value is a usual code."""
    low = high = 0 if 0 in counts else 1
    while high + 1 in counts:
        high += 1
    codes = [value for value in counts if not low <= value <= high]
    if low not in counts or not 2 <= high - low + 1 <= LONGEST_SCALE:
        return None
    if not all(_CODE.fullmatch(str(code)) for code in codes) or (-1 in counts and -high in counts and low == 0):
        return None  # the second is a scale around zero
    return low, high


def scale_codes(columns: Mapping[int, Tally]) -> dict[int, list[int]]:
    """Per column, the codes beside its scale. Columns with the same scale are judged together."""
    batteries = defaultdict(list)
    for j, counts in columns.items():
        if ends := scale_of(counts):
            batteries[ends].append(j)
    found: dict[int, list[int]] = {}
    for (low, high), members in batteries.items():
        pooled: Counter[int] = sum((Counter(columns[j]) for j in members), Counter())
        codes = sorted(value for value in pooled if not low <= value <= high)
        # Below zero, -1 and -2 are codes beside a scale from 1, but may be values beside one from 0.
        codes = [code for code in codes if not (low == 0 and -1 in codes and -4 < code < 0)]
        coded = sum(pooled[code] for code in codes)
        if not codes or not _ends_abruptly(pooled, low, high):
            continue
        if len(members) >= 3 and coded < 0.8 * pooled.total():
            # Among them may be items on which nobody chose some point of the scale.
            allowed = {*range(low, high + 1), *codes}
            members = [j for j, counts in columns.items() if counts.keys() <= allowed]
        elif coded >= pooled.total() / 2 or (coded < END_ROWS and all(high < code <= high + 3 for code in codes)):
            continue
        found |= {j: codes for j in members if columns[j].keys() & codes}
    return found


def _ends_abruptly(counts: Tally, low: int, high: int) -> bool:
    """Whether the next value would surely have occurred, had the counts merely been thinning out."""
    answers = sum(counts[value] for value in range(low, high + 1))
    expected_next = counts[high] * min(1, counts[high] / counts[high - 1])
    return counts[high] >= END_SHARE * answers and expected_next >= END_ROWS


def rating_scales(table: Table) -> dict[str, tuple[float, float]]:
    """The ends of each scale that three or more columns share."""
    batteries = defaultdict(list)
    for column, cells in zip(table.columns, table.values.T, strict=True):
        if column.code_like and column.order is None and (counts := tally(cells[:100_000])):
            batteries[int(np.nanmin(cells)), int(np.nanmax(cells))].append((column.name, counts))
    scales: dict[str, tuple[float, float]] = {}
    for (low, high), members in batteries.items():
        pooled: Counter[int] = sum((Counter(counts) for _, counts in members), Counter())
        unbroken = len(pooled) == high - low + 1 and 3 <= len(pooled) <= LONGEST_SCALE
        if len(members) >= 3 and unbroken and (low in (0, 1) or low == -high) and _ends_abruptly(pooled, low, high):
            scales |= {name: (float(low), float(high)) for name, _ in members}
    return scales

"""Dummy columns as the one variable that they spell."""

import re
from itertools import takewhile

import numpy as np
import pyarrow as pa

from clusterline.errors import InputError
from clusterline.table.categories import distinct_texts
from clusterline.table.numbers import NOT_AVAILABLE
from clusterline.table.sheet import Cells

NONE_OF_THEM = "(other)"
TRUTH = {"0": 0.0, "false": 0.0, "no": 0.0, "1": 1.0, "true": 1.0, "yes": 1.0}


def shared_stem(names: list[str]) -> str:
    """The start that the names share, up to a mark between words: `region_` in `region_east` and `region_west`."""
    places = zip(*(name[:-1] for name in names), strict=False)
    start = "".join(letters[0] for letters in takewhile(lambda letters: len(set(letters)) == 1, places))
    if stem := re.match(r".*[\W_]", start):
        return stem[0]
    # R joins the two without a mark, as in regionEast.
    return start if len(start) > 2 and not any(name[len(start)].islower() for name in names) else ""


def ticks(cells: Cells, name: str) -> np.ndarray:
    """1, 0, or NaN for a blank."""
    found, texts = distinct_texts(cells)
    for place, text in enumerate(texts):
        if text.lower() not in TRUTH and text.lower() not in NOT_AVAILABLE:
            row = np.argmax(found == place) + 1
            raise InputError(f'row {row}, column "{name}": "{text[:40]}" is not 0 or 1, as `dummies` needs.')
    return np.array([TRUTH.get(text.lower(), np.nan) for text in texts])[found]


def join_dummies(members: dict[str, Cells]) -> tuple[Cells, np.ndarray]:
    """Each row's answer, and whether it ticks several."""
    stem, rows = shared_stem(list(members)), len(next(iter(members.values())))
    answers = [*(name.removeprefix(stem) for name in members), NONE_OF_THEM, ""]
    chosen, count, unsure = np.full(rows, len(members)), np.zeros(rows, int), np.zeros(rows, bool)
    for place, (name, cells) in enumerate(members.items()):
        values = ticks(cells, name)
        chosen[values == 1] = place
        count += values == 1
        unsure |= np.isnan(values)
    chosen[unsure & (count == 0)] = len(members) + 1
    return pa.chunked_array([pa.array(answers).take(chosen)]), count > 1

"""Rows below the header that are not data: repeated headers, totals and notes."""

import re
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.table.numbers import is_number

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|mean|median|average)\s*([:(].*)?|(source|notes?)\s*:.*")


def refuse_foreign_rows(cells: list[pa.ChunkedArray], names: list[str] | None) -> None:
    rows = len(cells[0])
    if names and len(names) > 1 and rows and not all(map(is_number, names)):
        copies = reduce(pc.and_, (pc.equal(column, name) for column, name in zip(cells, names, strict=True)))
        if (row := pc.index(copies, True).as_py()) >= 0:
            raise InputError(f"row {row + 1} repeats the header. Remove it.")
    for row in range(max(2, rows - 4), rows):
        if not (filled := [(text, column) for column in cells if (text := column[row].as_py())]):
            continue
        (first, column), *others = filled
        remark = not others and len(cells) > 2 and column is cells[0] and (first.count(" ") > 2 or first[0] in "*#")
        if (remark or _SUMMARY.fullmatch(first)) and pc.sum(pc.equal(column, first)).as_py() == 1:
            raise InputError(f'row {row + 1} ("{first[:40]}") looks like a total or a note, not data. Remove it.')


def refuse_total(numbers: np.ndarray) -> None:
    """Catch a last row of sums by its values, whatever it is called."""
    filled = ~np.isnan(numbers[-1])
    last, above = numbers[-1, filled], numbers[:-1, filled]
    if len(above) >= 10 and (np.abs(last) > 3 * np.fmax.reduce(np.abs(above))).any():
        sums = np.isclose(last, np.nansum(above, axis=0), rtol=1e-3)
        if 2 * sums.sum() >= len(sums):
            raise InputError(f"row {len(numbers)} looks like a total: it holds the sums of the rows above. Remove it.")

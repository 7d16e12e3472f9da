"""Rows below the header that are not data: repeated headers, totals, notes and stray cells."""

import re
from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.table.numbers import is_number, number_share, plain_numbers
from clusterline.table.sheet import Sheet, cell_address

_SUMMARY = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt)\s*([:(].*)?|(source|notes?)\s*:.*")
_AVERAGE = re.compile(r"(?i)(mean|median|average|mittelwert|durchschnitt|moyenne|promedio)\s*([:(].*)?")
# So few cells beyond so many empty rows or columns are strays.
STRAY_CELLS, STRAY_GAP = 5, 10


def refuse_stray_cells(sheet: Sheet, in_rows: np.ndarray, in_columns: np.ndarray) -> None:
    """`in_rows` and `in_columns` count the filled cells of each."""
    for counts, is_row in ((in_rows, True), (in_columns, False)):
        used = np.flatnonzero(counts)
        gaps = np.flatnonzero(np.diff(used) > STRAY_GAP)
        if not len(gaps) or counts[used[gaps[-1] + 1] :].sum() > min(STRAY_CELLS, counts.max() / 2):
            continue
        if is_row:
            row = int(used[-1])
            column = next(j for j, cells in enumerate(sheet.cells) if cells[row].as_py())
        else:
            column = int(used[-1])
            row = int(np.argmax(np.asarray(pc.binary_length(sheet.cells[column])) > 0))
        top, left = sheet.origin or (sheet.skipped, 0)
        raise InputError(
            f'cell {cell_address(top + row, left + column)} ("{sheet.cells[column][row].as_py()[:40]}") lies far '
            "from the table. Delete it."
        )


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
        summary = _SUMMARY.fullmatch(first) or (_AVERAGE.fullmatch(first) and _is_average(cells, row, column))
        if (remark or summary) and pc.sum(pc.equal(column, first)).as_py() == 1:
            raise InputError(f'row {row + 1} ("{first[:40]}") looks like a total or a note, not data. Remove it.')


def _is_average(cells: list[pa.ChunkedArray], row: int, titled: pa.ChunkedArray) -> bool:
    """`Average` is also a rating. It is a summary among numbers, or if its row holds the averages of those above."""
    if number_share(titled[:row]) > 0.5:
        return True
    matches = []
    for column in cells[:50]:
        if column[row].as_py() and (values := plain_numbers(pc.replace_substring(column, ",", "."), ".")) is not None:
            above = values[:row][~np.isnan(values[:row])]
            if len(above) and np.ptp(above) > 0:
                decimals = len(re.sub(r"^[^.,]*.?", "", column[row].as_py()))
                nearest = min(abs(values[row] - above.mean()), abs(values[row] - np.median(above)))
                matches.append(nearest <= max(0.51 * 10.0**-decimals, 1e-6 * np.ptp(above)))
    return 2 * sum(matches) > len(matches)


def refuse_total(numbers: np.ndarray) -> None:
    """Catch a last row of sums by its values, whatever it is called."""
    filled = ~np.isnan(numbers[-1])
    last, above = numbers[-1, filled], numbers[:-1, filled]
    if len(above) >= 10 and (np.abs(last) > 3 * np.fmax.reduce(np.abs(above))).any():
        sums = np.isclose(last, np.nansum(above, axis=0), rtol=1e-3)
        if 2 * sums.sum() >= len(sums):
            raise InputError(f"row {len(numbers)} looks like a total: it holds the sums of the rows above. Remove it.")

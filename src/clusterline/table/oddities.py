"""What can be read, but should be known to the user."""

import numpy as np
import pyarrow.compute as pc

from clusterline.errors import counted, listed
from clusterline.table.ratings import far_codes
from clusterline.table.sheet import Cells
from clusterline.table.table import Table

DISTANCES = (
    "This looks like a matrix of distances between the rows, not a table of measurements: it is square and "
    "symmetric, with the same value all along its diagonal."
)


def oddities(table: Table) -> list[str]:
    return _odd_columns(table) + _repeats(table) + ([DISTANCES] if is_distance_matrix(table.values) else [])


def _odd_columns(table: Table) -> list[str]:
    constant, unique, coded = [], [], []
    varies = np.fmin.reduce(table.values) < np.fmax.reduce(table.values)
    for column, cells, differs in zip(table.columns, table.values.T, varies, strict=True):
        if not differs:
            constant.append(column.name)
        elif column.levels and len(column.levels) > max(20, 0.8 * len(table)):
            unique.append(column.name)
        elif not column.levels and far_codes(cells):
            coded.append(column.name)
    notes = {
        "Constant, so it carries nothing: {}.": constant,
        "Nearly every row differs in {}, like an id. Consider `id` or `ignore`.": unique,
        "Far-off values such as 99 or -999 in {} count as numbers. If they mean missing, set `na_values`.": coded,
    }
    return [note.format(listed(names)) for note, names in notes.items() if names]


def _repeats(table: Table) -> list[str]:
    """Rows of categories or ratings agree by chance. Rows of several measurements do not."""
    if sum(not column.categorical and not column.code_like for column in table.columns) < 2:
        return []
    digests = np.zeros(len(table), np.uint64)
    for cells in table.values.T:
        digests = (digests ^ (digests >> np.uint64(29)) ^ (cells + 0.0).view(np.uint64)) * np.uint64(0x9E3779B97F4A7C15)
    digests.sort()
    copies = int((digests[1:] == digests[:-1]).sum())
    if copies < max(5, len(table) / 10):
        return []
    return [f"{copies:,} of the {counted(len(table), 'row')} repeat an earlier row exactly, and each copy counts."]


def repeated_ids(ids: Cells, name: str) -> list[str]:
    if (distinct := pc.count_distinct(ids).as_py()) > 0.9 * len(ids):
        return []
    return [f'The id "{name}" repeats: {distinct:,} different ones in {counted(len(ids), "row")}. Each row counts.']


def is_distance_matrix(values: np.ndarray) -> bool:
    """Also true of similarities and correlations, and of one triangle with blanks in the other."""
    if not 4 <= len(values) == values.shape[1] or len(np.unique(np.diagonal(values))) > 1:
        return False
    either = np.fmax(values, values.T)
    agree = np.isclose(values, values.T, rtol=1e-3) | np.isnan(values) | np.isnan(values.T)
    return bool(agree.all()) and len(np.unique(either)) > 3

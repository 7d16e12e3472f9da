"""What happens to rows with missing values."""

import numpy as np

from clusterline.errors import InputError, counted
from clusterline.table.table import Table


def settle_missing(table: Table, policy: str, notes: list[str]) -> np.ndarray:
    """Apply `missing`, add the counts to `notes`, and return the rows to keep."""
    incomplete = np.zeros(len(table), bool)
    counts: dict[bool, list[str]] = {True: [], False: []}  # by whether the column is categorical
    for column, cells in zip(table.columns, table.values.T, strict=True):
        if column.levels is None:
            absent = np.isnan(cells)
        else:
            absent = cells == (column.levels.index("") if "" in column.levels else -2)
        if absent.any():
            if policy == "error":
                raise InputError(
                    f'row {absent.argmax() + 1}, column "{column.name}" is missing '
                    f"({counted(int(absent.sum()), 'cell')} in that column), and `missing` is set to error."
                )
            incomplete |= absent
            counts[column.categorical].append(f"{column.name} ({absent.sum():,})")
    if policy == "drop" and incomplete.any():
        where = _brief(counts[False] + counts[True])
        notes.append(f"Left out {counted(int(incomplete.sum()), 'row')} with missing values: {where}.")
        return np.flatnonzero(~incomplete)
    if counts[False]:
        notes.append(f"Missing numbers got their column's median: {_brief(counts[False])}.")
    if counts[True]:
        notes.append(f"Missing categories count as a category of their own: {_brief(counts[True])}.")
    return np.arange(len(table))


def _brief(parts: list[str]) -> str:
    return ", ".join(parts[:20]) + (f" and {len(parts) - 20} more columns" if len(parts) > 20 else "")

"""What happens to blanks, and to rows that hold nothing else."""

from dataclasses import replace

import numpy as np

from clusterline.errors import InputError, counted
from clusterline.settings.dataset import Missing
from clusterline.table.kinds import NOT_TICKED
from clusterline.table.reader import Reader
from clusterline.table.table import Table


def settle_missing(table: Table, policy: Missing, reader: Reader, fitting: bool = True) -> np.ndarray:
    """Apply `missing`, add the counts to the reader's notes, and return the rows to keep."""
    unanswered = _unanswered(table, policy, reader)
    if count := int(unanswered.sum()):
        reader.notes.append(f"No cluster for {counted(count, 'row')} with no answers: {some_rows(unanswered)}.")
    blank = np.isnan(table.values) & ~unanswered[:, None]
    counts = blank.sum(axis=0)
    numbers, categories = (_by_column(table, counts * (table.categorical == kind)) for kind in (False, True))
    if not counts.any():
        return np.flatnonzero(~unanswered)
    if policy == "error":
        j = int(np.argmax(counts > 0))
        raise InputError(
            f'row {blank[:, j].argmax() + 1}, column "{table.columns[j].source or table.names[j]}" is missing '
            f"({counted(int(counts[j]), 'cell')} in that column), and `missing` is set to error."
        )
    if policy == "drop":
        incomplete = blank.any(axis=1)
        left_out = counted(int(incomplete.sum()), "row")
        reader.notes.append(f"Left out {left_out} with missing values: {_brief(numbers + categories)}.")
        return np.flatnonzero(~incomplete & ~unanswered)
    if policy == "skip" and fitting:
        reader.notes.append(f"Rows with blanks are judged on their other cells: {_brief(numbers + categories)}.")
    if policy == "fill" and numbers:
        reader.notes.append(f"Missing numbers got their column's median: {_brief(numbers)}.")
    if policy == "fill" and categories:
        reader.notes.append(f"Missing categories count as a category of their own: {_brief(categories)}.")
    return np.flatnonzero(~unanswered)


def _unanswered(table: Table, policy: Missing, reader: Reader) -> np.ndarray:
    """Under `skip`, rows with no answer in any feature. Otherwise, those that are empty in the whole file."""
    silent, only_ticks = np.ones(len(table), bool), True
    for column, cells in zip(table.columns, table.values.T, strict=True):
        tick_box = column.levels is not None and NOT_TICKED in column.levels[:1]
        silent &= cells == 0 if tick_box else np.isnan(cells)
        only_ticks &= tick_box
    if policy != "skip" or only_ticks:
        silent[silent] = reader.are_empty(np.flatnonzero(silent))
    return silent


def blanks_as_category(table: Table) -> Table:
    """For `missing: fill`, in place: the blanks of a categorical column become its first level."""
    for j in np.flatnonzero(table.categorical):
        column, cells = table.columns[j], table.values[:, j]
        if np.isnan(cells).any():
            cells[:] = np.nan_to_num(cells + 1)
            table.columns[j] = replace(column, levels=["", *(column.levels or [])])
    return table


def some_rows(marked: np.ndarray) -> str:
    """`rows 3, 8 and 12 more`."""
    rows = np.flatnonzero(marked) + 1
    rest = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"{'row' if len(rows) == 1 else 'rows'} {', '.join(map(str, rows[:5]))}{rest}"


def _by_column(table: Table, counts: np.ndarray) -> list[str]:
    columns = ((table.columns[j], counts[j]) for j in np.flatnonzero(counts))
    return list(dict.fromkeys(f"{column.source or column.name} ({count:,})" for column, count in columns))


def _brief(parts: list[str]) -> str:
    return ", ".join(parts[:20]) + (f" and {len(parts) - 20:,} more columns" if len(parts) > 20 else "")

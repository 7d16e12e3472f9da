"""Tables from the arrays and DataFrames that callers of the library pass."""

from numbers import Number
from typing import Any

import numpy as np

from clusterline.errors import InputError
from clusterline.table.table import LARGEST, Column, Table, find_column


def as_matrix(data: Any) -> Any:
    """A 2-D array or DataFrame with at least one cell. A flat list is one column."""
    if not hasattr(data, "columns"):
        given, data = data, np.asarray(np.where(data.mask, np.nan, data) if np.ma.is_masked(data) else data)
        if data.dtype.kind == "U" and not isinstance(given, np.ndarray):
            cells = np.asarray(given, dtype=object)  # NumPy would turn the numbers beside text into text
            data = data if all(isinstance(cell, str) for cell in cells.flat) else cells
        data = data[:, None] if data.ndim == 1 else data
    if data.ndim != 2 or 0 in data.shape:
        raise InputError(f"X must have rows and columns, but its shape is {data.shape}.")
    return data


def column_names(data: Any) -> list[str]:
    return [str(name) for name in getattr(data, "columns", range(1, data.shape[1] + 1))]


def column_at(data: Any, j: int) -> Any:
    return data.iloc[:, j] if hasattr(data, "iloc") else data[:, j]


def holds_numbers(column: Any) -> bool:
    """True counts as 1. A few strays among numbers do not make them categories: converting them names the first."""
    if column.dtype != object:
        return column.dtype.kind in "biuf"
    present = [cell for cell in np.asarray(column)[:1000] if isinstance(cell, str | Number) and cell == cell]
    return 2 * sum(isinstance(cell, Number) for cell in present) > len(present)


def find_levels(data: Any, categorical: Any = ()) -> list[np.ndarray | None]:
    """Per column, its values if it is not numbers or is in `categorical`: names, indices from 0, or a mask."""
    names = column_names(data)
    categorical = [categorical] if isinstance(categorical, str) else list(categorical)
    if len(categorical) == len(names) and all(isinstance(flag, bool | np.bool_) for flag in categorical):
        categorical = np.flatnonzero(categorical)
    named = {find_column(c if isinstance(c, str) else int(c) + 1, names, "categorical") for c in categorical}
    columns = (column_at(data, j) for j in range(len(names)))
    return [factorize(c)[1] if j in named or not holds_numbers(c) else None for j, c in enumerate(columns)]


def as_table(data: Any, levels: list[np.ndarray | None], allow_missing: bool = False) -> Table:
    names = column_names(data)
    if isinstance(data, np.ndarray) and data.dtype != object and all(known is None for known in levels):
        values = data.astype(float, copy=False)
    else:
        values = np.empty(data.shape, order="F")
        for j, known in enumerate(levels):
            column = column_at(data, j)
            values[:, j] = _numbers(column, names[j]) if known is None else codes_in(column, known)
    if not -LARGEST < values.min() <= values.max() < LARGEST:
        for row, j in np.argwhere(np.abs(values) >= LARGEST if allow_missing else ~(np.abs(values) < LARGEST)):
            raise InputError(f'X holds {values[row, j]} in row {row + 1}, column "{names[j]}". Replace or drop it.')
    texts = [None if known is None else [str(level) for level in known] for known in levels]
    return Table(values, [Column(name, known) for name, known in zip(names, texts, strict=True)])


def _numbers(column: Any, name: str) -> np.ndarray:
    try:
        return column.to_numpy(float, na_value=np.nan) if hasattr(column, "iloc") else column.astype(float)
    except ValueError as error:
        raise InputError(f'column "{name}" of X holds numbers, and also something else ({error}).') from error


def factorize(column: Any) -> tuple[np.ndarray, np.ndarray]:
    """A column's narrow codes and its distinct values."""
    import pandas as pd

    codes, distinct = pd.factorize(column)
    levels = np.asarray(distinct, dtype=object if hasattr(column, "iloc") and column.dtype.kind in "mM" else None)
    try:
        order = np.argsort(levels, kind="stable")
    except TypeError:  # numbers beside text
        order = np.argsort([repr(level) for level in levels], kind="stable")
    levels = levels[order]
    if codes.min() < 0:
        gap = np.asarray(column, dtype=object)[codes.argmin()]
        levels = np.append(levels.astype(object), np.array([gap], dtype=object))
    return np.append(np.argsort(order), len(order)).astype(np.min_scalar_type(len(order)))[codes], levels


def codes_in(column: Any, levels: np.ndarray) -> np.ndarray:
    """The codes of a column's values among known levels; -1 for a value that is not there."""
    import pandas as pd

    column = np.asarray(column, dtype=object)
    codes = pd.Index(levels, dtype=object).get_indexer(pd.Index(column, dtype=object))
    codes[pd.isna(column)] = len(levels) - 1 if pd.isna(levels[-1]) else -1
    return codes

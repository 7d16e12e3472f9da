"""Tables from the arrays and frames that callers of the library pass. Nothing reaches a kernel but through here."""

from dataclasses import dataclass
from itertools import islice
from numbers import Integral, Number
from typing import Any, Self

import numpy as np

from clusterline.errors import InputError, suggestion
from clusterline.table.table import LARGEST, Column, Table, find_column

NUMBERS, FLAGS, MIXED = "numbers", "true or false", "values of several types"
# By pandas' `infer_dtype`.
TYPES = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "integer-na", "decimal"], NUMBERS),
    **dict.fromkeys(["datetime64", "datetime", "date"], "dates"),
    **dict.fromkeys(["timedelta64", "timedelta"], "durations"),
    "boolean": FLAGS,
    "string": "text",
    "bytes": "bytes",
}


class CellTypeError(InputError, TypeError):
    """A cell is a list or the like. scikit-learn's conventions ask for a TypeError."""


@dataclass(frozen=True)
class Layout:
    """How an estimator read the columns of its fit, so that it reads new rows alike."""

    levels: list[np.ndarray | None]
    types: list[str | None]
    missing: str

    @classmethod
    def of(cls, data: Any, categorical: Any = (), missing: str = "skip") -> Self:
        """Columns that do not hold numbers are categories, and so are those in `categorical`."""
        require_missing(missing)
        types = column_types(data)
        flags = [j for j, kind in enumerate(types) if kind == FLAGS]
        named = [*_positions(categorical, column_names(data)), *flags]
        return cls(find_levels(data, named, skip_blanks=missing == "skip"), types, missing)

    def table(self, data: Any) -> Table:
        """The rows of a matrix from `as_matrix`. A value that the fit never saw has the code -1."""
        for name, fitted, given in zip(column_names(data), self.types, column_types(data), strict=True):
            if fitted not in (None, MIXED) and given not in (None, fitted):
                raise InputError(f'column "{name}" of X holds {given}, but it held {fitted} in the fit. Convert it.')
        return as_table(data, self.levels, allow_missing=self.missing != "error", skip_blanks=self.missing == "skip")

    def decode(self, values: np.ndarray) -> np.ndarray:
        return decode(values, self.levels)


def require_missing(missing: Any) -> None:
    if not isinstance(missing, str) or missing not in ("skip", "fill", "error"):
        raise InputError(f'missing cannot be "{missing}". {suggestion(missing, ["skip", "fill", "error"])}')


def as_matrix(data: Any) -> Any:
    """A 2-D array or pandas DataFrame with at least one cell. A flat list is one column."""
    if hasattr(data, "to_pandas"):  # polars and Arrow
        data = data.to_pandas()
    if not hasattr(data, "iloc"):
        data = _as_array(data)
    elif data.ndim == 1:
        data = data.to_frame()
    if 0 in data.shape or data.ndim != 2:
        raise InputError(f"X must have rows and columns, but its shape is {data.shape}.")
    return data


def _as_array(given: Any) -> np.ndarray:
    if np.ma.is_masked(given):
        given = np.where(given.mask, np.nan, given.data if given.dtype.kind in "biuf" else given.data.astype(object))
    try:
        data = np.asarray(given)
    except ValueError as error:
        raise InputError("the rows of X differ in length.") from error
    if data.ndim == 0 or data.dtype.kind == "V":
        raise InputError(f"X must be an array, a list of rows, or a pandas, polars or Arrow table, not {type(given)}.")
    if data.dtype.kind == "U" and not isinstance(given, np.ndarray):
        cells = np.asarray(given, dtype=object)  # NumPy would turn the numbers beside text into text
        data = data if all(isinstance(cell, str) for cell in cells.flat) else cells
    return data[:, None] if data.ndim == 1 else data


def column_names(data: Any) -> list[str]:
    return [str(name) for name in getattr(data, "columns", range(1, data.shape[1] + 1))]


def columns_of(data: Any) -> list[Any]:
    if not hasattr(data, "iloc"):
        return list(data.T)
    # A Series per column is slow on wide frames, and plain numbers need none.
    first, *others = set(data.dtypes)
    if not others and isinstance(first, np.dtype) and first.kind in "iuf":
        return list(data.to_numpy().T)
    return [column for _, column in data.items()]


def column_types(data: Any) -> list[str | None]:
    """What each column holds, in words; None if it is all blank, which suits any type."""
    return [_column_type(column) for column in columns_of(data)]


def _column_type(column: Any) -> str | None:
    if column.dtype.kind in "biu":
        return FLAGS if column.dtype.kind == "b" else NUMBERS
    if isinstance(column, np.ndarray) and column.dtype.kind == "f":
        return None if np.isnan(column).all() else NUMBERS
    import pandas as pd

    known = ~np.asarray(pd.isna(column))
    if not known.any():
        return None
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.dtype.categories
    elif column.dtype == object:
        column = column[known]
    return TYPES.get(pd.api.types.infer_dtype(column), MIXED)


def holds_numbers(column: Any) -> bool:
    """True counts as 1. A few strays among numbers do not make them categories: converting them names the first."""
    if column.dtype != object:
        return column.dtype.kind in "biufc"
    present = (cell for cell in np.asarray(column) if isinstance(cell, str | Number | np.bool_) and cell == cell)
    first = [not isinstance(cell, str) for cell in islice(present, 1000)]
    return 2 * sum(first) > len(first)


def find_levels(data: Any, categorical: Any = (), skip_blanks: bool = False) -> list[np.ndarray | None]:
    """Per column, its values if it is not numbers or is in `categorical`: names, indices from 0, or a mask."""
    named = set(_positions(categorical, column_names(data)))
    found = [factorize(c)[1] if j in named or not holds_numbers(c) else None for j, c in enumerate(columns_of(data))]
    return [known[:-1] if skip_blanks and known is not None and ends_blank(known) else known for known in found]


def _positions(categorical: Any, names: list[str]) -> list[int]:
    given = [] if categorical is None else [categorical] if np.ndim(categorical) == 0 else list(categorical)
    if len(given) == len(names) and all(isinstance(flag, bool | np.bool_) for flag in given):
        return np.flatnonzero(given).tolist()
    for column in given:
        if not isinstance(column, str | Integral) or isinstance(column, bool):
            raise InputError(f"categorical takes names, indices from 0, or one flag per column, not {column!r}.")
    positions = range(len(names))
    for column in given:
        if not isinstance(column, str) and column not in positions:
            raise InputError(f"categorical holds {column}, but the indices go from 0 to {len(names) - 1}.")
    return [find_column(column, names, "categorical") if isinstance(column, str) else int(column) for column in given]


def as_table(
    data: Any, levels: list[np.ndarray | None], allow_missing: bool = False, skip_blanks: bool = False
) -> Table:
    """`allow_missing` lets numbers be blank. `skip_blanks` makes a blank category NaN too, and not a value."""
    names = column_names(data)
    if isinstance(data, np.ndarray) and data.dtype.kind in "biuf" and all(known is None for known in levels):
        values = data.astype(float, copy=False)
    else:
        values = np.empty(data.shape, order="F")
        for j, (column, known) in enumerate(zip(columns_of(data), levels, strict=True)):
            values[:, j] = _numbers(column, names[j]) if known is None else codes_in(column, known, skip_blanks)
    if not -LARGEST < values.min() <= values.max() < LARGEST:
        for row, j in np.argwhere(np.abs(values) >= LARGEST if allow_missing else ~(np.abs(values) < LARGEST)):
            raise InputError(f'X holds {values[row, j]} in row {row + 1}, column "{names[j]}". Replace or drop it.')
    texts = [None if known is None else [str(level) for level in known] for known in levels]
    return Table(values, [Column(name, known) for name, known in zip(names, texts, strict=True)])


def decode(values: np.ndarray, levels: list[np.ndarray | None]) -> np.ndarray:
    """Rows of a table in the caller's own values. Blanks stay NaN."""
    cells = values.astype(float if all(known is None for known in levels) else object)
    for j, known in enumerate(levels):
        if known is not None:
            present = ~np.isnan(values[:, j])
            cells[present, j] = known[values[present, j].astype(int)]
    return cells


def _numbers(column: Any, name: str) -> np.ndarray:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        return column
    import pandas as pd

    if column.dtype.kind == "c":
        raise InputError(f'column "{name}" of X holds complex numbers. Give their real and imaginary parts.')
    try:
        return pd.Series(column, copy=False).to_numpy(float, na_value=np.nan)
    except (ValueError, TypeError, OverflowError) as error:
        raise InputError(f'column "{name}" of X holds numbers, and also something else ({error}).') from error


def factorize(column: Any) -> tuple[np.ndarray, np.ndarray]:
    """A column's narrow codes and its distinct values, sorted, with any blank last."""
    import pandas as pd

    try:
        codes, distinct = pd.factorize(column)
    except (TypeError, NotImplementedError) as error:
        raise CellTypeError(f"the X argument must be a string or a number in every cell ({error}).") from error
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


def ends_blank(levels: np.ndarray) -> bool:
    import pandas as pd

    return bool(pd.isna(levels[-1:]).any())


def codes_in(column: Any, levels: np.ndarray, skip_blanks: bool = False) -> np.ndarray:
    """The codes of a column's values among known levels; -1 for a value that is not there."""
    import pandas as pd

    codes, own = factorize(column)
    places = pd.Index(levels, dtype=object).get_indexer(pd.Index(own, dtype=object))
    if ends_blank(own):
        blank = np.nan if skip_blanks else len(levels) - 1 if ends_blank(levels) else -1
        places = np.append(places[:-1], blank)
    return places[codes]

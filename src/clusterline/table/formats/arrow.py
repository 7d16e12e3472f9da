"""Parquet files, and the data frames of pandas, polars and Arrow. Numbers stay numbers."""

from typing import Any
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.table.formats.limits import require_room
from clusterline.table.sheet import Cells, Declared, Sheet, as_text, spell, spelled, trimmed


def read_parquet(content: bytes) -> Sheet:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(content))
        require_room(file.metadata.num_rows * file.metadata.num_columns, 24)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet ({error}).") from error
    table = table.select([j for j, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
    return from_columns(table.column_names, table.columns)


def read_frame(frame: Any) -> Sheet:
    if hasattr(frame, "iloc") and frame.ndim == 2:
        # An index with a name is a column, such as the respondents' ids.
        named = [name for name in frame.index.names if name is not None and name not in frame.columns]
        frame = frame.reset_index(named) if named else frame
        names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
        return from_columns(names, [_from_pandas(column) for _, column in frame.items()])
    if isinstance(frame, np.ndarray) and frame.ndim == 2:
        return from_columns([""] * frame.shape[1], [_from_pandas(column) for column in frame.T])
    try:
        table = frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame)
        return from_columns(table.column_names, table.columns)
    except (pa.ArrowException, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"is a {type(frame).__name__}. Give a data frame, a 2-D array or a file's path.") from error


def _from_pandas(column: Any) -> Cells:
    try:
        cells = pa.array(column, from_pandas=True)
    except (pa.ArrowException, OverflowError):  # such as numbers beside text
        import pandas as pd

        return spelled(None if blank else value for value, blank in zip(column, pd.isna(column), strict=True))
    if pa.types.is_dictionary(cells.type) and isinstance(cells.type.value_type, pa.BaseExtensionType):
        return _from_pandas(column.cat.rename_categories(str))  # the intervals of `cut`
    return cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])


def from_columns(names: list[str], columns: list[Cells]) -> Sheet:
    cells, declared = [], {}
    for j, column in enumerate(columns):
        if pa.types.is_dictionary(column.type):
            column = column.unify_dictionaries().combine_chunks()
            answers = as_text(plain_cells(pa.chunked_array([column.dictionary])))
            listed = list(dict.fromkeys(filter(None, answers.to_pylist())))
            declared[j] = Declared(categorical=True, answers=listed, ranked=column.type.ordered)
            cells.append(trimmed(answers.take(column.indices)))
        else:
            cells.append(plain_cells(column))
    return Sheet(cells, names, declared)


def plain_cells(column: Cells) -> Cells:
    kind = column.type
    if pa.types.is_integer(kind):
        return column
    if pa.types.is_floating(kind):
        # By way of text, 0.1 in single precision stays 0.1.
        column = column if kind == pa.float64() else column.cast(pa.float32()).cast(pa.string()).cast(pa.float64())
        blank = pc.is_nan(column)
        return pc.if_else(blank, None, column) if pc.any(blank).as_py() else column
    if pa.types.is_temporal(kind) or pa.types.is_boolean(kind) or pa.types.is_decimal(kind) or "string" in str(kind):
        try:
            return trimmed(column)
        except pa.ArrowException:
            pass
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):  # several answers
        return spelled("; ".join(map(spell, answers or [])) for answers in column.to_pylist())
    values = column.to_pylist()
    if kind == pa.binary(16):  # how older versions of Arrow give a UUID
        return spelled(value and UUID(bytes=value) for value in values)
    return spelled(value.decode(errors="backslashreplace") if isinstance(value, bytes) else value for value in values)

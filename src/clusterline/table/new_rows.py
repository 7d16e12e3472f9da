"""Read further rows in the way that a model's own table was read."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from clusterline.errors import InputError, counted, listed
from clusterline.table.categories import match_categories
from clusterline.table.missing import settle_missing
from clusterline.table.reading import Reader, naming
from clusterline.table.table import Column, Table, find_column


def read_new_rows(
    path: Path, columns: list[Column], reading: Mapping[str, Any], options: Mapping[str, Any]
) -> tuple[Table, np.ndarray, list[str]]:
    """The model's columns from another file, the rows that can be placed, and notes on the rest."""
    with naming(path):
        known = reading["file_columns"]
        earlier = {"earlier_decimal": reading["decimal"], "expected": known + (reading["file_header"] or [])}
        reader = Reader(path, earlier | dict(options), "")
        if "names" not in options and reader.grid.header in (None, reading["file_header"]):
            layouts = {len(columns): [column.name for column in columns], len(known): known}
            if len(reader.names) not in layouts:
                raise InputError(f"has no header that names the model's columns: {listed(c.name for c in columns)}.")
            reader.names = layouts[len(reader.names)]
        values = np.empty((len(reader.cells[0]), len(columns)), order="F")
        for place, column in enumerate(columns):
            j = find_column(column.name, reader.names, "the model needs it; --set names=[...] renames columns")
            reader.na_values[j] = reading["na_values"].get(column.name, []) + reader.na_values.get(j, [])
            if column.levels is None:
                values[:, place] = reader.numbers(j)
                continue
            # An empty cell is missing, even where the fit saw none.
            levels = column.levels if "" in column.levels else [*column.levels, ""]
            letter_case = "keep" if column.name in reading["keep_case"] else "ignore"
            values[:, place] = match_categories(reader.text(j), levels, letter_case)
            columns = [*columns[:place], Column(column.name, levels), *columns[place + 1 :]]
            if unseen := int((values[:, place] < 0).sum()):
                reader.notes.append(
                    f'"{column.name}": {counted(unseen, "value")} never seen in the fit; they match no centre.'
                )
        table = Table(values, columns)
        return table, settle_missing(table, options.get("missing", reading["missing"]), reader.notes), reader.notes

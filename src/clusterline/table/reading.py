"""Read a user's file into a Table, by a dataset's settings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError, counted
from clusterline.table.categories import encode_categories, has_leading_zeros
from clusterline.table.dataset import Dataset
from clusterline.table.footers import refuse_total
from clusterline.table.header import find_grid
from clusterline.table.missing import settle_missing
from clusterline.table.numbers import decimal_marks, number_share, parse_numbers
from clusterline.table.oddities import odd_columns
from clusterline.table.sheets import open_sheet
from clusterline.table.table import Column, Table, find_column, looks_like_codes

MOST_CLASSES = 1000


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name in front of any complaint about it."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error


class Reader:
    """A file's columns, converted on request. `key` is the settings' place in the config, for messages."""

    def __init__(self, path: Path, settings: Mapping[str, Any], key: str) -> None:
        sheet = open_sheet(path, settings)
        self.grid, self.settings, self.key = find_grid(sheet, settings), settings, key
        self.names, self.cells, self.notes = self.grid.names, self.grid.cells, self.grid.notes
        self.likely_mark = sheet.decimal
        # Where a column proves no decimal mark, the other columns decide, and then a model's own table.
        marks = decimal_marks(column[:300] for column in self.cells)
        self.mark = settings.get("decimal") or (marks.pop() if len(marks) == 1 else settings.get("earlier_decimal"))
        self.na_values = self._na_values()
        self.declare_types()

    def declare_types(self) -> None:
        numeric, categorical = self.find("numeric"), self.find("categorical")
        for j in set(numeric) & set(categorical):
            raise InputError(f'column "{self.names[j]}" is listed under both numeric and categorical.')
        self.declared = dict.fromkeys(numeric, True) | dict.fromkeys(categorical, False)

    def find(self, setting: str) -> list[int]:
        wanted = self.settings.get(setting)
        wanted = [] if wanted is None else wanted if isinstance(wanted, list) else [wanted]
        return [find_column(column, self.names, f"{self.key}{setting}") for column in wanted]

    def _na_values(self) -> dict[int, list[str]]:
        given = self.settings.get("na_values") or []
        if not isinstance(given, Mapping):
            return {j: [str(value) for value in given] for j in range(len(self.names))}
        key = f"{self.key}na_values"
        return {find_column(name, self.names, key): [str(value) for value in values] for name, values in given.items()}

    def text(self, j: int) -> pa.ChunkedArray:
        """The column with its `na_values` blanked."""
        if not (absent := self.na_values.get(j)):
            return self.cells[j]
        return pc.if_else(pc.is_in(self.cells[j], pa.array(absent)), "", self.cells[j])

    def holds_numbers(self, j: int) -> bool:
        if j in self.declared:
            return self.declared[j]
        cells = self.text(j)
        return j not in self.grid.categorical and number_share(cells) >= 0.5 and not has_leading_zeros(cells)

    def numbers(self, j: int) -> np.ndarray:
        cells = self.text(j)
        mark = self.settings.get("decimal") or next(iter(decimal_marks([cells])), self.mark)
        values = parse_numbers(cells, self.names[j], mark, self.likely_mark)
        for absent in self.na_values.get(j, []):  # 0 also stands for 0.0 and 0,00
            with suppress(ValueError):
                values[values == float(absent)] = np.nan
        return values

    def letter_case(self, j: int) -> str:
        return "keep" if j in self.grid.categorical else self.settings.get("letter_case", "auto")

    def categories(self, j: int) -> tuple[np.ndarray, list[str]]:
        codes, levels, notes = encode_categories(self.text(j), self.names[j], self.letter_case(j))
        self.notes += notes
        return codes, levels


def read_dataset(path: Path, settings: Mapping[str, Any], key: str = "") -> Dataset:
    with naming(path):
        return dataset_from(Reader(path, settings, key))


def dataset_from(reader: Reader) -> Dataset:
    settings = reader.settings
    label, identifier = reader.find("label"), reader.find("id")
    left_out = {*label, *identifier, *reader.find("ignore")}
    chosen = [j for j in dict.fromkeys(reader.find("columns") or range(len(reader.names))) if j not in left_out]
    if not chosen:
        raise InputError("no column is left to cluster on.")
    values, columns = np.empty((len(reader.cells[0]), len(chosen)), order="F"), []
    for place, j in enumerate(chosen):
        values[:, place], levels = (reader.numbers(j), None) if reader.holds_numbers(j) else reader.categories(j)
        columns.append(Column(reader.names[j], levels, levels is None and looks_like_codes(values[:, place])))
    classes, class_names = _classes(reader, label[0]) if label else (None, [])
    table = Table(values, columns, classes)
    if len(values) <= 100_000:  # larger tables are not written by hand
        refuse_total(values[:, ~table.categorical])
    kept = settle_missing(table, settings.get("missing", "fill"), reader.notes)
    if len(kept) == 0:
        raise InputError("every row has a missing value, so missing: drop leaves none.")
    table = table if len(kept) == len(table) else table.take(kept)
    return Dataset(
        table=table,
        rows=kept,
        total_rows=len(values),
        label=reader.names[label[0]] if label else None,
        class_names=class_names,
        id_name=reader.names[identifier[0]] if identifier else None,
        ids=reader.cells[identifier[0]].to_pylist() if identifier else None,
        notes=reader.notes + odd_columns(table),
        reading={
            "file_columns": reader.names,
            "file_header": reader.grid.header,
            "na_values": {reader.names[j]: reader.na_values[j] for j in chosen if reader.na_values.get(j)},
            "keep_case": [reader.names[j] for j in chosen if reader.letter_case(j) == "keep"],
            "missing": settings.get("missing", "fill"),
            "decimal": reader.mark,
        },
    )


def _classes(reader: Reader, j: int) -> tuple[np.ndarray, list[str]]:
    codes, names = reader.categories(j)
    if len(names) > MOST_CLASSES:
        raise InputError(
            f'the label "{reader.names[j]}" has {len(names):,} different values; the most is {MOST_CLASSES:,}.'
        )
    if names[0] != "":
        return codes, names
    if len(names) == 1:
        raise InputError(f'the label "{reader.names[j]}" is empty in every row. Remove `label`.')
    reader.notes.append(
        f"No label in {counted(int((codes == 0).sum()), 'row')}: clustered, but not scored against classes."
    )
    return codes - 1, names[1:]

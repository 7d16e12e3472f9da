"""Read further rows in the way that a model's own table was read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from clusterline.errors import InputError, counted, listed
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.categories import folded, match_categories
from clusterline.table.dataset import Reading
from clusterline.table.kinds import NOT_TICKED, flag_name, ranks
from clusterline.table.missing import settle_missing, some_rows
from clusterline.table.multiple import read_choices
from clusterline.table.numbers import past_limits
from clusterline.table.opening import Source
from clusterline.table.reader import Reader, naming
from clusterline.table.sheet import as_text
from clusterline.table.table import Column, Table

_NEEDED = "the model needs it; --set names=[...] renames columns"


@dataclass(frozen=True)
class NewRows:
    table: Table  # the rows that can be placed, in original units
    rows: np.ndarray  # their places in the file, from 0
    total_rows: int
    id_name: str | None
    ids: list[str] | None
    notes: list[str]


def read_new_rows(source: Source, columns: list[Column], reading: Reading, config: DatasetConfig) -> NewRows:
    """The model's columns from another table. The keys that are set in `config` override the model's."""
    with naming(source):
        reader = _open(source, columns, reading, config)
        policy = config.missing if "missing" in config.model_fields_set else reading.missing
        cells = _Cells(reader, reading)
        values = np.empty((reader.rows, len(columns)), order="F")
        for place, column_values in enumerate(cells.of_all(columns)):
            values[:, place] = column_values
        table = Table(values, columns)
        kept = settle_missing(table, policy, reader, fitting=False)
        kept = kept[~cells.impossible[kept]]
        if reading.missing != "skip":
            _fill_categories(table)
        elif policy == "fill":
            raise InputError("the model was fitted with missing: skip, so it has nothing to fill blanks with.")
        identifier = next(iter(reader.find("id")), reader.index.places.get(reading.id_name or ""))
        return NewRows(
            table=table if len(kept) == len(table) else table.take(kept),
            rows=kept,
            total_rows=reader.rows,
            id_name=None if identifier is None else reader.names[identifier],
            ids=None if identifier is None else as_text(reader.cells[identifier]).to_pylist(),
            notes=reader.notes,
        )


def _open(source: Source, columns: list[Column], reading: Reading, config: DatasetConfig) -> Reader:
    known = reading.file_columns
    reader = Reader(source, config, expected=known + (reading.file_header or []), earlier_mark=reading.decimal)
    if config.names is None and reader.grid.header in (None, reading.file_header):
        sources = dict.fromkeys(column.source or column.name for column in columns)
        needed = [name for source in sources for name in reading.dummies.get(source, [source])]
        layouts = {len(needed): needed, len(known): known}
        if len(reader.grid.names) not in layouts:
            raise InputError(f"has no header that names the model's columns: {listed(needed)}.")
        reader.grid.names = layouts[len(reader.grid.names)]
    # New rows may hold the variable itself in place of its dummies.
    dummies = {variable: members for variable, members in reading.dummies.items() if variable not in reader.grid.names}
    reader.configure(config.model_copy(update={"dummies": dummies}))
    return reader


class _Cells:
    """Converts the new table's columns, and marks the rows that hold an impossible value."""

    def __init__(self, reader: Reader, reading: Reading) -> None:
        self.reader, self.reading = reader, reading
        self.impossible = np.zeros(reader.rows, bool)
        self.keep_case = set(reading.keep_case)

    def of_all(self, columns: list[Column]) -> Iterator[np.ndarray]:
        flags: dict[str, Iterator[np.ndarray]] = {}
        for column in columns:
            if column.source is not None:
                if column.source not in flags:
                    flags[column.source] = self._flags(column.source, columns)
                yield next(flags[column.source])
            elif column.order is not None:
                yield self._ordinal(column.name, column.order)
            elif column.levels is not None:
                yield self._categories(column.name, column.levels)
            else:
                yield self._numbers(column.name)

    def _find(self, name: str) -> int:
        reader = self.reader
        j = reader.index.find(name, _NEEDED)
        reader.na_values[j] = self.reading.na_values.get(name, []) + reader.na_values.get(j, [])
        reader.units[j] = self.reading.units.get(name)
        if name in self.reading.value_labels and not reader.declared(j).labels:
            reader.grid.declared[j] = replace(reader.declared(j), labels=self.reading.value_labels[name])
        return j

    def _refuse(self, rows: np.ndarray, name: str, problem: str) -> None:
        if count := int(rows.sum()):
            self.impossible |= rows
            self.reader.notes.append(f'"{name}": no cluster for {counted(count, "row")} {problem}: {some_rows(rows)}.')

    def _numbers(self, name: str) -> np.ndarray:
        numbers = self.reader.numbers(self._find(name))
        low, high = (self.reading.ranges or {}).get(name, (0.0, 0.0))
        span, values = high - low, numbers.values
        if name in self.reading.scales:
            self._refuse((values < low) | (values > high), name, f"off the scale of {low:g} to {high:g}")
        elif span > 0:
            far = (values < low - span) | (values > high + span)
            self._refuse(far, name, f"far outside the fitted range of {low:g} to {high:g}")
        return past_limits(numbers, low, high)

    def _ordinal(self, name: str, order: list[str]) -> np.ndarray:
        values = ranks(self.reader, self._find(name), order)
        self._refuse(values == 0, name, f'off the scale of "{order[0]}" to "{order[-1]}"')
        return values

    def _categories(self, name: str, levels: list[str]) -> np.ndarray:
        j = self._find(name)
        values = match_categories(self.reader.text(j), levels, "keep" if name in self.keep_case else "ignore")
        if j in self.reader.clashes:
            self._refuse(self.reader.clashes[j], name, "with several of its dummies ticked")
        if unseen := int((values < 0).sum()):
            self.reader.notes.append(
                f'"{name}": {counted(unseen, "value")} never seen in the fit; they match no centre.'
            )
        return np.nan_to_num(values) if NOT_TICKED in levels[:1] else values

    def _flags(self, source: str, columns: list[Column]) -> Iterator[np.ndarray]:
        flags = [column for column in columns if column.source == source]
        answers = [flag.name.removeprefix(flag_name(source, "")) for flag in flags]
        choices = read_choices(self.reader.text(self._find(source)), self.reading.multiple[source])
        known = set(map(folded, answers))
        if unseen := [answer for answer in choices.counts() if folded(answer) not in known]:
            self.reader.notes.append(f'"{source}": the fit has no flag for {listed(unseen)}.')
        for flag, values in zip(flags, choices.flags(answers), strict=True):
            yield values + (flag.levels or []).index("no")


def _fill_categories(table: Table) -> None:
    """A blank is the fit's category of blanks or, where it saw none, a value that matches no centre."""
    for column, cells in zip(table.columns, table.values.T, strict=True):
        if column.levels is not None:
            cells[np.isnan(cells)] = column.levels.index("") if "" in column.levels else -1

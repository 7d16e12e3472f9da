"""A file's columns, found by a dataset's settings and converted on request."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.categories import has_leading_zeros, spelling
from clusterline.table.dummies import join_dummies
from clusterline.table.header import find_grid
from clusterline.table.numbers import (
    MANY_NUMBERS,
    Numbers,
    decimal_marks,
    number_share,
    parse_numbers,
    plain_numbers,
    shared_unit,
    stray,
    without_unit,
)
from clusterline.table.opening import Source, open_sheet, path_of
from clusterline.table.sheet import Cells, Declared, as_text, is_text
from clusterline.table.table import LARGEST, ColumnIndex

Kind = Literal["numeric", "categorical", "ordinal", "multiple"]
KINDS: tuple[Kind, ...] = ("numeric", "categorical", "ordinal", "multiple")

_NOTHING_DECLARED = Declared()


@contextmanager
def naming(source: Source) -> Iterator[None]:
    """Put the file's name in front of any complaint about it."""
    try:
        yield
    except InputError as error:
        path = path_of(source)
        raise InputError(f"{path.name if path else 'the table'}: {error}") from error


class Reader:
    """`key` is the settings' place in the config, for messages. Call `configure` before asking for columns."""

    def __init__(
        self,
        source: Source,
        config: DatasetConfig,
        key: str = "",
        sha256: str | None = None,
        expected: Iterable[str] = (),
        earlier_mark: str | None = None,
    ) -> None:
        sheet = open_sheet(source, config, sha256)
        self.grid, self.key = find_grid(sheet, config, expected), key
        self.rows, self.notes, self.likely_mark = len(self.grid.cells[0]), self.grid.notes, sheet.decimal
        # Where a column proves no decimal mark, the other columns decide, and then a model's own table.
        sampled = self.grid.cells[:: 1 + len(self.grid.cells) // 200]
        marks = decimal_marks(column[:300] for column in sampled if is_text(column))
        self.mark = config.decimal or (marks.pop() if len(marks) == 1 else earlier_mark)
        self.units: dict[int, str | None] = {}  # what follows a column's numbers, such as kg
        # By column and its `na_values`, because init asks several times.
        self._plain: dict[tuple[int, tuple[str, ...]], np.ndarray | None] = {}
        self._numeric: dict[tuple[int, tuple[str, ...]], bool] = {}

    def configure(self, config: DatasetConfig) -> None:
        self.config, self.names, self.cells = config, list(self.grid.names), list(self.grid.cells)
        self.index = ColumnIndex(self.names)
        self.na_values: dict[int, list[str]] = {}
        self._add_dummy_variables()
        self.na_values = self._na_values()
        self.kinds: dict[int, Kind] = {}
        for kind in KINDS:
            for j in self.find(kind):
                if self.kinds.setdefault(j, kind) != kind:
                    raise InputError(f'column "{self.names[j]}" is listed under both {self.kinds[j]} and {kind}.')
        self.orders = dict(zip(self.find("ordinal"), config.ordinal.values(), strict=True))
        self.separators = dict(zip(self.find("multiple"), config.multiple.values(), strict=True))

    def _add_dummy_variables(self) -> None:
        """Each variable is a further column, which stands in for its dummies."""
        self.variable_of: dict[int, int] = {}
        self.clashes: dict[int, np.ndarray] = {}  # per variable, the rows that tick several of its dummies
        for variable, wanted in self.config.dummies.items():
            key = f"{self.key}dummies.{variable}"
            if variable in self.index.places:
                raise InputError(f'"{variable}" ({key}) is already a column. Give the variable another name.')
            members = [self.index.find(column, key) for column in wanted]
            if len(members) < 2 or len({*members, *self.variable_of}) < len(members) + len(self.variable_of):
                raise InputError(f"{key} must list two or more columns, none of which is listed twice.")
            cells, clashes = join_dummies({self.names[j]: self.text(j) for j in members})
            self.variable_of |= dict.fromkeys(members, len(self.names))
            self.clashes[len(self.names)] = clashes
            self.index.places[variable] = len(self.names)
            self.names.append(variable)
            self.cells.append(cells)

    def _na_values(self) -> dict[int, list[str]]:
        given = self.config.na_values
        if not isinstance(given, dict):
            return {j: list(given) for j in range(len(self.grid.names))} if given else {}
        return {self.index.find(name, f"{self.key}na_values"): values for name, values in given.items()}

    def find(self, setting: str) -> list[int]:
        """The columns that a setting names."""
        wanted = getattr(self.config, setting)
        wanted = [] if wanted is None else wanted if isinstance(wanted, list | dict) else [wanted]
        return [self.index.find(column, f"{self.key}{setting}") for column in wanted]

    def variables(self, columns: Iterable[int]) -> list[int]:
        """The same columns, once each, with a variable in place of its dummies."""
        return list(dict.fromkeys(self.variable_of.get(j, j) for j in columns))

    def declared(self, j: int) -> Declared:
        return self.grid.declared.get(j, _NOTHING_DECLARED)

    def _absent(self, j: int) -> tuple[str, ...]:
        """The column's `na_values`, with the codes of those that are value labels."""
        if not (absent := self.na_values.get(j)):
            return ()
        return (*absent, *(code for code, label in self.declared(j).labels.items() if label in absent))

    def codes(self, j: int) -> Cells:
        """The column as the file holds it, in text, with its `na_values` blanked."""
        cells = as_text(self.cells[j])
        if not (absent := {spelling(text) for text in self._absent(j)}):
            return cells
        texts = pc.unique(cells)
        # Long lists are measurements, whose spelling `numbers` sees to.
        found = [text for text in texts.to_pylist() if spelling(text) in absent] if len(texts) <= 10_000 else absent
        return pc.if_else(pc.is_in(cells, pa.array(found, pa.string())), "", cells)

    def text(self, j: int) -> Cells:
        """The same, with value labels in place of their codes."""
        return _labelled(self.codes(j), self.declared(j).labels)

    def labelled_answers(self, j: int) -> list[str]:
        """The value labels in the order of their codes, if they cover every cell."""
        labels, absent = self.declared(j).labels, self._absent(j)
        if not labels or set(pc.unique(self.codes(j)).to_pylist()) - {"", *labels}:
            return []
        return list(dict.fromkeys(label for code, label in labels.items() if code not in absent))

    def file_order(self, j: int) -> list[str]:
        """The column's answers in the order that the file lists them, if it does."""
        absent = self._absent(j)
        return self.labelled_answers(j) or [text for text in self.declared(j).answers if text not in absent]

    def kind(self, j: int) -> Kind:
        """What the settings say, or else what the file says, or else what the cells look like."""
        if j in self.kinds:
            return self.kinds[j]
        declared, answers = self.declared(j), self.file_order(j)
        if declared.ranked and len(answers) > 1:
            return "ordinal"
        if declared.categorical or len(answers) > 1 or j in self.clashes:
            return "categorical"
        key = (j, self._absent(j))
        if key not in self._numeric:
            self._numeric[key] = not is_text(self.cells[j]) or self._looks_numeric(j)
        return "numeric" if self._numeric[key] else "categorical"

    def _looks_numeric(self, j: int) -> bool:
        plain = self._plain_numbers(j)
        numeric = (plain is not None and not np.isnan(plain).all()) or number_share(self.codes(j)) >= 0.5
        if not numeric and plain is None:
            return shared_unit(self.codes(j), MANY_NUMBERS) is not None
        padded = numeric and (plain is None or not (plain[:50] % 1 > 0).any()) and has_leading_zeros(self.codes(j))
        return bool(numeric and not padded)

    def holds_plain_numbers(self, j: int) -> bool:
        return not is_text(self.cells[j]) or self._plain_numbers(j) is not None

    def _plain_numbers(self, j: int) -> np.ndarray | None:
        key = (j, self._absent(j))
        if key not in self._plain:
            self._plain[key] = plain_numbers(self.codes(j), self.mark or self.likely_mark)
        return self._plain[key]

    def numbers(self, j: int) -> Numbers:
        if not is_text(self.cells[j]):
            numbers = Numbers(np.asarray(self.cells[j].to_numpy(), float))
            for row in np.flatnonzero(np.abs(numbers.values) >= LARGEST)[:1]:
                if str(numbers.values[row]) not in self._absent(j):
                    raise stray(str(numbers.values[row]), row, self.names[j])
        elif (plain := self._plain_numbers(j)) is not None:
            numbers = Numbers(plain)
        else:
            if j not in self.units:
                self.units[j] = shared_unit(self.codes(j), 1)
            cells = without_unit(self.codes(j), self.units[j])
            proven = None if self.config.decimal else decimal_marks([cells])
            mark = proven.pop() if proven else self.mark
            numbers = parse_numbers(cells, self.names[j], mark, self.likely_mark)
        for absent in self._absent(j):  # 0 also stands for 0.000
            with suppress(ValueError):
                coded = (numbers.values == float(absent)) & (True if numbers.beyond is None else numbers.beyond == 0)
                numbers = numbers._replace(values=np.where(coded, np.nan, numbers.values))
        return numbers

    def letter_case(self, j: int) -> str:
        declared = self.declared(j)
        return "keep" if declared.categorical or declared.labels else self.config.letter_case

    def are_empty(self, rows: np.ndarray) -> np.ndarray:
        """Whether each of these rows is blank in every column of the file."""
        empty = np.ones(len(rows), bool)
        for cells in self.grid.cells:
            if empty.any():
                empty &= np.asarray(pc.binary_length(as_text(cells.take(rows)))) == 0
        return empty

    def own_cells(self) -> pa.Table:
        """The user's table as text, with a row per row number."""
        return pa.table([as_text(cells) for cells in self.grid.cells], names=self.grid.names)


def _labelled(cells: Cells, labels: dict[str, str]) -> Cells:
    if not labels:
        return cells
    return pc.coalesce(pa.array(list(labels.values())).take(pc.index_in(cells, pa.array(list(labels)))), cells)

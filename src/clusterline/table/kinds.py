"""What each kind of column becomes in a Table."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clusterline.errors import InputError, counted, listed
from clusterline.table.categories import encode_categories, match_categories
from clusterline.table.multiple import read_choices
from clusterline.table.numbers import are_missing, past_limits
from clusterline.table.reader import Reader
from clusterline.table.table import Column, Table, looks_like_codes

NOT_TICKED = "(not ticked)"


class Converted(NamedTuple):
    column: Column
    values: np.ndarray  # NaN for a blank
    extent: tuple[float, float] | None = None  # the lowest and highest number written


def convert(reader: Reader, j: int) -> Iterator[Converted]:
    """The one or more columns that a column of the file gives."""
    match reader.kind(j):
        case "numeric":
            yield _numbers(reader, j)
        case "ordinal":
            yield _ordinal(reader, j)
        case "multiple":
            yield from _flags(reader, j)
        case "categorical":
            yield _categories(reader, j)


def table_of(parts: list[Converted], rows: int) -> Table:
    """Empties `parts` as it goes, so that a large table is not held twice."""
    values, columns = np.empty((rows, len(parts)), order="F"), [part.column for part in parts]
    while parts:
        part = parts.pop()
        values[:, len(parts)] = part.values
    return Table(values, columns)


def _numbers(reader: Reader, j: int) -> Converted:
    numbers, name = reader.numbers(j), reader.names[j]
    low, high = float(np.fmin.reduce(numbers.values)), float(np.fmax.reduce(numbers.values))
    values = past_limits(numbers, low, high)
    if numbers.beyond is not None:
        count = counted(int(np.count_nonzero(numbers.beyond)), "value")
        reader.notes.append(f'"{name}": read {count} beyond a limit (< or >) as lying just past it.')
    column = Column(name, code_like=looks_like_codes(values), wording=reader.declared(j).wording)
    return Converted(column, values, (low, high) if low <= high else None)


def ranks(reader: Reader, j: int, order: list[str]) -> np.ndarray:
    """Each answer's place in `order` from 1; 0 for an answer that is not there."""
    cells = reader.text(j)
    places = match_categories(cells, order, reader.letter_case(j)) + 1
    if (places == 0).any():  # the order may list a labelled column's codes
        places = np.where(places == 0, match_categories(reader.codes(j), order, "ignore") + 1, places)
        places[(places == 0) & are_missing(cells)] = np.nan
    return places


def _ordinal(reader: Reader, j: int) -> Converted:
    order, name = reader.orders.get(j) or reader.file_order(j), reader.names[j]
    values = ranks(reader, j, order)
    for row in np.flatnonzero(values == 0)[:1]:
        raise InputError(
            f'row {row + 1}, column "{name}": "{reader.text(j)[row].as_py()[:40]}" is not among {listed(order)} '
            f"({reader.key}ordinal). Add it there, or list it under na_values if it is no answer."
        )
    return Converted(Column(name, code_like=True, order=order, wording=reader.declared(j).wording), values)


def flag_name(source: str, answer: str) -> str:
    return f"{source}: {answer}"


def _flags(reader: Reader, j: int) -> Iterator[Converted]:
    name, choices = reader.names[j], read_choices(reader.text(j), reader.separators[j])
    answers = choices.common_answers()
    if rare := len(choices.counts()) - len(answers):
        reader.notes.append(f'"{name}": no flag for {counted(rare, "rare answer")}.')
    for answer, values in zip(answers, choices.flags(answers), strict=True):
        if (flag := flag_name(name, answer)) in reader.index.places:
            raise InputError(f'the flag "{flag}" would have the name of another column. Rename that column.')
        yield Converted(Column(flag, ["no", "yes"], source=name, wording=reader.declared(j).wording), values)


def _categories(reader: Reader, j: int) -> Converted:
    name = reader.names[j]
    for row in np.flatnonzero(reader.clashes.get(j, []))[:1]:
        raise InputError(
            f'row {row + 1} ticks several of the dummies of "{name}", so they are not one variable. '
            f"Correct the row, or remove {reader.key}dummies.{name}."
        )
    values, levels, notes = encode_categories(reader.text(j), name, reader.letter_case(j))
    reader.notes += notes
    if j in reader.kinds and len(levels) == 1 and np.isnan(values).any():
        # A tick box: here a blank is an answer.
        values, levels = np.where(np.isnan(values), 0.0, 1.0), [NOT_TICKED, *levels]
    return Converted(Column(name, levels, wording=reader.declared(j).wording), values)

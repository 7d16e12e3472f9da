"""CSV and its relatives. Arrow reads a regular file, and Python's `csv` one that needs a closer look."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clusterline.errors import InputError
from clusterline.table.numbers import is_number
from clusterline.table.sheet import Cells, Sheet, trimmed

# On a tie the earlier one wins: commas also occur inside numbers.
SEPARATORS = "\t;|,"
TOP_LINES, TOP_CHARACTERS = 300, 4_000_000
BATCH_CELLS = 500_000


class Layout(NamedTuple):
    fit: float  # how well the separator parts the lines
    width: int
    skipped: int  # records above the table
    start: int  # the character at which the table starts


def read_delimited(text: str, separator: str | None, decimal: str | None) -> Sheet:
    top = text[:TOP_CHARACTERS]
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 1))
    if separator is None and _is_one_column_of_decimal_commas(top, decimal):
        separator = ";"
    layouts = {mark: _layout(top, mark) for mark in separator or SEPARATORS}
    separator = max(layouts, key=lambda mark: layouts[mark].fit)
    layout = layouts[separator]
    if layout.width == 0:
        raise InputError("is empty.")
    cells = _read_regular(text, separator, layout) or _read_closely(text, separator, layout)
    return Sheet(list(map(trimmed, cells)), decimal=None if separator == ";" else ".", skipped=layout.skipped)


def _is_one_column_of_decimal_commas(top: str, decimal: str | None) -> bool:
    first, *rest = top[:100_000].splitlines()[:TOP_LINES] or [""]
    numbers = all(is_number(line.strip(), ",") for line in rest if line.strip())
    return (decimal == "," or "," not in first) and numbers and any("," in line for line in rest)


def _layout(top: str, separator: str) -> Layout:
    stream = io.StringIO(top, newline="")
    records, starts = [], [0]
    for record in islice(csv.reader(iter(stream.readline, ""), delimiter=separator, skipinitialspace=True), TOP_LINES):
        if any(cell.strip() for cell in record):
            records.append(record)
            starts.append(0)
        starts[-1] = stream.tell()
    if not records:
        return Layout(0, 0, 0, 0)
    widths = [len(record) for record in records]
    width, count = max(Counter(widths).items(), key=lambda item: item[::-1])
    first = widths.index(width)
    if first and sum(map(bool, records[first - 1])) > max(2, width // 2):
        first -= 1  # too full for a title: it is the header, and the rows disagree with it
    return Layout(count / len(records) * (1 if width > 1 else 0.01), widths[first], first, starts[first])


def _read_regular(text: str, separator: str, layout: Layout) -> list[Cells] | None:
    """None for a ragged line, a cell of several lines, or a space before a quote, which Arrow takes for text."""
    quoted = '"' in text
    if quoted and f'{separator} "' in text:
        return None
    names = [str(j) for j in range(layout.width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer((text[layout.start :] if text.endswith("\n") else text[layout.start :] + "\n").encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(
                delimiter=separator, newlines_in_values=quoted, ignore_empty_lines=layout.width > 1
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    breaks = "\n" if "\n" in text[:TOP_CHARACTERS] else "\r"
    if quoted and any(pc.any(pc.match_substring(column, breaks)).as_py() for column in table.columns):
        return None
    return table.columns


def _read_closely(text: str, separator: str, layout: Layout) -> list[Cells]:
    records = _records(text, separator, layout)
    chunks: list[list[pa.Array]] = [[] for _ in range(layout.width)]
    while batch := list(islice(records, 1 + BATCH_CELLS // layout.width)):
        for column, cells in zip(chunks, zip(*batch, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in chunks]


def _records(text: str, separator: str, layout: Layout) -> Iterator[list[str]]:
    above = len(io.StringIO(text[: layout.start], newline="").readlines())
    lines = io.TextIOWrapper(io.BytesIO(text[layout.start :].encode()), "utf-8", newline="").readlines()
    reader, done = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for record in reader:
        own, line, done = lines[done : reader.line_num], above + done + 1, reader.line_num
        if (len(own) > 1 or done == len(lines)) and _swallows_rows(own, separator, layout.width):
            raise InputError(
                f'line {line} ("{own[0].strip()[:60]}") opens a quote that is not closed. Close or remove it.'
            )
        if len(record) == layout.width:
            yield record
        elif any(cell.strip() for cell in record):
            raise InputError(
                f'line {line} ("{own[0].strip()[:60]}") has {len(record)} cells, but the table has {layout.width} '
                "columns. Look for a stray separator or quote, or remove the line if it is not data."
            )
        elif layout.width == 1:
            yield [""]


def _swallows_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether a record runs on because of a stray quote, and not because a cell holds several lines."""
    try:
        next(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), None)
    except csv.Error as error:
        return len(lines) > 1 or "end of data" in str(error)
    # Two stray quotes, such as ditto marks, make valid CSV of lines that are each a row with its numbers.
    rows = [line.split(separator) for line in lines]
    shapes = {tuple(is_number(cell.strip()) for cell in row) for row in rows}
    return len(lines) > 1 and len(shapes) == 1 and len(rows[0]) == width > 1 and any(shapes.pop())

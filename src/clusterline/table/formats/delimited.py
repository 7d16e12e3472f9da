"""CSV and its relatives."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from clusterline.errors import InputError
from clusterline.table.sheet import Sheet, trimmed

SEPARATORS = "\t;|,"


def read_delimited(text: str, separator: str | None, decimal: str | None) -> Sheet:
    top = text[:1_000_000]
    first, *rest = top.splitlines()[:300] or [""]
    if (decimal == "," or "," not in first) and all(
        re.fullmatch(r"\s*(-?[0-9]+(,[0-9]+)?)?\s*", line) for line in rest
    ):
        separator = separator or (";" if any("," in line for line in rest) else None)  # one column of decimal commas
    csv.field_size_limit(max(csv.field_size_limit(), len(top) + 1))
    layouts = {mark: _layout(top, mark) for mark in separator or SEPARATORS}
    separator = max(layouts, key=lambda mark: layouts[mark][0])
    _, width, skipped, start = layouts[separator]
    if width == 0:
        raise InputError("is empty.")
    ragged: list[Any] = []

    def on_ragged(row: Any) -> str:
        if row.text.strip(separator + ' \t"'):
            ragged.append(row)
        return "error" if ragged else "skip"

    body = text[start:] + "\n"
    if '"' in body and f'{separator} "' in top:  # a quote after `, ` still opens a cell
        body = re.sub(f'("(?:[^"]|"")*")|(?<={re.escape(separator)}) +(?=")', r"\1", body)
    names = [str(j) for j in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(body.encode()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
            pyarrow.csv.ParseOptions(delimiter=separator, newlines_in_values=True, invalid_row_handler=on_ragged),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid as error:
        if not ragged:
            raise InputError(f"cannot be read as a table ({error}).") from error
        row = ragged[0]
        line = text.count("\n", 0, max(0, text.find(f"\n{row.text}") + 1)) + 1
        raise InputError(
            f'line {line} ("{row.text.splitlines()[0][:60]}") has {row.actual_columns} cells, but the table has '
            f"{width} columns. Look for a stray separator or quote, or remove the line if it is not data."
        ) from error
    cells = [trimmed(column) for column in table.columns]
    for column in cells if '"' in body else []:
        swallowed = pc.match_substring_regex(column, f"(\\n[^\\n]*?([{separator}][^\\n]*?){{{width - 1}}}){{2}}")
        if (row := pc.index(swallowed, True).as_py()) >= 0:
            raise InputError(f'a quote before "{column[row].as_py().splitlines()[0][:40]}" is not closed on its line.')
    return Sheet(cells, decimal=None if separator == ";" else ".", skipped=skipped)


def _layout(top: str, separator: str) -> tuple[float, int, int, int]:
    """How well the separator fits; the table's width; the lines above the table; and where it starts."""
    stream = io.StringIO(top, newline="")
    records, starts = [], [0]
    for record in islice(csv.reader(iter(stream.readline, ""), delimiter=separator, skipinitialspace=True), 300):
        if any(cell.strip() for cell in record):
            records.append(record)
            starts.append(0)
        starts[-1] = stream.tell()
    if not records:
        return 0, 0, 0, 0
    widths = [len(record) for record in records]
    width, count = max(Counter(widths).items(), key=lambda item: item[::-1])
    first = widths.index(width)
    if first and sum(map(bool, records[first - 1])) > max(2, width // 2):
        first -= 1  # too full for a title: it is the header, and the rows disagree with it
    return count / len(records) * (1 if width > 1 else 0.01), widths[first], first, starts[first]

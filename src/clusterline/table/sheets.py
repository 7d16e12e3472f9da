"""Open a file of any supported format as columns of text. Only here do formats differ."""

import csv
import gzip
import io
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from bs4.dammit import UnicodeDammit

from clusterline.errors import InputError, listed, suggestion
from clusterline.machine import require_memory

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# On a tie the earlier one wins: commas also occur inside numbers.
SEPARATORS = "\t;|,"


@dataclass
class Sheet:
    cells: list[pa.ChunkedArray]  # trimmed text, "" where empty
    names: list[str] | None = None  # None if the header, if any, is among the rows
    categorical: set[int] = field(default_factory=set)  # columns that the format itself declares so
    decimal: str | None = "."  # the likely decimal mark; None if there is no telling
    skipped: int = 0  # lines above the table that are too short to be part of it


def open_sheet(path: Path, settings: Mapping[str, Any]) -> Sheet:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    try:
        require_memory(
            8 * path.stat().st_size, "reading it", "Save fewer rows or columns, and set `path` to that file."
        )
        content = gzip.decompress(path.read_bytes()) if path.suffix.lower() == ".gz" else path.read_bytes()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error}).") from error
    if not content:
        raise InputError("is empty.")
    if suffix in WORKBOOKS:
        return _workbook(content, settings.get("sheet"))
    if suffix in (".parquet", ".pq"):
        return _parquet(content)
    text = _decode(content, settings.get("encoding"))
    del content
    return _arff(text) if suffix == ".arff" else _delimited(text, settings.get("separator"), settings.get("decimal"))


def _decode(content: bytes, encoding: str | None) -> str:
    decoded = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or "\0" in text:
        raise InputError(
            "is not text in UTF-8, UTF-16 or Windows-1252. Set `encoding`, or if it is a workbook or Parquet "
            "file, give it its proper ending."
        )
    return text


def _trimmed(cells: Any) -> pa.ChunkedArray:
    return pc.utf8_trim_whitespace(cells.cast(pa.string())).fill_null("")


def _as_text(values: Any) -> pa.ChunkedArray:
    def spell(value: Any) -> str | None:
        whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e16
        return None if value is None else str(int(value) if whole else value)

    return _trimmed(pa.chunked_array([[spell(value) for value in values]], pa.string()))


def _delimited(text: str, separator: str | None, decimal: str | None) -> Sheet:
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
    cells = [_trimmed(column) for column in table.columns]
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


def _workbook(content: bytes, name: str | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = {title: book.get_sheet_by_name(title, load_merged_cells=False) for title in book.sheet_names}
    except CalamineError as error:
        raise InputError(f"cannot be read as a workbook ({error}).") from error
    if name is None:
        shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
        tables = [title for title in shown if sheets[title].height > 1]
        tables = [title for title in tables if sheets[title].width > 1] or tables
        if len(tables) > 1:
            raise InputError(f"has several sheets with data: {listed(tables)}. Choose one with `sheet`.")
        name = (tables or list(sheets))[0]
    if name not in sheets:
        raise InputError(f'has no sheet "{name}". {suggestion(name, sheets)}')
    return Sheet([_as_text(column) for column in zip_longest(*sheets[name].to_python())])


def _parquet(content: bytes) -> Sheet:
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"cannot be read as Parquet ({error}).") from error
    table = table.select([j for j, name in enumerate(table.column_names) if not name.startswith("__index_level_")])
    opaque = (pa.types.is_nested, pa.types.is_binary, pa.types.is_large_binary, pa.types.is_fixed_size_binary)
    cells = [
        _as_text(column.to_pylist()) if any(test(column.type) for test in opaque) else _trimmed(column)
        for column in table.columns
    ]
    declared = {j for j, column in enumerate(table.columns) if pa.types.is_dictionary(column.type)}
    return Sheet(cells, table.column_names, declared)


def _arff(text: str) -> Sheet:
    import arff

    # Weka allows a range after a number type; the library does not.
    text = re.sub(r"(?im)^(\s*@attribute\s.*\s(?:integer|real|numeric))\s*[\[(].*$", r"\1", text)
    text = re.sub(r"(?im)^(\s*@attribute\s.*?\s)date\b.*$", r"\1string", text)
    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"cannot be read as ARFF. {error}") from error
    names, kinds = zip(*content["attributes"], strict=True)
    cells = [_as_text(row[j] for row in content["data"]) for j in range(len(names))]
    return Sheet(cells, list(names), {j for j, kind in enumerate(kinds) if isinstance(kind, list)})

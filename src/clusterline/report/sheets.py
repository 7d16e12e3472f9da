"""Writing a workbook row by row, so that text always stays text and the same cells give the same bytes."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from itertools import count
from textwrap import wrap
from typing import NamedTuple

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

MOST_ROWS, LONGEST_NAME = 1_048_576, 31  # Excel's limits
LINE_HEIGHT, MOST_LINES = 15, 8
MARKS = {1: ("\N{BLACK UP-POINTING TRIANGLE}", "#FCE3BD"), -1: ("\N{BLACK DOWN-POINTING TRIANGLE}", "#CFE5F6")}


class Look(NamedTuple):
    numbers: str = ""  # Excel's number format
    mark: int = 0
    bold: bool = False
    quiet: bool = False
    wrap: bool = False
    right: bool = False
    ruled: bool = False  # a line above


class Cell(NamedTuple):
    value: str | float | None
    look: Look = Look()


@dataclass(frozen=True)
class Sheet:
    name: str
    header: Sequence[Cell]
    widths: Sequence[float]
    rows: Iterable[Sequence[Cell]]
    frozen_columns: int = 0


def xlsx_bytes(sheets: Iterable[Sheet]) -> bytes:
    content, names = io.BytesIO(), set[str]()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        style = cache(lambda look, text, header: book.add_format(_properties(look, text, header)))
        for sheet in sheets:
            page = book.add_worksheet(_free_name(sheet.name, names))
            _lay_out(page, sheet)
            for i, row in enumerate(_within_limit(sheet)):
                if (lines := _lines(row, sheet.widths, header=i == 0)) > 1:
                    page.set_row(i, LINE_HEIGHT * min(lines, MOST_LINES))
                for j, (value, look) in enumerate(row):
                    if value not in (None, "") or look.ruled:
                        _write(page, i, j, value, style(look, isinstance(value, str), i == 0))
    return content.getvalue()


def _lay_out(page: Worksheet, sheet: Sheet) -> None:
    page.freeze_panes(1, sheet.frozen_columns)
    page.hide_gridlines(2)
    page.set_landscape()
    page.fit_to_pages(1, 0)
    page.repeat_rows(0)
    for j, width in enumerate(sheet.widths):
        page.set_column(j, j, width)


def _write(page: Worksheet, i: int, j: int, value: str | float | None, style: Format) -> None:
    if value is None or value == "":
        page.write_blank(i, j, None, style)
    elif isinstance(value, str):
        # XlsxWriter takes "<r>...</r>" for markup of its own.
        page.write_string(i, j, value + " " if value.endswith("</r>") else value, style)
    else:
        page.write_number(i, j, float(f"{value:.12g}"), style)  # as in the CSV files


def _lines(row: Sequence[Cell], widths: Sequence[float], header: bool) -> int:
    """How many lines the row's wrapped text takes. Not every spreadsheet program works that out."""
    wrapped = ((value, width - 2) for (value, look), width in zip(row, widths, strict=False) if look.wrap or header)
    return max(
        (len(wrap(text, int(width))) for text, width in wrapped if isinstance(text, str) and len(text) > width),
        default=1,
    )


def _within_limit(sheet: Sheet) -> Iterable[Sequence[Cell]]:
    yield sheet.header
    for i, row in enumerate(sheet.rows, 2):
        if i == MOST_ROWS:
            yield [Cell("A sheet holds no more rows. The rest is in profile.csv.")]
            return
        yield row


def _properties(look: Look, text: bool, header: bool) -> dict[str, str | int]:
    properties: dict[str, str | int] = {
        "bold": look.bold,
        "text_wrap": look.wrap,
        "valign": "top",
        "top": 4 if look.ruled else 0,
        "font_color": "#666666" if look.quiet else "#000000",
    }
    if look.numbers:
        properties["num_format"] = look.numbers
    if look.right:
        properties["align"] = "right"
    elif text:
        properties |= {"align": "left", "indent": 1}  # clear of a number in the cell before
    if look.mark:
        # The arrow is part of the format, so the cell is still a number, and the mark survives a grey print.
        arrow, colour = MARKS[look.mark]
        properties |= {"num_format": f'"{arrow} "{look.numbers};"{arrow} -"{look.numbers}', "bg_color": colour}
    if header:
        properties |= {"bold": True, "text_wrap": True, "bg_color": "#E8E8E8", "bottom": 1}
    return properties


def _free_name(wanted: str, taken: set[str]) -> str:
    allowed = re.sub(r"[\[\]:*?/\\']", "_", wanted)
    endings = ("" if n == 1 else f" {n}" for n in count(1))
    name = next(n for end in endings if (n := allowed[: LONGEST_NAME - len(end)] + end).casefold() not in taken)
    taken.add(name.casefold())
    return name

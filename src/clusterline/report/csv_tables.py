"""CSV files that programs read exactly and spreadsheets open safely."""

import math
import re
from collections.abc import Mapping
from typing import Any

# Written so that Python and Arrow read them alike.
FORMULA = re.compile(r"^(\s*[=+\-@]|[\t\r])")
HARMLESS = re.compile(r"^ *[-+][-+]*$|^ *[-+][0-9.,]+([eE][-+]?[0-9]+)? *%?$")  # a signed number, or a dash for "none"
NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def cell(value: Any) -> str:
    if isinstance(value, str):
        if value.isalnum():
            return value
        if FORMULA.match(value) and not HARMLESS.fullmatch(value):
            value = "'" + value  # or a spreadsheet would run it
        return '"' + value.replace('"', '""') + '"' if NEEDS_QUOTES.search(value) else value
    if isinstance(value, float):
        # Twelve digits hide the rounding that differs between machines.
        return "" if math.isnan(value) else f"{value + 0:.12g}"
    return "" if value is None else str(value)


def csv_text(columns: Mapping[str, Any]) -> str:
    """`columns` maps each header to its cells."""
    texts = [
        map(str, cells.tolist()) if getattr(cells, "dtype", None) == "int64" else map(cell, cells)
        for cells in columns.values()
    ]
    return "\n".join([",".join(map(cell, columns)), *map(",".join, zip(*texts, strict=True)), ""])


def csv_bytes(columns: Mapping[str, Any]) -> bytes:
    text = csv_text(columns)
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # Excel needs the mark to see UTF-8

"""Excel and OpenDocument workbooks."""

import io
import zipfile
import zlib
from typing import Any
from xml.etree import ElementTree

from clusterline.errors import InputError, listed, suggestion
from clusterline.table.formats.limits import FREELY_SPANNED, is_too_sparse
from clusterline.table.formats.sprawl import Sprawl, find_sprawls
from clusterline.table.sheet import Sheet, cell_address, spelled

Rows = list[list[Any]]


def read_workbook(content: bytes, name: str | None) -> Sheet:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        sprawls = find_sprawls(content, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        if name is not None and name not in book.sheet_names:
            raise InputError(f'has no sheet "{name}". {suggestion(name, book.sheet_names)}')
        shown = [one.name for one in book.sheets_metadata if one.visible == SheetVisibleEnum.Visible]
        titles = [name] if name is not None else shown or book.sheet_names
        sheets = {title: _load(book, title) for title in titles if title not in sprawls}
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        ElementTree.ParseError,
        KeyError,
        EOFError,
        NotImplementedError,
    ) as error:
        raise InputError(f"cannot be read as a workbook ({error}).") from error
    for title, sheet in sheets.items():
        if sheet.height * sheet.width > FREELY_SPANNED:  # formats whose extent is known only now
            filled = sum(len(row) - row.count("") for row in sheet.iter_rows())
            if is_too_sparse(sheet.height * sheet.width, filled):
                sprawls[title] = Sprawl(cell_address(*sheet.end), filled)
    ranks = {title: _rank(sprawls.get(title) or sheets[title]) for title in titles}
    tables = [title for title in titles if ranks[title] == max(ranks.values())]
    if not tables:
        raise InputError("is empty.")
    if len(tables) > 1 and ranks[tables[0]]:
        raise InputError(f"has several sheets with data: {listed(tables)}. Choose one with `sheet`.")
    if tables[0] in sprawls:
        raise sprawls[tables[0]].error(tables[0])
    sheet = sheets[tables[0]]
    return Sheet([spelled(column) for column in zip(*_unmerged(sheet), strict=True)], origin=sheet.start)


def _load(book: Any, title: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(title, load_merged_cells=False)


def _rank(sheet: Any) -> int:
    """2 for a table, 1 for a single column, and 0 for a few scattered cells."""
    if isinstance(sheet, Sprawl):
        return 2 if sheet.filled >= 10 else 0
    counts = [len(row) - row.count("") for row in sheet.to_python(nrows=1000)]
    if sum(count > 1 for count in counts) > 1:
        return 2
    return int(any(counts[i] and counts[i + 1] for i in range(len(counts) - 1)))


def _unmerged(sheet: Any) -> Rows:
    """Each cell of a merged range gets its value, except along a row of titles."""
    from python_calamine import CalamineError

    rows = sheet.to_python()
    try:
        ranges = sheet.merged_cell_ranges or []
    except CalamineError:
        ranges = []
    top, left = sheet.start or (0, 0)
    inside = [(a - top, b - left, c - top + 1, d - left + 1) for (a, b), (c, d) in ranges if a >= top and b >= left]
    inside = [one for one in inside if one[0] < len(rows) and one[1] < len(rows[0])]
    wide = {(row, column) for row, column, _, end in inside if end > column + 1}
    titles = {row for row, _ in wide if all(cell == "" or (row, j) in wide for j, cell in enumerate(rows[row]))}
    for first, column, stop, end in inside:
        for row in rows[first:stop] if first not in titles else []:
            row[column:end] = [rows[first][column]] * len(row[column:end])
    return rows

"""Excel and OpenDocument workbooks."""

import io
from itertools import zip_longest

from clusterline.errors import InputError, listed, suggestion
from clusterline.table.sheet import Sheet, spelled


def read_workbook(content: bytes, name: str | None) -> Sheet:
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
    return Sheet([spelled(column) for column in zip_longest(*sheets[name].to_python())])

"""Find a workbook's far-off cells before it is loaded: the library makes room for every cell that a sheet spans."""

import io
import posixpath
import re
import zipfile
from typing import NamedTuple
from xml.etree import ElementTree

from clusterline.errors import InputError
from clusterline.table.formats.limits import check_growth, is_too_sparse, require_room
from clusterline.table.sheet import cell_address

_FILLED_CELL = re.compile(rb"""\br=["']([A-Z]{1,3})([0-9]+)["'][^<>]*(?<!/)>\s*<[^/]""")
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


class Sprawl(NamedTuple):
    """A sheet that spans too many cells to be loaded."""

    corner: str
    filled: int

    def error(self, title: str) -> InputError:
        return InputError(
            f'sheet "{title}" reaches as far as {self.corner}, but is nearly all empty. '
            "Delete the stray cells far from the table."
        )


def find_sprawls(content: bytes, wanted: str | None) -> dict[str, Sprawl]:
    """The sheets that must not be loaded, by title."""
    if not content.startswith(b"PK"):
        return {}
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        check_growth(len(content), unpacked)
        require_room(unpacked, 3)
        if "content.xml" in archive.namelist():
            _refuse_ods_sprawl(archive)
        parts = _sheet_parts(archive).items() if "xl/workbook.xml" in archive.namelist() else ()
        found = {title: _xlsx_sprawl(archive, part) for title, part in parts if wanted in (None, title)}
    return {title: sprawl for title, sprawl in found.items() if sprawl}


def _refuse_ods_sprawl(archive: zipfile.ZipFile) -> None:
    """All sheets of an OpenDocument file are loaded at once, so none may sprawl."""
    row = height = width = written = 0
    with archive.open("content.xml") as file:
        for _, element in ElementTree.iterparse(file):
            if element.tag == f"{_TABLE}table-row":
                row, column = row + _repeats(element, "rows"), 0
                for cell in element:
                    column += _repeats(cell, "columns")
                    if _VALUE_TYPE in cell.attrib:
                        height, width, written = row, max(width, column), written + 1
                element.clear()
            elif element.tag == f"{_TABLE}table":
                if is_too_sparse(height * width, written):
                    raise Sprawl(cell_address(height - 1, width - 1), written).error(element.get(f"{_TABLE}name", ""))
                row = height = width = written = 0


def _repeats(element: ElementTree.Element, what: str) -> int:
    count = element.get(f"{_TABLE}number-{what}-repeated", "")
    return int(count[:12]) if count.isdecimal() else 1


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): posixpath.join("/xl", link.get("Target", "")) for link in links}
    members = {f"/{member.lower()}": member for member in archive.namelist()}
    parts = {}
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        if member := members.get(posixpath.normpath(targets.get(link, "/")).lower()):
            parts[sheet.get("name", "")] = member
    return parts


def _xlsx_sprawl(archive: zipfile.ZipFile, part: str) -> Sprawl | None:
    row_of: dict[bytes, bytes] = {}  # for each column's letters, its last filled row
    rows, filled = 0, 0
    with archive.open(part) as file:
        # A cell that two blocks share is seen in the overlap. Counting it twice does no harm.
        text = b""
        while block := file.read(1 << 22):
            text = text[-200:] + block
            cells = _FILLED_CELL.findall(text)
            row_of.update(cells)
            rows, filled = rows + len({row for _, row in cells}), filled + len(cells)
    if not row_of:
        return None
    lowest = max(row_of, key=lambda letters: int(row_of[letters]))
    widest = max(row_of, key=lambda letters: (len(letters), letters))
    height = int(row_of[lowest])
    width = sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(widest)))
    if not is_too_sparse(height * width, filled):
        return None
    stray = lowest if height / rows > width / len(row_of) else widest
    return Sprawl((stray + row_of[stray]).decode(), filled)

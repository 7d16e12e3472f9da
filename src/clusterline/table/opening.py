"""Open a file of any supported format, or a data frame, as a Sheet."""

import gzip
import hashlib
import io
import os
import zlib
from pathlib import Path
from typing import Any, TypeAlias

from clusterline.errors import InputError
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.formats.arrow import read_frame, read_parquet
from clusterline.table.formats.delimited import read_delimited
from clusterline.table.formats.limits import check_growth, require_room
from clusterline.table.formats.statistical import FORMATS, read_statistical
from clusterline.table.formats.weka import read_arff
from clusterline.table.formats.workbook import read_workbook
from clusterline.table.sheet import Sheet

Source: TypeAlias = Any  # a file's path, or a data frame of pandas, polars or Arrow

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def path_of(source: Source) -> Path | None:
    return Path(source).expanduser() if isinstance(source, str | os.PathLike) else None


def open_sheet(source: Source, config: DatasetConfig, sha256: str | None = None) -> Sheet:
    """`sha256` is the checksum that the file must still have."""
    if (path := path_of(source)) is None:
        return read_frame(source)
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in WORKBOOKS:
        return read_workbook(_content(path, sha256), config.sheet)
    if suffix in (".parquet", ".pq"):
        return read_parquet(_content(path, sha256))
    if suffix in FORMATS:
        return read_statistical(_content(path, sha256), suffix, config.encoding)
    text = _decode(_content(path, sha256), config.encoding)
    return read_arff(text) if suffix == ".arff" else read_delimited(text, config.separator, config.decimal)


def _content(path: Path, sha256: str | None) -> bytes:
    try:
        require_room(path.stat().st_size)
        content = path.read_bytes()
        if sha256 and hashlib.sha256(content).hexdigest() != sha256:
            raise InputError("changed while the run was starting. Run again.")
        if path.suffix.lower() == ".gz":
            content = _unpacked(content)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error}).") from error
    if not content:
        raise InputError("is empty.")
    return content


def _unpacked(content: bytes) -> bytes:
    packed, unpacked = io.BytesIO(content), io.BytesIO()
    with gzip.GzipFile(fileobj=packed) as file:
        while unpacked.write(file.read(1 << 24)):
            check_growth(packed.tell(), unpacked.tell())
            require_room(unpacked.tell())
    return unpacked.getvalue()


def _decode(content: bytes, encoding: str | None) -> str:
    """An encoding that is given, or marked in the file, is strict."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    body, marked = EncodingDetector.strip_byte_order_mark(content)
    if known := encoding or marked:
        try:
            text = (body if marked == "utf-8" else content).decode(known).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise InputError(
                f"line {line} is not {known}, as {'`encoding`' if encoding else 'the start of the file'} says that it "
                "is. Retype that line, or set `encoding` to the right one."
            ) from error
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
        text = "\0" if decoded.contains_replacement_characters else decoded.unicode_markup or ""
    if "\0" in text:
        raise InputError(
            "is not text in UTF-8, UTF-16 or Windows-1252. Set `encoding`, or if it is a workbook or another kind "
            "of file, give it its proper ending."
        )
    return text

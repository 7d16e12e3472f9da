"""Open a file of any supported format, or a data frame, as a Sheet."""

import gzip
import hashlib
import io
import os
import zlib
from pathlib import Path
from typing import Any, TypeAlias

from clusterline.errors import InputError
from clusterline.machine import require_memory
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.formats.arrow import read_frame, read_parquet
from clusterline.table.formats.delimited import read_delimited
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
        require_memory(
            8 * path.stat().st_size, "reading it", "Save fewer rows or columns, and set `path` to that file."
        )
        content = path.read_bytes()
        if sha256 and hashlib.sha256(content).hexdigest() != sha256:
            raise InputError("changed while the run was starting. Run again.")
        if path.suffix.lower() == ".gz":
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', None) or error}).") from error
    if not content:
        raise InputError("is empty.")
    return content


def _decode(content: bytes, encoding: str | None) -> str:
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(content, [encoding] if encoding else [], user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or "\0" in text:
        raise InputError(
            "is not text in UTF-8, UTF-16 or Windows-1252. Set `encoding`, or if it is a workbook or Parquet "
            "file, give it its proper ending."
        )
    return text

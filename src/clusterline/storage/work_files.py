"""Typed records as the JSON files between steps."""

from pathlib import Path
from typing import TypeVar

from pydantic import ConfigDict, TypeAdapter

Content = TypeVar("Content")


def as_json(records: Content, kind: type[Content]) -> bytes:
    """For a list or mapping of records."""
    return TypeAdapter(kind, config=ConfigDict(ser_json_inf_nan="constants")).dump_json(records)


def read_json(path: str, kind: type[Content]) -> Content:
    return TypeAdapter(kind).validate_json(Path(path).read_bytes())


def by_name(paths: list[str]) -> dict[str, str]:
    """By the run or dataset that each file is named after."""
    return {Path(path).stem: path for path in paths}


def read_each(paths: list[str], kind: type[Content]) -> dict[str, Content]:
    adapter = TypeAdapter(kind)
    return {name: adapter.validate_json(Path(path).read_bytes()) for name, path in by_name(paths).items()}

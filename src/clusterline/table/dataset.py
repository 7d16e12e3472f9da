"""A table together with what ties it to its file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np
from pydantic import Field

from clusterline.bundles import read_bundle, to_json, write_bundle
from clusterline.records import Record
from clusterline.settings.dataset import Missing
from clusterline.table.table import Column, Table


class Reading(Record):
    """What reading new rows in the same way needs. Models of format 1 hold only the fields without a default."""

    file_columns: list[str]
    file_header: list[str] | None
    na_values: dict[str, list[str]]
    keep_case: list[str]
    missing: Missing
    decimal: str | None
    id_name: str | None = None
    multiple: dict[str, str] = Field(default_factory=dict)
    dummies: dict[str, list[str]] = Field(default_factory=dict)
    value_labels: dict[str, dict[str, str]] = Field(default_factory=dict)  # per column, each code's words
    units: dict[str, str] = Field(default_factory=dict)
    ranges: dict[str, tuple[float, float]] | None = None  # the lowest and highest number of each column
    scales: dict[str, tuple[float, float]] = Field(default_factory=dict)  # the ends of rating scales


@dataclass(frozen=True)
class Dataset:
    table: Table
    rows: np.ndarray  # each table row's place in the file, from 0; rows that are left out leave gaps
    total_rows: int
    label: str | None
    class_names: list[str]
    id_name: str | None
    ids: list[str] | None  # one per row of the file
    notes: list[str]
    reading: Reading
    described: Table | None = None  # the `describe` columns, for the rows of `table`
    row_weights: np.ndarray | None = None  # one per row of `table`
    weights_name: str | None = None


_PLAIN = ("total_rows", "label", "class_names", "id_name", "notes", "weights_name")


def write_dataset(file: IO[bytes], dataset: Dataset, **extra: np.ndarray) -> None:
    table, described = dataset.table, dataset.described
    facts = {name: getattr(dataset, name) for name in _PLAIN} | {
        "reading": dataset.reading.model_dump(),
        "columns": [vars(column) for column in table.columns],
        "described": None if described is None else [vars(column) for column in described.columns],
    }
    arrays = {
        "values": table.values,
        "classes": table.classes,
        "rows": dataset.rows,
        "ids": np.frombuffer(to_json(dataset.ids), np.uint8),
        "described": None if described is None else described.values,
        "row_weights": dataset.row_weights,
    }
    write_bundle(file, facts, arrays | extra)


def load_dataset(path: str | Path, with_ids: bool = False) -> Dataset:
    facts, arrays = read_bundle(path)
    described = facts["described"] and Table(arrays["described"], [Column(**one) for one in facts["described"]])
    return Dataset(
        table=Table(arrays["values"], [Column(**one) for one in facts["columns"]], arrays.get("classes")),
        rows=arrays["rows"],
        ids=json.loads(arrays["ids"].tobytes()) if with_ids else None,
        reading=Reading.model_validate(facts["reading"]),
        described=described,
        row_weights=arrays.get("row_weights"),
        **{name: facts[name] for name in _PLAIN},
    )

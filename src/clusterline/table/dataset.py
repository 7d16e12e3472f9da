"""A table together with what ties it to its file."""

import json
from dataclasses import asdict, dataclass
from typing import IO, Any

import numpy as np

from clusterline.bundles import read_bundle, to_json, write_bundle
from clusterline.table.table import Column, Table


@dataclass(frozen=True)
class Dataset:
    table: Table
    rows: np.ndarray  # each table row's place in the file, from 0; `missing: drop` leaves gaps
    total_rows: int
    label: str | None
    class_names: list[str]
    id_name: str | None
    ids: list[str] | None  # one per row of the file
    notes: list[str]
    reading: dict[str, Any]  # what reading new rows in the same way needs
    described: Table | None = None  # the `describe` columns, for the rows of `table`
    row_weights: np.ndarray | None = None  # one per row of `table`


def write_dataset(file: IO[bytes], dataset: Dataset, **extra: np.ndarray) -> None:
    table = dataset.table
    facts = {name: value for name, value in vars(dataset).items() if name not in ("table", "rows", "ids")}
    ids = np.frombuffer(to_json(dataset.ids), np.uint8)
    arrays = {"values": table.values, "classes": table.classes, "rows": dataset.rows, "ids": ids}
    write_bundle(file, facts | {"columns": [asdict(column) for column in table.columns]}, arrays | extra)


def load_dataset(path: str, with_ids: bool = False) -> Dataset:
    facts, arrays = read_bundle(path)
    table = Table(arrays["values"], [Column(**column) for column in facts.pop("columns")], arrays.get("classes"))
    return Dataset(table, arrays["rows"], ids=json.loads(arrays["ids"].tobytes()) if with_ids else None, **facts)

"""A dataset after filling and scaling, as it is stored between steps."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np

from clusterline.bundles import read_bundle, to_json
from clusterline.errors import InputError
from clusterline.features.scaling import Scaling, fit_scaling
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.dataset import Dataset, load_dataset, write_dataset
from clusterline.table.table import ColumnIndex


@dataclass(frozen=True)
class Prepared:
    dataset: Dataset  # its table holds the features
    scaling: Scaling


def prepare(dataset: Dataset, config: DatasetConfig, key: str = "") -> Prepared:
    scaling = fit_scaling(dataset.table, config.scale, config.missing, _transforms(dataset, config, f"{key}transform"))
    return Prepared(replace(dataset, table=scaling.apply(dataset.table)), scaling)


def _transforms(dataset: Dataset, config: DatasetConfig, key: str) -> list[str]:
    """Each feature's transform. One for a column that has since been left out does no harm."""
    index = ColumnIndex(dataset.reading.file_columns)
    wanted = {index.names[index.find(column, key)]: transform for column, transform in config.transform.items()}
    for column in dataset.table.columns:
        if column.categorical and (name := column.source or column.name) in wanted:
            raise InputError(f'"{name}" ({key}) holds categories. Only numbers can be transformed.')
    return [wanted.get(name, "") for name in dataset.table.names]


def write_prepared(file: IO[bytes], prepared: Prepared) -> None:
    write_dataset(file, prepared.dataset, scaling=np.frombuffer(to_json(prepared.scaling.saved()), np.uint8))


def load_prepared(path: str | Path, with_ids: bool = False) -> Prepared:
    return Prepared(load_dataset(path, with_ids), load_scaling(path))


def load_scaling(path: str | Path) -> Scaling:
    return Scaling.from_saved(json.loads(read_bundle(path)[1]["scaling"].tobytes()))

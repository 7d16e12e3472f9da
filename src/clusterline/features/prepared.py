"""A dataset after filling and scaling, as it is stored between steps."""

from dataclasses import dataclass, fields, replace
from typing import IO

from clusterline.bundles import read_bundle
from clusterline.features.scaling import Scaling, fit_scaling
from clusterline.table.dataset import Dataset, load_dataset, write_dataset


@dataclass(frozen=True)
class Prepared:
    dataset: Dataset  # its table holds the features
    scaling: Scaling


def prepare(dataset: Dataset, scale: str) -> Prepared:
    scaling = fit_scaling(dataset.table, scale)
    return Prepared(replace(dataset, table=scaling.apply(dataset.table)), scaling)


def write_prepared(file: IO[bytes], prepared: Prepared) -> None:
    write_dataset(file, prepared.dataset, **vars(prepared.scaling))


def load_prepared(path: str, with_ids: bool = False) -> Prepared:
    return Prepared(load_dataset(path, with_ids), load_scaling(path))


def load_scaling(path: str) -> Scaling:
    arrays = read_bundle(path)[1]
    return Scaling(*(arrays[part.name] for part in fields(Scaling)))

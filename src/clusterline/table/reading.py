"""Read a user's file or data frame into a Dataset, by a dataset's settings."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from clusterline.errors import InputError, counted, listed
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.categories import encode_categories
from clusterline.table.dataset import Dataset, Reading
from clusterline.table.footers import refuse_total
from clusterline.table.kinds import Converted, convert, table_of
from clusterline.table.missing import blanks_as_category, settle_missing
from clusterline.table.oddities import oddities, repeated_ids
from clusterline.table.opening import Source
from clusterline.table.ratings import rating_scales
from clusterline.table.reader import Reader, naming
from clusterline.table.sheet import as_text
from clusterline.table.table import Table

MOST_CLASSES = 1000
NOT_FEATURES = ("label", "id", "ignore", "describe", "row_weights")


def read_dataset(source: Source, config: DatasetConfig, key: str = "", sha256: str | None = None) -> Dataset:
    """`key` is the settings' place in the config, for messages; `sha256` is the checksum that the bytes must have."""
    with naming(source):
        return dataset_from(Reader(source, config, key, sha256), config)


def read_with_cells(
    source: Source, config: DatasetConfig, key: str = "", sha256: str | None = None
) -> tuple[Dataset, pa.Table]:
    """The dataset, and from the same bytes the user's own cells as text, with a row per row number."""
    with naming(source):
        reader = Reader(source, config, key, sha256)
        return dataset_from(reader, config), reader.own_cells()


def feature_columns(reader: Reader) -> list[int]:
    left_out = set(reader.variables(j for setting in NOT_FEATURES for j in reader.find(setting)))
    return [j for j in reader.variables(reader.find("columns") or range(len(reader.names))) if j not in left_out]


def dataset_from(reader: Reader, config: DatasetConfig) -> Dataset:
    reader.configure(config)
    label, identifier, weights = (next(iter(reader.find(key)), None) for key in ("label", "id", "row_weights"))
    chosen = feature_columns(reader)
    parts = _features(reader, chosen)
    ranges = {part.column.name: part.extent for part in parts if part.extent}
    table = table_of(parts, reader.rows)
    if len(table) <= 100_000:  # larger tables are not written by hand
        refuse_total(table.values[:, ~table.categorical])
    classes, class_names = (None, []) if label is None else _classes(reader, label)
    kept = settle_missing(table, config.missing, reader)
    if len(kept) == 0:
        raise InputError(f"every row has a missing value, so missing: {config.missing} leaves none.")
    table = replace(table, classes=classes)
    table = table if len(kept) == len(table) else table.take(kept)
    table = blanks_as_category(table) if config.missing == "fill" else table
    if identifier is not None:
        reader.notes += repeated_ids(reader.cells[identifier].take(kept), reader.names[identifier])
    described = _described(reader, [j for j in reader.variables(reader.find("describe")) if j != label])
    return Dataset(
        table=table,
        rows=kept,
        total_rows=reader.rows,
        label=None if label is None else reader.names[label],
        class_names=class_names,
        id_name=None if identifier is None else reader.names[identifier],
        ids=None if identifier is None else as_text(reader.cells[identifier]).to_pylist(),
        notes=reader.notes + oddities(table),
        reading=_reading(reader, chosen, table, ranges),
        described=None if described is None else described.take(kept),
        row_weights=None if weights is None else _row_weights(reader, weights, kept),
        weights_name=None if weights is None else reader.names[weights],
    )


def _features(reader: Reader, chosen: list[int]) -> list[Converted]:
    parts = [part for j in chosen for part in convert(reader, j)]
    if reader.config.missing == "skip":
        empty = {part.column.name: None for part in parts if np.isnan(part.values).all()}
        reader.notes += [f"Left out, as blank in every row: {listed(empty)}."] if empty else []
        parts = [part for part in parts if part.column.name not in empty]
    if not parts:
        raise InputError("no column is left to cluster on.")
    return parts


def _reading(reader: Reader, chosen: list[int], table: Table, ranges: dict[str, tuple[float, float]]) -> Reading:
    names = reader.names
    dummies: dict[str, list[str]] = {}
    for member, variable in reader.variable_of.items():
        if variable in chosen:
            dummies.setdefault(names[variable], []).append(names[member])
    return Reading(
        file_columns=reader.grid.names,
        file_header=reader.grid.header,
        na_values={names[j]: reader.na_values[j] for j in chosen if reader.na_values.get(j)},
        keep_case=[names[j] for j in chosen if reader.letter_case(j) == "keep"],
        missing=reader.config.missing,
        decimal=reader.mark,
        id_name=next((names[j] for j in reader.find("id")), None),
        multiple={names[j]: reader.separators[j] for j in chosen if j in reader.separators},
        dummies=dummies,
        value_labels={names[j]: labels for j in chosen if (labels := reader.declared(j).labels)},
        units={names[j]: unit for j in chosen if (unit := reader.units.get(j))},
        ranges=ranges,
        scales=rating_scales(table),
    )


def _described(reader: Reader, columns: list[int]) -> Table | None:
    parts = [part for j in columns for part in convert(reader, j)]
    for column in (part.column for part in parts):
        if len(column.levels or []) > MOST_CLASSES:
            raise InputError(
                f'"{column.name}" ({reader.key}describe) has {len(column.levels or []):,} different values; '
                f"the most is {MOST_CLASSES:,}. List it under ignore."
            )
    return table_of(parts, reader.rows) if parts else None


def _row_weights(reader: Reader, j: int, kept: np.ndarray) -> np.ndarray:
    weights, where = reader.numbers(j).values[kept], f'"{reader.names[j]}" ({reader.key}row_weights)'
    for place in np.flatnonzero(~(weights >= 0))[:1]:
        problem = "is missing" if np.isnan(weights[place]) else f"is {weights[place]:g}"
        raise InputError(f"row {kept[place] + 1}, column {where}: the weight {problem}. Give each row 0 or more.")
    if not weights.any():
        raise InputError(f"column {where}: every weight is 0.")
    return weights


def _classes(reader: Reader, j: int) -> tuple[np.ndarray, list[str]]:
    name = reader.names[j]
    codes, names, notes = encode_categories(reader.text(j), name, reader.letter_case(j))
    reader.notes += notes
    if len(names) > MOST_CLASSES:
        raise InputError(f'the label "{name}" has {len(names):,} different values; the most is {MOST_CLASSES:,}.')
    if not names:
        raise InputError(f'the label "{name}" is empty in every row. Remove `label`.')
    if unlabelled := int(np.isnan(codes).sum()):
        reader.notes.append(f"No label in {counted(unlabelled, 'row')}: clustered, but not scored against classes.")
    return np.nan_to_num(codes, nan=-1).astype(np.int64), names

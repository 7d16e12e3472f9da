"""The files that each step adds to the results, as pairs of a name and its content."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from clusterline.clustering.runs import Run
from clusterline.clustering.saved import SavedModel, model_files
from clusterline.features.prepared import Prepared
from clusterline.figures.picture import Picture
from clusterline.report.csv_tables import csv_bytes
from clusterline.report.row_tables import features_table, labels_with_ids

Files = Iterator[tuple[str, bytes]]
MOST_CELLS = 500_000  # features.csv is a copy for people to read; larger tables stay binary


def feature_files(name: str, prepared: Prepared) -> Files:
    if prepared.dataset.table.values.size <= MOST_CELLS:
        yield f"datasets/{name}/features.csv", csv_bytes(features_table(prepared.dataset))


def fit_files(prepared: Prepared, run: Run) -> Files:
    dataset = prepared.dataset
    for name, model in run.models.items():
        yield f"runs/{name}/labels.csv", csv_bytes(labels_with_ids(model.labels, dataset))
        saved = SavedModel(run.method.name, dataset.table.columns, dataset.reading, prepared.scaling, model.rule)
        for file_name, content in model_files(saved).items():
            yield f"runs/{name}/{file_name}", content
        for title in run.method.tables:
            if title in model.tables:
                yield f"runs/{name}/{title}.csv", csv_bytes(model.tables[title])


def score_files(tables: Mapping[str, Mapping[str, Any]]) -> Files:
    return ((f"runs/{name}", csv_bytes(columns)) for name, columns in tables.items())


def figure_files(pictures: Iterable[Picture]) -> Files:
    return ((picture.path, picture.svg.encode()) for picture in pictures)

"""`clusterline assign`: place new rows with a saved model."""

import sys
from pathlib import Path

from clusterline.clustering.saved import load_model
from clusterline.config.study import dataset_options
from clusterline.pipeline.terminal import say
from clusterline.report.csv_tables import csv_bytes
from clusterline.report.row_tables import labels_table
from clusterline.table.new_rows import read_new_rows


def assign(folder: Path, path: Path, assignments: list[str]) -> None:
    model = load_model(folder)
    table, kept, notes = read_new_rows(path, model.columns, model.reading, dataset_options(assignments))
    features = model.scaling.apply(table if len(kept) == len(table) else table.take(kept))
    labels = model.rule.assign(features.values) if len(kept) else kept
    for note in notes:
        say(note, error=True)
    sys.stdout.buffer.write(csv_bytes(labels_table(labels, kept, len(table))))
    sys.stdout.flush()

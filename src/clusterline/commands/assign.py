"""`clusterline assign`: place new rows with a saved model."""

import sys
from pathlib import Path

from clusterline.clustering.saved import load_model
from clusterline.commands.terminal import say
from clusterline.config.study import dataset_options
from clusterline.placing import place_rows
from clusterline.report.csv_tables import csv_bytes
from clusterline.settings.dataset import DatasetConfig


def assign(folder: Path, path: Path, assignments: list[str]) -> None:
    config = DatasetConfig.model_validate(dataset_options(assignments) | {"path": str(path)})
    placed = place_rows(load_model(folder), path, config)
    for note in placed.notes:
        say(note, error=True)
    sys.stdout.buffer.write(csv_bytes(placed.columns()))
    sys.stdout.flush()

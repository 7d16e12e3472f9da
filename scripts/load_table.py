"""Read the user's file, downloading it first if need be."""

from pathlib import Path

from clusterline.pipeline.script import running
from clusterline.table.dataset import write_dataset
from clusterline.table.download import fetch
from clusterline.table.reading import read_dataset

with running(snakemake.params.job) as step:
    settings = step.settings
    path = Path(settings["path"]) if settings["path"] else fetch(settings["url"], settings["sha256"])
    dataset = read_dataset(path, settings, f"datasets.{step.name}.")
    for note in dataset.notes:
        step.note(note)
    with step.open_output() as file:
        write_dataset(file, dataset)

"""Read the user's file, downloading it first if need be."""

from clusterline.pipeline.job import running
from clusterline.table.dataset import write_dataset
from clusterline.table.download import fetch
from clusterline.table.own_cells import write_cells
from clusterline.table.reading import read_with_cells

with running(snakemake) as job:
    given = snakemake.params.given
    path = snakemake.params.path or fetch(snakemake.params.url, given["sha256"])
    dataset, cells = read_with_cells(path, **given)
    for note in dataset.notes:
        job.note(note)
    with job.open(snakemake.output.table) as file:
        write_dataset(file, dataset)
    with job.open(snakemake.output.cells) as file:
        write_cells(file, cells)

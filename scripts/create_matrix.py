"""Compute the distances between all pairs of rows, unless the method is going to sample them."""

import numpy as np

from clusterline.clustering.runs import run_matrix
from clusterline.pipeline.job import running
from clusterline.table.dataset import load_dataset

with running(snakemake) as job:
    matrix = run_matrix(load_dataset(snakemake.input.features).table, **snakemake.params.given)
    with job.open(snakemake.output.matrix) as file:
        np.save(file, matrix)

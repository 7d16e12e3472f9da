"""Cluster a prepared table with PAM, on the matrix that create_matrix wrote."""

import numpy as np

from clusterline.pipeline.fitting import fit_and_write
from clusterline.pipeline.job import running

with running(snakemake) as job:
    fit_and_write(snakemake, job, matrix=np.load(snakemake.input.matrix))

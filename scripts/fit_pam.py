"""Cluster a prepared table with PAM, on the matrix that create_matrix wrote."""

import numpy as np

from clusterline.pipeline.script import running
from clusterline.clustering import pam
from clusterline.pipeline.fitting import fit_and_publish

with running(snakemake.params.job) as step:
    fit_and_publish(step, pam, matrix=np.load(step.inputs["matrix"]))

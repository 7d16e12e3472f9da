"""Cluster a prepared table with k-modes."""

from clusterline.pipeline.script import running
from clusterline.clustering import kmodes
from clusterline.pipeline.fitting import fit_and_publish

with running(snakemake.params.job) as step:
    fit_and_publish(step, kmodes)

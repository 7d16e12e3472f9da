"""Cluster a prepared table with k-prototypes."""

from clusterline.clustering import kprototypes
from clusterline.pipeline.fitting import fit_and_publish
from clusterline.pipeline.step import running

with running(snakemake.params.job, snakemake.output[0], snakemake.log[0]) as step:
    fit_and_publish(step, kprototypes)

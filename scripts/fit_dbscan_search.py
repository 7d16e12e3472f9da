"""Cluster a prepared table with DBSCAN, at the best eps and MinPts."""

from clusterline.pipeline.fitting import fit_and_write
from clusterline.pipeline.job import running

with running(snakemake) as job:
    fit_and_write(snakemake, job)

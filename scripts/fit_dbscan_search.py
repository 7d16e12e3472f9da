"""Cluster a prepared table with DBSCAN, at the best eps and MinPts."""

from clusterline.pipeline.script import running
from clusterline.clustering import dbscan_search
from clusterline.pipeline.fitting import fit_and_publish

with running(snakemake.params.job) as step:
    fit_and_publish(step, dbscan_search)

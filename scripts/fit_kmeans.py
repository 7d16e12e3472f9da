"""Cluster a prepared table with k-means."""

from clusterline.pipeline.script import running
from clusterline.clustering import kmeans
from clusterline.pipeline.fitting import fit_and_publish

with running(snakemake.params.job) as step:
    fit_and_publish(step, kmeans)

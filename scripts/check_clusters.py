"""Refit on resamples and on structureless tables, to see whether the clusters are real."""

from clusterline.pipeline.script import running
from clusterline.clustering.runs import load_run
from clusterline.evaluation.checks import check_run
from clusterline.table.dataset import load_dataset

with running(snakemake.params.job) as step:
    features, run = load_dataset(step.inputs["features"]).table, load_run(step.inputs["fit"])
    step.write_json(check_run(features, run, step.settings["stability"], step.settings["references"], step.tell))

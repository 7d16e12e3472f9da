"""Refit on resamples and on tables without groups, to see whether the clusters are real."""

from clusterline.clustering.runs import load_run
from clusterline.evaluation.checks import check_run
from clusterline.evaluation.verdict import Checks
from clusterline.pipeline.job import running
from clusterline.storage.work_files import as_json
from clusterline.table.dataset import load_dataset

with running(snakemake) as job:
    features, run = load_dataset(snakemake.input.features).table, load_run(snakemake.input.fit)
    checks = check_run(features, run, **snakemake.params.given, tell=job.tell)
    job.write(snakemake.output.checks, as_json(checks, dict[str, Checks]))

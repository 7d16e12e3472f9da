"""Measure how far the recommended clusterings of one table agree."""

from clusterline.clustering.runs import load_run
from clusterline.evaluation.agreement import agreement, agreement_table
from clusterline.evaluation.scores import RunScores
from clusterline.pipeline.job import running
from clusterline.report.csv_tables import csv_bytes
from clusterline.storage.work_files import read_each

with running(snakemake) as job:
    picks = {name: scores.pick for name, scores in read_each(snakemake.input.scores, RunScores).items()}
    runs = (run for run in map(load_run, snakemake.input.fits) if picks[run.name])
    found = agreement({picks[run.name]: run.models[picks[run.name]].labels for run in runs})
    job.write(snakemake.output.agreement, found.model_dump_json().encode())
    job.write(snakemake.output.table, csv_bytes(agreement_table(found)))

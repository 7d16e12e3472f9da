"""Write summary.csv."""

from clusterline.pipeline.job import running
from clusterline.pipeline.reporting import gather
from clusterline.report.csv_tables import csv_bytes
from clusterline.report.summary import summary_table

with running(snakemake) as job:
    study = gather(snakemake.input, **snakemake.params.given)
    job.write(snakemake.output.summary, csv_bytes(summary_table(study)))

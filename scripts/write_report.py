"""Write report.html, and the findings for the terminal."""

from clusterline.pipeline.job import running
from clusterline.pipeline.reporting import gather
from clusterline.report.findings import closing_lines
from clusterline.report.page import render

with running(snakemake) as job:
    study = gather(snakemake.input, **snakemake.params.given)
    job.write(snakemake.output.page, render(study))
    job.write(snakemake.output.findings, "\n".join(closing_lines(study)).encode())

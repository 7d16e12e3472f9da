"""Write report.xlsx."""

from clusterline.pipeline.job import running
from clusterline.pipeline.reporting import gather
from clusterline.report.workbook import workbook_bytes

with running(snakemake) as job:
    job.write(snakemake.output.workbook, workbook_bytes(gather(snakemake.input, **snakemake.params.given)))

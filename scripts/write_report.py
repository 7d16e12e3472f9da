"""Write summary.csv and report.html."""

from clusterline.pipeline.reporting import gather, publish_report
from clusterline.pipeline.step import running

with running(snakemake.params.job, snakemake.output[0], snakemake.log[0]) as step:
    step.write_json(publish_report(step, gather(step, failures={})))

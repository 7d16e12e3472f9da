"""Write summary.csv and report.html."""

from clusterline.pipeline.script import running
from clusterline.pipeline.reporting import gather, publish_report

with running(snakemake.params.job) as step:
    step.write_json(publish_report(step, gather(step, failures={})))

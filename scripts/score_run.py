"""Score and describe each of a run's clusterings, and recommend one."""

from clusterline.pipeline.script import running
from clusterline.clustering.runs import load_run
from clusterline.evaluation.scoring import score_run
from clusterline.features.prepared import load_prepared
from clusterline.table.dataset import load_dataset

with running(snakemake.params.job) as step:
    scores = score_run(
        load_dataset(step.inputs["table"]),
        load_prepared(step.inputs["features"]),
        load_run(step.inputs["fit"]),
        step.read_json("checks") or {},
        save=lambda name, columns: step.publish_table(f"runs/{name}", columns),
    )
    step.write_json(scores)

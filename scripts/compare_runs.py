"""Measure how far the recommended clusterings of one table agree."""

from clusterline.pipeline.script import running
from clusterline.clustering.runs import load_run
from clusterline.evaluation.agreement import agreement

with running(snakemake.params.job) as step:
    runs = [part.removeprefix("fit:") for part in step.inputs if part.startswith("fit:")]
    picks = {run: step.read_json(f"scores:{run}")["pick"] for run in runs}
    scores = agreement(
        {pick: load_run(step.inputs[f"fit:{run}"]).models[pick].labels for run, pick in picks.items() if pick}
    )
    table = {other: [row[other] for row in scores.values()] for other in scores}
    step.publish_table(f"datasets/{step.name}/agreement.csv", {"": list(scores)} | table)
    step.write_json(scores)

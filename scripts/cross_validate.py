"""Test whether the recommended clustering helps to predict the classes."""

from clusterline.pipeline.script import running
from clusterline.clustering.runs import load_run
from clusterline.evaluation.refitting import Refitter
from clusterline.evaluation.usefulness import cross_validate
from clusterline.table.dataset import load_dataset

with running(snakemake.params.job) as step:
    run, pick, result = load_run(step.inputs["fit"]), step.read_json("scores")["pick"], None
    if pick:
        table, refit = load_dataset(step.inputs["table"]).table, Refitter(run.settings_of(pick))
        result = cross_validate(table, step.settings["scale"], refit, step.settings["folds"], run.settings["seed"])
    step.write_json(result)

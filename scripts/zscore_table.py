"""Fill and scale the number columns."""

from clusterline.pipeline.script import running
from clusterline.features.prepared import prepare, write_prepared
from clusterline.report.row_tables import features_table
from clusterline.table.dataset import load_dataset

with running(snakemake.params.job) as step:
    prepared = prepare(load_dataset(step.inputs["table"], with_ids=True), step.settings["scale"])
    if prepared.dataset.table.values.size <= 500_000:  # a copy for people to read; larger tables stay binary
        step.publish_table(f"datasets/{step.name}/features.csv", features_table(prepared.dataset))
    with step.open_output() as file:
        write_prepared(file, prepared)

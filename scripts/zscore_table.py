"""Transform and scale the number columns."""

from clusterline.features.prepared import prepare, write_prepared
from clusterline.pipeline.job import running
from clusterline.report.run_files import feature_files
from clusterline.table.dataset import load_dataset

with running(snakemake) as job:
    prepared = prepare(load_dataset(snakemake.input.table, with_ids=True), **snakemake.params.given)
    with job.open(snakemake.output.features) as file:
        write_prepared(file, prepared)
    job.pack(snakemake.output.files, feature_files(snakemake.wildcards.dataset, prepared))

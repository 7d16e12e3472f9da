"""The part that the scripts of all methods share."""

from typing import Any

import numpy as np

from clusterline.clustering.runs import fit_run, write_run
from clusterline.features.prepared import load_prepared
from clusterline.pipeline.job import Job
from clusterline.report.run_files import fit_files


def fit_and_write(snakemake: Any, job: Job, matrix: np.ndarray | None = None) -> None:
    prepared = load_prepared(snakemake.input.features, with_ids=True)
    run = fit_run(
        snakemake.wildcards.run, prepared.dataset.table, **snakemake.params.given, tell=job.tell, matrix=matrix
    )
    with job.open(snakemake.output.fit) as file:
        write_run(file, run)
    job.pack(snakemake.output.files, fit_files(prepared, run))

"""Score and describe each of a run's clusterings, and recommend one."""

from clusterline.clustering.runs import load_run
from clusterline.evaluation.scoring import score_run
from clusterline.evaluation.verdict import Checks
from clusterline.features.prepared import load_prepared
from clusterline.pipeline.job import running
from clusterline.report.run_files import score_files
from clusterline.storage.work_files import read_json
from clusterline.table.dataset import load_dataset

with running(snakemake) as job:
    given = snakemake.params.given
    scored = score_run(
        load_dataset(snakemake.input.table),
        load_prepared(snakemake.input.features),
        load_run(snakemake.input.fit),
        read_json(snakemake.input.checks, dict[str, Checks]) if given["checked"] else {},
        given["show_medoids"],
    )
    job.write(snakemake.output.scores, scored.scores.model_dump_json().encode())
    job.pack(snakemake.output.files, score_files(scored.tables))

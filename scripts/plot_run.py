"""Draw a run's figures."""

from clusterline.clustering.runs import load_run
from clusterline.evaluation.scores import RunScores
from clusterline.features.prepared import load_prepared
from clusterline.figures.picture import Picture
from clusterline.figures.run_figures import draw_run
from clusterline.pipeline.job import running
from clusterline.report.run_files import figure_files
from clusterline.storage.work_files import as_json, read_json

with running(snakemake) as job:
    prepared, run = load_prepared(snakemake.input.features), load_run(snakemake.input.fit)
    pictures = draw_run(prepared, run, read_json(snakemake.input.scores, RunScores), **snakemake.params.given)
    job.write(snakemake.output.figures, as_json(pictures, list[Picture]))
    job.pack(snakemake.output.files, figure_files(pictures))

"""Test whether each run's recommended clustering helps to predict the classes.

One job serves all the runs on a table, since importing scikit-learn takes longer than a small run's test.
"""

from clusterline.clustering.runs import load_run
from clusterline.errors import InputError
from clusterline.evaluation.scores import RunScores, Usefulness
from clusterline.evaluation.usefulness import usefulness_of
from clusterline.pipeline.job import running
from clusterline.storage.work_files import as_json, read_each
from clusterline.table.dataset import load_dataset

with running(snakemake) as job:
    given, found = snakemake.params.given, {}
    dataset, scores = load_dataset(snakemake.input.table), read_each(snakemake.input.scores, RunScores)
    for run in map(load_run, snakemake.input.fits):
        job.tell(f"testing {run.name}")
        try:
            pick, folds = scores[run.name].pick, given["folds"][run.name]
            found[run.name] = usefulness_of(dataset, given["config"], run, pick, folds)
        except InputError as error:
            raise InputError(f"runs.{run.name}: {error}") from error
    job.write(snakemake.output.usefulness, as_json(found, dict[str, Usefulness | None]))

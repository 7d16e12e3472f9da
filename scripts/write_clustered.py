"""Write clustered.csv: the user's own table, with each row's cluster in the headline clustering."""

from clusterline.clustering.runs import load_run
from clusterline.evaluation.scores import RunScores
from clusterline.pipeline.job import running
from clusterline.report.clustered import clustered_csv
from clusterline.report.results import RunResult, choose_headline
from clusterline.storage.work_files import by_name, read_each
from clusterline.table.dataset import load_dataset
from clusterline.table.own_cells import load_cells

with running(snakemake) as job:
    scores, model, names = read_each(snakemake.input.scores, RunScores), None, None
    runs = [RunResult(name, settings, scores[name]) for name, settings in snakemake.params.given["runs"].items()]
    if headline := choose_headline(runs):
        model = load_run(by_name(snakemake.input.fits)[headline.run.name]).models[headline.clustering.id]
        names = headline.run.settings.names
    cells, rows = load_cells(snakemake.input.cells), load_dataset(snakemake.input.table).rows
    job.write(snakemake.output.clustered, clustered_csv(cells, rows, model, names))

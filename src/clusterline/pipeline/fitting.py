"""The part that the scripts of all methods share."""

from types import ModuleType
from typing import Any

from clusterline.clustering.runs import fit_run, write_run
from clusterline.clustering.saved import SavedModel, model_files
from clusterline.features.prepared import load_prepared
from clusterline.pipeline.step import Step
from clusterline.report.row_tables import labels_with_ids


def fit_and_publish(step: Step, method: ModuleType, **extra: Any) -> None:
    prepared = load_prepared(step.inputs["features"], with_ids=True)
    dataset = prepared.dataset
    run = fit_run(method, dataset.table, step.settings, step.tell, **extra)
    for name, model in run.models.items():
        step.publish_table(f"runs/{name}/labels.csv", labels_with_ids(model.labels, dataset))
        saved = SavedModel(
            step.settings["method"], dataset.table.columns, dataset.reading, prepared.scaling, model.rule
        )
        for file_name, content in model_files(saved).items():
            step.publish(f"runs/{name}/{file_name}", content)
        for title, columns in model.tables.items():
            step.publish_table(f"runs/{name}/{title}.csv", columns)
    with step.open_output() as file:
        write_run(file, run)

"""Gather the work files of all runs into what the summary, the workbook and the page are made from."""

from collections.abc import Mapping
from typing import Any

import yaml

from clusterline.config.study import Study
from clusterline.evaluation.scores import Agreement, RunScores, Usefulness
from clusterline.figures.picture import Picture
from clusterline.report.results import DatasetResult, RunResult, StudyResult
from clusterline.storage.work_files import read_each


def gather(
    inputs: Any, study: Study, checksums: Mapping[str, str], versions: dict[str, str], failures: dict[str, str]
) -> StudyResult:
    """`inputs` are a rule's. It need not have figures or agreement."""
    scores, agreement = read_each(inputs.scores, RunScores), read_each(inputs.get("agreement", []), Agreement)
    figures = read_each(inputs.get("figures", []), list[Picture])
    usefulness = read_each(inputs.usefulness, dict[str, Usefulness | None])
    datasets = []
    for dataset, checksum in checksums.items():
        runs = [
            RunResult(name, run, scores[name], usefulness.get(dataset, {}).get(name), figures.get(name, []))
            for name, run in study.runs.items()
            if run.dataset == dataset and name not in failures
        ]
        datasets.append(
            DatasetResult(dataset, study.datasets[dataset], checksum, runs, agreement.get(dataset, Agreement()))
        )
    return StudyResult(study.options, config_text(study.written), versions, datasets, failures)


def config_text(written: Mapping[str, Any]) -> str:
    return yaml.safe_dump(written, sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)

"""Gather the runs' results, and publish the summary and the report."""

from collections.abc import Mapping

import yaml

from clusterline.pipeline.step import Step
from clusterline.report.key_findings import key_findings
from clusterline.report.page import render
from clusterline.report.results import DatasetResult, RunResult, StudyResult
from clusterline.report.summary import summary_table


def gather(step: Step, failures: Mapping[str, str]) -> StudyResult:
    about, datasets = step.settings, {}
    for name, settings in about["runs"].items():
        if name not in failures:
            table = settings["dataset"]
            if table not in datasets:
                agreement = step.read_json(f"agreement:{table}") or {}
                datasets[table] = DatasetResult(
                    table, about["datasets"][table], about["checksums"][table], [], agreement
                )
            parts = (step.read_json(f"{part}:{name}") for part in ("scores", "usefulness", "figures"))
            datasets[table].runs.append(RunResult(name, settings, *parts))
    config = yaml.safe_dump(about["written"], sort_keys=False, allow_unicode=True, default_flow_style=None, width=100)
    return StudyResult(about["options"], config, about["versions"], list(datasets.values()), dict(failures))


def publish_report(step: Step, study: StudyResult) -> list[str]:
    """Returns the lines with which the terminal output ends."""
    step.publish_table("summary.csv", summary_table(study))
    step.publish("report.html", render(study, step.folder))
    lines = []
    for dataset in study.datasets:
        lines.append(dataset.name + (" (synthetic)" if dataset.settings["synthetic"] else ""))
        lines += [f"  {line}" for line in key_findings(dataset, brief=len(study.datasets) > 1)]
    return lines

"""The report: one HTML page that needs no other file, no network and no script."""

import base64
from pathlib import Path

import jinja2
import numpy as np

from clusterline.evaluation.entropy import entropy
from clusterline.report import dataset_findings, run_findings, words
from clusterline.report.key_findings import key_findings
from clusterline.report.results import StudyResult

# Only the recommended clustering's figures are always embedded; the others' stop at this many bytes.
OTHER_FIGURES = 3_000_000


def render(study: StudyResult, folder: Path) -> bytes:
    """`folder` is the results folder, from which figures are read."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        fixed=words.fixed, percent=words.percent, amount=words.amount, exact=words.exact, shade=_shade
    )
    environment.globals.update(
        on_dataset=dataset_findings, on_run=run_findings, key_findings=key_findings, images=_images(study, folder)
    )
    cases = [(case, *entropy(case["clusters"], np.array(case["classes"]))) for case in study.options["entropy_cases"]]
    return environment.get_template("page.html").render(study=study, cases=cases).encode()


def _images(study: StudyResult, folder: Path) -> dict[str, str]:
    images, room = {}, OTHER_FIGURES
    for run in (run for dataset in study.datasets for run in dataset.runs):
        for figure in run.figures:
            content = base64.b64encode((folder / figure["path"]).read_bytes()).decode()
            recommended = figure["clustering"] == run.scores["pick"]
            room -= 0 if recommended else len(content)
            if recommended or room > 0:
                images[figure["path"]] = f"data:image/svg+xml;base64,{content}"
    return images


def _shade(effect: float | None, full: float = 2.0) -> str:
    """A cell's background: orange above the whole table, blue below it."""
    colour = "230,140,0" if (effect or 0) > 0 else "40,130,200"
    return f"background:rgba({colour},{min(abs(effect or 0) / full, 1) * 0.75:.2f})"

"""The report: one HTML page that needs no other file, no network and no script."""

import base64
from functools import cache
from pathlib import Path

import jinja2
import numpy as np

from clusterline.errors import counted
from clusterline.evaluation.entropy import entropy
from clusterline.figures.colours import colour_of
from clusterline.figures.picture import SHORT_SWEEP, Picture
from clusterline.figures.text import abridged, short
from clusterline.report import charts, dataset_findings, findings, outcome_findings, run_findings, splitting, words
from clusterline.report.measures import charted, scale_words
from clusterline.report.results import StudyResult


def render(study: StudyResult) -> bytes:
    cases = [(case, *entropy(case.clusters, np.array(case.classes))) for case in study.options.entropy_cases]
    return _template().render(study=study, cases=cases).encode()


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        fixed=words.fixed,
        rounded_down=words.rounded_down,
        percent=words.percent,
        amount=words.amount,
        counted=counted,
        short=short,
        abridged=abridged,
        colour=colour_of,
        shade=_shade,
        embedded=_embedded,
    )
    environment.globals.update(
        findings=findings,
        on_outcome=outcome_findings,
        on_dataset=dataset_findings,
        on_run=run_findings,
        charts=charts,
        charted=charted,
        scale_words=scale_words,
        split_steps=splitting.steps,
        SHORT_SWEEP=SHORT_SWEEP,
    )
    return environment.get_template("page.html")


def _embedded(picture: Picture) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(picture.svg.encode()).decode()}"


def _shade(score: float | None) -> str:
    """The background of a cell that holds a score from 0 to 1."""
    return f"background:rgba(0,114,178,{0.45 * max(score, 0) if words.known(score) else 0:.2f})"

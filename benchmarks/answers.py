"""The default answer for a table: the steps of `init` and `run`, without scores, figures or files."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import adjusted_rand_score

from clusterline.clustering.model import Model
from clusterline.clustering.runs import fit_run
from clusterline.config.study import run_settings
from clusterline.evaluation.checks import check_run
from clusterline.evaluation.verdict import Verdict
from clusterline.features.prepared import prepare
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.study import StudyConfig
from clusterline.table.guessing import guess_dataset

RESAMPLES, REFERENCES = (StudyConfig.model_fields[key].default for key in ("stability", "references"))


class Answer(NamedTuple):
    labels: np.ndarray  # per row of the source; 0 for outliers and unplaced rows
    model: Model
    verdict: Verdict | None

    def ari(self, classes: Any) -> float:
        return adjusted_rand_score(classes, self.labels)

    @property
    def word(self) -> str:
        return self.verdict.word if self.verdict else "none"


def answer(source: Any, checks: bool = True, seed: int = 0, method: str = "auto", **settings: Any) -> Answer:
    guess = guess_dataset(source, DatasetConfig(path="", label=None))
    features = prepare(guess.dataset, guess.config).dataset.table
    run = fit_run("best", features, run_settings(method, **settings), seed)
    labels, model = np.zeros(guess.dataset.total_rows, int), run.models["best"]
    labels[guess.dataset.rows] = model.labels
    return Answer(labels, model, check_run(features, run, RESAMPLES, REFERENCES)["best"].verdict if checks else None)

"""What the Snakefile asks about a study: its names, and the settings that each job is given."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from clusterline.clustering.methods import METHODS
from clusterline.config.study import Study
from clusterline.errors import InputError, suggestion
from clusterline.settings.dataset import PREPARING, DatasetConfig
from clusterline.settings.runs import PamRun, RunConfig
from clusterline.sources import digest, versions
from clusterline.storage.folder import sha256_of

Wildcards = Any
Given = dict[str, object]  # a script's keyword arguments


class Plan:
    def __init__(self, study: Study, failures: Mapping[str, str]) -> None:
        """Runs among the `failures` are left out, and the report says why."""
        self.study, self.failures = study, dict(failures)
        self.runs = {name: run for name, run in study.runs.items() if name not in failures}
        self.datasets = [name for name in study.datasets if self.runs_on(name)]
        self.clusterings = {one: name for name, run in self.runs.items() for one in run.ids(name)}
        self.matrices = {matrix_name(run): run for run in self.runs.values() if METHODS[run.method].matrix}
        self.checked = [name for name, run in self.runs.items() if run.stability or run.references]
        self.compared = [name for name in self.datasets if len(self.runs_on(name)) > 1]
        self.validated = [name for name in self.datasets if self.validated_on(name)]
        self.checksum = cache(self._checksum)

    def runs_on(self, dataset: str) -> list[str]:
        return sorted(name for name, run in self.runs.items() if run.dataset == dataset)

    def validated_on(self, dataset: str) -> list[str]:
        labelled = self.study.datasets[dataset].label is not None
        return [name for name in self.runs_on(dataset) if labelled and self.runs[name].folds]

    def runs_by(self, method: str) -> list[str]:
        return [name for name, run in self.runs.items() if run.method == method]

    def certain(self, runs: Iterable[str]) -> list[str]:
        """The clusterings that these runs make unless they fail: that of the first k."""
        return [next(iter(self.runs[name].ids(name))) for name in runs if self.runs[name].ks[0] is not None]

    def any_run_by(self, method: str) -> str:
        """A regular expression, which matches nothing if no run uses the method."""
        return "|".join(map(re.escape, self.runs_by(method))) or "(?!)"

    def run(self, wildcards: Wildcards) -> RunConfig:
        return self.runs[_known("run", wildcards.run, self.runs)]

    def run_behind(self, wildcards: Wildcards) -> str:
        return self.clusterings[_known("clustering", wildcards.clustering, self.clusterings)]

    def runs_of(self, wildcards: Wildcards) -> list[str]:
        """The runs that a job serves."""
        names = dict(wildcards.items())
        if "matrix" in names:
            with_matrix = {name: run for name, run in self.runs.items() if METHODS[run.method].matrix}
            return [name for name, run in with_matrix.items() if matrix_name(run) == names["matrix"]]
        return [names["run"]] if "run" in names else self.runs_on(names.get("dataset", ""))

    def path(self, wildcards: Wildcards) -> Path | None:
        """None for a table that is downloaded."""
        return self.study.table_path(wildcards.dataset)

    def url(self, wildcards: Wildcards) -> str | None:
        return self._dataset(wildcards).url

    # What each step is given. A change to this, and to nothing else in the config, makes the step run again.

    def to_load(self, wildcards: Wildcards) -> Given:
        config = self._dataset(wildcards)
        unused = {key: DatasetConfig.model_fields[key].default for key in (*PREPARING, "synthetic", "description")}
        # The file's content and format count, not where it lies.
        ending = "".join(Path(config.path or config.url or "").suffixes[-2:])
        config = config.model_copy(update=unused | {"path": ending, "url": None, "sha256": None})
        return {"config": config, "key": f"datasets.{wildcards.dataset}.", "sha256": self.checksum(wildcards.dataset)}

    def to_scale(self, wildcards: Wildcards) -> Given:
        preparing = self._dataset(wildcards).model_dump(include={*PREPARING, "missing"})
        return {"config": DatasetConfig(path="", **preparing), "key": f"datasets.{wildcards.dataset}."}

    def to_measure(self, wildcards: Wildcards) -> Given:
        return {"settings": _of_matrix(self.matrices[_known("matrix", wildcards.matrix, self.matrices)])}

    def to_fit(self, wildcards: Wildcards) -> Given:
        return {"settings": self.run(wildcards).for_fit(), "seed": self.study.options.seed}

    def to_check(self, wildcards: Wildcards) -> Given:
        return {"resamples": self.run(wildcards).stability, "references": self.run(wildcards).references}

    def to_score(self, wildcards: Wildcards) -> Given:
        return {"show_medoids": self.study.options.show_medoids, "checked": wildcards.run in self.checked}

    def to_compare(self, wildcards: Wildcards) -> Given:
        return {"runs": self.runs_on(_known("dataset", wildcards.dataset, self.datasets))}

    def to_validate(self, wildcards: Wildcards) -> Given:
        folds = {name: self.runs[name].folds for name in self.validated_on(wildcards.dataset)}
        return {"config": self.to_scale(wildcards)["config"], "folds": folds}

    def to_plot(self, wildcards: Wildcards) -> Given:
        return {"show_rows": self.study.options.show_medoids, "columns": self.run(wildcards).plot}

    def to_label(self, wildcards: Wildcards) -> Given:
        runs = self.runs_on(_known("dataset", wildcards.dataset, self.datasets))
        return {"runs": {name: self.runs[name].model_copy(update={"plot": None}) for name in runs}}

    def to_report(self, wildcards: Wildcards) -> Given:
        return {
            "study": replace(self.study, file=None),
            "checksums": {name: self.checksum(name) for name in self.datasets},
            "versions": versions(),
            "failures": self.failures,
        }

    def _dataset(self, wildcards: Wildcards) -> DatasetConfig:
        return self.study.datasets[_known("dataset", wildcards.dataset, self.datasets)]

    def _checksum(self, dataset: str) -> str | None:
        path = self.study.table_path(dataset)
        try:
            return sha256_of(path) if path else self.study.datasets[dataset].sha256
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def matrix_name(run: RunConfig) -> str:
    return f"{run.dataset}-{digest(_of_matrix(run))[:8]}"


def _of_matrix(run: RunConfig) -> RunConfig:
    """Only what decides the matrix, without defaults that are spelled out, so that runs share it where they can."""
    if not isinstance(run, PamRun):
        return run.for_fit()
    weights = run.weights
    if isinstance(weights, dict):
        weights = {column: float(weights[column]) for column in sorted(weights, key=str) if weights[column] != 1}
    elif weights:
        weights = [float(weight) for weight in weights] if set(weights) != {1} else None
    metric = None if run.metric == "manhattan" else run.metric
    plain = PamRun(dataset="", method=run.method, k=[1], matrix_rows=run.matrix_rows)
    return plain.model_copy(update={"metric": metric, "weights": weights or None})


def _known(kind: str, name: str, names: Mapping[str, object] | list[str]) -> str:
    if name not in names:
        raise InputError(f'the study has no {kind} "{name}". {suggestion(name, names)}')
    return name

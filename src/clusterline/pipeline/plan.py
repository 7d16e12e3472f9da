"""The jobs that a study needs.

A job's files carry a key in their names: a digest of its settings, its code and its inputs' keys. So a
result exists if and only if it is current, whatever file times and Snakemake's own records say.
"""

import hashlib
import os
import platform
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any

from clusterline import __version__
from clusterline.config.study import CHECKS, Study, clustering_ids
from clusterline.errors import InputError
from clusterline.pipeline.files import WORK, sha256_of
from clusterline.settings.runs import METHODS
from clusterline.sources import fingerprint

FITS = [f"fit_{method}" for method in METHODS]
# Each stage is a target, made of these rules.
STAGES = {
    "load": ["load_table"],
    "zscore": ["zscore_table"],
    "distances": ["create_matrix"],
    **{method: [f"fit_{method}"] for method in METHODS},
    "search": ["fit_dbscan_search"],
    "cluster": FITS,
    "stability": ["check_clusters"],
    "evaluate": ["score_run", "compare_runs"],
    "usefulness": ["cross_validate"],
    "plots": ["plot_run"],
    "report": ["write_report"],
}
WORKER_RULES = list(dict.fromkeys(rule for stage in STAGES.values() for rule in stage if rule != "write_report"))
SUFFIXES = {
    "load_table": ".npz",
    "zscore_table": ".npz",
    "create_matrix": ".npy",
    **dict.fromkeys(FITS, ".npz"),
}
PACKAGES = (
    "numpy",
    "scipy",
    "numba",
    "scikit-learn",
    "kmedoids",
    "pyarrow",
    "python-calamine",
    "liac-arff",
    "matplotlib",
)


@dataclass(eq=False)
class Job:
    rule: str
    name: str
    key: str
    settings: dict[str, Any]
    inputs: dict[str, "Job"] = field(repr=False)

    @property
    def stem(self) -> str:
        return f"{self.name}-{self.key}"

    def ancestry(self) -> set["Job"]:
        """This job, and all that it follows from."""
        return {self}.union(*(job.ancestry() for job in self.inputs.values()))


class Plan:
    def __init__(self, study: Study, scripts: Path) -> None:
        self.study, self.scripts, self.folder = study, scripts, Path(study.options["output"]).expanduser()
        self.config_name = os.path.relpath(study.file, self.folder)
        self.jobs: dict[tuple[str, str], Job] = {}
        self.versions = {"Python": platform.python_version()} | {name: version(name) for name in PACKAGES}
        self.checksums: dict[str, str] = {}
        self.by_run: dict[str, dict[str, Job]] = {}
        compared = {}
        for dataset in study.datasets:
            if runs := [name for name, run in study.runs.items() if run["dataset"] == dataset]:
                table, features = self._add_dataset(dataset)
                self.by_run.update({name: self._add_run(name, table, features) for name in runs})
                inputs = {
                    f"{part}:{name}": self.by_run[name][part] for name in sorted(runs) for part in ("fit", "scores")
                }
                if len(runs) > 1:
                    compared[f"agreement:{dataset}"] = self._add("compare_runs", dataset, {}, inputs)
        shown = ("scores", "figures", "usefulness")
        parts = {
            f"{part}:{name}": job for name, jobs in self.by_run.items() for part, job in jobs.items() if part in shown
        }
        about = {key: getattr(study, key) for key in ("options", "datasets", "runs", "written")}
        versions = {"clusterline": __version__, **self.versions}
        self.report = self._add(
            "write_report",
            "report",
            about | {"checksums": self.checksums, "versions": versions},
            parts | compared,
        )

    def pattern(self, rule: str) -> str:
        return str(self.folder / WORK / rule / f"{{job}}{SUFFIXES.get(rule, '.json')}")

    def log_pattern(self, rule: str) -> str:
        return str(self.folder / "logs" / rule / "{job}.log")

    def output(self, job: Job) -> Path:
        return Path(self.pattern(job.rule).format(job=job.stem))

    def log(self, job: Job) -> Path:
        return Path(self.log_pattern(job.rule).format(job=job.stem))

    def input_files(self, job: Job) -> dict[str, str]:
        return {name: str(self.output(source)) for name, source in job.inputs.items()}

    def describe(self, job: Job) -> dict[str, Any]:
        """All that the job's script needs, in plain values."""
        paths = {"output": str(self.output(job)), "log": str(self.log(job)), "folder": str(self.folder)}
        return paths | {
            "name": job.name,
            "settings": job.settings,
            "inputs": self.input_files(job),
            "config": self.config_name,
        }

    def outputs(self, rules: list[str] | None = None) -> list[str]:
        return [str(self.output(job)) for job in self.jobs.values() if rules is None or job.rule in rules]

    def _add(self, rule: str, name: str, settings: dict[str, Any], inputs: dict[str, Job]) -> Job:
        sources = fingerprint(self.scripts / f"{rule}.py")
        identity = (
            rule,
            name,
            settings,
            {part: job.key for part, job in inputs.items()},
            sources,
            self.versions,
        )
        job = Job(rule, name, hashlib.sha256(repr(identity).encode()).hexdigest()[:16], settings, inputs)
        return self.jobs.setdefault((rule, job.stem), job)

    def _add_dataset(self, name: str) -> tuple[Job, Job]:
        settings, path = self.study.datasets[name], self.study.table_path(name)
        try:
            self.checksums[name] = sha256_of(path) if path else settings["sha256"]
        except OSError as error:
            raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
        reading = {
            key: value
            for key, value in settings.items()
            if key not in ("path", "url", "scale", "synthetic", "description")
        }
        ending = "".join(Path(path or settings["url"]).suffixes[-2:])
        table = self._add("load_table", name, reading | {"sha256": self.checksums[name], "ending": ending}, {})
        # Added after the key is made: the content counts, not where it lies.
        table.settings |= {"path": path and str(path), "url": settings["url"]}
        return table, self._add("zscore_table", name, {"scale": settings["scale"]}, {"table": table})

    def _add_run(self, name: str, table: Job, features: Job) -> dict[str, Job]:
        run, dataset = self.study.runs[name], self.study.datasets[table.name]
        settings = {key: value for key, value in run.items() if key not in (*CHECKS, "dataset", "plot")}
        settings |= {"ids": clustering_ids(name, run), "seed": self.study.options["seed"]}
        sources = {"features": features}
        if "matrix_rows" in run:
            sources["matrix"] = self._add("create_matrix", table.name, _matrix_settings(run), dict(sources))
        fit = self._add(f"fit_{run['method']}", name, settings, sources)
        fitted = {"features": features, "fit": fit}
        scored = fitted | {"table": table}
        if run["stability"] or run["references"]:
            checks = {key: run[key] for key in ("stability", "references")}
            scored["checks"] = self._add("check_clusters", name, checks, fitted)
        scores = self._add("score_run", name, {}, scored)
        figures = self._add("plot_run", name, {"plot": run["plot"]}, fitted | {"scores": scores})
        jobs = {"fit": fit, "scores": scores, "figures": figures}
        if run["folds"] and dataset["label"] is not None:
            folds = {"folds": run["folds"], "scale": dataset["scale"]}
            jobs["usefulness"] = self._add(
                "cross_validate", name, folds, {"table": table, "fit": fit, "scores": scores}
            )
        return jobs


def _matrix_settings(run: dict[str, Any]) -> dict[str, Any]:
    """Defaults that are spelled out are dropped, so that runs which need the same matrix share it."""
    weights = run["weights"]
    if isinstance(weights, dict):
        weights = {column: float(weights[column]) for column in sorted(weights, key=str) if weights[column] != 1}
    elif weights:
        weights = [float(weight) for weight in weights] if set(weights) != {1} else None
    metric = None if run["metric"] == "manhattan" else run["metric"]
    return {"metric": metric, "weights": weights or None, "matrix_rows": run["matrix_rows"]}

"""`study`: what `clusterline init` and `clusterline run` do, in the caller's process and on the same steps."""

import os
import sys
import time
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from clusterline.clustering.methods import METHODS
from clusterline.clustering.runs import fit_run
from clusterline.config.starter import dataset_name, starter_runs
from clusterline.config.study import Study, make_study
from clusterline.errors import InputError, suggestion
from clusterline.evaluation.checks import check_run
from clusterline.evaluation.scoring import score_run
from clusterline.features.prepared import Prepared, prepare
from clusterline.found import Found, Origin, Outcome, index_of
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.study import StudyConfig
from clusterline.storage.folder import sha256_of
from clusterline.table.dataset import Dataset
from clusterline.table.guessing import guess_dataset
from clusterline.table.opening import path_of

QUIET_SECONDS = 5  # a study that ends sooner prints no progress


def study(table: Any, /, **settings: Any) -> Found:
    """Cluster a table, and check and describe the clusters. Nothing is written until `save`.

    `table` is a path, or a pandas, polars or Arrow table. `settings` are the keys of a config: those of a dataset
    (`describe`, `ignore`, `row_weights`, ...), of a run (`method`, `k`, ...) and of the study (`seed`, `title`, ...).
    What is not given is guessed, as `init` guesses it. `names` names the clusters; a dataset's `names` is
    `column_names` here. `runs={name: settings}` makes several runs.
    """
    path, tell = path_of(table), _teller()
    name = dataset_name(str(path or ""))
    written = _config(name, str(path or ""), _plain(settings))
    if path:
        written.setdefault("title", f"Clusters in {name}")
    checksum = sha256_of(path) if path and os.access(path, os.R_OK) and path.is_file() else ""
    guess = guess_dataset(table, make_study(written).datasets[name])
    written["datasets"][name] |= guess.config.model_dump(exclude_unset=True, exclude_defaults=True)
    config = make_study(written)
    prepared = prepare(guess.dataset, config.datasets[name])
    outcomes = {run: _outcome(run, config, guess.dataset, prepared, tell) for run in config.runs}
    origin = Origin(path and path.resolve(), checksum, index_of(table), guess.reader.own_cells)
    return Found(config, origin, prepared, outcomes)


def _outcome(name: str, config: Study, dataset: Dataset, prepared: Prepared, tell: Callable[[str], None]) -> Outcome:
    settings, features = config.runs[name], prepared.dataset.table
    run = fit_run(name, features, settings, config.options.seed, tell)
    checks = check_run(features, run, settings.stability or 0, settings.references or 0, tell)
    tell(f"describing {name}")
    scored = score_run(dataset, prepared, run, checks, config.options.show_medoids)
    if dataset.label is None or not settings.folds:
        return Outcome(run, scored, None)
    from clusterline.evaluation.usefulness import usefulness_of  # scikit-learn is slow to import

    tell(f"testing {name}")
    recipe = config.datasets[settings.dataset]
    return Outcome(run, scored, usefulness_of(dataset, recipe, run, scored.scores.pick, settings.folds))


def _config(name: str, path: str, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings, each in its place in a config."""
    of_study = StudyConfig.model_fields.keys() - {"output"}
    of_dataset = DatasetConfig.model_fields.keys() - {"path", "url", "sha256", "names"} | {"column_names"}
    of_runs = {key for method in METHODS.values() for key in method.settings.model_fields} - {"dataset"} - of_study
    allowed = sorted({*of_study, *of_dataset, *of_runs, "runs"})
    if unknown := sorted(settings.keys() - allowed):
        raise InputError(f'study() has no setting "{unknown[0]}". {suggestion(unknown[0], allowed)}')
    options, dataset, run = (
        {key: value for key, value in settings.items() if key in keys} for keys in (of_study, of_dataset, of_runs)
    )
    if "column_names" in dataset:
        dataset["names"] = dataset.pop("column_names")
    runs = settings.get("runs", starter_runs(name))
    if "runs" not in settings:
        runs = {run["method"]: run} if isinstance(run.get("method"), str) else {n: r | run for n, r in runs.items()}
    elif run or not (isinstance(runs, dict) and all(isinstance(one, dict) for one in runs.values())):
        raise InputError('Give each run its own settings, such as runs={"three": {"method": "kmeans", "k": 3}}.')
    return options | {
        "datasets": {name: {"path": path} | dataset},
        "runs": {key: one | {"dataset": name} for key, one in runs.items()},
    }


def _plain(value: Any) -> Any:
    """The value in the types that a config file would give: a range, a tuple or an array is a list."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.generic):
        return value.item()
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return [_plain(item) for item in value]
    return value


def _teller() -> Callable[[str], None]:
    last = time.monotonic()

    def tell(message: str) -> None:
        nonlocal last
        if time.monotonic() - last >= QUIET_SECONDS:
            print(f"clusterline: {message}", file=sys.stderr, flush=True)
            last = time.monotonic()

    return tell

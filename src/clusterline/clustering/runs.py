"""A run's clusterings, one per k, and how they are stored between steps."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import numpy as np

from clusterline.bundles import read_bundle, write_bundle
from clusterline.clustering.blank_rows import Answered, on_own_cells
from clusterline.clustering.methods import METHODS, Method
from clusterline.clustering.model import Details, Model
from clusterline.clustering.rules import flatten, restore_rule, unflatten
from clusterline.distances.donors import Donors
from clusterline.distances.metric import Distance, column_weights, require_measurable, unusable_columns
from clusterline.errors import InputError, NoClusteringError, listed
from clusterline.settings.runs import MetricRun, RunConfig
from clusterline.table.table import Table


@dataclass(frozen=True)
class Run:
    """`models` is empty if no clustering met the settings; `notes` then say why."""

    name: str
    settings: RunConfig  # those of the fit, with `weights` as one number per column
    seed: int
    models: dict[str, Model]  # by id
    notes: list[str]

    @property
    def method(self) -> Method:
        return METHODS[self.settings.method]

    @property
    def ks(self) -> dict[str, int | None]:
        """The k that was asked of each id."""
        return self.settings.ids(self.name)


def fit_run(
    name: str,
    features: Table,
    settings: RunConfig,
    seed: int,
    tell: Callable[[str], None] = lambda message: None,
    matrix: np.ndarray | None = None,
) -> Run:
    """Fit each of the run's clusterings. A sweep skips any k that the table is too small for."""
    check_columns(features, settings)
    weights = column_weights(settings.weights, features.names).tolist()
    run = Run(name, settings.for_fit().model_copy(update={"weights": weights}), seed, {}, [])
    models = _models(features, run.settings, settings.ks, seed, matrix)
    for clustering, k in run.ks.items():
        tell(f"fitting {clustering}")
        try:
            run.models[clustering] = next(models)
        except NoClusteringError as error:
            if k is not None and not run.models:
                raise
            run.notes.append(str(error) if k is None else f"Skipped every k from {k} up: {error}")
            break
    return run


def fit_one(features: Table, settings: RunConfig, k: int | None = None, seed: int = 0) -> Model:
    """One clustering by any method. `k` defaults to the first of the settings. Raises NoClusteringError."""
    return next(_models(features, settings, settings.ks[:1] if k is None else [k], seed, None))


def run_matrix(features: Table, settings: RunConfig) -> np.ndarray:
    """The distances that a method with `matrix` reads; empty if the table is so large that it will sample."""
    module = METHODS[settings.method].load()
    answered = Answered.among(features, module.distance_for(features, settings))
    return module.matrix_for(answered.table if answered else features, settings)


def _models(
    features: Table, settings: RunConfig, ks: list[int | None], seed: int, matrix: np.ndarray | None
) -> Iterator[Model]:
    method = METHODS[settings.method]
    if not method.by_distance:
        return _fitted(features, settings, ks, seed, matrix)
    distance = method.load().distance_for(features, settings)
    answered = Answered.among(features, distance)
    table = answered.table if answered else features
    if ks != [1]:
        require_measurable(table.values, distance)
    if method.links_rows and (donors := Donors.among(table.values, distance)):
        completed = _fitted(replace(table, values=donors.complete(table.values)), settings, ks, seed, matrix)
        models: Iterator[Model] = (on_own_cells(model, table.values, donors) for model in completed)
    else:
        models = _fitted(table, settings, ks, seed, matrix)
    return map(answered.on_all_rows, models) if answered else models


def _fitted(
    features: Table, settings: RunConfig, ks: list[int | None], seed: int, matrix: np.ndarray | None
) -> Iterator[Model]:
    method = METHODS[settings.method]
    module = method.load()
    if method.sweeps:
        return module.sweep(features, settings, ks, seed)
    if method.matrix:
        matrix = run_matrix(features, settings) if matrix is None else matrix
        return (module.fit(features, settings, k, seed, matrix=matrix) for k in ks)
    return (module.fit(features, settings, k, seed) for k in ks)


def check_columns(features: Table, settings: RunConfig) -> None:
    """Refuse columns of a type that the method, or the metric that was asked for, cannot compare."""
    metric: str | None
    if isinstance(settings, MetricRun):
        metric, subject, other = settings.metric, f"metric {settings.metric}", "metric: gower"
    else:
        metric = {"numbers": "euclidean", "categories": "hamming"}.get(METHODS[settings.method].columns)
        subject, other = settings.method, "method: kmodes" if features.categorical.all() else "method: kprototypes"
    if metric and (columns := unusable_columns(metric, features, settings.weights)):
        verb = "holds" if len(columns) == 1 else "hold"
        kind = "measurements" if metric == "hamming" else "categories"
        raise InputError(
            f"{subject} cannot use {listed(columns)}, which {verb} {kind}. "
            f"Use {other}, or leave columns out with `ignore`."
        )


def write_run(file: IO[bytes], run: Run) -> None:
    models, arrays = {}, {}
    for i, (name, model) in enumerate(run.models.items()):
        rule, rule_arrays = flatten(model.rule.saved(), "rule.")
        models[name] = {
            "cost": model.cost,
            "distance": model.distance.saved(),
            "details": model.details.model_dump_json(),
            "tables": {title: list(columns) for title, columns in model.tables.items()},
            "ladder": list(model.ladder),
            "rule": rule,
        }
        parts = {"labels": _narrow(model.labels), "centres": model.centres, "probability": model.probability}
        parts |= {f"ladder.{k}": _narrow(labels) for k, labels in model.ladder.items()}
        for title, columns in model.tables.items():
            parts |= {f"table.{title}.{column}": cells for column, cells in columns.items()}
        arrays.update({f"{i}.{part}": array for part, array in (parts | rule_arrays).items()})
    settings = run.settings.model_dump()
    facts = {"name": run.name, "settings": settings, "seed": run.seed, "models": models, "notes": run.notes}
    write_bundle(file, facts, arrays)


def load_run(path: str | Path) -> Run:
    facts, arrays = read_bundle(path)
    models = {}
    for i, (name, model) in enumerate(facts["models"].items()):
        models[name] = Model(
            labels=arrays[f"{i}.labels"].astype(np.int64),
            cost=np.nan if model["cost"] is None else model["cost"],
            centres=arrays[f"{i}.centres"],
            distance=Distance.restore(model["distance"]),
            rule=restore_rule(unflatten(model["rule"], arrays, f"{i}.rule.")),
            details=Details.model_validate_json(model["details"]),
            probability=arrays.get(f"{i}.probability"),
            tables={
                title: {column: arrays[f"{i}.table.{title}.{column}"] for column in columns}
                for title, columns in model["tables"].items()
            },
            ladder={k: arrays[f"{i}.ladder.{k}"].astype(np.int64) for k in model["ladder"]},
        )
    settings = METHODS[facts["settings"]["method"]].settings.model_validate(facts["settings"])
    return Run(facts["name"], settings, facts["seed"], models, facts["notes"])


def _narrow(labels: np.ndarray) -> np.ndarray:
    return labels.astype(np.min_scalar_type(labels.max()))

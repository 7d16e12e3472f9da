"""A run's clusterings, one per k, and how they are stored between steps."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import ModuleType
from typing import IO, Any

import numpy as np

from clusterline.bundles import read_bundle, write_bundle
from clusterline.clustering.model import Model
from clusterline.clustering.saved import rule_from, rule_parts
from clusterline.distances.metric import Distance, column_weights, unusable_columns
from clusterline.errors import InputError, NoClusteringError, listed
from clusterline.table.table import Table


@dataclass(frozen=True)
class Run:
    """`models` is empty if no clustering met the settings; `notes` then say why."""

    settings: dict[str, Any]
    models: dict[str, Model]  # by id
    notes: list[str]

    def settings_of(self, name: str) -> dict[str, Any]:
        return self.settings | {"k": self.settings["ids"][name]}


def fit_run(
    method: ModuleType, features: Table, settings: dict[str, Any], tell: Callable[[str], None], **extra: Any
) -> Run:
    """Fit each of `settings["ids"]`. A sweep skips any k that the table is too small for."""
    check_columns(features, method.distance_for(features, settings), settings)
    run = Run(settings | {"weights": column_weights(settings.get("weights"), features.names)}, {}, [])
    for name, k in settings["ids"].items():
        tell(f"fitting {name}")
        try:
            run.models[name] = method.fit(features, run.settings_of(name), settings["seed"], **extra)
        except NoClusteringError as error:
            if k is not None and not run.models:
                raise
            run.notes.append(str(error) if k is None else f"Skipped every k from {k} up: {error}")
            break
    return run


def check_columns(features: Table, distance: Distance, settings: Mapping[str, Any]) -> None:
    if not (columns := unusable_columns(distance.name, features, settings.get("weights"))):
        return
    kind = "measurements" if distance.name == "hamming" else "categories"
    if "metric" in settings:
        subject, other = f"metric {distance.name}", "metric: gower"
    else:
        subject, other = (
            settings["method"],
            "method: kmodes" if features.categorical.all() else "method: kprototypes",
        )
    raise InputError(
        f"{subject} cannot use {listed(columns)}, which hold{'s' * (len(columns) == 1)} {kind}. "
        f"Use {other}, or leave columns out with `ignore`."
    )


def write_run(file: IO[bytes], run: Run) -> None:
    facts, arrays = {}, {}
    for i, (name, model) in enumerate(run.models.items()):
        rule, rule_arrays = rule_parts(model.rule)
        facts[name] = {"cost": model.cost, "details": model.details, "tables": model.tables, "rule": rule}
        labels = model.labels.astype(np.min_scalar_type(len(model.centres)))
        parts = rule_arrays | {"labels": labels, "centres": model.centres}
        arrays.update({f"{part}{i}": array for part, array in parts.items()})
    write_bundle(file, {"settings": run.settings, "models": facts, "notes": run.notes}, arrays)


def load_run(path: str) -> Run:
    facts, arrays = read_bundle(path)
    models = {}
    for i, (name, model) in enumerate(facts["models"].items()):
        rule = rule_from(model["rule"], arrays[f"anchors{i}"], arrays[f"groups{i}"])
        tables = {
            title: {column: np.array(cells, float) for column, cells in table.items()}
            for title, table in model["tables"].items()
        }
        cost = np.nan if model["cost"] is None else model["cost"]
        labels = arrays[f"labels{i}"].astype(np.int64)
        models[name] = Model(labels, cost, arrays[f"centres{i}"], rule, model["details"], tables)
    return Run(facts["settings"], models, facts["notes"])

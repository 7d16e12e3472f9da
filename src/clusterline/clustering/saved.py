"""The saved model: model.json and model.npz in a run's folder. docs/saved-model.md gives the format."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from clusterline.bundles import to_json
from clusterline.clustering.rules import Rule, SavedRule, flatten, restore_rule, unflatten
from clusterline.errors import InputError
from clusterline.features.scaling import Scaling
from clusterline.table.dataset import Reading
from clusterline.table.table import Column

FORMAT_VERSION = 2


@dataclass(frozen=True)
class SavedModel:
    method: str
    columns: list[Column]
    reading: Reading
    scaling: Scaling
    rule: Rule


def model_files(model: SavedModel) -> dict[str, bytes]:
    rule, arrays = flatten(model.rule.saved())
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)  # type: ignore[arg-type]
    facts = {
        "format_version": FORMAT_VERSION,
        "method": model.method,
        "columns": [asdict(column) for column in model.columns],
        "reading": model.reading.model_dump(),
        "scaling": model.scaling.saved(),
        "rule": rule,
        "arrays_sha256": hashlib.sha256(buffer.getvalue()).hexdigest(),
    }
    return {"model.npz": buffer.getvalue(), "model.json": to_json(facts)}


def load_model(folder: Path) -> SavedModel:
    if not (folder / "model.json").is_file():
        nearby = sorted(path.parent for pattern in ("*", "runs/*") for path in folder.glob(f"{pattern}/model.json"))
        nearby = nearby or sorted(
            (path.parent for path in folder.parent.glob("*/model.json")),
            key=lambda path: (not path.name.startswith(folder.name), path),
        )
        hint = (
            f"Try {', '.join(map(str, nearby[:6]))}." if nearby else "Give a run's folder, such as results/runs/NAME."
        )
        raise InputError(f"{folder} holds no model.json. {hint}")
    try:
        facts = json.loads((folder / "model.json").read_bytes())
        if facts["format_version"] > FORMAT_VERSION:
            raise InputError(f"{folder} was saved by a newer clusterline (format {facts['format_version']}). Upgrade.")
        content = (folder / "model.npz").read_bytes()
        if hashlib.sha256(content).hexdigest() != facts["arrays_sha256"]:
            raise ValueError("model.npz does not belong to model.json")
        arrays = np.load(io.BytesIO(content), allow_pickle=False)
        return SavedModel(
            facts["method"],
            [Column(**column) for column in facts["columns"]],
            Reading.model_validate(facts["reading"]),
            Scaling.from_saved(facts["scaling"]),
            restore_rule(_saved_rule(facts, dict(arrays))),
        )
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"the model in {folder} is damaged ({error}). Run the study again.") from error


def _saved_rule(facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> SavedRule:
    rule = facts["rule"]
    if facts["format_version"] == 1:  # it had no tags, and only these two rules
        return SavedRule("nearest" if rule["eps"] is None else "reach", rule, arrays)
    return unflatten(rule, arrays)

"""The config that `clusterline init` writes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from clusterline.table.guessing import Guess
from clusterline.table.table import Table

FULL_PAM_ROWS = 4000
LINE_WIDTH = 100

# The keys that name one column, with what becomes of it and how to suggest the key where it is unused.
_SINGLE = {
    "label": "known classes: scored against, never clustered on",
    "id": "copied to labels.csv",
    "row_weights": "weighs shares, profiles and tests",
}
# The keys with a line per column, and their headings.
_PER_COLUMN = {
    "ordinal": "lowest first",
    "multiple": "a flag for each answer",
    "dummies": "columns of 0 and 1 that count as one variable",
    "transform": "results stay in original units",
    "na_values": "read as blanks",
}


def dataset_name(path: str) -> str:
    return re.sub(r"\W+", "_", Path(path).name.split(".")[0]).strip("_")[:30] or "table"


def starter_runs(dataset: str) -> dict[str, dict[str, str]]:
    return {"best": {"dataset": dataset, "method": "auto"}}


def starter_config(path: str, results: str, guess: Guess) -> str:
    name = dataset_name(path)
    lines = [
        "# Run this study with `clusterline run`. Every key is explained in docs/config.md.",
        f"title: {_yaml('Clusters in ' + Path(path).name.split('.')[0])}",
        f"output: {_yaml(results)}",
        "",
        "datasets:",
        f"  {_yaml(name)}:",
        f"    path: {_yaml(path)}",
        *(f"    {line}" for line in _dataset_lines(guess)),
        "",
        "runs:",
        "  # Tries the methods that suit the columns, and chooses the number of clusters. Add `k: 4` to fix it.",
        *(f"  {run}: {_yaml(settings)}" for run, settings in starter_runs(name).items()),
        "  # Further runs to compare it with:",
    ]
    for run, (options, comment) in _suggestions(guess.dataset.table).items():
        lines.append(f"  # {run}: {{dataset: {_yaml(name)}, method: {options}}}  # {comment}")
    return "\n".join([*lines, ""])


def _dataset_lines(guess: Guess) -> list[str]:
    config, lines = guess.config, []
    settings = {key: getattr(config, key) for key in type(config).model_fields if key in config.model_fields_set}
    del settings["path"]
    for key, fate in _SINGLE.items():
        if (column := settings.pop(key, None)) is not None:
            reason = guess.reasons.get(key, {}).get(column)
            lines.append(f"{key}: {_yaml(column)}  # {f'{reason}: ' if reason else ''}{fate}")
        elif key == "label":
            lines.append("# label: COLUMN  # known classes, if there are any: scored against, never clustered on")
    if described := settings.pop("describe", None):
        lines += _wrapped("describe", described)
    else:
        lines.append("# describe: [COLUMN, ...]  # outcomes or background: shown by cluster, never clustered on")
    for key in ("numeric", "categorical"):
        lines += _wrapped(key, settings.pop(key, []))
        lines += [f"# {_yaml(column)}: {reason}" for column, reason in guess.reasons.get(key, {}).items()]
    for key, heading in _PER_COLUMN.items():
        if isinstance(settings.get(key), dict) and settings[key]:
            lines += [f"{key}:  # {heading}", *_entries(settings.pop(key), guess.reasons.get(key, {}))]
    if ignored := settings.pop("ignore", None):
        reasons = guess.reasons.get("ignore", {})
        lines += ["ignore:", *(f"  - {_yaml(column)}  # {reasons.get(column, 'as asked')}" for column in ignored)]
    lines += [f"{key}: {_yaml(value)}" for key, value in settings.items()]
    if "missing" not in settings:
        lines.append("missing: skip  # a row is judged on the cells that it has; or fill, drop or error")
    return lines


def _entries(entries: Mapping[str, Any], reasons: Mapping[str, str]) -> list[str]:
    return [
        f"  {_yaml(column)}: {_yaml(value)}" + (f"  # {reasons[column]}" if column in reasons else "")
        if len(_yaml(column)) < 1000
        else f"  ? {_yaml(column)}\n      : {_yaml(value)}"  # YAML's form for a very long key
        for column, value in entries.items()
    ]


def _suggestions(table: Table) -> dict[str, tuple[str, str]]:
    ks = f"k: {{from: 2, to: {min(10, max(3, len(table) // 5))}}}"
    runs = {"classes": (f"mixture, {ks}", "latent classes, with probabilities")}
    if table.categorical.all():
        runs["modes"], metric = (f"kmodes, {ks}", "for categories"), "hamming"
    elif table.categorical.any():
        runs["prototypes"], metric = (f"kprototypes, {ks}", "for numbers and categories"), "gower"
    else:
        runs["means"], metric = (f"kmeans, {ks}", "compact clusters"), "manhattan"
        runs["dense"] = ("hdbscan", "any shape, and outliers")
    sample = ", matrix_rows: 2000" if len(table) > FULL_PAM_ROWS else ""
    return runs | {"medoids": (f"pam, {ks}, metric: {metric}{sample}", "real rows as centres")}


def _yaml(value: Any) -> str:
    """On one line, in quotes unless it is a plain word."""
    if isinstance(value, str) and re.fullmatch(r"[^\W\d][\w./-]*", value):
        special = value.lower() in ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
        return f'"{value}"' if special else value
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_yaml(key)}: {_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and re.fullmatch(r"[ !#-\[\]-~]*", value):
        return f'"{value}"'
    style = '"' if isinstance(value, str) else None
    return yaml.safe_dump(value, default_style=style, allow_unicode=True, width=10**6).removesuffix("...\n").strip()


def _wrapped(key: str, names: list[str]) -> list[str]:
    lines = [f"{key}: ["] if names else []
    for i, name in enumerate(names):
        item = _yaml(name) + ("," if i < len(names) - 1 else "]")
        if i and len(lines[-1]) + len(item) > LINE_WIDTH:
            lines.append(" ")
        lines[-1] += " " * bool(i) + item
    return lines

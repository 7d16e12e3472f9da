"""The text of the config that `clusterline init` writes."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from clusterline.table.table import Table

# The search is quick wherever an index helps, and quadratic elsewhere.
SEARCH_ROWS_FEW_COLUMNS, SEARCH_ROWS = 200_000, 10_000
FULL_PAM_ROWS = 4000


def starter_config(
    path: str, results: str, settings: Mapping[str, Any], left_out: Mapping[str, str], table: Table, distinct: int
) -> str:
    stem = Path(path).name.split(".")[0]
    name = _yaml(re.sub(r"\W+", "_", stem).strip("_")[:30] or "table")
    lines = [
        "# Run this study with `clusterline run`. Every key is explained in docs/config.md.",
        f"title: {_yaml(f'Clusters in {stem}')}",
        f"output: {_yaml(results)}",
        "",
        "datasets:",
        f"  {name}:",
        f"    path: {_yaml(path)}",
        f"    label: {_yaml(settings['label'])}  # known classes: scored against, never clustered on"
        if settings["label"]
        else "    # label: COLUMN  # known classes, if there are any: scored against, never clustered on",
    ]
    if settings["id"]:
        lines.append(
            f"    id: {_yaml(settings['id'])}  # {left_out.get(settings['id'], 'an identifier')}: copied to labels.csv"
        )
    lines += [_wrapped(key, settings[key]) for key in ("numeric", "categorical") if settings[key]]
    if settings["ignore"]:
        lines += [
            "    ignore:",
            *(f"      - {_yaml(column)}  # {left_out[column]}" for column in settings["ignore"]),
        ]
    written = ("path", "label", "id", "numeric", "categorical", "ignore")
    lines += [f"    {key}: {_yaml(value)}" for key, value in settings.items() if key not in written]
    if "missing" not in settings:
        lines.append("    missing: fill  # the median, or a category of its own; or drop, or error")
    lines += ["", "runs:"]
    for run, (comment, options) in _runs(table, distinct).items():
        lines += [f"  # {comment}", f"  {run}: {{dataset: {name}, method: {options}}}"]
    return "\n".join([*lines, ""])


def _runs(table: Table, distinct: int) -> dict[str, tuple[str, str]]:
    top = min(distinct, 10, max(3, len(table) // 5))
    ks = f"k: {{from: 2, to: {top}}}" if top > 2 else "k: 2"
    if table.categorical.all():
        runs, metric = {"modes": ("k-modes suits categories.", f"kmodes, {ks}")}, "hamming"
    elif table.categorical.any():
        runs, metric = (
            {"prototypes": ("k-prototypes suits numbers and categories together.", f"kprototypes, {ks}")},
            "gower",
        )
    else:
        runs, metric = {"means": ("k-means suits compact clusters of numbers.", f"kmeans, {ks}")}, "manhattan"
    sampled = len(table) > FULL_PAM_ROWS
    runs["medoids"] = (
        "PAM is a second opinion, with real rows as centres." + " It samples a table of this size." * sampled,
        f"pam, {ks}, metric: {metric}" + ", matrix_rows: 2000" * sampled,
    )
    most = SEARCH_ROWS_FEW_COLUMNS if len(table.columns) <= 3 else SEARCH_ROWS
    if not table.categorical.any() and 50 <= len(table) <= most:
        runs["dense"] = ("DBSCAN finds clusters of any shape, and leaves outliers out.", "dbscan_search")
    return runs


def _yaml(value: Any) -> str:
    """On one line, in quotes unless it is a plain word."""
    if isinstance(value, str) and re.fullmatch(r"[^\W\d][\w./-]*", value) and yaml.safe_load(value) == value:
        return value
    if isinstance(value, list):
        return f"[{', '.join(map(_yaml, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_yaml(key)}: {_yaml(item)}" for key, item in value.items()) + "}"
    style = '"' if isinstance(value, str) else None
    return yaml.safe_dump(value, default_style=style, allow_unicode=True, width=10**6).removesuffix("...\n").strip()


def _wrapped(key: str, names: list[str]) -> str:
    lines = [f"    {key}: ["]
    for i, name in enumerate(names):
        item = _yaml(name) + ("," if i < len(names) - 1 else "]")
        if i and len(lines[-1]) + len(item) > 100:
            lines.append("     ")
        lines[-1] += " " * bool(i) + item
    return "\n".join(lines)

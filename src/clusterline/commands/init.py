"""`clusterline init`: look at a table and write a config that runs as it stands."""

import os
import re
import shlex
from collections import defaultdict
from pathlib import Path

from clusterline.commands.terminal import say
from clusterline.config.starter import starter_config
from clusterline.config.study import dataset_options
from clusterline.errors import InputError, counted, listed
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.guessing import Guess, guess_dataset

_SETTING = re.compile(r"(header|decimal|letter_case):|`(sheet|encoding|columns|separator)`|under (na_values)")
_FORMS = {"columns": "columns=[COLUMN,...]", "na_values": "na_values=VALUE or --set categorical=[COLUMN,...]"}


def init(path: Path, label: str | None, output: Path, assignments: list[str]) -> None:
    if os.path.lexists(output):
        raise InputError(f"{output} exists, and init never overwrites. Name another file with --output.")
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent} to write {output.name} in.")
    settings = dataset_options(assignments) | {"path": str(path)}
    if label is not None:
        settings["label"] = int(label) if re.fullmatch("[0-9]{1,9}", label) else label
    try:
        guess = guess_dataset(path, DatasetConfig.model_validate(settings))
    except InputError as error:
        if found := _SETTING.search(str(error)):
            key = found[found.lastindex or 0]
            raise InputError(
                f"{error}\nWith init, give a setting as --set {_FORMS.get(key, key + '=VALUE')}."
            ) from error
        raise
    folder = output.absolute().parent.resolve()
    elsewhere = path.is_absolute() and not path.is_relative_to(folder)
    source = str(path) if elsewhere else os.path.relpath(path, folder)
    results = "results" if output.name == "config.yaml" else "results-" + re.sub(r"[{}]", "", output.stem)
    text = starter_config(source, results, guess)
    with output.open("x", encoding="utf-8") as file:
        file.write(text)
    say(f"{path.name}: {counted(guess.dataset.total_rows, 'row')}; {_kinds(guess)}.")
    for line in _findings(guess):
        say(f"  {line}")
    argument = "" if output == Path("config.yaml") else f" {shlex.quote(str(output))}"
    say(f"Wrote {output}. Next: clusterline run{argument}")


def _kinds(guess: Guess) -> str:
    names = defaultdict(set)
    for column in guess.dataset.table.columns:
        kind = (
            "multiple-choice"
            if column.source
            else "ordinal"
            if column.order
            else "category"
            if column.levels
            else "number"
        )
        names[kind].add(column.source or column.name)
    return ", ".join(counted(len(columns), f"{kind} column") for kind, columns in names.items())


def _findings(guess: Guess) -> list[str]:
    config, dataset = guess.config, guess.dataset
    lines = [
        f'The label is "{dataset.label}".'
        if dataset.label
        else "No label. If a column holds known classes, set `label`."
    ]
    if dataset.described is not None:
        lines.append(f"Described, not clustered on: {listed(dataset.described.names)}.")
    groups = defaultdict(list)
    for key in ("id", "row_weights", "ignore"):
        for name, reason in guess.reasons.get(key, {}).items():
            groups[f"Left out ({reason.partition(' (')[0]})"].append(name)
    for name, order in config.ordinal.items():
        groups[f"Ordered as {' < '.join(order)}"].append(name)
    for name, transform in config.transform.items():
        groups[f"Transformed by {transform}, for a long tail"].append(name)
    for variable, members in config.dummies.items():
        groups[f'Counted as one variable, "{variable}"'] = members
    for name in (name for name in guess.reasons.get("na_values", {}) if name in config.na_values):
        groups[f"Took {listed(config.na_values[name])} for missing (see `na_values`)"].append(name)
    found = [f"{heading}: {listed(names)}." for heading, names in groups.items()]
    return lines + found[:30] + (["The config has more."] if len(found) > 30 else []) + dataset.notes

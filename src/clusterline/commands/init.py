"""`clusterline init`: look at a table and write a config that runs as it stands."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from clusterline.clustering.distinct import first_distinct
from clusterline.config.starter import starter_config
from clusterline.config.study import dataset_options
from clusterline.errors import InputError, counted, listed
from clusterline.features.scaling import fit_scaling
from clusterline.pipeline.terminal import say
from clusterline.table.dataset import Dataset
from clusterline.table.oddities import missing_codes
from clusterline.table.reading import Reader, dataset_from, naming
from clusterline.table.roles import guess_roles

LABEL_NAMES = ("class", "label", "target")


def init(path: Path, label: str | None, output: Path, assignments: list[str]) -> None:
    if os.path.lexists(output):
        raise InputError(f"{output} exists, and init never overwrites. Name another file with --output.")
    if not output.parent.is_dir():
        raise InputError(f"there is no folder {output.parent} to write {output.name} in.")
    settings = dataset_options(assignments)
    if label is not None:
        settings["label"] = int(label) if re.fullmatch("[0-9]{1,9}", label) else label
    try:
        with naming(path):
            dataset, left_out = _survey(path, settings)
    except InputError as error:
        if key := re.search(r"(header|decimal|letter_case):|`(sheet|encoding)`|under (na_values)", str(error)):
            ways = f"--set {key[key.lastindex or 0]}=VALUE" + " or --set categorical=[COLUMN,...]" * bool(key[3])
            raise InputError(f"{error}\nWith init, give a setting as {ways}.") from error
        raise
    table = fit_scaling(dataset.table, "none").filled(dataset.table)
    distinct = len(first_distinct(table.values[:: 1 + len(table) // 50_000]))
    if distinct < 2:
        raise InputError(f"{path.name}: all rows are alike, so there is nothing to cluster.")
    folder = output.absolute().parent.resolve()
    elsewhere = path.is_absolute() and not path.is_relative_to(folder)
    source = str(path) if elsewhere else os.path.relpath(path, folder)
    results = "results" if output.name == "config.yaml" else "results-" + re.sub(r"[{}]", "", output.stem)
    text = starter_config(source, results, settings, left_out, table, distinct)
    with output.open("x", encoding="utf-8") as file:
        file.write(text)
    kinds = (
        counted(len(settings[key]), noun)
        for key, noun in (("numeric", "number column"), ("categorical", "category column"))
    )
    say(f"{path.name}: {counted(dataset.total_rows, 'row')}, {' and '.join(kinds)}.")
    say(
        f'  The label is "{dataset.label}".'
        if dataset.label
        else "  No label. If a column holds known classes, set `label`."
    )
    for reason in dict.fromkeys(left_out.values()):
        say(f"  Left out ({reason}): {listed(name for name in left_out if left_out[name] == reason)}.")
    for note in dataset.notes:
        say(f"  {note}")
    say(
        f"Wrote {output}. Next: clusterline "
        f"run{'' if output == Path('config.yaml') else ' ' + shlex.quote(str(output))}"
    )


def _survey(path: Path, settings: dict[str, Any]) -> tuple[Dataset, dict[str, str]]:
    """Fill in `settings`, and prove them by reading the table. Also returns why columns are left out."""
    reader = Reader(path, settings, "")
    names = reader.names
    if "label" not in settings:
        by_convention = (
            [len(names) - 1] if ".arff" in path.name.lower() and len(names) - 1 in reader.grid.categorical else []
        )
        named = [j for j, name in enumerate(names) if name.lower() in LABEL_NAMES]
        likely = [names[j] for j in named + by_convention if len(reader.cells[j].unique()) <= 50]
        settings["label"] = likely[0] if likely and len(names) > 1 else None
    for key in ("label", "id"):
        settings[key] = next((names[j] for j in reader.find(key)), None)
    left_out = {names[j]: "as asked" for j in reader.find("ignore")}
    candidates = reader.find("columns") or range(len(names))
    candidates = [j for j in candidates if names[j] not in (settings["label"], settings["id"], *left_out)]
    roles = guess_roles(reader, candidates)
    numbers = [j for j, role in roles.items() if role.kind == "number" and "na_values" not in settings]
    if codes := {j: found for j in numbers if (found := missing_codes(reader.numbers(j)))}:
        settings["na_values"] = {names[j]: found for j, found in codes.items()}
        reader.na_values = {j: list(map(str, found)) for j, found in codes.items()}
        values = listed(sorted(set().union(*codes.values())))
        reader.notes.append(f"Took {values} for missing in {listed(settings['na_values'])}: see `na_values`.")
    settings["id"] = settings["id"] or next((names[j] for j, role in roles.items() if role.kind == "id"), None)
    left_out |= {names[j]: role.reason for j, role in roles.items() if role.reason}
    settings["ignore"] = [name for name in left_out if name != settings["id"]]
    for key, kind in (("numeric", "number"), ("categorical", "category")):
        settings[key] = [names[j] for j, role in roles.items() if role.kind == kind]
    if not settings["numeric"] + settings["categorical"]:
        reasons = "; ".join(f'"{name}": {reason}' for name, reason in list(left_out.items())[:5])
        raise InputError(
            f"no column suits clustering ({reasons}). Use --set numeric=COLUMN or --set categorical=COLUMN."
        )
    if reader.grid.header is None:
        settings["header"] = False
    reader.declare_types()
    return dataset_from(reader), left_out

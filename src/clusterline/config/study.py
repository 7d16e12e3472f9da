"""Check a whole config before any job starts, and report all its faults at once."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from clusterline.config.yaml_file import read_value, read_yaml
from clusterline.errors import InputError, counted, suggestion
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.runs import METHODS, RunConfig
from clusterline.settings.study import StudyConfig

CHECKS = ("stability", "references", "folds")


@dataclass(frozen=True)
class Study:
    """A checked config in plain values, with every default filled in."""

    file: Path
    options: dict[str, Any]
    datasets: dict[str, dict[str, Any]]
    runs: dict[str, dict[str, Any]]
    written: dict[str, Any]  # as the user wrote it

    def table_path(self, dataset: str) -> Path | None:
        path = self.datasets[dataset]["path"]
        return None if path is None else self.file.parent / Path(path).expanduser()


def clustering_ids(run: str, settings: Mapping[str, Any]) -> dict[str, int | None]:
    """The id of each clustering that a run makes, with its k."""
    ks = settings.get("k", [None])
    return {run if len(ks) == 1 else f"{run}-k{k}": k for k in ks}


def load_study(file: Path, overrides: Mapping[str, Any] | None = None) -> Study:
    written = _merged(read_yaml(file), overrides or {})
    faults: list[str] = []
    options = _checked(StudyConfig, written, "", faults)
    tables, plans = _entries(written.get("datasets")), _entries(written.get("runs"))
    datasets = {name: _checked(DatasetConfig, value, f"datasets.{name}", faults) for name, value in tables.items()}
    runs = {name: _checked_run(value, f"runs.{name}", tables, faults) for name, value in plans.items()}
    study = Study(file.absolute(), options, datasets, runs, written)
    faults += _conflicts(study)
    if faults:
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise InputError(f"{file.name} has {counted(len(faults), 'fault')}:{lines}")
    del options["datasets"], options["runs"]
    for run in runs.values():
        run.update({check: options[check] for check in CHECKS if run[check] is None})
    return study


def dataset_options(assignments: list[str]) -> dict[str, Any]:
    """Checked dataset settings, from the command line's KEY=VALUE pairs."""
    given = {key.strip(): read_value(value) for key, _, value in (pair.partition("=") for pair in assignments)}
    faults: list[str] = []
    checked = _checked(DatasetConfig, {"path": "", **given}, "", faults)
    if faults:
        raise InputError("--set " + "\n--set ".join(faults))
    return {key: checked[key] for key in given}


def _entries(section: Any) -> dict[str, Any]:
    return {str(name): value for name, value in section.items()} if isinstance(section, dict) else {}


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, Mapping)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def _checked_run(value: Any, key: str, datasets: Mapping[str, Any], faults: list[str]) -> dict:
    if not isinstance(value, dict):
        return _checked(RunConfig, value, key, faults)
    if "dataset" in value and str(value["dataset"]) not in datasets and datasets:
        faults.append(f'{key}.dataset: no dataset "{value["dataset"]}". {suggestion(value["dataset"], datasets)}')
    if (method := str(value.get("method"))) in METHODS:
        return _checked(METHODS[method], value, key, faults)
    problem = f'no method "{method}"' if "method" in value else "is missing"
    faults.append(f"{key}.method: {problem}. {suggestion(value.get('method', ''), METHODS)}")
    known = {name for model in METHODS.values() for name in model.model_fields}
    faults += [f"{key}.{name}: unknown key. {suggestion(name, sorted(known))}" for name in value if name not in known]
    return {}


def _checked(model: type[BaseModel], value: Any, key: str, faults: list[str]) -> dict:
    try:
        return model.model_validate(value).model_dump()
    except ValidationError as error:
        for fault in error.errors():
            path = [str(part) for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
            faults.append(f"{'.'.join(filter(None, [key, *path]))}: {_explain(fault, model)}")
        return {}


def _explain(fault: Any, model: type[BaseModel]) -> str:
    given = fault["input"]
    match fault["type"]:
        case "extra_forbidden":
            choices = model.model_fields if len(fault["loc"]) == 1 else ["clusters", "classes"]
            return f"unknown key. {suggestion(fault['loc'][-1], choices)}"
        case "missing":
            return "is missing."
        case "literal_error":
            choices = fault["ctx"]["expected"].replace(" or ", ", ").strip("'").split("', '")
            return f'"{given}" is not allowed. {suggestion(given, choices)}'
        case "value_error":
            return f"{fault['ctx']['error']}."
        case "model_type" | "dict_type":
            return "should hold keys and values, such as {key: value}."
    message = (
        fault["msg"].replace("Input ", "").replace("valid integer", "whole number").replace(" after validation", "")
    )
    return f"{message[0].lower()}{message[1:]}" + ("." if isinstance(given, list | dict) else f", not {given!r}.")


def _conflicts(study: Study) -> list[str]:
    faults = []
    for name, dataset in study.datasets.items():
        if dataset and (path := study.table_path(name)) and not path.is_file():
            faults.append(
                f"datasets.{name}.path: there is no file {path.resolve()}. {dataset['description'] or ''}".strip()
            )
    runs = {name: run for name, run in study.runs.items() if run}
    for name, run in runs.items():
        dataset = study.datasets.get(run["dataset"], {})
        if dataset and dataset["label"] is None and "entropy" in (run.get("objective") or ""):
            faults.append(f"runs.{name}.objective: {run['objective']} needs datasets.{run['dataset']}.label.")
    # Folded, because many file systems ignore letter case.
    folders = [f"runs.{n}" for name, run in runs.items() for n in {name, *clustering_ids(name, run)}]
    for folder, count in Counter(n.casefold() for n in [*folders, *(f"datasets.{n}" for n in study.datasets)]).items():
        if count > 1:
            faults.append(f"{folder}: two results would share this folder. Rename one.")
    if set("{}") & set(study.options.get("output", "")):
        faults.append("output: Snakemake cannot use a folder with { or } in its name.")
    return faults

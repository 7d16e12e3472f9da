"""Check a whole config before any job starts, and report all its faults at once."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from clusterline.clustering.methods import METHODS
from clusterline.config.yaml_file import read_value, read_yaml
from clusterline.errors import InputError, counted, suggestion
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.runs import CHECKS, RunConfig
from clusterline.settings.study import StudyConfig, WholeConfig

Checked = TypeVar("Checked", bound=BaseModel)


@dataclass(frozen=True)
class Study:
    """A checked config, with every default filled in: a run's checks are never None."""

    file: Path | None  # None if it was given as a mapping
    options: StudyConfig
    datasets: dict[str, DatasetConfig]
    runs: dict[str, RunConfig]
    written: dict[str, Any]  # as the user wrote it

    def table_path(self, dataset: str) -> Path | None:
        return _table_path(self.datasets[dataset], self.file)


def load_study(file: Path, overrides: Mapping[str, Any] | None = None) -> Study:
    return make_study(_merged(read_yaml(file), overrides or {}), file)


def make_study(written: dict[str, Any], file: Path | None = None) -> Study:
    """Without a file, paths start at the working directory, and need not exist: the caller may hold the tables."""
    faults: list[str] = []
    whole = _checked(WholeConfig, written, "", faults)
    tables, plans = _entries(written.get("datasets")), _entries(written.get("runs"))
    datasets = {
        name: dataset
        for name, value in tables.items()
        if (dataset := _checked(DatasetConfig, value, f"datasets.{name}", faults))
    }
    runs = {name: run for name, value in plans.items() if (run := _checked_run(value, f"runs.{name}", tables, faults))}
    if file:
        faults += _absent_files(datasets, file)
    faults += _conflicts(datasets, runs)
    if whole and set("{}") & set(whole.output):
        faults.append("output: Snakemake cannot use a folder with { or } in its name.")
    if faults or whole is None:
        lines = "".join(f"\n  {fault}" for fault in faults)
        raise InputError(f"{file.name if file else 'The study'} has {counted(len(faults), 'fault')}:{lines}")
    options = StudyConfig(**{key: getattr(whole, key) for key in StudyConfig.model_fields})
    for name, run in runs.items():
        runs[name] = run.model_copy(update={key: getattr(options, key) for key in CHECKS if getattr(run, key) is None})
    return Study(file and file.absolute(), options, datasets, runs, written)


def run_settings(method: str, **settings: Any) -> RunConfig:
    """Checked settings for one run outside a study, such as `run_settings("kmeans", k=3)`."""
    faults: list[str] = []
    if run := _checked_run({"dataset": "", "method": method, **settings}, "", {}, faults):
        return run
    raise InputError("\n".join(faults))


def dataset_options(assignments: list[str]) -> dict[str, Any]:
    """Checked dataset settings, from the command line's KEY=VALUE pairs."""
    given = {key.strip(): read_value(value) for key, _, value in (pair.partition("=") for pair in assignments)}
    faults: list[str] = []
    if (checked := _checked(DatasetConfig, {"path": "", **given}, "", faults)) is None:
        raise InputError("--set " + "\n--set ".join(faults))
    return checked.model_dump(include=set(given))


def _table_path(dataset: DatasetConfig, file: Path | None) -> Path | None:
    if dataset.path is None:
        return None
    return (file.parent if file else Path.cwd()) / Path(dataset.path).expanduser()


def _entries(section: Any) -> dict[str, Any]:
    return {str(name): value for name, value in section.items()} if isinstance(section, dict) else {}


def _merged(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, Mapping)):
        return changes
    return base | {key: _merged(base.get(key), value) for key, value in changes.items()}


def _checked_run(value: Any, key: str, datasets: Mapping[str, Any], faults: list[str]) -> RunConfig | None:
    if not isinstance(value, dict):
        return _checked(RunConfig, value, key, faults)
    if "dataset" in value and str(value["dataset"]) not in datasets and datasets:
        faults.append(f'{key}.dataset: no dataset "{value["dataset"]}". {suggestion(value["dataset"], datasets)}')
    if (method := str(value.get("method"))) in METHODS:
        return _checked(METHODS[method].settings, value, key, faults)
    problem = f'no method "{method}"' if "method" in value else "is missing"
    faults.append(f"{key}.method: {problem}. {suggestion(value.get('method', ''), METHODS)}")
    known = {name for method in METHODS.values() for name in method.settings.model_fields}
    faults += [f"{key}.{name}: unknown key. {suggestion(name, sorted(known))}" for name in value if name not in known]
    return None


def _checked(model: type[Checked], value: Any, key: str, faults: list[str]) -> Checked | None:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        for fault in error.errors():
            path = [str(part) for part in fault["loc"] if isinstance(part, str) and part != "[key]"]
            faults.append(f"{'.'.join(filter(None, [key, *path]))}: {_explain(fault, model)}")
        return None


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


def _absent_files(datasets: Mapping[str, DatasetConfig], file: Path) -> list[str]:
    return [
        f"datasets.{name}.path: there is no file {path.resolve()}. {dataset.description or ''}".strip()
        for name, dataset in datasets.items()
        if (path := _table_path(dataset, file)) and not path.is_file()
    ]


def _conflicts(datasets: Mapping[str, DatasetConfig], runs: Mapping[str, RunConfig]) -> list[str]:
    faults = []
    for name, run in runs.items():
        if run.uses_label(has_label=False) and run.dataset in datasets and datasets[run.dataset].label is None:
            faults.append(f"runs.{name}.objective: {getattr(run, 'objective', '')} needs datasets.{run.dataset}.label.")
    for dataset in datasets:
        if len(leading := [name for name, run in runs.items() if run.headline and run.dataset == dataset]) > 1:
            faults.append(f"runs.{leading[1]}.headline: {leading[0]} already leads {dataset}. Keep one.")
    # Folded, because many file systems ignore letter case.
    folders = [f"runs.{folder}" for name, run in runs.items() for folder in {name, *run.ids(name)}]
    for folder, count in Counter(n.casefold() for n in [*folders, *(f"datasets.{n}" for n in datasets)]).items():
        if count > 1:
            faults.append(f"{folder}: two results would share this folder. Rename one.")
    return faults

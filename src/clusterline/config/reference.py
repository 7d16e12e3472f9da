"""Write docs/config.md from the models: `python -m clusterline.config.reference > docs/config.md`."""

import json
import re
from collections.abc import Container

from pydantic import BaseModel

from clusterline.clustering.methods import METHODS
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.runs import RunConfig
from clusterline.settings.study import WholeConfig

INTRODUCTION = """# Config reference

A config is a YAML file with `datasets` and `runs`. It inherits nothing from the default study, and all its
faults are reported together before any job starts.

```yaml
title: Penguins
datasets:
  birds: {path: data/penguins.csv, label: species, ignore: [year]}
runs:
  sweep: {dataset: birds, method: kprototypes, k: {from: 2, to: 6}}
  bills: {dataset: birds, method: pam, k: 3, weights: {bill_length_mm: 3}, stability: 50}
```

- A column is given by name, or by position from 1. In `weights` and `plot`, positions count the features only.
- Ranges include both ends.
- Names of runs and datasets become folders: up to 60 letters, digits, spaces and `_ . + -`.
- `clusterline run --config seed=1` overrides a top-level key for one run.
- [Methods](methods.md) says how to choose the settings.
"""


def reference() -> str:
    sections = [
        INTRODUCTION,
        _table("## Top level", WholeConfig),
        _table("## A dataset", DatasetConfig),
        _table("## Any run", RunConfig),
    ]
    for name, method in METHODS.items():
        model = method.settings
        sections.append(_table(f"### `method: {name}`\n\n{model.__doc__}", model, RunConfig.model_fields))
    return "\n".join(sections)


def _table(heading: str, model: type[BaseModel], skip: Container[str] = ()) -> str:
    lines = [heading, "", "| key | default | meaning |", "|---|---|---|"]
    for name, field in model.model_fields.items():
        if name not in skip:
            default = field.default
            if isinstance(default, list) and default:
                default = {"from": default[0], "to": default[-1]}
            shown = "required" if field.is_required() else "" if default in (None, []) else f"`{json.dumps(default)}`"
            literal = re.search(r"Literal\[(.*?)\]", str(field.annotation))
            choices = f" One of {literal[1]}.".replace("'", "`") if literal else ""
            lines.append(f"| `{name}` | {shown.replace(chr(34), '')} | {field.description}{choices} |")
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    print(reference(), end="")

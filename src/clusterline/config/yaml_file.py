"""Read YAML as people mean it: 1e-3 is a number, `no` and 007 are text, and a repeated key is a mistake."""

import re
from pathlib import Path
from typing import Any, ClassVar

import yaml

from clusterline.errors import InputError

_SCALARS = {
    "null": r"~|null|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(0|[1-9][0-9]{0,18})",
    "float": r"[-+]?(([0-9]+\.[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[0-9]{1,9}[eE][-+]?[0-9]{1,3})",
    "merge": r"<<",
}


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{pattern})$")) for tag, pattern in _SCALARS.items()]
    }

    def construct_mapping(self, node: Any, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" appears twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> dict:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path.name}{line}: {error.problem}.") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path.name}: is not a YAML file in UTF-8.") from error
    if not isinstance(content, dict):
        raise InputError(
            f"{path.name}: is not a config with `datasets` and `runs`. To write one for a table, run "
            "`clusterline init TABLE`."
        )
    return content


def read_value(text: str) -> Any:
    """One value as it would stand in a config; what is not YAML, such as a lone comma, is text."""
    try:
        return yaml.load(text, _Loader) if text.strip("?-|> \t") else text
    except yaml.YAMLError:
        return text

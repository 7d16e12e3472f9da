"""Read YAML as people mean it: 1e-3 is a number, `no` and 007 are text, and a repeated key is a mistake."""

import re
from itertools import chain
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

# Anchors that refer to anchors can make a few lines stand for billions of values.
MOST_VALUES, MOST_DEPTH = 1_000_000, 50
_TOO_DEEP = f"is nested over {MOST_DEPTH} levels deep, which is the limit"


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict] = {  # type: ignore[misc]
        None: [(f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{pattern})$")) for tag, pattern in _SCALARS.items()]
    }

    def construct_document(self, node: Any) -> Any:
        _count_values(node, {}, 0)
        return super().construct_document(node)

    def construct_mapping(self, node: Any, deep: bool = False) -> dict:
        seen = set()
        for key, _ in node.value:
            if isinstance(key.value, str) and key.value in seen:
                raise yaml.MarkedYAMLError(problem=f'"{key.value}" appears twice', problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def _count_values(node: yaml.Node, counted: dict[int, int], depth: int) -> int:
    """How many values a node holds once its anchors are written out. Long texts count as several."""
    if isinstance(node, yaml.ScalarNode):
        return 1 + len(node.value) // 100
    if depth > MOST_DEPTH:
        raise yaml.MarkedYAMLError(problem=_TOO_DEEP, problem_mark=node.start_mark)
    if id(node) not in counted:
        parts = chain.from_iterable(node.value) if isinstance(node, yaml.MappingNode) else node.value
        counted[id(node)] = 1 + sum(_count_values(part, counted, depth + 1) for part in parts)
    if counted[id(node)] > MOST_VALUES:
        problem = f"holds over {MOST_VALUES:,} values with its anchors written out, which is the limit"
        raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
    return counted[id(node)]


def read_yaml(path: Path) -> dict:
    try:
        content = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path.name}{line}: {error.problem}.") from error
    except RecursionError as error:
        raise InputError(f"{path.name}: {_TOO_DEEP}.") from error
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
    except (yaml.YAMLError, RecursionError):
        return text

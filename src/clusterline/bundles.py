"""Arrays and plain values in one binary file, without pickles."""

import json
import math
from pathlib import Path
from typing import IO, Any

import numpy as np


def plain(value: Any) -> Any:
    """The same content in JSON's types, with None for NaN."""
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [item if isinstance(item, str) else plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def to_json(value: Any) -> bytes:
    return json.dumps(plain(value), ensure_ascii=False).encode()


def write_bundle(file: IO[bytes], facts: Any, arrays: dict[str, Any]) -> None:
    present = {name: array for name, array in arrays.items() if array is not None}
    np.savez(file, facts=np.frombuffer(to_json(facts), np.uint8), **present)


def read_bundle(path: str | Path) -> tuple[Any, Any]:
    """The plain values, and a mapping that reads each array when it is asked for."""
    arrays = np.load(path, allow_pickle=False)
    return json.loads(arrays["facts"].tobytes()), arrays

"""Fingerprints of source code, so that no cache outlives the code that filled it."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent
_IMPORT = re.compile(r"^\s*from clusterline\.?([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imported_by(file: Path) -> list[Path]:
    found = []
    for module, names in _IMPORT.findall(file.read_text(encoding="utf-8")):
        base = PACKAGE.joinpath(*module.split("."))
        modules = [base / name for name in re.findall(r"\w+", names)] if base.is_dir() else [base]
        found += [path.with_suffix(".py") for path in modules]
    # A module's templates and styles lie beside it under the same name.
    return [path for path in [*found, *file.parent.glob(f"{file.stem}.*")] if path.is_file()]


@cache
def fingerprint(*files: Path) -> str:
    """A digest of these files and of every module of ours that they import, directly or not."""
    seen, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            waiting += _imported_by(file)
    return hashlib.sha256(b"".join(sorted(_digest(file) for file in seen))).hexdigest()[:16]


@cache
def _digest(file: Path) -> bytes:
    return hashlib.sha256(file.read_bytes()).digest()

"""Writing into the results folder without ever losing or half-writing a file.

Work files and logs are ours by the key in their names. Every other file is *published*: the job first
notes its path and checksum in a receipt, and only a file that matches a receipt is ever replaced.
"""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

from clusterline.errors import InputError

WORK = "work"
KEYED = "*-" + "[0-9a-f]" * 16 + ".*"


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def atomic(path: Path, draft_beside: Path) -> Iterator[IO[bytes]]:
    """A file that appears whole or not at all. The draft is named after a work file, so it gets tidied up."""
    draft = draft_beside.with_suffix(f".{os.getpid()}.draft")
    for folder in (draft.parent, path.parent):
        folder.mkdir(parents=True, exist_ok=True)
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def receipt_of(output: Path) -> Path:
    return output.with_suffix(".receipt")


def receipts_in(folder: Path) -> list[Path]:
    return [path for path in (folder / WORK).glob(f"*/{KEYED}") if path.suffix == ".receipt"]


class Entry(NamedTuple):
    """A line of a receipt."""

    name: str
    checksum: str
    config: str

    def holds(self, folder: Path) -> bool:
        return (folder / self.name).is_file() and sha256_of(folder / self.name) == self.checksum


def read_receipt(receipt: Path) -> list[Entry]:
    entries = []
    with suppress(FileNotFoundError):
        for line in receipt.read_bytes().splitlines():
            with suppress(ValueError):  # a line cut short names a file that was never written
                entries.append(Entry(*json.loads(line)))
    return entries


class Publisher:
    def __init__(self, folder: Path, config: str) -> None:
        self.folder, self.config = folder, config
        self.ours: defaultdict[str, set[str]] = defaultdict(set)
        for receipt in receipts_in(folder):
            for entry in read_receipt(receipt):
                self.ours[entry.name].add(entry.checksum)

    def require_ours(self, name: str) -> None:
        path = self.folder / name
        if os.path.lexists(path) and not (name in self.ours and path.is_file() and not path.is_symlink()):
            raise InputError(f"{path} exists and clusterline did not write it. Move it away, or set another `output`.")

    def publish(self, name: str, content: bytes, job_output: Path) -> Path | None:
        """Write the file. If it was edited since we last wrote it, return where that version now lies."""
        self.require_ours(name)
        path, spare = self.folder / name, None
        if path.exists() and sha256_of(path) not in self.ours[name]:
            spare = next(p for n in count(1) if not (p := path.with_suffix(f".edited-{n}{path.suffix}")).exists())
            path.rename(spare)
        entry = Entry(name, hashlib.sha256(content).hexdigest(), self.config)
        self.ours[name].add(entry.checksum)
        job_output.parent.mkdir(parents=True, exist_ok=True)
        with receipt_of(job_output).open("a", encoding="utf-8") as receipt:
            receipt.write("\n" + json.dumps(entry))
        with atomic(path, job_output) as file:
            file.write(content)
        return spare

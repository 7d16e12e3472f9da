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
from typing import IO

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


def read_receipt(receipt: Path) -> list[tuple[str, str]]:
    """The paths and checksums that a job has published, oldest first."""
    entries = []
    with suppress(FileNotFoundError):
        for line in receipt.read_bytes().splitlines():
            with suppress(ValueError):  # a line cut short names a file that was never written
                name, checksum = json.loads(line)
                entries.append((name, checksum))
    return entries


class Publisher:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.ours: defaultdict[str, set[str]] = defaultdict(set)
        for receipt in (folder / WORK).glob(f"*/{KEYED.removesuffix('*')}receipt"):
            for name, checksum in read_receipt(receipt):
                self.ours[name].add(checksum)

    def holds(self, name: str, checksum: str) -> bool:
        path = self.folder / name
        return path.is_file() and sha256_of(path) == checksum

    def require_ours(self, name: str) -> None:
        path = self.folder / name
        if os.path.lexists(path) and not (name in self.ours and path.is_file() and not path.is_symlink()):
            raise InputError(f"{path} exists and clusterline did not write it. Move it away, or set another `output`.")

    def make_room(self, name: str) -> str | None:
        """Set a result aside if it was edited since we wrote it, and return a note that says so."""
        self.require_ours(name)
        path = self.folder / name
        if not path.exists() or sha256_of(path) in self.ours[name]:
            return None
        spare = next(p for n in count(1) if not (p := path.with_suffix(f".edited-{n}{path.suffix}")).exists())
        path.rename(spare)
        return f"{path} had been edited. Your version is now {spare.name}."

    def publish(self, name: str, content: bytes, job_output: Path) -> None:
        self.make_room(name)
        checksum = hashlib.sha256(content).hexdigest()
        self.ours[name].add(checksum)
        job_output.parent.mkdir(parents=True, exist_ok=True)
        with receipt_of(job_output).open("a", encoding="utf-8") as receipt:
            receipt.write("\n" + json.dumps([name, checksum]))
        with atomic(self.folder / name, job_output) as file:
            file.write(content)

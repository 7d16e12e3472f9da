"""Writing into the results folder without ever losing or half-writing a file.

Each file has a receipt, written before the file itself. Only a file that matches its receipt is replaced or removed.
"""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple
from warnings import warn

from clusterline.errors import InputError

WORK, LOGS = "work", "logs"


class Receipt(NamedTuple):
    job: str = ""  # such as fit_pam/a
    key: str = ""
    config: str = ""  # its path from the results folder
    inputs: tuple[tuple[str, str], ...] = ()  # each one's name and checksum
    checksum: str = ""
    earlier: str = ""  # of the version being replaced, which is still ours if the job dies now


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class ResultsFolder:
    """Files are named by their path from the top of the folder."""

    def __init__(self, path: str | Path, note: Callable[[str], None] = warn) -> None:
        self.path, self.note = Path(path).absolute(), note
        self.origin = Receipt()  # what the receipts of new files say of their making
        self.receipts, self.drafts = self.path / WORK / "receipts", self.path / WORK / "drafts"

    def name_of(self, path: str | Path) -> str:
        return os.path.relpath(path, self.path)

    def receipt(self, name: str) -> Receipt | None:
        with suppress(FileNotFoundError, ValueError):
            return Receipt(**json.loads((self.receipts / f"{name}.receipt").read_bytes()))
        return None

    def all_receipts(self) -> dict[str, Receipt]:
        names = (str(path.relative_to(self.receipts).with_suffix("")) for path in self.receipts.rglob("*.receipt"))
        return {name: receipt for name in names if (receipt := self.receipt(name))}

    def checksum(self, name: str) -> str:
        return sha256_of(self.path / name) if (self.path / name).is_file() else ""

    def require_ours(self, name: str) -> None:
        path = self.path / name
        if os.path.lexists(path) and (path.is_symlink() or not path.is_file() or not self.receipt(name)):
            raise InputError(f"{path} exists and clusterline did not write it. Move it away, or set another `output`.")

    def write(self, name: str, content: bytes | Iterable[bytes]) -> None:
        with self.open(name) as file:
            file.writelines([content] if isinstance(content, bytes) else content)

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        """A file that appears whole or not at all. If the one that it replaces was edited, that is set aside."""
        with self._atomic(path := self.path / name) as file:
            yield file
            file.flush()
            self.require_ours(name)
            present, last = self.checksum(name), self.receipt(name)
            if present and last and present not in (last.checksum, last.earlier):
                spare = next(p for n in count(1) if not (p := path.with_suffix(f".edited-{n}{path.suffix}")).exists())
                path.rename(spare)
                self.note(f"{path} had been edited. Your version is now {spare.name}.")
                present = ""
            self.file_receipt(name, self.origin._replace(checksum=sha256_of(Path(file.name)), earlier=present))

    def file_receipt(self, name: str, receipt: Receipt) -> None:
        with self._atomic(self.receipts / f"{name}.receipt") as file:
            file.write(json.dumps(receipt._asdict()).encode())

    def remove(self, name: str, receipt: Receipt) -> bool:
        """Remove a file, unless it was edited."""
        if self.checksum(name) not in ("", receipt.checksum, receipt.earlier):
            return False
        for path in (self.path / name, self.receipts / f"{name}.receipt"):
            path.unlink(missing_ok=True)
            with suppress(OSError):  # only an empty folder goes
                path.parent.rmdir()
        return True

    @contextmanager
    def _atomic(self, path: Path) -> Iterator[IO[bytes]]:
        self.drafts.mkdir(parents=True, exist_ok=True)
        draft = self.drafts / f"{os.urandom(8).hex()}.draft"
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

"""One job's settings and inputs, and the ways in which it writes."""

import json
from collections.abc import Mapping
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from clusterline.bundles import to_json
from clusterline.errors import InputError
from clusterline.pipeline.files import Publisher, atomic
from clusterline.report.csv_tables import csv_bytes

FAILURE, NOTE = "error: ", "note: "
JOBS_LOCK = "clusterline-jobs.lock"


class Step:
    def __init__(self, job: Mapping[str, Any]) -> None:
        """`job` is what `Plan.describe` gives."""
        self.name, self.settings, self.inputs = job["name"], job["settings"], job["inputs"]
        self.output, self.folder = Path(job["output"]), Path(job["folder"])
        self._config = job["config"]

    @cached_property
    def _publisher(self) -> Publisher:
        """Made on first use: it reads every receipt, and many jobs publish nothing."""
        return Publisher(self.folder, self._config)

    def tell(self, progress: str) -> None:
        """The terminal shows a long job's latest line."""
        print(progress, flush=True)

    def note(self, text: str) -> None:
        """The terminal shows this when the job ends."""
        self.tell(NOTE + " ".join(text.splitlines()))

    def read_json(self, part: str) -> Any:
        """The named input, or None if the plan has no such step."""
        return json.loads(Path(self.inputs[part]).read_bytes()) if part in self.inputs else None

    def publish(self, name: str, content: bytes) -> None:
        if spare := self._publisher.publish(name, content, self.output):
            self.note(f"{self.folder / name} had been edited. Your version is now {spare.name}.")

    def publish_table(self, name: str, columns: Mapping[str, Any]) -> None:
        self.publish(name, csv_bytes(columns))

    def open_output(self) -> AbstractContextManager[IO[bytes]]:
        """The work file, which marks the job as done: write it last."""
        return atomic(self.output, self.output)

    def write_json(self, value: Any) -> None:
        with self.open_output() as file:
            file.write(to_json(value))


def explain(error: Exception, log: str) -> str:
    if isinstance(error, InputError):
        return " ".join(str(error).splitlines())
    if isinstance(error, MemoryError):
        return "ran out of memory. Use fewer rows or columns, or a machine with more."
    if isinstance(error, OSError) and error.errno is None:  # how NumPy reports a short write
        return f"could not write a file ({error}). If the disk is full, make room and run again."
    if isinstance(error, OSError):
        return f"{error.strerror}{f' ({error.filename})' if error.filename else ''}. Put that right and run again."
    return f"this is a bug in clusterline: {error!r}. The details are in {log}."

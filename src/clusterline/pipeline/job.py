"""What a rule's script works with: its log, and safe ways to write its outputs."""

import json
import os
import resource
import sys
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any
from zipfile import ZipFile, ZipInfo

from clusterline.errors import InputError
from clusterline.machine import locked
from clusterline.storage.folder import WORK, Receipt, ResultsFolder

FAILURE, NOTE = "error: ", "note: "  # how such lines of a log begin
EXPLAINED = 65  # the exit status of a job whose log says why it failed
# Snakemake's words after Ctrl-C, about itself or a job. Either may come first.
INTERRUPTS = ("Terminating processes", "Signals.SIGINT")
JOBS_LOCK = f"{WORK}/clusterline-jobs.lock"


class Job:
    def __init__(self, inputs: Any, log: Any) -> None:
        """Takes a rule's `input` and `log`. Its `key` says where the results lie, and what to put in receipts."""
        key = json.loads(Path(inputs.key).read_bytes())
        self.folder, self.log = ResultsFolder(key["folder"], self.note), Path(log[0])
        receipts = {name: self.folder.receipt(name) for name in map(self.folder.name_of, inputs)}
        sources = tuple((name, receipt.checksum) for name, receipt in receipts.items() if receipt)
        self.folder.origin = Receipt(key["job"], key["digest"], key["config"], sources)

    def tell(self, progress: str) -> None:
        """`clusterline run` shows a long job's latest line."""
        with self.log.open("a", encoding="utf-8", errors="replace") as file:
            print(" ".join(progress.splitlines()), file=file)

    def note(self, text: str) -> None:
        """`clusterline run` shows this when the job ends."""
        self.tell(NOTE + text)

    def open(self, output: str) -> AbstractContextManager[IO[bytes]]:
        return self.folder.open(self.folder.name_of(output))

    def write(self, output: str, content: bytes | Iterable[bytes]) -> None:
        self.folder.write(self.folder.name_of(output), content)

    def pack(self, output: str, files: Iterable[tuple[str, bytes]]) -> None:
        """Keep result files in one archive, since a rule's outputs cannot vary with its run."""
        with self.open(output) as file, ZipFile(file, "w") as archive:
            for name, content in files:
                archive.writestr(ZipInfo(name), content)  # undated, so that the same files give the same bytes

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """If the step fails, end its log with one line that says why."""
        try:
            # If Snakemake is killed, its jobs live on. The next run waits for this lock.
            with locked(self.folder.path / JOBS_LOCK, shared=True):
                yield
        except Exception as error:
            if not isinstance(error, InputError):
                with suppress(OSError), self.log.open("a", encoding="utf-8", errors="replace") as file:
                    traceback.print_exc(file=file)
            with suppress(OSError):
                self.tell(FAILURE + explain(error, self.log))
            raise ExplainedError(explain(error, self.log)) from None


class ExplainedError(Exception):
    """A failure whose cause is in the job's log."""


@contextmanager
def running(snakemake: Any) -> Iterator[Job]:
    """The body of a script. All that it prints goes to its log."""
    job = Job(snakemake.input, snakemake.log)
    with job.log.open("ab") as file:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(file.fileno(), stream.fileno())
    try:
        with job.explaining():
            yield job
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            memory = f"a peak of {peak:.0f} MB of the {snakemake.resources.mem_mb} declared"
            job.tell(f"done in {time.process_time():.2f} CPU s, with {memory}")
    except ExplainedError:
        os._exit(EXPLAINED)
    os._exit(0)  # tearing down the interpreter would take a third of a small job's time


def export(inputs: Any, outputs: Any, log: Any) -> None:
    """Copy a rule's outputs out of the archive that is its input."""
    job = Job(inputs, log)
    with job.explaining(), ZipFile(inputs.files) as archive:
        for output in outputs:
            if (name := job.folder.name_of(output)) not in archive.namelist():
                raise InputError(
                    f"this study makes no {output}. The manual's page on results says which files it does."
                )
            job.write(output, archive.read(name))
        job.tell("done")


def list_archives(inputs: Any, outputs: Any, log: Any) -> None:
    """Write the name of every file in a rule's archives."""
    job = Job(inputs, log)
    with job.explaining(), job.open(outputs.names) as file:
        for path in inputs.files:
            with ZipFile(path) as archive:
                file.writelines(f"{name}\n".encode() for name in archive.namelist())
        job.tell("done")


def explain(error: Exception, log: Path) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, MemoryError):
        return "ran out of memory. Use fewer rows or columns, or a machine with more."
    if isinstance(error, ImportError):
        return f"a package could not be imported ({error}). Install clusterline again. The details are in {log}."
    if isinstance(error, OSError) and error.errno is None:  # how NumPy reports a short write
        return f"could not write a file ({error}). If the disk is full, make room and run again."
    if isinstance(error, OSError):
        return f"{error.strerror}{f' ({error.filename})' if error.filename else ''}. Put that right and run again."
    return f"this is a bug in clusterline: {error!r}. The details are in {log}."


def log_lines(log: str | Path) -> list[str]:
    """At least one, even if the log is empty or missing."""
    with suppress(OSError):
        return Path(log).read_text(encoding="utf-8", errors="replace").splitlines() or [""]
    return [""]

"""How a script runs as a process of its own. Only scripts import this, and they import it first.

A small job is nearly all imports, so importing this module also trims those that follow.
"""

import gc
import os
import resource
import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from clusterline.errors import InputError
from clusterline.machine import locked
from clusterline.pipeline.files import WORK
from clusterline.pipeline.step import FAILURE, JOBS_LOCK, Step, explain


class _Unwanted:
    """Makes packages look absent to the libraries that import them only if they can."""

    def __init__(self, *names: str) -> None:
        self.names = set(names)

    def find_spec(self, name: str, *_: Any) -> None:
        if name in self.names:
            raise ModuleNotFoundError(f"pipeline jobs do without {name}", name=name)


def _trim_imports() -> None:
    gc.set_threshold(200_000)  # importing makes many objects and no garbage
    # scikit-learn and pyarrow would load pandas; kmedoids would load scikit-learn for an estimator we never use.
    unwanted = _Unwanted("pandas", "sklearn")
    sys.meta_path.insert(0, unwanted)
    import_module("kmedoids")
    unwanted.names.remove("sklearn")


_trim_imports()


@contextmanager
def running(job: Mapping[str, Any]) -> Iterator[Step]:
    """Send all output to the log, and end the process with a one-line message if the step fails."""
    status, log = 1, job["log"]
    try:
        with Path(log).open("wb") as file:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(file.fileno(), stream.fileno())
        # If Snakemake is killed, its jobs live on. The next run waits for this lock.
        with locked(Path(job["folder"], WORK, JOBS_LOCK), shared=True):
            yield Step(job)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"done, with a peak of {peak:.0f} MB", flush=True)
        status = 0
    except Exception as error:
        with suppress(OSError):
            if not isinstance(error, InputError):
                traceback.print_exc()
            print(FAILURE + explain(error, log), flush=True)
    os._exit(status)  # tearing down the imports would take as long as a small job does

"""This process's share of the machine: threads, memory and file locks."""

import fcntl
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from clusterline.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Below about this many cell visits, starting threads costs more than it saves.
WORTH_THREADS = 1_000_000


def thread_count(work: float = WORTH_THREADS) -> int:
    """OMP_NUM_THREADS, which Snakemake sets to a job's `threads`, or else every core."""
    if work < WORTH_THREADS:
        return 1
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        return max(1, int(asked))
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_threads(task: Callable[[Item], Result], items: Iterable[Item], work: float) -> list[Result]:
    """`task` of each item, in order. `work` is a rough count of the cell visits in all."""
    if (threads := thread_count(work)) == 1:
        return [task(item) for item in items]
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(task, items))


def in_parts(task: Callable[[int, int], Result], length: int, work: float) -> list[Result]:
    """`task(start, stop)` over consecutive parts of `range(length)`, on threads."""
    threads = thread_count(work)
    parts = 1 if threads == 1 else max(1, min(length, 8 * threads))
    return on_threads(lambda i: task(length * i // parts, length * (i + 1) // parts), range(parts), work)


def require_memory(size: float, what: str, remedy: str) -> None:
    """Refuse at once a job that cannot fit in this machine or container."""
    if size < 2e8:
        return
    import psutil

    limit = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        limit = min(limit, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    if size > 0.8 * limit:
        raise InputError(
            f"{what} would need {size / 1e9:,.1f} GB of memory, and this machine has {limit / 1e9:,.1f} GB. {remedy}"
        )


@contextmanager
def locked(path: Path, shared: bool = False, on_wait: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Hold a lock that the system drops when the process dies, so that a kill leaves none behind."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with path.open("a+") as file:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            on_wait()
            fcntl.flock(file, mode)
        yield

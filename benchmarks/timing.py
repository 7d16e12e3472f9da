"""Timing a call, or a whole process with its memory."""

import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[1]
# A small process in between, because a child's peak memory starts from its parent's.
_WATCHER = """
import resource, subprocess, sys
status = subprocess.call(sys.argv[1:], stderr=subprocess.STDOUT)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)
sys.exit(status)
"""


class Row(NamedTuple):
    work: str
    peer: str
    theirs: float
    ours: float
    target: float | None  # the least ratio of their time to ours
    remark: str = ""

    def cells(self) -> list[str]:
        if math.isnan(self.theirs):  # the peer was skipped
            return [self.work, self.peer, "", f"{self.ours:.3g}", "", "", self.remark]
        ratio = self.theirs / self.ours
        target = "" if self.target is None else f"{self.target:.3g}x" + ("" if ratio >= self.target else " **missed**")
        shown = f"{ratio:,.0f}x" if ratio >= 100 else f"{ratio:.3g}x"
        return [self.work, self.peer, f"{self.theirs:.3g}", f"{self.ours:.3g}", shown, target, self.remark]


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The best of up to fifty calls, stopping after two that take 3 s together. The first also compiles."""
    times = []
    while len(times) < 50 and (sum(times) < 3 or (len(times) < 2 and times[0] < 15)):
        start = time.perf_counter()
        result = call()
        times.append(time.perf_counter() - start)
    return min(times), result


def process(*command: Any, **options: Any) -> tuple[float, float, str]:
    """Wall seconds, the peak memory in MB of its largest process, and its output."""
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-Sc", _WATCHER, *map(str, command)], capture_output=True, text=True, **options
    )
    if done.returncode:
        raise SystemExit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start, int(done.stderr) / 1024, done.stdout


def reference_file(name: str) -> Path | None:
    """A public table that the project cannot ship, if CLUSTERLINE_REFERENCE has it."""
    folder = os.environ.get("CLUSTERLINE_REFERENCE")
    return Path(folder).resolve() / "data" / name if folder else None

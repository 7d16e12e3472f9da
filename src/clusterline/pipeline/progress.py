"""Progress in a line per step, in place of Snakemake's own log. That log still goes to its file."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from clusterline.pipeline.plan import WORKER_RULES
from clusterline.pipeline.step import NOTE
from clusterline.pipeline.terminal import say

# Snakemake's words about a job that failed, which we replace with the job's own message.
_NOISE = (
    "CalledProcessError",
    "At least one job did not",
    "Exiting because a job",
    "Job failed, going on",
    "Removing output files",
)
QUIET_SECONDS = 10


class Running(NamedTuple):
    title: str
    log: Path
    start: float


class Progress(logging.Filter):
    """A filter for Snakemake's terminal handler. It follows the jobs, and prints them unless `full` is set."""

    def __init__(self, full: bool, on_idle: Callable[[], None]) -> None:
        super().__init__()
        self.full, self.on_idle = full, on_idle
        self.running: dict[int, Running] = {}
        self.failed_logs: set[Path] = set()
        self.done = self.total = 0
        self.last_line = time.monotonic()
        threading.Thread(target=self._watch, daemon=True).start()

    def filter(self, record: logging.LogRecord) -> bool:
        facts, event, text = vars(record), str(getattr(record, "event", "")), str(record.msg)
        if event == "run_info" and facts.get("stats"):
            self.total = sum(facts["stats"].get(rule, 0) for rule in (*WORKER_RULES, "write_report"))
        elif event == "job_info" and facts["log"]:
            log = Path(facts["log"][0])
            title = f"{log.parent.name.replace('_', ' ')}: {log.stem.rpartition('-')[0]}"
            self.running[facts["jobid"]] = Running(title, log, time.monotonic())
        elif event == "job_finished" and (job := self.running.pop(facts["job_id"], None)):
            self.done += 1
            self._show(f"[{self.done}/{self.total}] {job.title} ({time.monotonic() - job.start:.1f} s)")
            for line in log_lines(job.log):
                if line.startswith(NOTE):
                    say(f"    {line.removeprefix(NOTE)}", error=True)
        elif event == "job_error" and (job := self.running.pop(facts["jobid"], None)):
            self.failed_logs.add(job.log)
            self._show(f"[failed] {job.title}")
        elif text.startswith("Nothing to be done"):
            say("Nothing to be done: the results are up to date.", error=True)
            self.on_idle()
            return False
        important = (
            record.levelno >= logging.WARNING and event != "job_error" and not any(part in text for part in _NOISE)
        )
        return self.full or important or text.startswith("Report created")

    def _show(self, line: str) -> None:
        self.last_line = time.monotonic()
        if not self.full:
            say(line, error=True)

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            if time.monotonic() - self.last_line > QUIET_SECONDS:
                for title, log, start in list(self.running.values()):
                    if not (line := log_lines(log)[-1]).startswith("done"):  # a cluster reports ends late
                        self._show(f"  still at {title} ({time.monotonic() - start:.0f} s) {line}")


def log_lines(log: Path) -> list[str]:
    """At least one, even if the log is empty or missing."""
    with suppress(OSError):
        return log.read_text(encoding="utf-8", errors="replace").splitlines() or [""]
    return [""]

"""Progress in a line per step, for our logger plugin. Snakemake's log still goes to its file.

A warning or an error is held back only if it repeats what a failed job has explained itself.
"""

import logging
import re
import threading
import time
from collections.abc import Callable
from typing import NamedTuple

from clusterline.commands.terminal import say
from clusterline.pipeline.job import EXPLAINED, FAILURE, INTERRUPTS, NOTE, ExplainedError, log_lines
from clusterline.pipeline.stages import STAGE_RULES

# Snakemake's words about any job that fails. None of them holds a cause.
_ROUTINE = (
    *(f"returned non-zero exit status {EXPLAINED}.", ExplainedError.__name__),
    *("At least one job did not", "Exiting because a job", "Job failed, going on"),
    *("no backup found", "Restored previous version"),
)
QUIET_SECONDS = 10


class Running(NamedTuple):
    title: str
    log: str
    start: float
    counted: bool


class Progress:
    def __init__(self, format: Callable[[logging.LogRecord], str], dry_run: bool) -> None:
        """`format` gives Snakemake's own words for a record."""
        self.format, self.dry_run = format, dry_run
        self.running: dict[int, Running] = {}
        self.done = self.total = 0
        self.interrupted = False
        self.last_line = time.monotonic()
        threading.Thread(target=self._watch, daemon=True).start()

    def follow(self, record: logging.LogRecord) -> None:
        facts, event, text = vars(record), str(getattr(record, "event", "")), record.getMessage()
        if self.dry_run:
            say(self.format(record))
        elif any(words in text for words in INTERRUPTS):
            if not self.interrupted:
                self._show("Stopping.")
            self.interrupted = True
        elif event == "run_info" and facts.get("stats"):
            self.total = sum(count for rule, count in facts["stats"].items() if _is_step(rule))
        elif event == "job_info":
            rule, names = facts["rule_name"], ", ".join(facts["wildcards"].values())
            title, log = rule.replace("_", " ") + (f": {names}" if names else ""), next(iter(facts["log"]), "")
            self.running[facts["jobid"]] = Running(title, log, time.monotonic(), _is_step(rule))
        elif event == "job_finished" and (job := self.running.pop(facts["job_id"], None)):
            self._finished(job)
        elif event == "job_error":
            if (job := self.running.pop(facts["jobid"], None)) and not self.interrupted:
                self._show(f"[failed] {job.title}")
                if not log_lines(job.log)[-1].startswith(FAILURE):
                    self._show(self.format(record))
        elif text.startswith("Nothing to be done"):
            self._show("Nothing to be done: the results are up to date.")
        elif text.startswith("InputFunctionException") and (ours := re.search(r"InputError: (.*)", text)):
            self._show(FAILURE + ours[1])
        elif facts.get("closing") or any(words in text for words in _ROUTINE):
            return
        elif record.levelno >= logging.WARNING or text.startswith("Report created"):
            self._show(self.format(record))

    def _finished(self, job: Running) -> None:
        if job.counted:
            self.done += 1
            self._show(f"[{self.done}/{max(self.done, self.total)}] {job.title} ({time.monotonic() - job.start:.1f} s)")
        for line in log_lines(job.log):
            if line.startswith(NOTE):
                self._show(f"    {line.removeprefix(NOTE)}")

    def _show(self, text: str) -> None:
        self.last_line = time.monotonic()
        say(text, error=True)

    def _watch(self) -> None:
        while True:
            time.sleep(1)
            if time.monotonic() - self.last_line > QUIET_SECONDS:
                for title, log, start, _ in list(self.running.values()):
                    if not (line := log_lines(log)[-1]).startswith("done"):  # a cluster reports ends late
                        self._show(f"  still at {title} ({time.monotonic() - start:.0f} s) {line}")


def _is_step(rule: str) -> bool:
    """Targets and the copying of files take no time, and get no line."""
    return rule not in (*STAGE_RULES, "all", "list_files", "total") and not rule.startswith("export_")

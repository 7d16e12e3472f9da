"""The end of a run: remove outdated results, and after a failure say why and report on the other runs."""

import json
import logging
import os
import shutil
import subprocess
from typing import ClassVar

from clusterline.errors import listed
from clusterline.pipeline.driver import FAILURES, PYTHON, Driver
from clusterline.pipeline.job import FAILURE, log_lines
from clusterline.sources import SNAKEFILE
from clusterline.storage.folder import WORK
from clusterline.storage.tidying import is_intact, remove_outdated

REPORT_JOB, FINDINGS = "write_report/study", f"{WORK}/findings.txt"


class Ending(logging.Handler):
    """It follows Snakemake's log, since the hooks are not told which jobs failed."""

    latest: ClassVar["Ending | None"] = None  # for `clusterline run`, which has the last word

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.driver, self.plan, self.folder = driver, driver.plan, driver.folder
        self.executed = self.interrupted = self.reported_others = False
        self.errors: list[str] = []
        self.started: dict[int, dict[str, str]] = {}  # each job's wildcards
        self._failed: dict[int, logging.LogRecord] = {}
        driver.logger.addHandler(self)
        Ending.latest = self

    def emit(self, record: logging.LogRecord) -> None:
        facts, event = vars(record), str(getattr(record, "event", ""))
        if event == "workflow_started":
            self.executed = not self.driver.workflow.output_settings.dryrun
        elif event == "job_info":
            self.started[facts["jobid"]] = facts["wildcards"]
        elif event == "job_error":
            self._failed.setdefault(facts["jobid"], record)
        self.interrupted |= str(record.msg).startswith("Terminating processes")

    def succeed(self) -> None:
        if "report" in self.driver.stages:
            keys, whole = self.driver.keys, not self.plan.failures
            if gone := remove_outdated(self.folder, keys.config, keys.digests, self.driver.tables, whole):
                self.driver.logger.warning(f"Removed the outdated results of {listed(gone)}.")

    def fail(self) -> None:
        failures: dict[str, str] = {}
        for number, record in {} if self.interrupted else self._failed.items():
            rule, wildcards, why = vars(record)["rule_name"], self.started.get(number, {}), self._why(record)
            if not any(job.startswith(f"{rule}/") for job in self.driver.keys.digests):  # a rule of the user's own
                self.errors.append(why)
            elif named := [name for name in self.plan.runs if why.startswith((f"runs.{name}.", f"runs.{name}:"))]:
                failures.setdefault(max(named, key=len), why)
                self.errors.append(why)
            else:
                runs = [] if rule.startswith(("export_", "write_")) else self.plan.runs_of(wildcards)
                failures |= dict.fromkeys(runs, why)
                self.errors += (
                    [f"runs.{name}: {why}" for name in runs] if runs and "dataset" not in wildcards else [why]
                )
        keeps_going = self.driver.workflow.execution_settings.keep_going
        passing = any(why.endswith("and run again.") for why in failures.values())  # as of a full disk
        if keeps_going and not passing and 0 < len(failures) < len(self.plan.runs):
            self._finish_without(failures)
        self.errors = list(dict.fromkeys(self.errors))
        for error in self.errors:
            self.driver.logger.error(FAILURE + error, extra={"closing": True})

    def findings(self) -> str | None:
        """The report's closing lines, if it was asked for and is current."""
        if self.reported_others or "keys" not in vars(self.driver) or not (self.folder.path / FINDINGS).exists():
            return None
        current = self.driver.keys.is_made_by(REPORT_JOB, FINDINGS)
        if current and (not self._failed or is_intact(self.folder, FINDINGS, self.folder.all_receipts())):
            return (self.folder.path / FINDINGS).read_text(encoding="utf-8")
        return None

    def _finish_without(self, failures: dict[str, str]) -> None:
        """Run Snakemake once more, on the same study less the runs that failed."""
        reported = REPORT_JOB in self.driver.keys.digests
        if not (targets := sorted(self.driver.stages) or [str(self.driver.results / "report.html")] * reported):
            return
        self.driver.logger.warning(f"Going on without {listed(failures)}.")
        self.driver.lock.close()
        settings = [f"{key}={json.dumps(value)}" for key, value in self.driver.workflow.config_settings.config.items()]
        command = [PYTHON, "-m", "clusterline", "run", f"--configfile={self.driver.config}", *targets]
        command += [f"--snakefile={SNAKEFILE}", f"--cores={self.driver.workflow.cores}"]
        environment = os.environ | {FAILURES: json.dumps(self.plan.failures | failures)}
        subprocess.run([*command, *(["--config", *settings] if settings else [])], env=environment, check=False)
        self.reported_others = True

    def _why(self, record: logging.LogRecord) -> str:
        facts = vars(record)
        if facts["log"] and (line := log_lines(facts["log"][0])[-1]).startswith(FAILURE):
            return line.removeprefix(FAILURE)
        if shutil.disk_usage(self.folder.path).free < 2**20:
            return f"the disk that holds {self.driver.results} is full. Make room and run again."
        return f"{facts['rule_name']} failed. " + " ".join((facts["rule_msg"] or "The cause is shown above.").split())

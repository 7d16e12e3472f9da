"""The end of a run: remove outdated results, and after a failure say why and report on the other runs."""

import json
import logging
import os
import shutil
import subprocess
from typing import ClassVar

from clusterline.errors import listed
from clusterline.pipeline.driver import FAILURES, PYTHON, Driver
from clusterline.pipeline.job import FAILURE, INTERRUPTS, log_lines
from clusterline.pipeline.stages import STAGE_RULES
from clusterline.storage.tidying import remove_outdated

REPORT_JOB = "write_report/study"


class Ending(logging.Handler):
    """It follows Snakemake's log, since the hooks are not told which jobs failed."""

    latest: ClassVar["Ending | None"] = None  # for `clusterline run`, which has the last word

    def __init__(self, driver: Driver) -> None:
        super().__init__()
        self.driver, self.plan, self.folder = driver, driver.plan, driver.folder
        self.executed = self.interrupted = self.reported_others = False
        self.errors: list[str] = []
        self.started: dict[int, dict[str, str]] = {}  # each job's wildcards
        self.failed: dict[int, logging.LogRecord] = {}
        driver.logger.addHandler(self)
        Ending.latest = self

    def emit(self, record: logging.LogRecord) -> None:
        facts, event = vars(record), str(getattr(record, "event", ""))
        if event == "workflow_started":
            self.executed = not self.driver.workflow.output_settings.dryrun
        elif event == "job_info":
            self.started[facts["jobid"]] = facts["wildcards"]
        elif event == "job_error":
            self.failed.setdefault(facts["jobid"], record)
        self.interrupted |= any(words in str(record.msg) for words in INTERRUPTS)

    def succeed(self) -> None:
        if "report" in self.driver.stages:
            keys, whole = self.driver.keys, not self.plan.failures
            if gone := remove_outdated(self.folder, keys.config, keys.digests, self.driver.tables, whole):
                self.driver.logger.warning(f"Removed the outdated results of {listed(gone)}.")

    def fail(self) -> None:
        if self.interrupted:
            self.errors = ["interrupted. Run again to resume."]
            return
        failures: dict[str, str] = {}  # by run
        for number, record in self.failed.items():
            why, wildcards = self._why(record), self.started.get(number, {})
            runs = self._runs_hit(vars(record)["rule_name"], wildcards, why)
            failures = dict.fromkeys(runs, why) | failures
            names_its_place = not runs or "dataset" in wildcards or why.startswith("runs.")
            lines = [why] if names_its_place else [f"runs.{name}: {why}" for name in runs]
            self.errors += [line for line in lines if line not in self.errors]
        passing = any(why.endswith("and run again.") for why in failures.values())  # such as a full disk
        if (
            self.driver.workflow.execution_settings.keep_going
            and not passing
            and 0 < len(failures) < len(self.plan.runs)
        ):
            self._finish_without(failures)
        for error in self.errors:
            self.driver.logger.error(FAILURE + error, extra={"closing": True})

    def _runs_hit(self, rule: str, wildcards: dict[str, str], why: str) -> list[str]:
        """The runs that cannot be reported because a job failed."""
        if named := [name for name in self.plan.runs if why.startswith((f"runs.{name}.", f"runs.{name}:"))]:
            return [max(named, key=len)]
        feeds_report = rule not in STAGE_RULES["report"] and any(rule in rules for rules in STAGE_RULES.values())
        return self.plan.runs_of(wildcards) if feeds_report else []

    def _finish_without(self, failures: dict[str, str]) -> None:
        """Run Snakemake once more, on the same study less the runs that failed."""
        driver, targets = self.driver, sorted(self.driver.stages)
        if REPORT_JOB in driver.keys.digests:
            targets.append(str(driver.results / "report.html"))
        if not targets:
            return
        driver.logger.warning(f"Going on without {listed(failures)}.")
        driver.lock.close()
        command = [PYTHON, "-m", "clusterline", "run", f"--configfile={driver.config}", *targets]
        command += [f"--cores={driver.workflow.cores}", "--config"]
        command += [f"{key}={json.dumps(value)}" for key, value in driver.workflow.config_settings.config.items()]
        subprocess.run(command, env=os.environ | {FAILURES: json.dumps(self.plan.failures | failures)}, check=False)
        self.reported_others = True

    def _why(self, record: logging.LogRecord) -> str:
        facts = vars(record)
        if facts["log"] and (line := log_lines(facts["log"][0])[-1]).startswith(FAILURE):
            return line.removeprefix(FAILURE)
        if shutil.disk_usage(self.folder.path).free < 2**20:
            return f"the disk that holds {self.driver.results} is full. Make room and run again."
        return f"{facts['rule_name']} failed. " + " ".join((facts["rule_msg"] or "The cause is shown above.").split())

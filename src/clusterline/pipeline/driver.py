"""What the Snakefile calls: it plans the study, guards the results folder, and has the last word."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

from snakemake.io import ancient

from clusterline.config.study import load_study
from clusterline.errors import InputError, listed
from clusterline.machine import locked
from clusterline.pipeline import resources
from clusterline.pipeline.files import WORK, Publisher
from clusterline.pipeline.plan import STAGES, Job, Plan
from clusterline.pipeline.progress import Progress, log_lines
from clusterline.pipeline.step import FAILURE, JOBS_LOCK, Step, explain
from clusterline.pipeline.terminal import say
from clusterline.pipeline.upkeep import damaged_jobs, remove_outdated


class Driver:
    def __init__(self, workflow: Any, logger: Any) -> None:
        home, files = Path(workflow.basedir), workflow.configfiles
        sys.executable = shlex.quote(sys.executable)  # Snakemake pastes it into shell commands as it is
        self._workflow, self._held = workflow, ExitStack()
        self._damaged: list[Job] = []
        self.progress = Progress(
            workflow.output_settings.verbose or os.environ.get("CLUSTERLINE_LOG") == "full", self.finish
        )
        try:
            if len(files) > 1:
                raise InputError("give one config file: a study inherits nothing from another.")
            study = load_study(Path(files[0]) if files else home / "config.yaml", workflow.config_settings.config)
            self.plan = Plan(study, home / "scripts")
            if workflow.is_main_process:
                self._take_folder(workflow.output_settings.dryrun)
        except (InputError, OSError) as error:
            _stop(explain(error, "") if isinstance(error, OSError) else str(error))
        if workflow.is_main_process and not workflow.output_settings.dryrun:
            for handler in logger.handlers:
                if handler.name == "DefaultStreamHandler":
                    handler.filters.insert(0, self.progress)

    # What rules declare. Each takes the rule's name, and gives a function of the job's wildcard.

    def inputs(self, rule: str) -> Callable[[Any], list[str]]:
        """File times are ignored (`ancient`), unless that would keep a forced job from reaching later ones."""

        def files(wildcards: Any) -> list[str]:
            job = self.plan.report if rule == "write_report" else self._job(rule, wildcards)
            paths, forcing = self.plan.input_files(job).values(), self._workflow.dag_settings.forcerun or self._damaged
            return [path if forcing else ancient(path) for path in paths]

        return files

    def params(self, rule: str) -> Callable[[Any], dict[str, Any]]:
        return lambda wildcards: self.plan.describe(self._job(rule, wildcards))

    def threads(self, rule: str) -> Callable[[Any], int]:
        return lambda wildcards: resources.threads(self.plan, self._job(rule, wildcards))

    def memory(self, rule: str) -> Callable[[Any, Any, int], int]:
        return lambda wildcards, input, threads: resources.memory_mb(self.plan, self._job(rule, wildcards), threads)

    def target(self, stage: str | None = None) -> Callable[[Any], list[str]]:
        """The files of a stage, or of the whole study."""

        def files(wildcards: Any) -> list[str]:
            outputs = self.plan.outputs(STAGES[stage] if stage else None)
            # Snakemake alone would force only the empty target. A dry run deletes nothing, so it forces instead.
            asked, forced = self._workflow.dag_settings, self._workflow.dag.forcefiles
            forced.update(outputs if asked.forcetargets or stage in asked.forcerun else [])
            forced.update(str(self.plan.output(job)) for job in self._damaged)
            return outputs

        return files

    def _job(self, rule: str, wildcards: Any) -> Job:
        return self.plan.jobs[rule, wildcards.job]

    def _take_folder(self, dry_run: bool) -> None:
        work = self.plan.folder / WORK
        if not (work / "clusterline.lock").exists():
            publisher = Publisher(self.plan.folder, self.plan.config_name)
            for name in ("report.html", "summary.csv"):
                publisher.require_ours(name)
            if dry_run:
                return
        work.mkdir(parents=True, exist_ok=True)

        def waiting() -> None:
            say(f"Waiting for another run in {self.plan.folder} to end.", error=True)

        self._held.enter_context(locked(work / "clusterline.lock", on_wait=waiting))
        with locked(work / JOBS_LOCK, on_wait=waiting):
            self._damaged = damaged_jobs(self.plan)
        for job in [] if dry_run else self._damaged:
            self.plan.output(job).unlink()

    def finish(self) -> None:
        """End with the findings, if the report is current."""
        if (record := self.plan.output(self.plan.report)).exists():
            self._conclude(json.loads(record.read_bytes()))
        else:
            self._mention_old_report()

    def fail(self) -> None:
        """Report on the runs that did finish, then say what stopped the others."""
        plan = self.plan
        errors = {job: self._why(job) for job in plan.jobs.values() if plan.log(job) in self.progress.failed_logs}
        needs = {name: set().union(*(job.ancestry() for job in jobs.values())) for name, jobs in plan.by_run.items()}
        failures = {
            name: next((why for job, why in errors.items() if job in needed), "It did not finish.")
            for name, needed in needs.items()
            if not all(plan.output(job).exists() for job in needed)
        }
        if errors and 0 < len(failures) < len(plan.by_run):
            self._report_without(failures)
        else:
            self._mention_old_report()
        lines = []
        for job, why in errors.items():
            # A matrix is named after its table, but a fault in it comes from the settings of its runs.
            own = (name for name, needed in needs.items() if job in needed)
            lines += [f"runs.{name}: {why}" for name in own] if {"features", "fit"} & set(job.inputs) else [why]
        for line in dict.fromkeys(lines):
            say(f"error: {line}", error=True)

    def _mention_old_report(self) -> None:
        if (self.plan.folder / "report.html").exists() and not self.plan.output(self.plan.report).exists():
            say(
                "\nThe report, and any result not redone above, is from an earlier run.",
                error=True,
            )

    def _report_without(self, failures: dict[str, str]) -> None:
        from clusterline.pipeline.reporting import gather, publish_report

        job = self.plan.describe(self.plan.report)
        try:
            step = Step(job | {"inputs": {name: path for name, path in job["inputs"].items() if Path(path).exists()}})
            step.output.unlink(missing_ok=True)
            self._conclude(publish_report(step, gather(step, failures)), f" (without {', '.join(failures)})")
        except (InputError, OSError) as error:
            say(f"error: {explain(error, '')}", error=True)

    def _conclude(self, findings: list[str], remark: str = "") -> None:
        if gone := remove_outdated(self.plan):
            say(f"Removed the outdated results of {listed(gone)}.", error=True)
        say("\n".join(["", *findings, "", f"Report{remark}: {self.plan.folder / 'report.html'}"]))

    def _why(self, job: Job) -> str:
        if (line := log_lines(self.plan.log(job))[-1]).startswith(FAILURE):
            return line.removeprefix(FAILURE)
        if shutil.disk_usage(self.plan.folder).free < 2**20:
            return f"the disk that holds {self.plan.folder} is full. Make room and run again."
        return f"{job.rule} was interrupted, or stopped for lack of memory or time. Run again to resume."


def _stop(message: str) -> NoReturn:
    say(f"error: {message}", error=True)
    sys.exit(1)

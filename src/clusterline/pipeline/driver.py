"""What the Snakefile calls: it plans the study, guards the results folder, and has the last word."""

import json
import os
import shlex
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NoReturn

from clusterline.config.study import load_study
from clusterline.errors import InputError
from clusterline.machine import locked
from clusterline.pipeline import resources
from clusterline.pipeline.files import WORK, Publisher
from clusterline.pipeline.plan import STAGES, Job, Plan
from clusterline.pipeline.progress import Progress, log_lines
from clusterline.pipeline.step import FAILURE, JOBS_LOCK, Step, explain
from clusterline.pipeline.terminal import say
from clusterline.pipeline.upkeep import forget_damaged, remove_outdated, set_aside_edits


class Driver:
    def __init__(self, workflow: Any, logger: Any) -> None:
        home, files = Path(workflow.basedir), workflow.configfiles
        sys.executable = shlex.quote(sys.executable)  # Snakemake pastes it into shell commands as it is
        self._workflow, self._held = workflow, ExitStack()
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

    def inputs(self, rule: str) -> Callable[[Any], dict[str, str]]:
        return lambda wildcards: self.plan.input_files(self._job(rule, wildcards))

    def params(self, rule: str) -> Callable[[Any], dict[str, Any]]:
        return lambda wildcards: self.describe(self._job(rule, wildcards))

    def threads(self, rule: str) -> Callable[[Any], int]:
        return lambda wildcards: resources.threads(self.plan, self._job(rule, wildcards))

    def memory(self, rule: str) -> Callable[[Any, Any, int], int]:
        return lambda wildcards, input, threads: resources.memory_mb(self.plan, self._job(rule, wildcards), threads)

    def stage(self, name: str) -> Callable[[Any], list[str]]:
        """A stage's files. Forcing a stage forces its jobs; Snakemake alone would rerun only the empty target."""

        def files(wildcards: Any) -> list[str]:
            outputs, asked = self.plan.outputs(STAGES[name]), self._workflow.dag_settings
            if name in asked.forcerun or asked.forcetargets:
                self._workflow.dag.forcefiles.update(outputs)
            return outputs

        return files

    def describe(self, job: Job) -> dict[str, Any]:
        return {
            "name": job.name,
            "settings": job.settings,
            "inputs": self.plan.input_files(job),
            "folder": str(self.plan.folder),
        }

    def _job(self, rule: str, wildcards: Any) -> Job:
        return self.plan.jobs[rule, wildcards.job]

    def _take_folder(self, dry_run: bool) -> None:
        work = self.plan.folder / WORK
        publisher = Publisher(self.plan.folder)
        if not (work / "clusterline.lock").exists():
            for name in ("report.html", "summary.csv"):
                publisher.require_ours(name)
            if dry_run:
                return
        work.mkdir(parents=True, exist_ok=True)

        def waiting() -> None:
            say(f"Waiting for another run in {self.plan.folder} to end.", error=True)

        self._held.enter_context(locked(work / "clusterline.lock", on_wait=waiting))
        with locked(work / JOBS_LOCK, on_wait=waiting):
            forget_damaged(self.plan, Publisher(self.plan.folder))

    def start(self) -> None:
        try:
            for note in set_aside_edits(self.plan, Publisher(self.plan.folder)):
                say(note, error=True)
        except (InputError, OSError) as error:
            _stop(explain(error, ""))

    def finish(self) -> None:
        """End with the findings, if the report is current."""
        if (record := self.plan.output(self.plan.report)).exists():
            remove_outdated(self.plan)
            self._conclude(json.loads(record.read_bytes()))

    def fail(self) -> None:
        """Report on the runs that did finish, then say what stopped the others."""
        plan = self.plan
        errors = {job: self._why(job) for job in plan.jobs.values() if plan.log(job) in self.progress.failed_logs}
        failures = {
            name: next((errors[job] for job in _ancestry(*jobs.values()) if job in errors), "It did not finish.")
            for name, jobs in plan.by_run.items()
            if not all(plan.output(job).exists() for job in _ancestry(*jobs.values()))
        }
        if errors and 0 < len(failures) < len(plan.by_run):
            self._report_without(failures)
        elif (plan.folder / "report.html").exists() and not plan.output(plan.report).exists():
            say(f"\n{plan.folder / 'report.html'} is from an earlier run, and was left as it is.", error=True)
        subjects = defaultdict(list)
        for job, message in errors.items():
            subjects[message].append(
                f"runs.{job.name}: "
                if job.name in plan.by_run and "features" in job.inputs and job.rule != "create_matrix"
                else ""
            )
        for message, names in subjects.items():
            for name in dict.fromkeys(names):
                say(f"error: {name}{message}", error=True)

    def _report_without(self, failures: dict[str, str]) -> None:
        from clusterline.pipeline.reporting import gather, publish_report

        plan, report = self.plan, self.plan.report
        plan.output(report).unlink(missing_ok=True)
        inputs = {name: path for name, path in plan.input_files(report).items() if Path(path).exists()}
        step = Step(report.name, report.settings, inputs, plan.output(report), plan.folder)
        try:
            lines = publish_report(step, gather(step, failures))
            remove_outdated(plan)
        except (InputError, OSError) as error:
            say(f"error: {explain(error, '')}", error=True)
        else:
            self._conclude(lines, f" (without {', '.join(failures)})")

    def _conclude(self, findings: list[str], remark: str = "") -> None:
        say("\n".join(["", *findings, "", f"Report{remark}: {self.plan.folder / 'report.html'}"]))

    def _why(self, job: Job) -> str:
        if (line := log_lines(self.plan.log(job))[-1]).startswith(FAILURE):
            return line.removeprefix(FAILURE)
        if shutil.disk_usage(self.plan.folder).free < 2**20:
            return f"the disk that holds {self.plan.folder} is full. Make room and run again."
        return f"the step {job.rule} was stopped from outside, perhaps for lack of memory or time. Run again to resume."


def _ancestry(*jobs: Job) -> list[Job]:
    return [*jobs, *(ancestor for job in jobs for ancestor in _ancestry(*job.inputs.values()))]


def _stop(message: str) -> NoReturn:
    say(f"error: {message}", error=True)
    sys.exit(1)

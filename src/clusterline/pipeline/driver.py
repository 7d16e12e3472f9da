"""One run of Snakemake on a study: read the config, take the results folder, and hand out the jobs' keys."""

import json
import os
import shlex
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cached_property
from logging import Logger
from pathlib import Path
from typing import Any, NoReturn

from clusterline.clustering.methods import METHODS
from clusterline.config.plan import Given, Plan, Wildcards
from clusterline.config.study import load_study
from clusterline.errors import InputError
from clusterline.figures.picture import KINDS
from clusterline.machine import locked
from clusterline.pipeline.job import JOBS_LOCK
from clusterline.pipeline.keys import Keys
from clusterline.pipeline.stages import forced_rules
from clusterline.sources import WORKFLOW, module_file
from clusterline.storage.folder import WORK, ResultsFolder
from clusterline.storage.migration import adopt_old_results

FAILURES = "CLUSTERLINE_FAILED_RUNS"  # set for the pass that reports on the other runs
PYTHON = sys.executable
TABLE_NAMES = sorted({name for method in METHODS.values() for name in method.tables})
FIGURE_NAMES = sorted({*KINDS, *(name for method in METHODS.values() for name in method.figures)})


class Driver:
    def __init__(self, workflow: Any, logger: Logger) -> None:
        sys.executable = shlex.quote(PYTHON)  # Snakemake pastes it into shell commands as it is
        self.workflow, self.logger, self.lock = workflow, logger, ExitStack()
        self.stages: set[str] = set()  # those that are wanted
        files = workflow.config_settings.configfiles or workflow.configfiles
        if len(files) > 1:
            self._stop(InputError("give one config file: a study inherits nothing from another."))
        self.config = Path(files[0] if files else WORKFLOW / "config.yaml").absolute()
        try:
            study = load_study(self.config, workflow.config_settings.config)
        except (InputError, OSError) as error:
            self._stop(error)
        self.plan = Plan(study, json.loads(os.environ.get(FAILURES, "{}")))
        self.results = Path(study.options.output).expanduser()
        if ".." in self.results.parts:  # Snakemake's backups of outputs would land outside its own folder
            self.results = self.results.resolve()
        self.folder = ResultsFolder(self.results)
        self.tables = {path.resolve() for name in study.datasets if (path := study.table_path(name))}

    def key(self, rule: str, given: Callable[[Wildcards], Given] = lambda wildcards: {}) -> Callable[[Wildcards], str]:
        """An input function: the key file of each of a rule's jobs."""

        def key_file(wildcards: Wildcards) -> str:
            job, settings = f"{rule}/{'-'.join(wildcards) or 'study'}", given(wildcards)
            return self.keys.file(
                job, settings, self._code(rule, wildcards), rule in forced_rules(self.workflow.dag_settings)
            )

        return key_file

    def asking_for(self, stage: str, files: list[str]) -> Callable[[Wildcards], list[str]]:
        """An input function for a stage's target, which notes that the stage is wanted."""

        def noted(wildcards: Wildcards) -> list[str]:
            self.stages.add(stage)
            return files

        return noted

    @cached_property
    def keys(self) -> Keys:
        """Made when Snakemake first asks about a job, so that merely reading the Snakefile touches nothing."""
        try:
            if self.workflow.is_main_process and not self.workflow.output_settings.dryrun:
                self._take_folder()
            return Keys(self.folder, self.folder.name_of(self.config), self.workflow.is_main_process)
        except (InputError, OSError) as error:
            self._stop(error)

    def _take_folder(self) -> None:
        def waiting() -> None:
            self.logger.warning(f"Waiting for another run in {self.results} to end.")

        (self.folder.path / WORK).mkdir(parents=True, exist_ok=True)
        self.lock.enter_context(locked(self.folder.path / WORK / "clusterline.lock", on_wait=waiting))
        with locked(self.folder.path / JOBS_LOCK, on_wait=waiting):
            adopt_old_results(self.folder)
        for name in ("report.html", "report.xlsx", "summary.csv"):
            self.folder.require_ours(name)
        rewritten = [f"runs/{one}" for one in self.plan.clusterings] + [f"datasets/{one}" for one in self.plan.datasets]
        for table in self.tables:
            name = os.path.relpath(table, self.folder.path.resolve())
            if self.folder.receipt(name) and str(Path(name).parent) in (".", *rewritten):
                raise InputError(f"{table} is a table of this study, and a result that it would replace. Copy it.")

    def _code(self, rule: str, wildcards: Wildcards) -> tuple[Path, ...]:
        """A rule's script, and the modules that the script loads by a method's name."""
        if not (script := WORKFLOW / f"scripts/{rule}.py").exists():
            return ()
        methods = [METHODS[self.plan.runs[name].method] for name in self.plan.runs_of(wildcards)]
        modules = {method.module for method in methods if rule in ("create_matrix", "check_clusters", "cross_validate")}
        modules |= {method.module for method in methods if rule.startswith("fit_")}
        modules |= {f"clusterline.figures.{name}" for one in methods for name in one.figures if rule == "plot_run"}
        return script, *(path for path in map(module_file, sorted(modules)) if path.exists())

    def _stop(self, error: Exception) -> NoReturn:
        self.logger.error(f"error: {error}")
        sys.exit(1)

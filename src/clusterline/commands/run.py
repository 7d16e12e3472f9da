"""`clusterline run`: Snakemake on the installed workflow, with short progress and the findings at the end."""

import argparse
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from snakemake.cli import main as snakemake

from clusterline.commands.terminal import say
from clusterline.config.yaml_file import read_yaml
from clusterline.errors import InputError
from clusterline.pipeline.ending import REPORT_JOB, Ending
from clusterline.sources import SNAKEFILE, WORKFLOW
from clusterline.storage.tidying import is_intact

FINDINGS = "work/findings.txt"


def run(arguments: list[str]) -> NoReturn:
    config, arguments = _find_config(arguments)
    read_yaml(config)  # Snakemake reads it too, but explains its faults less well
    options = [f"--snakefile={SNAKEFILE}", f"--configfile={config}", *_default_options()]
    if not {"--full-log", "--verbose", "--dry-run", "--dryrun", "-n"} & set(arguments):
        options.append("--logger=clusterline")
    if "--slurm" in arguments:
        arguments = slurm_options(arguments)
    try:
        snakemake([*options, *(word for word in arguments if word not in ("--full-log", "--slurm"))])
    finally:
        if Ending.latest and Ending.latest.executed:
            _conclude(Ending.latest)
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):  # Python would wait a second for the scheduler's last one
                thread.cancel()
    sys.exit()


def slurm_options(arguments: list[str]) -> list[str]:
    if not find_spec("snakemake_executor_plugin_slurm"):
        raise InputError('--slurm needs the extra of that name: run pip install ".[slurm]" in the clusterline folder.')
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--default-resources", "--default-res", nargs="*", default=[])
    known, rest = parser.parse_known_args(arguments)
    # Snakemake would replace all of the profile's default resources, the time limit too, by any that are given.
    defaults = read_yaml(WORKFLOW / "profiles/slurm/config.yaml")["default-resources"]
    given = {resource.partition("=")[0] for resource in known.default_resources}
    kept = [f"{name}={value}" for name, value in defaults.items() if name not in given]
    return [*rest, f"--profile={WORKFLOW / 'profiles/slurm'}", "--default-resources", *kept, *known.default_resources]


def _conclude(ending: Ending) -> None:
    driver, report = ending.driver, ending.driver.results / "report.html"
    if findings := _findings(ending):
        remark = f" (without {', '.join(driver.plan.failures)})" if driver.plan.failures else ""
        say(f"\n{findings}\n\nReport{remark}: {report}")
    elif ending.started and not ending.reported_others and (driver.folder.path / report.name).exists():
        say("\nThe report, and any result not redone above, is from an earlier run.", error=True)
    for error in ending.errors:
        say(f"error: {error}", error=True)


def _findings(ending: Ending) -> str | None:
    """The report's closing lines, if it was asked for and is current."""
    folder = ending.folder
    if ending.reported_others or ending.interrupted or "keys" not in vars(ending.driver):
        return None
    if not (ending.driver.keys.is_made_by(REPORT_JOB, FINDINGS) and (folder.path / FINDINGS).exists()):
        return None
    if ending.failed and not is_intact(folder, FINDINGS, folder.all_receipts()):
        return None
    return (folder.path / FINDINGS).read_text(encoding="utf-8")


def _find_config(arguments: list[str]) -> tuple[Path, list[str]]:
    """The config's path, and the arguments that are left for Snakemake."""
    parser = argparse.ArgumentParser("clusterline run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", type=Path)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    known, rest = parser.parse_known_args(arguments)
    config, before = known.configfile, ["", *rest]
    for i, word in enumerate(rest if config is None else []):
        is_table = i == 0 and Path(word).is_file() and not Path(word).parent.parts  # earns a hint about init
        if is_table or (word.lower().endswith((".yaml", ".yml")) and not before[i].endswith("profile")):
            config = Path(rest.pop(i))
            break
    if config is None and not (config := known.directory / "config.yaml").exists():
        say("There is no config.yaml here, so this is the default study.", error=True)
        config = WORKFLOW / "config.yaml"
    return config, [*rest, f"--directory={known.directory}"] if known.directory != Path() else rest


def _default_options() -> list[str]:
    """The default profile as options, which spares users Snakemake's announcement of it."""
    profile = read_yaml(WORKFLOW / "profiles/default/config.yaml")
    return [
        *(f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()),
        "--workflow-profile=none",
    ]

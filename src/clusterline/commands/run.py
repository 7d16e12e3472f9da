"""`clusterline run`: become Snakemake, on the workflow that was installed with the package."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from clusterline.config.yaml_file import read_yaml
from clusterline.errors import InputError
from clusterline.sources import PACKAGE

# A wheel carries the workflow inside the package; in a checkout it is at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]


def run(arguments: list[str]) -> NoReturn:
    config = Path("config.yaml") if Path("config.yaml").exists() else WORKFLOW / "config.yaml"
    first = Path(arguments[0]) if arguments and not arguments[0].startswith("-") else Path()
    if first.suffix.lower() in (".yaml", ".yml") or (
        first.is_file() and first.name not in ("report.html", "summary.csv")
    ):
        config, arguments = first, arguments[1:]
    elif "--configfile" in arguments[:-1]:
        config = Path(arguments[arguments.index("--configfile") + 1])
    read_yaml(config)  # Snakemake reads it too, but explains its faults less well
    if "--full-log" in arguments:
        os.environ["CLUSTERLINE_LOG"] = "full"
    if "--slurm" in arguments:
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise InputError(
                '--slurm needs the extra of that name: run pip install ".[slurm]" in the clusterline folder.'
            )
        arguments = [*arguments, "--profile", str(WORKFLOW / "profiles/slurm")]
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--snakefile",
        str(WORKFLOW / "Snakefile"),
        "--configfile",
        str(config),
    ]
    command += [*_default_options(), *(word for word in arguments if word not in ("--full-log", "--slurm"))]
    os.execv(sys.executable, command)


def _default_options() -> list[str]:
    """The default profile as options, which spares users Snakemake's announcement of it."""
    profile = read_yaml(WORKFLOW / "profiles/default/config.yaml")
    return [
        *(f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()),
        "--workflow-profile=none",
    ]

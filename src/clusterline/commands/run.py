"""`clusterline run`: become Snakemake, on the workflow that was installed with the package."""

import argparse
import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from clusterline.config.yaml_file import read_yaml
from clusterline.errors import InputError
from clusterline.pipeline.terminal import say
from clusterline.sources import PACKAGE

# A wheel carries the workflow inside the package; in a checkout it is at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]


def run(arguments: list[str]) -> NoReturn:
    config, arguments = _find_config(arguments)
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

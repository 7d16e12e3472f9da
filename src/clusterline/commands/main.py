"""Parse the command line. Each command's imports wait until it is chosen, so --help answers at once."""

import argparse
import os
import sys
from pathlib import Path

from clusterline import __version__
from clusterline.errors import InputError

RUN_HELP = """Run a study. Without CONFIG it uses ./config.yaml, or else the default study.
Anything after CONFIG goes to Snakemake:

  clusterline run -n                     show what would run
  clusterline run zscore                 stop after a stage
  clusterline run results/summary.csv    make one file
  clusterline run --forcerun plots       run a stage again
  clusterline run --cores 1              use one core
  clusterline run --slurm                submit the jobs to Slurm
  clusterline run --full-log             show Snakemake's own log"""
SET_HELP = "a dataset setting, such as sheet=Data, header=false or ignore=[a,b]; may be repeated"


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="clusterline",
        description="From a table to a clustering report: `clusterline init TABLE`, then `clusterline run`.",
    )
    top.add_argument("--version", action="version", version=f"clusterline {__version__}")
    commands = top.add_subparsers(dest="command", metavar="COMMAND")
    init = commands.add_parser("init", help="write a config that suits a table")
    init.add_argument("table", type=Path, help="a CSV, TSV, Excel, Parquet, ARFF, SPSS, Stata or SAS file")
    init.add_argument("--label", metavar="COLUMN", help="the column of known classes, by name or position")
    init.add_argument(
        "--output", "-o", type=Path, default=Path("config.yaml"), metavar="FILE", help="default: config.yaml"
    )
    commands.add_parser(
        "run",
        help="run a study and write its report",
        usage="clusterline run [CONFIG] [Snakemake options]",
        description=RUN_HELP,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    assign = commands.add_parser("assign", help="print the cluster of each new row")
    assign.add_argument("folder", type=Path, metavar="RUN_FOLDER", help="such as results/runs/NAME")
    assign.add_argument("table", type=Path, help="the new rows")
    for command in (init, assign):
        command.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help=SET_HELP)
    return top


def main() -> None:
    arguments = sys.argv[1:]
    try:
        if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
            from clusterline.commands.run import run

            run(arguments[1:])
        options = parser().parse_args(arguments)
        if options.command == "init":
            from clusterline.commands.init import init

            init(options.table, options.label, options.output, options.set)
        elif options.command == "assign":
            from clusterline.commands.assign import assign

            assign(options.folder, options.table, options.set)
        else:
            parser().print_help()
    except BrokenPipeError:
        os._exit(0)
    except KeyboardInterrupt:
        sys.exit(130)
    except (InputError, OSError) as error:
        from clusterline.commands.terminal import say

        say(f"error: {error}", error=True)
        sys.exit(1)

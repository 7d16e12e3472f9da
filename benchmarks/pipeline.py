"""Whole studies from file to report: the coursework, start-up, and large tables."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from planted import categories, frame_of, numbers
from timing import ROOT, Row, process, reference_file, timed

from clusterline.pipeline.resources import SNAKEMAKE_MB
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.reading import read_dataset

CLUSTERLINE = (sys.executable, "-m", "clusterline")
FIRST_RELEASE = "f03bcdc"
NO_CHECKS = ("--config", "stability=0", "references=0", "folds=0")


def _from_empty(folder: str, *options: object, **environment: str) -> float:
    shutil.rmtree(Path(folder) / "results", ignore_errors=True)
    return process(*CLUSTERLINE, "run", *options, cwd=folder, env=os.environ | environment)[0]


def coursework(folder: Path) -> list[Path]:
    """Write the config of the runs that the plain script makes too, and return their tables."""
    paths = {name: ROOT / f"data/{name}.csv" for name in ("diabetes", "shapes", "votes")}
    if complex8 := reference_file("complex8.arff"):
        table = read_dataset(complex8, DatasetConfig(path="", label="class")).table
        paths |= {"diabetes": reference_file("synth-diabetes.csv"), "shapes": folder / "complex8.csv"}
        frame = pd.DataFrame(table.values, columns=["x", "y"]).assign(**{"class": table.classes})
        frame.to_csv(paths["shapes"], index=False)
    config = yaml.safe_load((ROOT / "config.yaml").read_text())
    config["datasets"] = {name: config["datasets"][name] | {"path": str(path)} for name, path in paths.items()}
    runs = config["runs"].items()
    config["runs"] = {name: run for name, run in runs if run["dataset"] in paths and run["method"] != "auto"}
    (folder / "config.yaml").write_text(yaml.safe_dump(config))
    return list(paths.values())


def study() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        tables = coursework(Path(folder))
        theirs = process(sys.executable, ROOT / "benchmarks/plain_study.py", *tables, cwd=folder)[0]
        peer = "a plain script on the peers"
        yield Row("the study's tasks", peer, theirs, min(_from_empty(folder, *NO_CHECKS) for _ in range(2)), 2)
        ours = min(_from_empty(folder) for _ in range(2))
        yield Row("the same, with our default checks", peer, theirs, ours, 2.5, "the script does no checks")


def startup() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        caches = {"NUMBA_CACHE_DIR": f"{folder}/numba", "MPLCONFIGDIR": f"{folder}/matplotlib"}
        first, later = _from_empty(folder, **caches), _from_empty(folder, **caches)
        yield Row(
            "default study, first run after install",
            "a later run",
            later,
            first,
            0.5,
            "empty numba and font caches",
        )
        ours = timed(lambda: process(*CLUSTERLINE, "run", cwd=folder))[0]
        (Path(folder) / "Snakefile").write_text('rule all:\n    input: "Snakefile"\n')
        theirs = timed(lambda: process(sys.executable, "-m", "snakemake", "-c1", cwd=folder))[0]
        yield Row("default study, nothing to do", "a one-rule Snakefile", theirs, ours, None)


def from_file() -> Iterator[Row]:
    rng = np.random.default_rng(5)
    groups = rng.integers(16, size=1_000_000)
    read = "import pandas as pd; X = pd.read_csv('t.csv'); "
    write = "; pd.Series(labels).to_csv('labels.csv')"
    for work, frame, dataset, run, peer, script in [
        (
            "k-modes, 1,000,000 x 32",
            frame_of(None, categories(rng, groups, 32, 8, 0.4)),
            {},
            {"method": "kmodes", "k": 16},
            "kluster-fudge",
            "from kluster_fudge import KModes; labels = KModes(16, n_init=10, init_method='random').fit_predict(X)",
        ),
        (
            "DBSCAN, 1,000,000 x 2",
            frame_of(numbers(rng, groups, 2, 6).round(4), None),
            {"scale": "none"},
            {"method": "dbscan", "eps": 0.1, "min_points": 10},
            "scikit-learn",
            "from sklearn.cluster import DBSCAN; labels = DBSCAN(0.1, min_samples=10, n_jobs=-1).fit_predict(X)",
        ),
        (
            "PAM, 5,000 x 8",
            frame_of(numbers(rng, groups[:5000] % 6, 8, 3).round(4), None),
            {"scale": "none"},
            {"method": "pam", "k": 6},
            "kmedoids",
            (
                "from kmedoids import KMedoids; labels = KMedoids(6, metric='manhattan', "
                "method='fastpam1', init='build').fit(X.values).labels_"
            ),
        ),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            frame.to_csv(f"{folder}/t.csv", index=False)
            config = {"datasets": {"t": {"path": "t.csv", **dataset}}, "runs": {"r": {"dataset": "t", **run}}}
            (Path(folder) / "config.yaml").write_text(yaml.safe_dump(config))
            theirs = process(sys.executable, "-c", read + script + write, cwd=folder)[0]
            labels, report = min(_from_empty(folder, "cluster") for _ in range(2)), _from_empty(folder)
            yield Row(
                f"file to labels: {work}",
                f"pandas and {peer}",
                theirs,
                labels,
                None,
                f"{report:.1f} s to the report, with checks",
            )


def memory_used(folder: Path) -> float:
    """The largest share of its declared memory that any job of a finished study used, with Snakemake beside it."""
    lines = (re.search(r"peak of (\d+) MB of the (\d+)", log.read_text()) for log in folder.glob("*/logs/*/*.log"))
    return max((int(line[1]) + SNAKEMAKE_MB) / int(line[2]) for line in lines if line)


def mixed_table(rows: int, width: int) -> pd.DataFrame:
    """Five groups in `width` numbers and as many categories, with some blanks, an id and a label."""
    rng = np.random.default_rng(rows)
    groups = rng.integers(5, size=rows)
    frame = frame_of(numbers(rng, groups, width, 4).round(3), categories(rng, groups, width, 6, 0.4))
    frame.loc[rng.random(rows) < 0.02, ["x0", "c0"]] = None
    return frame.assign(id=[f"p{i}" for i in range(rows)], label=groups)


def wide_table(rows: int, columns: int) -> pd.DataFrame:
    """Two groups, which differ in one column in twenty."""
    values = np.random.default_rng(columns).normal(size=(rows, columns))
    values[: rows // 2, ::20] += 1
    return frame_of(values.round(3), None)


def _init_and_run(frame: pd.DataFrame, **environment: str) -> tuple[float, float]:
    """The seconds in all, and the megabytes of the largest process."""
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(f"{folder}/t.csv", index=False)
        options = {"cwd": folder, "env": os.environ | environment}
        init, run = process(*CLUSTERLINE, "init", "t.csv", **options), process(*CLUSTERLINE, "run", **options)
        return init[0] + run[0], max(init[1], run[1])


def _within_2_gb(megabytes: float) -> str:
    return f"largest job {megabytes:,.0f} MB (limit 2,000)" + (" **missed**" if megabytes > 2000 else "")


def tall_and_wide() -> Iterator[Row]:
    """The peer is the first release, from this clone's history. A small table first compiles the kernels of each."""
    tall = mixed_table(1_000_000, 10)
    with tempfile.TemporaryDirectory() as release:
        process("git", "archive", f"--output={release}/code.tar", FIRST_RELEASE, cwd=ROOT)
        process("tar", "xf", "code.tar", cwd=release)
        theirs = [_init_and_run(table, PYTHONPATH=f"{release}/src")[0] for table in (tall[:20_000], tall)][-1]
    ours, megabytes = [_init_and_run(table) for table in (tall[:20_000], tall)][-1]
    yield Row("init and run, 1,000,000 x 20 mixed", "release 0.1", theirs, ours, 1, _within_2_gb(megabytes))
    ours, megabytes = [_init_and_run(wide_table(200, columns)) for columns in (400, 20_000)][-1]
    yield Row("init and run, 200 x 20,000", "a minute", 60, ours, 1, _within_2_gb(megabytes))


def large() -> Iterator[list[str]]:
    """Mixed tables through init, run and assign, with each kind of step's total time."""
    yield [
        "table",
        "init",
        "run",
        "of which: load",
        "fit",
        "checks",
        "scores",
        "plots",
        "assign",
        "largest job",
        "of declared",
        "report",
    ]
    for rows, width in ((10_000, 10), (100_000, 10), (1_000_000, 10), (20_000, 150)):
        with tempfile.TemporaryDirectory() as folder:
            mixed_table(rows, width).to_csv(f"{folder}/t.csv", index=False)
            commands = (["init", "t.csv"], ["run"], ["assign", "results/runs/best", "t.csv"])
            init, run, assign = (process(*CLUSTERLINE, *command, cwd=folder) for command in commands)
            steps = [
                sum(map(float, re.findall(rf"\] (?:{step}).*\(([\d.]+) s\)", run[2])))
                for step in ("load|zscore", "fit|create", "check|cross", "score|compare", "plot")
            ]
            size = (Path(folder) / "results/report.html").stat().st_size
            seconds = [f"{value:.1f}" for value in (init[0], run[0], *steps, assign[0])]
            yield [
                f"{rows:,} x {2 * width}",
                *seconds,
                f"{max(init[1], run[1], assign[1]):,.0f} MB",
                f"{memory_used(Path(folder)):.0%}",
                f"{size / 1e6:.1f} MB",
            ]

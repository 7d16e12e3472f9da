"""Independent references and small builders that several test modules share."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import arff
import numpy as np
import pandas as pd
import yaml
from bs4 import BeautifulSoup
from sklearn.cluster import DBSCAN

from clusterline.table.arrays import as_matrix, as_table, find_levels

ROOT = Path(__file__).parents[1]


def table_of(data):
    data = as_matrix(data)
    return as_table(data, find_levels(data))


def same_partition(a, b):
    pairs = set(zip(np.asarray(a).tolist(), np.asarray(b).tolist(), strict=True))
    return len(pairs) == len({x for x, _ in pairs}) == len({y for _, y in pairs})


def same_dbscan(ours, theirs):
    """Both number their outliers 0."""
    return same_partition(ours, theirs) and ((np.asarray(ours) == 0) == (np.asarray(theirs) == 0)).all()


def sklearn_dbscan(X, eps, min_points, metric="euclidean"):
    algorithm = "auto" if metric == "precomputed" else "kd_tree"
    return DBSCAN(eps=eps, min_samples=min_points, metric=metric, algorithm=algorithm).fit(X).labels_ + 1


def plain_entropy(clusters, classes):
    clusters, classes, total = np.asarray(clusters), np.asarray(classes), 0.0
    for cluster in set(clusters.tolist()) - {0}:
        counts = np.unique(classes[clusters == cluster], return_counts=True)[1]
        total -= (counts * np.log2(counts / counts.sum())).sum()
    return total / (clusters != 0).sum()


def plain_gower(frame, weights=None):
    parts = []
    for _, column in frame.items():
        cells = column.to_numpy()
        numeric = column.dtype.kind in "if"
        parts.append(np.abs(cells[:, None] - cells) / (np.ptp(cells) or 1) if numeric else cells[:, None] != cells)
    return np.average(parts, axis=0, weights=weights)


def read_arff(path):
    content = arff.loads(path.read_text().replace(" [0,9]", ""))
    return pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])


def synth(outside):
    frame = pd.read_csv(outside / "data/synth-diabetes.csv")
    X = frame.iloc[:, :8]
    return ((X - X.mean()) / X.std()).to_numpy(), frame["class"].to_numpy()


def complex8(outside):
    frame = read_arff(outside / "data/complex8.arff")
    return frame[["x", "y"]].to_numpy(), frame["class"].to_numpy()


QUICK = {"stability": 0, "references": 0, "folds": 0}
A, B = {"method": "kprototypes", "k": 2}, {"method": "kprototypes", "k": [3, 4]}
LOADING = {"load table: t", "zscore table: t"}
REPORT = {"write summary", "write workbook", "write report"}


def steps_of(*runs):
    """All that follows from fitting these runs by k-prototypes, in a study of several."""
    own = {f"{step}: {run}" for run in runs for step in ("fit kprototypes", "score run", "plot run")}
    return own | {"compare runs: t", "write clustered: t"} | REPORT


def clusterline(*arguments, cwd, ok=True, module="clusterline", **options):
    """Run the command. Whether it succeeds or not, users must never see a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    done.output = done.stderr + done.stdout
    assert (done.returncode == 0) == ok and "Traceback" not in done.output, done.output
    return done


def snakemake(*arguments, cwd, **options):
    return clusterline("-s", ROOT / "Snakefile", *arguments, cwd=cwd, module="snakemake", **options)


def steps_run(done):
    return set(re.findall(r"^\[\d+/\d+\] (.*) \(", done.output, re.MULTILINE))


def rules_run(done):
    """From Snakemake's own log."""
    return set(re.findall(r"^(?:local)?rule (\w+):", done.output, re.MULTILINE))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def copy_of_project(folder):
    """The environment in which a copy of the code runs. Its scripts have new dates, as after a reinstall."""
    shutil.copytree(ROOT / "src", folder / "src")  # with its dates, so that no kernel is compiled again
    for name in ("scripts", "profiles"):
        shutil.copytree(ROOT / name, folder / name, copy_function=shutil.copyfile)
    shutil.copyfile(ROOT / "Snakefile", folder / "Snakefile")
    return os.environ | {"PYTHONPATH": str(folder / "src")}


def write_config(folder, runs, dataset=None, **options):
    """A study of `table.csv`, without the costly checks unless the options ask for them."""
    runs = {name: {"dataset": "t", **run} for name, run in runs.items()}
    config = QUICK | {"datasets": {"t": {"path": "table.csv", **(dataset or {})}}, "runs": runs} | options
    (folder / "config.yaml").write_text(yaml.safe_dump(config, sort_keys=False))


def tables_in(results):
    return {str(path.relative_to(results)): path.read_bytes() for path in results.rglob("*.csv")}


def page_text(results):
    return " ".join(BeautifulSoup((results / "report.html").read_text(), "html.parser").main.get_text(" ").split())

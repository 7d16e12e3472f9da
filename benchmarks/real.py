"""The default answer on real tables with known classes, which it never sees, beside the peers' answers."""

import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import pandas as pd
from held_out import held_out_tables
from reference_tables import REAL, reference_tables
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from timing import Row

from clusterline import study

# A table counts as a loss if it falls this far below another's answer.
LOSS = 0.15


class ByR(NamedTuple):
    tool: str
    seconds: float
    labels: np.ndarray


def by_r(frame: pd.DataFrame) -> ByR:
    with TemporaryDirectory() as folder:
        table, labels = Path(folder, "table.csv"), Path(folder, "labels.txt")
        frame.to_csv(table, index=False)
        command = ["Rscript", Path(__file__).with_name("peers.R"), table, labels]
        tool, seconds = subprocess.check_output(command, text=True).split()[-2:]
        return ByR(tool, float(seconds), np.loadtxt(labels))


def by_script(frame: pd.DataFrame) -> np.ndarray:
    """Z-scores and indicators, and k-means at the k from 2 to 10 with the best silhouette."""
    numbers = frame.select_dtypes("number")
    parts = [((numbers - numbers.mean()) / numbers.std()).fillna(0)]
    parts += [pd.get_dummies(frame[name], dtype=float) for name in frame if name not in numbers]
    X = np.hstack(parts)
    tried = [KMeans(k, n_init=10, random_state=0).fit_predict(X) for k in range(2, 11)]
    return max(tried, key=lambda labels: silhouette_score(X, labels))


def _ours(frame: pd.DataFrame, classes: pd.Series) -> dict[str, object]:
    found = study(frame, label=None)
    headline = found.summary[found.summary.headline].iloc[0]
    ari = adjusted_rand_score(classes, pd.Series(found.labels).fillna(0).astype(int))
    return {"classes": classes.nunique(), "k": headline.clusters, "verdict": headline.verdict, "auto": ari}


def _lines(results: pd.DataFrame, peers: list[str]) -> Iterator[list[str]]:
    shown, facts = ["auto", *peers], ["classes", "k", "verdict"]
    yield ["table", *facts, *shown]
    for name, row in results.iterrows():
        yield [str(name), *(str(row[fact]) for fact in facts), *(f"{round(row[one], 2) + 0:.2f}" for one in shown)]
    yield ["**mean**", "", "", "", *(f"**{results[one].mean():.3f}**" for one in shown)]
    for title, sign in ((f"auto is over {LOSS} below", 1), (f"auto is over {LOSS} above", -1)):
        yield [title, "", "", "", "", *(str((sign * (results[peer] - results.auto) > LOSS).sum()) for peer in peers)]


def tuning() -> Iterator[list[str]]:
    """The reference tables, beside their recorded baselines."""
    if not REAL.is_dir():
        yield ["Skipped: CLUSTERLINE_REFERENCE has no folder real/."]
        return
    ours = pd.DataFrame.from_dict({name: _ours(*table) for name, *table in reference_tables()}, orient="index")
    baselines = pd.read_csv(REAL / "baselines.tsv", sep="\t", index_col=0)[["released", "r", "script"]]
    yield from _lines(ours.join(baselines.set_axis(["0.1.0", "R", "script"], axis=1)), ["0.1.0", "R", "script"])


def held_out() -> Iterator[list[str]]:
    peers = {"R": lambda frame: by_r(frame).labels} if shutil.which("Rscript") else {}
    peers["script"] = by_script
    results = {
        name: _ours(frame, classes) | {peer: adjusted_rand_score(classes, run(frame)) for peer, run in peers.items()}
        for name, frame, classes in held_out_tables()
    }
    yield from _lines(pd.DataFrame.from_dict(results, orient="index"), list(peers))


def in_process() -> Iterator[Row]:
    if not (REAL.is_dir() and shutil.which("Rscript")):
        return
    frames = [frame for _, frame, _ in reference_tables() if frame.select_dtypes("number").shape == frame.shape]
    for frame in frames:  # this loads the kernels, as R's time leaves out its libraries
        study(frame.head(250))
    start = time.perf_counter()
    for frame in frames:
        study(frame)
    ours = time.perf_counter() - start
    work = f"`study()` on {len(frames)} real tables of numbers, checks included"
    yield Row(work, "mclust", sum(by_r(frame).seconds for frame in frames), ours, 5, "both choose k")

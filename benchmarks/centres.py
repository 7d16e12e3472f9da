"""k-modes, k-prototypes, k-means and PAM beside their peers, as function calls."""

import contextlib
import io
import tempfile
import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import kluster_fudge
import numpy as np
from FasterKModes import FasterKModes, FasterKPrototypes
from kmodes.kmodes import KModes as PlainKModes
from kmodes.kprototypes import KPrototypes as PlainKPrototypes
from planted import categories, numbers
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from timing import ROOT, Row, process, reference_file, timed

from clusterline import KPrototypes, k_means, k_modes, pam
from clusterline.clustering.runs import fit_run
from clusterline.config.study import run_settings
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.arrays import as_table
from clusterline.table.reading import read_dataset

EXTRA_PYTHON = ROOT / ".venv-extra/bin/python"


def _rng_and_groups(rows: int, k: int) -> tuple[np.random.Generator, np.ndarray]:
    rng = np.random.default_rng(rows + k)
    return rng, rng.integers(k, size=rows)


def _cost(X: np.ndarray, labels: np.ndarray, numeric: int = 0) -> float:
    """The cost of a partition around its own best centres, so that all libraries are measured alike."""
    total = 0.0
    for cluster in np.unique(labels):
        rows = X[labels == cluster]
        total += rows[:, :numeric].var(axis=0).sum() * len(rows)
        total += sum(len(rows) - np.bincount(column.astype(int)).max() for column in rows.T[numeric:]) * (
            0.5 if numeric else 1
        )
    return total


def _against(work: str, X: np.ndarray, ours: object, peers: dict, numeric: int = 0) -> Iterator[Row]:
    our_time, labels = timed(ours)
    for name, (call, target) in peers.items():
        with contextlib.redirect_stdout(io.StringIO()):
            their_time, theirs = timed(call)
        yield Row(
            work,
            name,
            their_time,
            our_time,
            target,
            f"cost {_cost(X, labels, numeric) / _cost(X, np.asarray(theirs), numeric):.3f} of theirs",
        )


def _modes(work: str, X: np.ndarray, k: int, targets: dict[str, float | None]) -> Iterator[Row]:
    def faster() -> np.ndarray:
        codes = X.astype(np.uint8 if X.max() < 256 else np.uint16)
        model = FasterKModes(k, n_init=10, init="random", random_state=0, n_jobs=2, print_log=False)
        model.fit(codes)
        return model.predict(codes)

    calls = {
        "kluster-fudge": lambda: kluster_fudge.KModes(k, n_init=10, init_method="random").fit_predict(X),
        "FasterKModes": faster,
        "kmodes": lambda: PlainKModes(k, n_init=10, init="random", random_state=0, n_jobs=2).fit_predict(X),
    }
    return _against(
        work, X, lambda: k_modes(X, k)[1], {name: (calls[name], target) for name, target in targets.items()}
    )


def modes() -> Iterator[Row]:
    for rows, width, levels, k, target in [
        (100_000, 32, 8, 16, 10),
        (1_000_000, 32, 8, 16, 20),
        (100, 10, 4, 3, None),
        (50_000, 12, 2000, 8, None),
        (10_000, 500, 4, 8, None),
        (200_000, 6, 2, 8, None),
    ]:
        X = categories(*_rng_and_groups(rows, k), width, levels, 0.4)
        work = f"k-modes, {rows:,} x {width}, {levels} values, k = {k}"
        yield from _modes(work, X, k, {"kluster-fudge": target, "FasterKModes": target})
    if path := reference_file("mushroom.arff"):
        X = np.ascontiguousarray(
            read_dataset(path, DatasetConfig(path=str(path), label="class", missing="fill")).table.values, np.int64
        )
        yield from _modes("k-modes, mushroom, k = 8", X, 8, {"kmodes": 300, "kluster-fudge": 8})


def prototypes() -> Iterator[Row]:
    rng, groups = _rng_and_groups(100_000, 8)
    values = numbers(rng, groups, 10, 3)
    X = np.column_stack(
        [(values - values.mean(axis=0)) / values.std(axis=0, ddof=1), categories(rng, groups, 10, 6, 0.4)]
    )
    codes = list(range(10, 20))

    def faster() -> np.ndarray:
        model = FasterKPrototypes(8, n_init=10, init="random", gamma=0.5, random_state=0, n_jobs=2, print_log=False)
        model.fit(X, codes)
        return model.predict(X)

    def ours(rows: np.ndarray) -> np.ndarray:
        return KPrototypes(8, categorical=codes, random_state=0).fit_predict(rows)

    yield from _against("k-prototypes, 100,000 x 20, k = 8", X, lambda: ours(X), {"FasterKModes": (faster, 4)}, 10)
    few = X[:5000]
    plain = PlainKPrototypes(8, n_init=10, gamma=0.5, random_state=0, n_jobs=2)
    peer = {"kmodes": (lambda: plain.fit_predict(few, categorical=codes), 100)}
    yield from _against("k-prototypes, 5,000 of those rows", few, lambda: ours(few), peer, 10)


def means() -> Iterator[Row]:
    from sklearnex.cluster import KMeans as IntelKMeans

    rng = np.random.default_rng(0)
    for work, X, k, targets in [
        ("500,000 x 10", numbers(*_rng_and_groups(500_000, 8), 10, 3), 8, (4, 2)),
        ("768 x 10", numbers(*_rng_and_groups(768, 8), 10, 3), 8, (1 / 1.1, None)),
        ("200,000 x 5, skewed, no groups", rng.lognormal(size=(200_000, 5)), 12, (None, None)),
        ("100,000 x 2", numbers(*_rng_and_groups(100_000, 50), 2, 1), 50, (None, None)),
        ("200 x 20,000", numbers(*_rng_and_groups(200, 4), 20_000, 40), 4, (None, None)),
    ]:
        ours, (cost, _, _) = timed(partial(k_means, X, k))
        for name, peer, target in zip(
            ("scikit-learn", "scikit-learn-intelex"), (KMeans, IntelKMeans), targets, strict=True
        ):
            theirs, model = timed(partial(peer(k, n_init=10, random_state=0).fit, X))
            yield Row(
                f"k-means, {work}, k = {k}", name, theirs, ours, target, f"cost {cost / model.inertia_:.4f} of theirs"
            )


def medoids() -> Iterator[Row]:
    def fit(X: np.ndarray, **settings: int) -> float:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # that the result is approximate
            return pam(X, 6, **settings)[0]

    X = numbers(*_rng_and_groups(5000, 6), 8, 3)
    ours, cost = timed(lambda: fit(X))
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder) / "X.npy", X)
        theirs, their_cost = map(
            float,
            process(EXTRA_PYTHON, "-c", _EXTRA, cwd=folder, env={"PYTHONPATH": str(ROOT / "benchmarks")})[2].split()[
                -2:
            ],
        )
    yield Row(
        "PAM, 5,000 x 8, k = 6",
        "scikit-learn-extra",
        theirs,
        ours,
        4,
        f"cost {cost / their_cost:.3f} of theirs",
    )
    X = numbers(*_rng_and_groups(15_000, 6), 8, 3)
    (ours, cost), (theirs, full) = timed(lambda: fit(X)), timed(lambda: fit(X, matrix_rows=len(X)))
    yield Row(
        "PAM, 15,000 x 8, sampled",
        "our full PAM",
        theirs,
        ours,
        None,
        f"cost {cost / full:.3f} of full (limit 1.02)",
    )


def ward() -> Iterator[Row]:
    X = numbers(*_rng_and_groups(8000, 6), 20, 3)
    table, settings = as_table(X, [None] * 20), run_settings("ward", k={"from": 2, "to": 10})
    ours, run = timed(lambda: fit_run("tree", table, settings, 0))
    theirs, labels = timed(
        lambda: [fcluster(tree, k, "maxclust") for tree in [linkage(X, "ward")] for k in range(2, 11)]
    )
    same = all(adjusted_rand_score(a, b.labels) == 1 for a, b in zip(labels, run.models.values(), strict=True))
    remark = "same partitions" if same else "OTHER PARTITIONS"
    yield Row("Ward, 8,000 x 20, k from 2 to 10", "SciPy", theirs, ours, None, remark)


def blanks() -> Iterator[Row]:
    """What 30% of blanks cost, beside the same call on the whole table."""
    rng, groups = _rng_and_groups(100_000, 8)
    values, codes = numbers(rng, groups, 8, 3), categories(rng, groups, 32, 8, 0.4) / 1
    for work, X, call in [
        ("k-modes, 100,000 x 32", codes, lambda X: k_modes(X, 8, missing="skip")[1]),
        ("k-means, 100,000 x 8", values, lambda X: k_means(X, 8)[1]),
        ("k-prototypes, 100,000 x 8", values, lambda X: KPrototypes(8, random_state=0).fit_predict(X)),
        ("PAM, 5,000 x 8", values[:5000], lambda X: pam(X, 8)[1]),
    ]:
        holed = np.where(rng.random(X.shape) < 0.3, np.nan, X)
        (theirs, whole), (ours, labels) = timed(partial(call, X)), timed(partial(call, holed))
        scores = [adjusted_rand_score(groups[: len(X)], found) for found in (labels, whole)]
        yield Row(
            f"{work}, 30% blank", "ours, no blanks", theirs, ours, None, "ARI {:.2f} against {:.2f}".format(*scores)
        )


_EXTRA = """
import numpy as np
from sklearn_extra.cluster import KMedoids
from timing import timed
X = np.load("X.npy")
seconds, model = timed(lambda: KMedoids(6, metric="manhattan", method="pam", init="build").fit(X))
print(seconds, model.inertia_)
"""

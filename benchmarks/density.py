"""DBSCAN and the search beside their peers, as function calls."""

import sys
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from timing import ROOT, Row, process, reference_file, timed

import clusterline
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.reading import read_dataset


def blobs(rows: int, width: int, centres: int = 20) -> tuple[np.ndarray, np.ndarray]:
    return make_blobs(rows, width, centers=centres, center_box=(-50, 50) if width == 2 else (-10, 10), random_state=7)


def scikit_learn(X: np.ndarray, eps: float, min_points: int) -> np.ndarray:
    return DBSCAN(eps=eps, min_samples=min_points, n_jobs=-1 if len(X) > 10_000 else None).fit(X).labels_


def _peak(call: str) -> float:
    code = f"import density, clusterline; X = density.blobs(1_000_000, 2)[0]; {call}(X, 0.1, 10)"
    return process(sys.executable, "-c", code, cwd=ROOT / "benchmarks")[1]


def _million_row_memory() -> str:
    return f"{_peak('clusterline.dbscan'):,.0f} MB against {_peak('density.scikit_learn'):,.0f} MB"


def dbscan() -> Iterator[Row]:
    import dbscan as parallel

    rng = np.random.default_rng(0)
    uneven = np.concatenate([10 * i + rng.normal(0, 0.05 * 3**i, (20_000, 3)) for i in range(5)])
    for work, X, eps, target in [
        ("1,000,000 x 2", blobs(1_000_000, 2)[0], 0.1, 10),
        ("50,000 x 8", blobs(50_000, 8, 10)[0], 1.8, 2),
        ("20,000 x 64", blobs(20_000, 64, 10)[0], 9.5, 1),
        ("20,000 x 64, one cloud", rng.normal(size=(20_000, 64)), 8.5, 1),
        ("100 x 2", blobs(100, 2, 3)[0], 1.5, None),
        ("100,000 x 3, very uneven density", uneven, 0.06, None),
        ("200,000 x 2, many duplicates", blobs(200_000, 2)[0].round(1), 0.15, None),
        ("5,000 x 500", blobs(5000, 500, 5)[0], 30, None),
    ]:
        ours, labels = timed(lambda X=X, eps=eps: clusterline.dbscan(X, eps, 10))
        theirs, expected = timed(lambda X=X, eps=eps: scikit_learn(X, eps, 10))
        remark = "same partition" if adjusted_rand_score(expected, labels) == 1 else "ANOTHER PARTITION"
        remark += f"; {_million_row_memory()}" if len(X) == 1_000_000 else ""
        yield Row(f"DBSCAN, {work}", "scikit-learn", theirs, ours, target, remark)
        if X.shape[1] < 20:
            yield Row(
                f"DBSCAN, {work}",
                "dbscan",
                timed(lambda X=X, eps=eps: parallel.DBSCAN(X, eps, 10))[0],
                ours,
                1 if target == 10 else None,
            )


def search() -> Iterator[Row]:
    path = reference_file("complex8.arff") or ROOT / "data/shapes.csv"
    table = read_dataset(path, DatasetConfig(path=str(path), label="class")).table
    X, classes = np.ascontiguousarray(table.values), table.classes

    def grid() -> float:
        tried = (scikit_learn(X, eps / 10, m) + 1 for eps in range(50, 300) for m in range(2, 21))
        return min(clusterline.entropy(c, classes)[0] for c in tried if 2 <= c.max() <= 12 and (c == 0).mean() < 0.08)

    ours, found = timed(lambda: clusterline.search_dbscan(X, classes, max_outliers=0.08, clusters=(2, 12)))
    theirs, best = timed(grid)
    yield Row(
        f"search, {path.stem}",
        "scikit-learn grid, step 0.1",
        theirs,
        ours,
        200,
        f"entropy {found.entropy:.3f} against {best:.3f}",
    )
    X, classes = blobs(100_000, 2)
    ours, _ = timed(lambda: clusterline.search_dbscan(X, classes))
    code = "import density, clusterline; clusterline.search_dbscan(*density.blobs(100_000, 2))"
    peak = process(sys.executable, "-c", code, cwd=ROOT / "benchmarks")[1]
    one = timed(lambda: scikit_learn(X, 0.2, 10))[0]
    yield Row("search, 100,000 x 2", "15 scikit-learn fits", 15 * one, ours, 1, f"{peak:,.0f} MB (limit 1,000)")

"""Independent references and small builders that several test modules share."""

from pathlib import Path

import arff
import numpy as np
import pandas as pd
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
        parts.append(
            np.abs(cells[:, None] - cells) / (np.ptp(cells) or 1) if numeric else cells[:, None] != cells
        )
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

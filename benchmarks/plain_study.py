"""The study's tasks as one plain script on the peers: `plain_study.py DIABETES SHAPES VOTES`, all CSV files."""

import sys

import kmedoids
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from kmodes.kmodes import KModes
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN, KMeans


def entropy(labels: np.ndarray, classes: np.ndarray) -> float:
    inside = labels >= 0
    counts = np.zeros((labels.max() + 1, classes.max() + 1))
    np.add.at(counts, (labels[inside], classes[inside]), 1)
    return -(counts * np.log2(np.maximum(counts, 1) / counts.sum(axis=1, keepdims=True))).sum() / inside.sum()


def show(name: str, labels: np.ndarray, points: np.ndarray, classes: np.ndarray) -> None:
    print(name, entropy(labels, classes))
    pd.Series(labels).to_csv(f"{name}.csv")
    plt.scatter(*points.T, c=labels, s=6)
    plt.savefig(f"{name}.png")
    plt.close()


def grid(X: np.ndarray, classes: np.ndarray, ladder: np.ndarray, max_outliers: float) -> list[np.ndarray]:
    tried = (DBSCAN(eps=eps, min_samples=m).fit(X).labels_ for eps in ladder for m in range(2, 21))
    allowed = [labels for labels in tried if 1 <= labels.max() < 12 and (labels < 0).mean() < max_outliers]
    return sorted(allowed, key=lambda labels: entropy(labels, classes))


diabetes, shapes, votes = (pd.read_csv(path, keep_default_na=False) for path in sys.argv[1:])
raw, classes = diabetes.iloc[:, :8], pd.factorize(diabetes["class"])[0]
Z, points = ((raw - raw.mean()) / raw.std()).to_numpy(), raw[["glucose", "mass"]].to_numpy()
for k in (5, 6, 9):
    show(f"means{k}", KMeans(k, n_init=20, random_state=0).fit_predict(Z), points, classes)
for i, weights in enumerate([[1] * 8, [0.2, 1, 0, 0, 0, 1, 0.2, 1], [0, 1, 0, 0, 0, 1, 0, 0]]):
    show(
        f"pam{i}",
        kmedoids.fastpam1(cdist(Z, Z, "cityblock", w=weights), 6, init="build").labels.astype(int),
        points,
        classes,
    )
show("dense", grid(Z, classes, np.arange(1, 3, 0.02), 0.15)[0], points, classes)

X, classes = shapes[["x", "y"]].to_numpy(), pd.factorize(shapes["class"])[0]
for k in (8, 11):
    show(f"shapes{k}", KMeans(k, n_init=20, random_state=0).fit_predict(X), X, classes)
ranked = grid(X, classes, np.arange(5, 30, 0.1), 0.08)
show("best", ranked[0], X, classes)
show("literal", ranked[-1], X, classes)
print(
    "modes",
    entropy(
        KModes(2, init="random", n_init=10, random_state=0).fit_predict(votes.iloc[:, 1:]).astype(int),
        pd.factorize(votes.party)[0],
    ),
)

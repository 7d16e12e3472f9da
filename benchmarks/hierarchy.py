"""HDBSCAN beside fast_hdbscan and scikit-learn, as function calls."""

from collections.abc import Iterator

import numpy as np
from density import blobs
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score
from timing import Row, timed

import clusterline


def _agreement(ours: np.ndarray, theirs: np.ndarray) -> str:
    return f"ARI {adjusted_rand_score(theirs, ours):.4f}; {ours.max()} clusters against {theirs.max() + 1}"


def hdbscan() -> Iterator[Row]:
    import fast_hdbscan

    rng = np.random.default_rng(0)
    uneven = np.concatenate([10 * i + rng.normal(0, 0.05 * 3**i, (20_000, 2)) for i in range(5)])
    for work, X, size, target in [
        ("200,000 x 3", blobs(200_000, 3)[0], 15, 2),
        ("300 x 2", blobs(300, 2, 3)[0], 10, None),
        ("100,000 x 2, very uneven density", uneven, 25, None),
        ("50,000 x 3, clusters of 500 or more", blobs(50_000, 3)[0], 500, None),
        ("20,000 x 10", blobs(20_000, 10, 10)[0], 15, None),
        ("2,000 x 500", blobs(2000, 500, 5)[0], 15, None),
    ]:
        ours, labels = timed(lambda X=X, size=size: clusterline.hdbscan(X, size, size))
        peers = {}
        if X.shape[1] <= 10:  # on wide tables fast_hdbscan turns to approximate neighbours, from another package
            peers["fast_hdbscan"] = fast_hdbscan.HDBSCAN(min_cluster_size=size, min_samples=size - 1)  # not itself
        if len(X) <= 20_000:
            peers["scikit-learn"] = HDBSCAN(min_cluster_size=size, copy=True)
        for name, peer in peers.items():
            theirs, expected = timed(lambda X=X, peer=peer: peer.fit(X).labels_)
            yield Row(f"HDBSCAN, {work}", name, theirs, ours, target, _agreement(labels, expected))

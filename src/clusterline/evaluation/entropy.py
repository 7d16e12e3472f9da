"""The entropy of the classes within clusters."""

from typing import Any

import numpy as np

from clusterline.errors import InputError


def cross_table(clusters: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Counts by cluster (from 1) and class (from 0). Outliers and rows of unknown class (-1) are left out."""
    shape = (int(clusters.max(initial=0)) + 1, int(classes.max(initial=0)) + 2)
    cells = clusters.astype(np.int64) * shape[1] + classes + 1
    return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)[1:, 1:]


def row_entropies(counts: np.ndarray) -> np.ndarray:
    """The base-2 entropy of each row of counts; NaN for an empty row."""
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = counts / counts.sum(axis=1, keepdims=True)
        return np.where(shares == 0, 0, shares * np.log2(1 / shares)).sum(axis=1)


def weighted_entropy(counts: np.ndarray) -> float:
    sizes = counts.sum(axis=1)
    return float(np.nansum(row_entropies(counts) * sizes) / sizes.sum()) if sizes.any() else np.nan


def entropy(clusters: Any, classes: Any, outlier: int = 0) -> tuple[float, float]:
    """Each cluster's class entropy in bits, weighted by its size, and the outliers' share of all rows.

    Rows in cluster `outlier` are left out of the entropy, which is NaN if there are no others.
    """
    _, _, numbered, codes = _encode(clusters, classes, outlier)
    return weighted_entropy(cross_table(numbered, codes)), float((numbered == 0).mean())


def entropy_table(clusters: Any, classes: Any, outlier: int = 0) -> Any:
    """A DataFrame with each cluster's size, entropy, majority class and that class's share."""
    import pandas as pd

    names, class_names, numbered, codes = _encode(clusters, classes, outlier)
    counts = cross_table(numbered, codes)
    return pd.DataFrame(
        {
            "cluster": names,
            "size": np.bincount(numbered)[1:],
            "entropy": row_entropies(counts),
            "majority_class": class_names[counts.argmax(axis=1)],
            "majority_share": counts.max(axis=1) / np.maximum(counts.sum(axis=1), 1),
        }
    )


def class_codes(classes: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's class from 0, -1 for None or NaN, and the classes' names."""
    if np.shape(classes) != (rows,):
        raise InputError(f"classes must hold one value for each of the {rows} rows, but has shape {np.shape(classes)}.")
    if isinstance(classes, np.ndarray) and classes.dtype.kind in "biuU":  # none can be missing
        names, codes = np.unique(classes, return_inverse=True)
    else:
        import pandas as pd

        codes, names = pd.factorize(pd.Series(classes), sort=True)
    return codes, np.asarray(names)


def _encode(clusters: Any, classes: Any, outlier: int) -> tuple[np.ndarray, ...]:
    clusters = np.asarray(clusters)
    if clusters.ndim != 1 or len(clusters) == 0 or clusters.dtype.kind not in "iuf" or np.isnan(clusters).any():
        raise InputError("clusters must be a list of cluster numbers, one per row.")
    inside = clusters != outlier
    if (clusters[inside] < 0).any():
        raise InputError("clusters holds a negative label. If it marks outliers, as in scikit-learn, pass outlier=-1.")
    codes, class_names = class_codes(classes, len(clusters))
    names = np.unique(clusters[inside])
    return names, class_names, np.where(inside, np.searchsorted(names, clusters) + 1, 0), codes

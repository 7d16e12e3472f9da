"""Categories as 0/1 columns, for projections and classifiers."""

import numpy as np

MOST_LEVELS = 30


def indicators(codes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A column for each of the most common values in `known`, marking where `codes` has that value.

    A blank (NaN) takes each value's share, so that it lies with no value more than the average row does.
    """
    levels, counts = np.unique(known[~np.isnan(known)], return_counts=True)
    common = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    marks = (codes[:, None] == levels[common]).astype(float)
    marks[np.isnan(codes)] = counts[common] / max(counts.sum(), 1)
    return marks

"""Categories as 0/1 columns, for projections and classifiers."""

import numpy as np

MOST_LEVELS = 30


def indicators(codes: np.ndarray, known: np.ndarray) -> np.ndarray:
    """A column for each of the most common values in `known`, marking where `codes` has that value."""
    levels, counts = np.unique(known, return_counts=True)
    return (codes[:, None] == levels[np.argsort(-counts, kind="stable")[:MOST_LEVELS]]).astype(float)

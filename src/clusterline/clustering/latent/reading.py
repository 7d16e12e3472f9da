"""A fit's parameters, in the units and the column order of the values that were encoded."""

import numpy as np

from clusterline.clustering.latent.classes import DIAGONAL, TRACE
from clusterline.clustering.latent.fitting import Fit


def class_centres(found: Fit, values: np.ndarray, categorical: np.ndarray) -> np.ndarray:
    """(k, columns): means, and each category column's likeliest code."""
    coding, centres = found.coding, np.full((found.memberships.shape[1], values.shape[1]), np.nan)
    centres[:, coding.numbers] = coding.centre + coding.spread * found.classes.means
    others = np.setdiff1d(np.arange(values.shape[1]), coding.numbers)
    for j, (codes, chances) in class_chances(found).items():
        centres[:, j] = codes[chances.argmax(axis=1)] if categorical[j] else chances @ codes
    for j in np.setdiff1d(others, coding.categories):  # constant, or of no weight
        known = ~np.isnan(values[:, j])
        column, memberships = values[known, j], found.memberships[known].T + TRACE
        if known.any() and categorical[j]:
            centres[:, j] = [np.bincount(column.astype(int), weights).argmax() for weights in memberships]
        elif known.any():
            centres[:, j] = memberships @ column / memberships.sum(axis=1)
    return centres


def class_covariances(found: Fit) -> np.ndarray:
    """Of the columns `coding.numbers`: (k, numbers) variances if diagonal, else (k, numbers, numbers)."""
    classes, spread = found.classes, found.coding.spread
    if classes.kind == DIAGONAL:
        return (spread / classes.scales) ** 2
    factors = np.linalg.inv(classes.whiteners) * spread[:, None]
    return factors @ factors.transpose(0, 2, 1)


def class_chances(found: Fit) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Per position of a category column: its values, and (k, values) chances of each."""
    coding, chances = found.coding, {}
    for position, first, stop in zip(coding.categories, coding.offsets[:-1], coding.offsets[1:] - 1, strict=True):
        logs = found.classes.log_chances[:, first:stop] / coding.weights[position]
        chances[int(position)] = coding.levels[first:stop], np.exp(logs)
    return chances

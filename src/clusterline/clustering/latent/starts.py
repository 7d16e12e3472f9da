"""First memberships for EM."""

from collections.abc import Iterator

import numpy as np

from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.means.seeds import seed_draws, spread_seeds
from clusterline.distances.metric import MISMATCH, SQUARED, Terms
from clusterline.distances.pairwise import sums_between


def indicators(labels: np.ndarray, k: int) -> np.ndarray:
    """(k, rows) memberships from labels that count from 0. A row labelled -1 is shared out by the classes' sizes."""
    memberships = (labels == np.arange(k)[:, None]).astype(float)
    if (unplaced := labels < 0).any():
        memberships[:, unplaced] = memberships.sum(axis=1, keepdims=True) / max(1, (~unplaced).sum())
    return memberships


def random_starts(table: Encoded, k: int, starts: int, seed: int) -> Iterator[np.ndarray]:
    """(k, rows) memberships. Most are around spread-out rows; every third is noise, which favours no shape."""
    cells, rng = table.cells, np.random.default_rng(seed)
    columns = np.concatenate([np.nan_to_num(cells.numbers), cells.codes])
    kinds = np.repeat([SQUARED, MISMATCH], [len(cells.numbers), len(cells.codes)])
    terms = Terms(kinds, np.concatenate([cells.number_weights, 2 * cells.category_weights]))
    for number, draws in enumerate(seed_draws(k, starts, seed)):
        if number % 3 == 2:
            memberships = rng.random((k, len(table))) ** 3
        else:
            seeds = spread_seeds(columns, np.ones(len(table)), terms, k, draws)
            sums = sums_between(columns[:, seeds].T, columns, terms)
            memberships = np.exp(sums.min(axis=0) - sums)
        yield memberships / memberships.sum(axis=0)

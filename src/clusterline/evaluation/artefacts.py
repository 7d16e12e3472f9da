"""Two things that look like groups and are not: copied rows, and a split that repeats one column."""

from collections.abc import Iterable

import numpy as np

from clusterline.evaluation.entropy import cross_table
from clusterline.evaluation.margins import many_valued
from clusterline.features.embedding import embed
from clusterline.table.table import Table, sample_rows

ROWS = 2000
# A column is copied if it tells the cluster of this share of the rows, and no other column differs much.
COPIED, OTHERS_EXPLAINED = 0.95, 0.2
FEWEST_REPEATS, FEWEST_DISTINCT = 0.1, 20


def original_rows(features: Table) -> np.ndarray:
    """The rows that the checks count: all of them, or one of each where repeats cannot be chance.

    Equal rows are normal among ticks and ratings. They are copies where the whole table is multiplied, or where
    measurements repeat although, with the columns shuffled apart, they would hardly ever.
    """
    everyone, rng = np.arange(len(features)), np.random.default_rng(0)
    _, firsts, counts = np.unique(_row_sums(features.values.T, rng), return_index=True, return_counts=True)
    if len(firsts) > (1 - FEWEST_REPEATS) * len(features) or len(firsts) < FEWEST_DISTINCT:
        return everyone
    if np.gcd.reduce(counts) > 1:
        return np.sort(firsts)
    if not (many_valued(features.values[firsts[sample_rows(len(firsts), ROWS, 0)]]) & ~features.categorical).any():
        return everyone
    shuffled = _row_sums((rng.permutation(column) for column in features.values.T), rng)
    by_chance = len(features) - len(np.unique(shuffled))
    return np.sort(firsts) if len(features) - len(firsts) > 10 * by_chance else everyone


def _row_sums(columns: Iterable[np.ndarray], rng: np.random.Generator) -> np.ndarray:
    """Sums with random factors, which are equal only for equal rows, and far quicker to sort."""
    return np.asarray(sum(np.where(np.isnan(column), np.pi, column) * rng.normal() for column in columns))


def copied_column(features: Table, labels: np.ndarray, weights: np.ndarray) -> str | None:
    """The column of categories that alone makes these clusters, if there is one."""
    inside = np.flatnonzero(labels)
    rows = inside[sample_rows(len(inside), ROWS, 0)]
    table, groups = features.take(rows), np.unique(labels[rows], return_inverse=True)[1]
    if not (features.categorical & (weights > 0)).any() or not 0 < groups.max() < len(rows) / 2:
        return None
    explained = embed(table, weights).explained(np.eye(groups.max() + 1)[groups], len(weights))
    best = int(np.argmax(explained * features.categorical))
    if np.delete(explained, best).max(initial=0) >= OTHERS_EXPLAINED:
        return None
    codes = np.unique(np.nan_to_num(table.values[:, best], nan=-1), return_inverse=True)[1]
    counts = cross_table(codes + 1, groups)
    guessed = np.bincount(groups).max()
    told = (counts.max(axis=1).sum() - guessed) / (len(rows) - guessed)
    return features.names[best] if told >= COPIED else None

"""Ways to choose the first centres. Should two coincide, `refine` moves one to the farthest row."""

import numpy as np

from clusterline.clustering.distinct import first_distinct
from clusterline.clustering.prototypes.blocks import Blocks
from clusterline.distances.metric import Terms
from clusterline.distances.pairwise import by_column, sums_between


def random_rows(blocks: Blocks, terms: Terms, k: int, rng: np.random.Generator) -> np.ndarray:
    """k distinct rows at random."""
    draws = 2 * k
    while True:
        rows = blocks.take(rng.choice(blocks.rows, min(draws, blocks.rows), replace=False))
        distinct = first_distinct(rows[:, terms.weights > 0])
        if len(distinct) >= k or draws >= blocks.rows:
            return rows[distinct[:k]]
        draws *= 8


def spread(blocks: Blocks, terms: Terms, k: int, rng: np.random.Generator) -> np.ndarray:
    """Greedy k-means++ on a sample: rows far from the centres so far are the likeliest next ones."""
    rows = blocks.take(rng.choice(blocks.rows, min(blocks.rows, 1000 + 20 * k), replace=False))
    columns = by_column(rows)
    chosen = [0]
    gaps = sums_between(rows[:1], columns, terms)[0]
    for _ in range(k - 1):
        # Mismatches are squared so that they favour far rows as much as squared differences do.
        odds = np.cumsum(gaps if terms.kinds.any() else gaps * gaps)
        tried = np.searchsorted(odds, rng.random(4 + int(np.log(k))) * odds[-1])
        outcomes = np.minimum(gaps, sums_between(rows[tried], columns, terms))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(tried[best])
        gaps = outcomes[best]
    return rows[chosen]


def huang(blocks: Blocks, terms: Terms, k: int, rng: np.random.Generator) -> np.ndarray:
    """Huang's start: draw each value by its frequency, then move each draw to the nearest row not yet taken."""
    width = len(blocks.levels)
    chosen, taken = [], np.zeros(blocks.rows, bool)
    for _ in range(k):
        draw = blocks.take(rng.integers(blocks.rows, size=width)).diagonal()
        chosen.append(np.where(taken, np.inf, _mismatches(blocks, terms, draw)).argmin())
        taken |= _mismatches(blocks, terms, blocks.take(chosen[-1])) == 0
    return blocks.take(np.array(chosen))


def cao(blocks: Blocks, terms: Terms, k: int, rng: np.random.Generator) -> np.ndarray:
    """Cao's start, which uses no randomness: rows that are both typical and far from those chosen."""
    density = np.zeros(blocks.rows)
    for j, weight in enumerate(terms.weights):
        counts = np.bincount(blocks.column(j))
        if blocks.blank[j]:
            counts[-1] = 0
        density += weight * counts[blocks.column(j)]
    chosen, gaps = [density.argmax()], np.full(blocks.rows, np.inf)
    for _ in range(k - 1):
        gaps = np.minimum(gaps, _mismatches(blocks, terms, blocks.take(chosen[-1])))
        chosen.append((density * gaps).argmax())
    return blocks.take(np.array(chosen))


def _mismatches(blocks: Blocks, terms: Terms, row: np.ndarray) -> np.ndarray:
    cells = blocks.cells.swapaxes(1, 2)
    differ = (cells != row) & blocks.known(cells) if blocks.blank.any() else cells != row
    return np.einsum("bij,j->bi", differ, terms.weights).reshape(-1)[: blocks.rows]


STARTS = {"random": random_rows, "spread": spread, "huang": huang, "cao": cao}

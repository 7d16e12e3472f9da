"""Look for the highest hill of the likelihood: from fresh starts, then from changes to the best of them."""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.latent.classes import DIAGONAL
from clusterline.clustering.latent.climbing import MOST_ROUNDS, Climb
from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.latent.starts import Starts

# Gains in log-likelihood per row at which a start stops: at first, and if it is then within CLOSE of the best.
ROUGH, FAIR = 1e-4, 1e-6
CLOSE = 1.0
# On a table this small, near rivals are many and starts are cheap, so more come between the changes.
SMALL = 1000
# A chance that reaches 0 stays there, so some of the starts smooth categories by this many rows at first.
FIRST_SMOOTHING, FIRST_ROUNDS, SMOOTHED_SHARE = 2.0, 12, 0.4


class Effort(NamedTuple):
    starts: int
    changes: int  # tried only if the starts disagree
    seed: int
    smoothing: float
    tolerance: float


def highest(table: Encoded, k: int, kind: int, effort: Effort, simpler: Climb | None = None) -> Climb:
    """The best fit under a `simpler` covariance is one more start."""
    rng, source = np.random.default_rng(effort.seed), Starts(table)
    may_smooth = kind == DIAGONAL and len(table.cells.codes) > 0 and effort.smoothing < FIRST_SMOOTHING
    heights: list[float] = []

    def better(best: Climb | None, memberships: np.ndarray) -> Climb:
        smoothed = may_smooth and rng.random() < SMOOTHED_SHARE
        rival = Climb.from_memberships(table, memberships, kind, FIRST_SMOOTHING if smoothed else effort.smoothing)
        if smoothed:
            rival.ascend(FIRST_ROUNDS, 10 * ROUGH)
            rival.smoothing = effort.smoothing
        rival.ascend(MOST_ROUNDS, ROUGH)
        if effort.tolerance < ROUGH and (best is None or rival.height > best.height - CLOSE):
            rival.ascend(MOST_ROUNDS, max(FAIR, effort.tolerance))
        heights.append(rival.height)
        return rival if best is None or rival.height > best.height else best

    best = better(None, source.fresh(0, k, rng) if k > 1 else np.ones((1, len(table))))
    if k == 1:
        return best
    if simpler is not None:
        best = better(best, simpler.place()[0].T)
    for number in range(1, effort.starts):
        best = better(best, source.fresh(number, k, rng))
    same = max(ROUGH, effort.tolerance) * len(table)
    if len(heights) < 3 or min(heights) < best.height - same:
        for number in range(effort.changes):
            best = better(best, source.changed(number, best, rng))
            if number % 2 and len(table) <= SMALL:
                best = better(best, source.fresh(effort.starts + number // 2, k, rng))
    return best

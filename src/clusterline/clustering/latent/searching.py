"""Look for the highest hill of the likelihood: from fresh starts, then from changes to the best of them."""

from itertools import chain

import numpy as np

from clusterline.clustering.latent.classes import DIAGONAL
from clusterline.clustering.latent.climbing import MOST_ROUNDS, Climb
from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.latent.starts import Starts

# The gain in log-likelihood per row below which a start has shown its worth.
ROUGH = 1e-4
# A chance that reaches 0 stays there, so categories are smoothed by this many rows in the first rounds.
FIRST_SMOOTHING, FIRST_ROUNDS = 2.0, 12


def highest(
    table: Encoded, k: int, kind: int, starts: int, changes: int, seed: int, smoothing: float, simpler: Climb | None
) -> Climb:
    """The best fit of a `simpler` covariance is one more start.

    The changes are left out if half of the starts, and at least three, reach the same height.
    """
    rng, source = np.random.default_rng(seed), Starts(table)
    softened = kind == DIAGONAL and len(table.cells.codes) > 0 and smoothing < FIRST_SMOOTHING

    def climbed(memberships: np.ndarray) -> Climb:
        climb = Climb.from_memberships(table, memberships, kind, FIRST_SMOOTHING if softened else smoothing)
        if softened:
            climb.ascend(FIRST_ROUNDS, 10 * ROUGH)
            climb.smoothing = smoothing
        climb.ascend(MOST_ROUNDS, ROUGH)
        return climb

    firsts = chain(
        (source.fresh(number, k, rng) for number in range(starts if k > 1 else 1)),
        [simpler.place()[0].T] if simpler else [],
    )
    best = climbed(next(firsts))
    heights = [best.height]
    for memberships in firsts:
        rival = climbed(memberships)
        heights.append(rival.height)
        best = rival if rival.height > best.height else best
    if k == 1 or np.count_nonzero(np.array(heights) > best.height - ROUGH * len(table)) >= max(3, starts / 2):
        return best
    for number in range(changes):
        rival = climbed(source.changed(number, best, rng))
        best = rival if rival.height > best.height else best
    return best

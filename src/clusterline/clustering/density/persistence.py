"""The heuristic that stands in for entropy when there are no classes.

A good clustering outlasts changes of eps, really divides the rows, and leaves few out:

    score = margin * balance * coverage ** 2

`margin` is how far log(eps) can move, either way, before the balance (the entropy of the cluster
sizes) changes by more than DRIFT. `benchmarks/quality.py` measures it beside simpler rules.
"""

import numpy as np

from clusterline.clustering.density.sweep import States

DRIFT = 0.1  # bits
STEPS, MOST_CANDIDATES = 600, 150


def candidates(times: np.ndarray, allowed: np.ndarray) -> np.ndarray:
    """Times inside allowed intervals: evenly spread over their logarithm, plus the middles of some narrow ones."""
    edges = _log_edges(times)
    kept = np.flatnonzero(allowed)
    some = kept[:: 1 + len(kept) // 20]
    even = np.linspace(edges[kept[0]], edges[kept[-1] + 1], MOST_CANDIDATES)[1:-1]
    tried = np.exp(np.union1d(even, (edges[some] + edges[some + 1]) / 2))
    return tried[allowed[np.searchsorted(times, tried, "right") - 1]]


def persistence_scores(intervals: States, tried: np.ndarray, rows: int) -> np.ndarray:
    """The score of the clustering at each of the sorted times `tried`."""
    at = np.log(np.maximum(tried, 1e-300))
    reach = max(2.0, (at[-1] - at[0]) / 2)
    ladder = np.linspace(max(at[0] - reach, min(at[0], _log_edges(intervals.times)[0])), at[-1] + reach, STEPS)
    here, along = (np.maximum(np.searchsorted(intervals.times, t, "right") - 1, 0) for t in (tried, np.exp(ladder)))
    changed = ~(np.abs(intervals.balance[along] - intervals.balance[here, None]) <= DRIFT)
    changed[:, [0, -1]] = True
    margin = np.where(changed, np.abs(ladder - at[:, None]), np.inf).min(axis=1)
    return margin * intervals.balance[here] * (1 - intervals.outliers[here] / rows) ** 2


def _log_edges(times: np.ndarray) -> np.ndarray:
    """The ends of the intervals, with finite stand-ins for 0 and infinity."""
    positive = np.log(times[times > 0]) if times[-1] > 0 else np.zeros(1)
    return np.concatenate([[positive[0] - 1] if times[0] == 0 else [], positive, [positive[-1] + 1]])

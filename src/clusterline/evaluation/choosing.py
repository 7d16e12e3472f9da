"""Recommend a k from a sweep, with the reason. Classes play no part in it."""

from collections.abc import Sequence

import numpy as np

# Silhouettes favour lumping near clusters together. A sharp bend in the cost at a larger k shows that.
BEND, SILHOUETTE_SHARE = 2.5, 0.75
AT_THE_EDGE = "; it is also the largest k tried, so a wider range may do better"


def recommend(ks: Sequence[int], silhouettes: Sequence[float], costs: Sequence[float]) -> tuple[int, str]:
    """The place of the recommended k in the rising `ks`, and why."""
    if np.isnan(silhouettes).all():
        return 0, "no k in the sweep has a silhouette"
    best = int(np.nanargmax(np.round(silhouettes, 9)))
    gains = -np.diff(costs) / np.diff(ks)
    for i in range(len(ks) - 2, best, -1):
        later = max(gains[i:].max(), 1e-3 * gains.max())
        close = silhouettes[i] >= SILHOUETTE_SHARE * silhouettes[best]
        if close and ks[i + 1] - ks[i - 1] == 2 and gains[i - 1] >= BEND * later > 0:
            return i, (
                f"the cost bends there: that cluster saves at least {np.floor(10 * gains[i - 1] / later) / 10:g} times "
                f"as much as any further one, and its silhouette ({silhouettes[i]:.2f}) is near the highest "
                f"({silhouettes[best]:.2f}, at k = {ks[best]})"
            )
    edge = AT_THE_EDGE if best == len(ks) - 1 and costs[best] > 0 else ""
    return best, f"it has the highest silhouette ({silhouettes[best]:.2f}){edge}"


def recommend_by_bic(ks: Sequence[int], bics: Sequence[float]) -> tuple[int, str]:
    """The same, for two or more models that each have a likelihood."""
    best, second = np.argsort(np.round(bics, 6), kind="stable")[:2].tolist()
    edge = AT_THE_EDGE if best == len(ks) - 1 else ""
    return best, f"it has the lowest BIC ({bics[best]:,.1f}, against {bics[second]:,.1f} at k = {ks[second]}){edge}"

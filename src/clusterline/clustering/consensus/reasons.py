"""Why `auto` returned what it did, in sentences for the report."""

from collections.abc import Mapping

import numpy as np

from clusterline.clustering.consensus.choice import Merit
from clusterline.clustering.consensus.rule import Origin
from clusterline.errors import counted


def reason(origin: Origin, k: int, merits: Mapping[int, Merit], methods: int) -> str:
    ks = sorted(merits)
    tried = f"with {ks[0]}" if len(ks) == 1 else f"with {ks[0]} to {ks[-1]}"
    opening = f"{methods} methods were each tried {tried} clusters."
    if origin == "density":
        return (
            f"{opening} They cut through dense regions or missed gaps, so the result comes from a search for dense "
            "regions of any shape, which found empty space between these."
        )
    if origin == "mixture":
        return (
            f"{opening} Their joint answer only sliced one cloud of rows. A model that allows for the columns rising "
            "and falling together found clear groups across that trend, so its answer is used."
        )
    if len(ks) == 1:
        return f"{opening} This is the grouping on which they agree most."
    best = max(merits, key=lambda other: merits[other].total)
    basis = "on how far apart the clusters lie, how far the methods agree and how even the sizes are"
    if best != k:
        return f"{opening} Several numbers scored about alike {basis}; the grouping with {k} is closest to them all."
    rival = max((other for other in ks if other != k), key=lambda other: merits[other].total)
    edge = " It is the most that was tried, so more may do better." if k == ks[-1] else ""
    return f"{opening} Their joint answer with {k} scored best {basis}; {rival} came next.{edge}"


def noise_note(given: np.ndarray, kept: np.ndarray) -> list[str]:
    dropped = int(np.count_nonzero(given) - np.count_nonzero(kept))
    columns = counted(int(np.count_nonzero(given)), "column")
    return [f"{dropped:,} of the {columns} showed little sign of groups, and played no part."] if dropped else []

"""Why `auto` returned what it did, in sentences for the report."""

from collections.abc import Mapping

import numpy as np

from clusterline.clustering.consensus.choice import Merit
from clusterline.clustering.consensus.rule import Origin
from clusterline.errors import counted


def reason(origin: Origin, k: int, kept: int, merits: Mapping[int, Merit], methods: int) -> str:
    """The choice was for `k` clusters, of which the rule that places rows `kept` this many."""
    ks = sorted(merits)
    tried = str(ks[0]) if len(ks) == 1 else f"{ks[0]} to {ks[-1]}"
    parts = [
        f"The rows were grouped by {methods} different methods, into {tried} clusters.",
        _choice(origin, k, merits),
    ]
    if origin != "density" and kept < k:
        parts.append(f"Of those {k}, {kept} remain: the rest were too small, or too like another, to place rows by.")
    return " ".join(parts)


def _choice(origin: Origin, k: int, merits: Mapping[int, Merit]) -> str:
    if origin == "density":
        return (
            "They cut through dense regions or missed gaps, so the result comes from a search for dense regions of "
            "any shape, which found empty space between these."
        )
    if origin == "mixture":
        return (
            "Their joint answer only sliced one cloud of rows. A model that allows for the columns rising and "
            f"falling together found {k} clear groups across that trend, so its answer is used."
        )
    if len(merits) == 1:
        return "This is the grouping on which they agree most."
    basis = "how far apart the clusters lie, how far the methods agree and how even the sizes are"
    best, rival, *_ = sorted(merits, key=lambda other: -merits[other].total)
    if best != k:
        return f"Judged by {basis}, several numbers of clusters did about as well, and {k} is closest to them all."
    edge = " No more were tried, and more may do better." if k == max(merits) else ""
    return f"Judged by {basis}, {k} clusters did best, and {rival} clusters came next.{edge}"


def noise_note(given: np.ndarray, kept: np.ndarray) -> list[str]:
    dropped = int(np.count_nonzero(given) - np.count_nonzero(kept))
    columns = counted(int(np.count_nonzero(given)), "column")
    return [f"{dropped:,} of the {columns} showed little sign of groups, and played no part."] if dropped else []

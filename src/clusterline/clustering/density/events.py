"""For one MinPts, every value of eps at which the clustering can change, in order.

An event (p, q) has one of three meanings: p becomes a core and joins the cores in its reach (q is p),
two cores meet, or the core q reaches p before p is a core.
Times are sums of terms, so eps squared for the Euclidean distance.
"""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.density.spanning_tree import Edges
from clusterline.compiled import kernel
from clusterline.distances.neighbours import Neighbours


class Events(NamedTuple):
    times: np.ndarray
    points: np.ndarray  # (events, 2)
    core: np.ndarray  # per point, the time at which it becomes a core


def list_events(neighbours: Neighbours, edges: Edges, min_points: int) -> Events:
    core = neighbours.sums[:, min_points - 1].copy()
    room = neighbours.sums.size + 2 * len(core) + 1
    times, points = np.empty(room), np.empty((room, 2), np.int32)
    count = _list(neighbours, edges, core, times, points)
    order = np.argsort(times[:count])
    return Events(times[order], np.take(points, order, axis=0), core)


@kernel
def _list(neighbours: Neighbours, edges: Edges, core: np.ndarray, times: np.ndarray, points: np.ndarray) -> int:
    count = 0
    for p in range(len(core)):
        times[count], points[count, 0], points[count, 1] = core[p], p, p
        count += 1
        for i in range(neighbours.sums.shape[1]):
            q, apart = neighbours.points[p, i], neighbours.sums[p, i]
            # Two cores meet in the later one's own event, unless they are too far apart by then.
            meet_later = apart >= max(core[p], core[q]) and (p < q or apart >= neighbours.sums[q, -1])
            times[count], points[count, 0], points[count, 1] = max(apart, core[q]), p, q
            count += meet_later or max(apart, core[q]) < core[p]
    for e in range(len(edges.sums)):
        a, b = edges.a[e], edges.b[e]
        times[count], points[count, 0], points[count, 1] = max(edges.sums[e], max(core[a], core[b])), a, b
        count += 1
    return count

"""The best DBSCAN setting over every eps. docs/methods.md explains why this is exact."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clusterline.clustering.density.decimals import shortest_decimal
from clusterline.clustering.density.events import list_events
from clusterline.clustering.density.persistence import candidates, persistence_scores
from clusterline.clustering.density.spanning_tree import spanning_tree
from clusterline.clustering.density.sweep import Limits, States, sweep
from clusterline.distances.metric import Distance
from clusterline.distances.neighbours import nearest_neighbours
from clusterline.distances.tree import Tree
from clusterline.errors import NoClusteringError, counted
from clusterline.machine import on_threads, require_memory, thread_count

# On rounded data, equal distances differ in their last bits. Events this close count as one.
TOLERANCE = 1e-9
MAP_STEPS = 200


class Setting(NamedTuple):
    """Settings compare in this order, and the lowest wins."""

    score: float
    clusters: int
    outliers: int
    min_points: int
    low: float
    high: float
    entropy: float


@dataclass(frozen=True)
class Outcome:
    eps: float
    best: Setting
    seen: dict[str, np.ndarray]  # the clustering at each MinPts on a ladder of eps, or on the user's grid
    core_distances: np.ndarray  # at the winning MinPts, sorted


def search(
    tree: Tree,
    distance: Distance,
    classes: np.ndarray,
    min_points: Sequence[int],
    clusters: tuple[int, int],
    max_outliers: float,
    objective: str,
    grid: Sequence[float] | None,
) -> Outcome:
    """Memory is linear in rows times the largest MinPts. Classes go by row, with -1 for unknown."""
    rows = len(tree.rows)
    sizes = sorted({int(m) for m in min_points if m <= rows})
    if not sizes:
        raise NoClusteringError(f"min_points starts at {min(min_points)}, but there are only {rows} rows.")
    require_memory(
        rows * (12 * sizes[-1] + thread_count() * (50 * sizes[-1] + 4 * int(classes.max()))),
        f"A search of {rows:,} rows and {classes.max() + 1:,} classes up to MinPts {sizes[-1]}",
        "Lower the top of min_points, or use a label with fewer classes.",
    )
    limits = Limits(int(clusters[0]), int(clusters[1]), int((np.arange(rows + 1) / rows < max_outliers).sum()) - 1)
    neighbours = nearest_neighbours(tree, sizes[-1])
    edges = spanning_tree(tree, neighbours)
    ladder = np.unique(np.array(grid, float)) if grid else _ladder(distance, neighbours.sums, edges.sums)
    classes, tolerance = classes[tree.rows], TOLERANCE * (2 if distance.rooted else 1)

    def visit(m: int) -> tuple[Setting | None, tuple, States]:
        events = list_events(neighbours, edges, m)
        intervals, probed = sweep(events, neighbours, tree.rows, classes, limits, distance.to_sum(ladder), tolerance)
        states = probed if grid else intervals
        starts = ladder if grid else distance.from_sum(intervals.times)
        ends = ladder if grid else np.append(starts[1:], np.inf)
        allowed = limits.allow(states) & (np.isfinite(states.entropy) | (objective == "persistence"))
        if not allowed.any():
            return None, _nearest_miss(states, limits, starts, m), probed
        places = np.flatnonzero(allowed)
        if objective == "persistence":
            tried = states.times[places] if grid else candidates(states.times, allowed)
            places = places if grid else np.searchsorted(states.times, tried, "right") - 1
            scores = -persistence_scores(intervals, tried, rows).round(9)
        else:
            scores = states.entropy[places] * (1 if objective == "min_entropy" else -1)
        places = places[scores == scores.min()]
        widths = ends[places] - starts[places]
        i = places[np.lexsort((-widths, states.outliers[places], states.clusters[places]))[0]]
        found = (int(states.clusters[i]), int(states.outliers[i]), m, float(starts[i]), float(ends[i]))
        return Setting(scores.min(), *found, float(states.entropy[i])), (), probed

    winners, misses, probes = zip(*on_threads(visit, sizes, 50 * neighbours.sums.size), strict=True)
    if not any(winners):
        *_, count, outliers, m, eps = min(misses)
        raise NoClusteringError(
            f"No setting gives {clusters[0]} to {clusters[1]} clusters with under {max_outliers * 100:g}% outliers. "
            f"The nearest miss is {counted(count, 'cluster')} with {outliers / rows:.1%} outliers, at MinPts {m} and "
            f"eps about {eps:.4g}. Raise max_outliers or widen clusters."
        )
    best = min(winner for winner in winners if winner)
    events = list_events(neighbours, edges, best.min_points)
    eps = best.low if grid else shortest_decimal(best.low, best.high, distance.from_sum(events.times), TOLERANCE)
    seen = States(*(np.concatenate(parts) for parts in zip(*probes, strict=True)))
    table = {
        "min_points": np.repeat(sizes, len(ladder)),
        "eps": np.tile(ladder, len(sizes)),
        "clusters": seen.clusters,
        "outlier_share": seen.outliers / rows,
        "entropy": seen.entropy,
        "allowed": limits.allow(seen),
    }
    return Outcome(eps, best, table, np.sort(distance.from_sum(events.core)))


def _ladder(distance: Distance, neighbour_sums: np.ndarray, edge_sums: np.ndarray) -> np.ndarray:
    """Values of eps for the map: from where many rows are alone to where all are one cluster."""
    gaps = distance.from_sum(edge_sums[edge_sums > 0])
    if len(gaps) == 0:
        return np.array([0.5, 1.0])
    top = max(gaps.max(), distance.from_sum(neighbour_sums[:, -1].max()))
    return np.unique([float(f"{eps:.4g}") for eps in np.geomspace(np.quantile(gaps, 0.1) / 3, top * 1.1, MAP_STEPS)])


def _nearest_miss(states: States, limits: Limits, starts: np.ndarray, m: int) -> tuple:
    """The state nearest to the allowed number of clusters, and among those the one with the fewest outliers."""
    off = np.maximum(0, np.maximum(limits.fewest - states.clusters, states.clusters - limits.most))
    i = np.lexsort((states.outliers, off))[0]
    return off[i], states.outliers[i], int(states.clusters[i]), int(states.outliers[i]), m, starts[i]

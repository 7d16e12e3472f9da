"""Ward's hierarchical clustering, on SciPy. One tree serves every k, so the clusterings of a sweep nest."""

from collections.abc import Iterator

import numpy as np

from clusterline.clustering.distinct import first_distinct, require_distinct, with_distinct
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.clustering.rules import NearestRule
from clusterline.distances.donors import completed
from clusterline.distances.metric import MISMATCH, Distance, has_blanks, make_distance
from clusterline.distances.pairwise import by_column, nearest, sums_between
from clusterline.errors import NoClusteringError
from clusterline.machine import require_memory
from clusterline.settings.runs import WardRun
from clusterline.table.table import Table, sample_rows

# The rows outside a sampled tree join the nearest of this many small branches.
TWIGS = 256
LEAVES_SHOWN = 30


def distance_for(features: Table, settings: WardRun) -> Distance:
    return make_distance("prototype", features, settings.weights, settings.gamma)


def sweep(features: Table, settings: WardRun, ks: list[int], seed: int = 0) -> Iterator[Model]:
    """A model per k. Up to `tree_rows` complete rows get SciPy's clusters, in 8 bytes per pair.

    Other rows go to their nearest anchor, which is a complete row of the tree or else a twig's centre.
    """
    distance, values = distance_for(features, settings), features.values
    require_distinct(values.__getitem__, len(values), distance.used, ks[0])
    rows = sample_rows(len(values), max(settings.tree_rows, 2 * max(ks)), seed)
    rows = with_distinct(rows, values, distance.used, max(ks))
    sampled = len(rows) < len(values)
    merges = _merges(completed(values[rows], distance), distance)
    anchors, leaves = _anchors(values[rows], merges, distance, sampled, max(ks))
    every_row_is_an_anchor = not sampled and not has_blanks(values)
    placed = rows if every_row_is_an_anchor else leaves[nearest(values, anchors, distance)[0]]
    notes = []
    if sampled:
        notes.append(
            f"Approximate: the tree is of a sample of {len(rows):,} rows, because the table has more than tree_rows "
            f"({settings.tree_rows:,}). Every row went to its nearest branch."
        )
    for k in ks:
        require_distinct(values.__getitem__, len(values), distance.used, k)
        groups = np.unique(_cut(merges, k), return_inverse=True)[1]
        labels, numbers = number_clusters(groups[placed], k)
        if labels.max() < k:
            raise NoClusteringError(f"k is {k}, but some branches differ only by their blanks. Choose a smaller k.")
        centres = centres_of(values, labels, distance)
        yield Model(
            labels,
            _sum_of_squares(values, labels, centres, distance),
            centres,
            distance,
            NearestRule(distance, anchors, groups[leaves], numbers),
            Details(centre="mean", approximate=sampled, notes=notes),
            tables={"tree": _crown(merges, k, numbers[groups])},
        )


def _merges(values: np.ndarray, distance: Distance) -> np.ndarray:
    """SciPy's linkage matrix. A mismatch is a squared distance between two corners, so Ward's formula holds."""
    from scipy.cluster.hierarchy import linkage  # here, because a saved model does not need it

    count = len(values)
    if count < 2:
        return np.empty((0, 4))
    require_memory(8 * count**2, f"Ward's tree of {count:,} rows", "Lower tree_rows.")
    pairs, filled, step = np.empty(count * (count - 1) // 2), 0, 256
    for first in range(0, count, step):
        block = sums_between(values[first : first + step], by_column(values[first:]), distance.terms)
        for place, sums in enumerate(block):
            later = sums[place + 1 :]
            np.sqrt(later, out=pairs[filled : filled + len(later)])
            filled += len(later)
    return linkage(pairs, "ward")


def _cut(merges: np.ndarray, k: int) -> np.ndarray:
    """Each row's node when k branches are left. SciPy's `fcluster` gives fewer than k if heights tie."""
    count = len(merges) + 1
    top = np.arange(2 * count - 1)
    top[merges[: count - k, :2].astype(int)] = np.arange(count, 2 * count - k)[:, None]
    while ((higher := top[top]) != top).any():
        top = higher
    return top[:count]


def _anchors(
    values: np.ndarray, merges: np.ndarray, distance: Distance, sampled: bool, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The points that place rows, and for each a row of the tree that lies in the same branch."""
    if not sampled and not has_blanks(values):
        distinct = first_distinct(values)
        return values[distinct], distinct
    count = min(len(values), max(k, min(TWIGS, len(values) // 10)))
    _, leaves, twigs = np.unique(_cut(merges, count), return_index=True, return_inverse=True)
    centres = centres_of(values, twigs + 1, distance)
    # An anchor with blanks would draw in rows by luck. Each takes them from the nearest branch above it.
    while count > 1 and has_blanks(centres):
        count //= 2
        branches = np.unique(_cut(merges, count), return_inverse=True)[1]
        centres = np.where(np.isnan(centres), centres_of(values, branches + 1, distance)[branches[leaves]], centres)
    if sampled:
        return centres, leaves
    complete = np.flatnonzero(~np.isnan(values[:, distance.used]).any(axis=1))
    return np.concatenate([values[complete], centres]), np.concatenate([complete, leaves])


def _sum_of_squares(values: np.ndarray, labels: np.ndarray, centres: np.ndarray, distance: Distance) -> float:
    """What Ward keeps low: the squared distances to the clusters' means, over the cells that are not blank."""
    total = 0.0
    for j in np.flatnonzero(distance.used):
        known = ~np.isnan(values[:, j])
        column, owners = values[known, j], labels[known] - 1
        if distance.terms.kinds[j] == MISMATCH:
            cells, counts = np.unique(column.astype(np.int64) * len(centres) + owners, return_counts=True)
            squares = (counts * (1 - counts / np.bincount(owners)[cells % len(centres)])).sum() / 2
        else:
            squares = ((column - centres[owners, j]) ** 2).sum()
        total += distance.terms.weights[j] * squares
    return float(total)


def _crown(merges: np.ndarray, k: int, labels: np.ndarray) -> dict[str, np.ndarray]:
    """The top of the tree, a line per branch, numbered from the root. Cluster 0 marks a branch above the cut."""
    count = len(merges) + 1
    shown = min(count, max(LEAVES_SHOWN, k))
    tips, first, sizes = np.unique(_cut(merges, shown), return_index=True, return_counts=True)
    forks = np.arange(2 * count - shown, 2 * count - 1)
    nodes = np.concatenate([tips, forks])
    parent, height = np.full(len(nodes), len(nodes)), np.zeros(len(nodes))
    rows, cluster = np.append(sizes, np.zeros_like(forks)), np.append(labels[first], np.zeros_like(forks))
    for place, (*children, level, size) in enumerate(merges[forks - count], shown):
        left, right = np.searchsorted(nodes, children)
        parent[[left, right]], height[place], rows[place] = place, level, size
        cluster[place] = cluster[left] if cluster[left] == cluster[right] else 0
    return {
        "branch": np.arange(1, len(nodes) + 1),
        "parent": len(nodes) - parent[::-1],
        "height": height[::-1],
        "rows": rows[::-1],
        "cluster": cluster[::-1],
    }

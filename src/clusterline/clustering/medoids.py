"""PAM's BUILD and SWAP on a matrix of distances, breaking ties as R's `cluster::pam` does.

`matrix[m]` holds the distances from m, as a medoid, to every row. It need not be symmetric.
"""

import numpy as np

from clusterline.compiled import kernel, summing
from clusterline.machine import in_parts

# The kernels add in any order. Costs within this share of the best are added again, in R's order.
TOLERANCE = 1e-11


def build(matrix: np.ndarray, k: int) -> np.ndarray:
    """Add the row that lowers the cost most, k times. A tie goes to the last row."""
    medoids: list[int] = []
    near = np.full(len(matrix), 1.1 * matrix.max() + 1)  # R's stand-in for "no medoid yet"
    for _ in range(k):
        rows = np.delete(np.arange(len(matrix)), medoids)
        tied = rows[_lowest(_costs_with(matrix, rows, near))][::-1]
        medoids.append(tied[np.argmin([_change(near, matrix[row], near) for row in tied])])
        near = np.minimum(near, matrix[medoids[-1]])
    return np.array(medoids)


def swap(matrix: np.ndarray, medoids: np.ndarray) -> np.ndarray:
    """Make the best exchange until none helps. A tie goes to the first newcomer, then to the first medoid."""
    while True:
        medoids = np.sort(medoids)
        rows = np.delete(np.arange(len(matrix)), medoids)
        distances = np.vstack([matrix[medoids], np.full(len(matrix), np.inf)])
        owners, near, second = distances.argmin(axis=0), distances.min(axis=0), np.sort(distances, axis=0)[1]
        costs = _costs_after_swaps(matrix, rows, len(medoids), owners, near, second)
        if costs.size == 0 or costs.min() >= near.sum() * (1 - 2 * TOLERANCE):
            return medoids
        tied = np.argwhere(_lowest(costs))
        changes = [_change(near, matrix[rows[new]], np.where(owners == old, second, near)) for new, old in tied]
        newcomer, leaver = tied[np.argmin(changes)]
        medoids[leaver] = rows[newcomer]


def _lowest(costs: np.ndarray) -> np.ndarray:
    return costs <= costs.min() * (1 + TOLERANCE)


def _change(near: np.ndarray, to_newcomer: np.ndarray, to_others: np.ndarray) -> float:
    return (np.minimum(to_newcomer, to_others) - near).cumsum()[-1]  # unlike `sum`, this adds from left to right


def _costs_with(matrix: np.ndarray, rows: np.ndarray, near: np.ndarray) -> np.ndarray:
    costs = np.empty(len(rows))
    in_parts(lambda a, b: _add_each(_frozen(matrix), rows[a:b], near, costs[a:b]), len(rows), matrix.size)
    return costs


def _costs_after_swaps(
    matrix: np.ndarray, rows: np.ndarray, k: int, owners: np.ndarray, near: np.ndarray, second: np.ndarray
) -> np.ndarray:
    """(rows, k): the cost if that row took that medoid's place. All medoids share one pass (FastPAM1)."""
    order = np.argsort(owners, kind="stable").astype(np.uint32)
    ends = np.searchsorted(owners[order], np.arange(k + 1))
    costs, near_by_owner, second_by_owner = np.empty((len(rows), k)), near[order], second[order]

    def part(a: int, b: int) -> None:
        _swap_each(_frozen(matrix), rows[a:b], near, order, ends, near_by_owner, second_by_owner, costs[a:b])

    in_parts(part, len(rows), matrix.size)
    return costs


def _frozen(matrix: np.ndarray) -> np.ndarray:
    """A read-only view, so that a matrix in memory and one mapped from a file share their compiled code."""
    view = np.asarray(matrix).view()
    view.flags.writeable = False
    return view


@summing
def _cost_with(distances: np.ndarray, near: np.ndarray) -> float:
    cost = 0.0
    for i in range(len(near)):
        cost += distances[i] if distances[i] < near[i] else near[i]
    return cost


@summing
def _loss_without(distances: np.ndarray, members: np.ndarray, near: np.ndarray, second: np.ndarray) -> float:
    """What a medoid's members lose when it leaves: each goes to the newcomer or to its second nearest."""
    loss = 0.0
    for i in range(len(members)):
        offer = distances[members[i]]
        offer = offer if offer < second[i] else second[i]
        loss += offer - near[i] if offer > near[i] else 0.0
    return loss


@kernel
def _add_each(matrix: np.ndarray, rows: np.ndarray, near: np.ndarray, costs: np.ndarray) -> None:
    for place in range(len(rows)):
        costs[place] = _cost_with(matrix[rows[place]], near)


@kernel
def _swap_each(
    matrix: np.ndarray,
    rows: np.ndarray,
    near: np.ndarray,
    order: np.ndarray,
    ends: np.ndarray,
    near_by_owner: np.ndarray,
    second_by_owner: np.ndarray,
    costs: np.ndarray,
) -> None:
    for place in range(len(rows)):
        distances = matrix[rows[place]]
        kept = _cost_with(distances, near)
        for medoid in range(len(ends) - 1):
            a, b = ends[medoid], ends[medoid + 1]
            costs[place, medoid] = kept + _loss_without(distances, order[a:b], near_by_owner[a:b], second_by_owner[a:b])

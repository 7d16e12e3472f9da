"""Clusters that grow and merge, with their class counts and entropy kept up to date."""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import helper

# Places in `Tallies.totals`.
CLUSTERS, OUTLIERS, LABELLED, CLASS_BITS, SIZE_BITS, CONTESTED, UNSETTLED = range(7)


class Tallies(NamedTuple):
    parent: np.ndarray  # union-find over the cores; -1 for other points
    first_row: np.ndarray  # per root: the cluster's earliest core row
    counts: np.ndarray  # per root: each class, then the labelled rows, then all rows
    owner: np.ndarray  # per point: a core of the cluster that it is counted in, or -1
    classes: np.ndarray
    contested: np.ndarray  # a list of the border points that two clusters reach
    is_contested: np.ndarray
    contends: np.ndarray  # per root: whether it reaches a contested point
    x_log_x: np.ndarray  # in fixed point, so that a million updates add up without drift
    totals: np.ndarray


def bit_unit(points: int) -> float:
    """One bit in fixed point: as fine as 64-bit integers allow."""
    return 2.0 ** np.floor(61 - np.log2((points + 2) * np.log2(points + 2)))


def start_tallies(rows: np.ndarray, classes: np.ndarray) -> Tallies:
    """Every point an outlier. Both arrays go by tree position; a class of -1 is unknown."""
    points = len(rows)
    sizes = np.arange(points + 1)
    totals = np.zeros(7, np.int64)
    totals[OUTLIERS] = points
    return Tallies(
        parent=np.full(points, -1),
        first_row=rows.copy(),
        counts=np.zeros((points, classes.max() + 3), np.int32),
        owner=np.full(points, -1),
        classes=classes,
        contested=np.empty(points, np.int64),
        is_contested=np.zeros(points, bool),
        contends=np.zeros(points, bool),
        x_log_x=np.rint(sizes * np.log2(np.maximum(sizes, 1)) * bit_unit(points)).astype(np.int64),
        totals=totals,
    )


@helper
def add(state: Tallies, root: int, place: int, amount: int) -> None:
    """Change one count of one cluster. Entropy times rows is the sum of n log n over clusters, less over cells."""
    before = state.counts[root, place]
    state.counts[root, place] = before + amount
    change = state.x_log_x[before + amount] - state.x_log_x[before]
    last = state.counts.shape[1] - 1
    if place == last:
        state.totals[SIZE_BITS] += change
        state.totals[OUTLIERS] -= amount
    elif place == last - 1:
        state.totals[CLASS_BITS] += change
        state.totals[LABELLED] += amount
    else:
        state.totals[CLASS_BITS] -= change


@helper
def count_point(state: Tallies, root: int, point: int, amount: int) -> None:
    last = state.counts.shape[1] - 1
    add(state, root, last, amount)
    if state.classes[point] >= 0:
        add(state, root, last - 1, amount)
        add(state, root, state.classes[point], amount)


@helper
def merge(state: Tallies, a: int, b: int) -> None:
    """Merge two roots into the one with the earlier first row."""
    if state.first_row[b] < state.first_row[a]:
        a, b = b, a
    for place in range(state.counts.shape[1]):
        amount = np.int64(state.counts[b, place])
        if amount:
            add(state, b, place, -amount)
            add(state, a, place, amount)
    state.parent[b] = a
    state.totals[CLUSTERS] -= 1
    if state.contends[b]:  # its claims now carry an earlier row
        state.contends[a] = True
        state.totals[UNSETTLED] = 1

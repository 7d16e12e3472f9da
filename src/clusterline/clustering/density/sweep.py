"""Raise eps through the events of one MinPts, and record each clustering on the way."""

from typing import NamedTuple

import numpy as np

from clusterline.clustering.density.events import Events
from clusterline.clustering.density.tallies import (
    CLASS_BITS,
    CLUSTERS,
    CONTESTED,
    LABELLED,
    OUTLIERS,
    SIZE_BITS,
    UNSETTLED,
    Tallies,
    bit_unit,
    count_point,
    merge,
    start_tallies,
)
from clusterline.clustering.density.union_find import find
from clusterline.compiled import helper, kernel
from clusterline.distances.neighbours import Neighbours


class States(NamedTuple):
    """Clusterings in order of eps. Each holds from its time until the next one's."""

    times: np.ndarray
    clusters: np.ndarray
    outliers: np.ndarray
    entropy: np.ndarray  # of the classes, rounded to 1e-9; NaN where undefined or not needed
    balance: np.ndarray  # entropy of the cluster sizes


class Limits(NamedTuple):
    fewest: int
    most: int
    outliers: int  # at most this many

    def allow(self, states: States) -> np.ndarray:
        return (states.clusters >= self.fewest) & (states.clusters <= self.most) & (states.outliers <= self.outliers)


def sweep(
    events: Events,
    neighbours: Neighbours,
    rows: np.ndarray,
    classes: np.ndarray,
    limits: Limits,
    probes: np.ndarray,
    tolerance: float,
) -> tuple[States, States]:
    """The clustering in every interval between events, and at each of the sorted `probes` exactly.

    Events within a relative `tolerance` count as one. Intervals outside the limits get no entropy.
    """
    intervals, probed = (
        States(np.empty(size), np.empty(size, np.int64), np.empty(size, np.int64), np.empty(size), np.empty(size))
        for size in (len(events.times) + 1, len(probes))
    )
    state = start_tallies(rows, classes)
    count = _sweep(events, neighbours, state, limits, probes, tolerance, bit_unit(len(rows)), intervals, probed)
    return States(*(part[:count].copy() for part in intervals)), probed


@helper
def _move(state: Tallies, point: int, root: int) -> None:
    if state.owner[point] >= 0:
        count_point(state, find(state.parent, state.owner[point]), point, np.int64(-1))
    state.owner[point] = root
    count_point(state, root, point, np.int64(1))


@helper
def _apply(state: Tallies, events: Events, neighbours: Neighbours, event: int) -> None:
    p, q, now = np.int64(events.points[event, 0]), np.int64(events.points[event, 1]), events.times[event]
    # Events of one time come in any order, so each makes the cores that it needs.
    for point in (p, q):
        if state.parent[point] < 0 and events.core[point] <= now:
            state.parent[point] = point
            state.totals[CLUSTERS] += 1
            _move(state, point, point)
    if state.parent[p] >= 0:
        for i in range(neighbours.sums.shape[1] if p == q else 1):
            if p == q and neighbours.sums[p, i] > now:
                break
            other = np.int64(neighbours.points[p, i]) if p == q else q
            if state.parent[other] >= 0 and find(state.parent, p) != find(state.parent, other):
                merge(state, find(state.parent, p), find(state.parent, other))
    elif state.owner[p] < 0:
        _move(state, p, find(state.parent, q))
    elif find(state.parent, state.owner[p]) != find(state.parent, q):
        state.totals[UNSETTLED] = 1
        if not state.is_contested[p]:
            state.is_contested[p] = True
            state.contested[state.totals[CONTESTED]] = p
            state.totals[CONTESTED] += 1


@helper
def _settle(state: Tallies, events: Events, neighbours: Neighbours, now: float) -> None:
    """Give each contested border point to the cluster whose first core row comes earliest."""
    kept = 0
    for point in state.contested[: state.totals[CONTESTED]]:
        best, rivals = find(state.parent, state.owner[point]), False
        for i in range(neighbours.sums.shape[1] if state.parent[point] < 0 else 0):
            other = np.int64(neighbours.points[point, i])
            if max(neighbours.sums[point, i], events.core[other]) <= now:
                root = find(state.parent, other)
                state.contends[root] = True
                rivals |= root != best
                best = root if state.first_row[root] < state.first_row[best] else best
        state.is_contested[point] = rivals
        if rivals:
            _move(state, point, best)
            state.contested[kept] = point
            kept += 1
    state.totals[CONTESTED], state.totals[UNSETTLED] = kept, 0


@helper
def _record(state: Tallies, unit: float, scored: bool, time: float, into: States, place: int) -> None:
    totals = state.totals
    inside = len(state.parent) - totals[OUTLIERS]
    into.times[place], into.clusters[place], into.outliers[place] = time, totals[CLUSTERS], totals[OUTLIERS]
    into.entropy[place] = np.rint(totals[CLASS_BITS] / unit / totals[LABELLED] * 1e9) / 1e9 if scored else np.nan
    into.balance[place] = (state.x_log_x[inside] - totals[SIZE_BITS]) / unit / inside


@kernel
def _sweep(
    events: Events,
    neighbours: Neighbours,
    state: Tallies,
    limits: Limits,
    probes: np.ndarray,
    tolerance: float,
    unit: float,
    intervals: States,
    probed: States,
) -> int:
    count, probe, now = 0, 0, 0.0
    for event in range(len(events.times) + 1):
        then = events.times[event] if event < len(events.times) else np.inf
        gap = then > now * (1 + tolerance)
        allowed = limits.fewest <= state.totals[CLUSTERS] <= limits.most and state.totals[OUTLIERS] <= limits.outliers
        if state.totals[UNSETTLED] and ((gap and allowed) or (probe < len(probes) and probes[probe] < then)):
            _settle(state, events, neighbours, now)
        while probe < len(probes) and probes[probe] < then:
            _record(state, unit, np.bool_(True), probes[probe], probed, np.int64(probe))
            probe += 1
        if gap:
            _record(state, unit, allowed, now, intervals, np.int64(count))
            count += (
                count == 0
                or intervals.clusters[count] != intervals.clusters[count - 1]
                or intervals.outliers[count] != intervals.outliers[count - 1]
                or abs(intervals.entropy[count] - intervals.entropy[count - 1]) > 0
            )
        if event < len(events.times):
            _apply(state, events, neighbours, np.int64(event))
            now = then
    return count

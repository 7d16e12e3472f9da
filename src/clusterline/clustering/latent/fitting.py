"""Fit a mixture to an encoded table: from many starts, or from given memberships."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterline.clustering.latent.classes import (
    DIAGONAL,
    FULL,
    KINDS,
    SPARE_ROWS,
    TIED,
    Classes,
    Covariance,
    count_parameters,
)
from clusterline.clustering.latent.climbing import MOST_ROUNDS, Climb
from clusterline.clustering.latent.coding import Coding, Encoded, blanks_per_row
from clusterline.clustering.latent.expectation import Expectation
from clusterline.clustering.latent.searching import ROUGH, Effort, highest
from clusterline.clustering.latent.starts import indicators
from clusterline.errors import InputError
from clusterline.machine import require_memory
from clusterline.table.table import LARGEST, sample_rows

START_ROWS = 5000
# Past this many number columns, correlations are fitted only when asked for.
MOST_CORRELATED = 40
PROBE_ROUNDS = 30
# The gain in log-likelihood per row below which a fit has arrived.
FINE, FINE_IF_LARGE, LARGE_ROWS = 1e-8, 1e-5, 100_000
# Starts that differ by less than this, per row of a sample, may rank otherwise on the whole table.
SAMPLE_NOISE = 2e-3
# Where classes overlap EM can crawl for long, so the rounds on a large table are limited.
MOST_ROW_VISITS, FEWEST_ROUNDS = 10_000_000, 30


@dataclass(frozen=True)
class Fit:
    coding: Coding
    classes: Classes
    memberships: np.ndarray  # (rows, k)
    log_likelihood: float  # in the units of the encoded values
    parameters: int
    rounds: int

    @property
    def covariance(self) -> Covariance:
        return KINDS[self.classes.kind]

    @property
    def labels(self) -> np.ndarray:
        """Each row's likeliest class, from 0. A class can be the likeliest of no row."""
        return self.memberships.argmax(axis=1)

    @property
    def bic(self) -> float:
        """Lower is better."""
        return bic_of(self.log_likelihood, self.parameters, len(self.memberships))

    def place(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(rows, k) memberships of other rows, and the log-likelihood of each."""
        return place(self.coding, self.classes, values)


def place(coding: Coding, classes: Classes, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = coding.cells(np.asarray(values, float))
    np.clip(cells.numbers, -LARGEST, LARGEST, out=cells.numbers)  # so that their squares stay finite
    # A model loaded read-only would have the kernel compiled anew.
    classes = Classes(classes.kind, *(np.require(part, requirements=("C", "W")) for part in classes[1:]))
    memberships, likelihoods = Expectation(cells, blanks_per_row(cells), classes).place()
    return memberships, likelihoods - coding.log_stretch(cells)


def fit_classes(
    table: Encoded,
    k: int,
    covariance: Covariance | Literal["auto"] = "auto",
    starts: int = 10,
    seed: int = 0,
    smoothing: float = 0.0,
    tolerance: float = FINE,
    changes: int | None = None,
) -> Fit:
    """The likeliest of `starts` runs of EM; under "auto", of the covariance with the best BIC.

    Where the starts disagree, `changes` to the best are tried too, by default two for each start. On a large
    table all this happens on a sample. `smoothing` adds that many typical rows to each class.
    """
    rows = sample_rows(len(table), max(START_ROWS, 200 * k), seed)
    sample = table if len(rows) == len(table) else table.take(rows)
    effort = Effort(starts, 2 * starts if changes is None else changes, seed, smoothing, tolerance)
    if sample is not table:
        effort = effort._replace(tolerance=max(tolerance, SAMPLE_NOISE))
        tolerance = max(tolerance, FINE_IF_LARGE * min(1.0, len(table) / LARGE_ROWS) ** 2)
    if covariance == "auto":
        winners = _winners_by_kind(sample, k, effort)
    elif (kind := _checked_kind(table, k, covariance)) == DIAGONAL:
        winners = [highest(sample, k, kind, effort)]
    else:
        simpler = highest(sample, k, DIAGONAL, effort._replace(changes=0, tolerance=1.0))
        winners = [highest(sample, k, kind, effort, simpler)]
    if sample is not table:
        winners = [Climb.from_classes(table, winner.classes, smoothing) for winner in winners]
    best = min(winners, key=_climbs_bic)
    best.ascend(min(MOST_ROUNDS, max(FEWEST_ROUNDS, MOST_ROW_VISITS // len(table))), tolerance)
    return _finish(best)


def fit_from(
    table: Encoded,
    start: np.ndarray,
    covariance: Covariance = "diagonal",
    rounds: int = MOST_ROUNDS,
    smoothing: float = 0.0,
    tolerance: float = FINE,
) -> Fit:
    """One M step from labels (from 0; -1 for none) or (rows, k) memberships, then at most `rounds` of EM."""
    if len(start) != len(table):
        raise ValueError(f"{len(start)} labels for {len(table)} rows")
    memberships = indicators(start, start.max() + 1) if start.ndim == 1 else np.array(start.T, float, order="C")
    climb = Climb.from_memberships(table, memberships, _checked_kind(table, len(memberships), covariance), smoothing)
    climb.ascend(rounds, tolerance)
    return _finish(climb)


def _finish(climb: Climb) -> Fit:
    table, classes = climb.table, climb.classes
    parameters = count_parameters(table, len(classes.means), classes.kind)
    likelihood = climb.height - float(table.log_stretch.sum())
    memberships = Expectation(table.cells, table.blanks, classes).place()[0]  # unbundled, as for new rows
    return Fit(table.coding, classes, memberships, likelihood, parameters, climb.rounds)


def bic_of(log_likelihood: float, parameters: float, rows: int) -> float:
    return parameters * math.log(rows) - 2 * log_likelihood


def _climbs_bic(climb: Climb, penalty: float = 1.0) -> float:
    parameters = count_parameters(climb.table, len(climb.classes.means), climb.classes.kind)
    return bic_of(climb.height, penalty * parameters, len(climb.table))


def _winners_by_kind(table: Encoded, k: int, effort: Effort) -> list[Climb]:
    """Correlations are dear, so they get a search only if one climb from a simpler fit earns half of BIC's price."""
    winners = [highest(table, k, DIAGONAL, effort)]
    for kind in _correlated_kinds(table, k):
        best = min(winners, key=_climbs_bic)
        probe = Climb.from_memberships(table, best.place()[0].T, kind, effort.smoothing)
        probe.ascend(PROBE_ROUNDS, ROUGH)
        if _climbs_bic(probe, 0.5) < _climbs_bic(best, 0.5):
            winners.append(highest(table, k, kind, effort, probe))
    return winners


def _correlated_kinds(table: Encoded, k: int) -> list[int]:
    if not 1 <= table.width <= MOST_CORRELATED or np.ptp(table.cells.number_weights) > 0:
        return []
    needed = table.width + SPARE_ROWS
    suitable = {TIED: len(table) >= needed + k, FULL: table.width > 1 and len(table) >= k * needed}
    return [kind for kind, suits in suitable.items() if suits]


def _checked_kind(table: Encoded, k: int, covariance: Covariance) -> int:
    if covariance == "diagonal" or table.width == 0:
        return DIAGONAL
    if np.ptp(table.cells.number_weights) > 0:
        raise InputError(
            f"covariance: {covariance} treats the number columns as one, so their weights must be equal or 0. "
            "Use covariance: diagonal."
        )
    what = f"A {covariance} covariance of {table.width:,} columns"
    require_memory(100 * k * table.width**2, what, "Use covariance: diagonal.")
    return KINDS.index(covariance)

"""Tests of whether the clusters differ in columns that did not form them.

Each takes a cluster's effective sample size for its number of rows. Without weights they equal the textbook's.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc

from clusterline.evaluation.lines import FEWEST_ROWS, lines_of
from clusterline.evaluation.profile import Profile, profile
from clusterline.evaluation.scores import Comparison, TestName
from clusterline.table.table import Column, Table

# Cochran's rule for trusting the chi-squared distribution: no expected count under 1, and few under 5.
LEAST_EXPECTED, AMPLE_EXPECTED, MOST_SCANT = 1, 5, 0.2
MOST_SHUFFLES, FEWEST_SHUFFLES, SHUFFLED_CELLS = 9999, 999, 5_000_000
MOST_TESTED = 100  # clusters


class Outcome(NamedTuple):
    test: TestName
    effect: float
    p: float


def compare(found: Profile, labels: np.ndarray, columns: list[int], seed: int) -> dict[int, Comparison]:
    """A test of each of these columns that varies, and that at least two clusters have five answers in."""
    outcomes = {j: outcome for j in columns if (outcome := _test(found, labels, j, seed))}
    corrected = holm(np.array([outcome.p for outcome in outcomes.values()]))
    return {
        j: Comparison(
            **outcome._asdict(),
            effect_name="Cramér's V" if found.lines.table.columns[j].categorical else "eta squared",
            corrected_p=corrected_p,
            tests=len(outcomes),
        )
        for (j, outcome), corrected_p in zip(outcomes.items(), corrected, strict=True)
    }


def holm(p: np.ndarray) -> np.ndarray:
    order = np.argsort(p, kind="stable")
    corrected = np.empty(len(p))
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)), 1)
    return corrected


def _test(found: Profile, labels: np.ndarray, j: int, seed: int) -> Outcome | None:
    column, lines = found.lines.table.columns[j], found.lines.of(j)
    if not lines:
        return None
    first = lines[0]
    enough = (found.bases[1:, first] >= FEWEST_ROWS) & (found.effective_rows[1:, first] >= 2)
    groups = np.flatnonzero(enough)[:MOST_TESTED] + 1
    if len(groups) < 2:
        return None
    rows = found.effective_rows[groups, first]
    if column.categorical:
        return _of_counts(found.sums[groups, first : lines.stop], rows, seed)
    variances = found.scatter[groups, first] / found.weights[groups, first] * rows / (rows - 1)
    between, within = (part[first] for part in found.variation(groups))
    effect = float(between / (between + within)) if between else 0.0
    # Ranks suit a scale, and a cluster without any spread would get an infinite weight in Welch's test.
    if column.order or variances.min() < 1e-24:
        p = _kruskal_wallis(found, labels, j, groups)
        return None if p is None else Outcome("Kruskal-Wallis", effect, p)
    return Outcome("Welch's ANOVA", effect, _welch(found.values[groups, first] / found.units[first], variances, rows))


def _welch(means: np.ndarray, variances: np.ndarray, rows: np.ndarray) -> float:
    k, precisions = len(means), rows / variances
    between = (precisions * (means - np.average(means, weights=precisions)) ** 2).sum() / (k - 1)
    unevenness = ((1 - precisions / precisions.sum()) ** 2 / (rows - 1)).sum() / (k * k - 1)
    return float(fdtrc(k - 1, 1 / (3 * unevenness), between / (1 + 2 * (k - 2) * unevenness)))


def _kruskal_wallis(found: Profile, labels: np.ndarray, j: int, groups: np.ndarray) -> float | None:
    cells, weights = found.lines.table.values[:, j], found.lines.weights
    tested = np.isin(labels, groups) & ~np.isnan(cells) & (weights > 0)
    distinct, codes = np.unique(cells[tested], return_inverse=True)
    if len(distinct) < 2:
        return None
    masses = np.bincount(codes, weights[tested])
    midranks = (masses.cumsum() - masses / 2)[codes]
    ranks = profile(lines_of(Table(midranks[:, None], [Column("rank")]), weights[tested]), labels[tested])
    rows, effects = ranks.effective_rows[groups, 0], ranks.effects[groups, 0]
    statistic = (rows * (effects - np.average(effects, weights=rows)) ** 2).sum() * (1 - 1 / rows.sum())
    return float(chdtrc(len(groups) - 1, statistic))


def _of_counts(weighted: np.ndarray, rows: np.ndarray, seed: int) -> Outcome | None:
    weighted = weighted[:, weighted.any(axis=0)]
    if weighted.shape[1] < 2:
        return None
    effect = float(np.sqrt(_chi_squared(weighted, _expected(weighted)) / weighted.sum() / (min(weighted.shape) - 1)))
    counts = weighted * (rows / weighted.sum(axis=1))[:, None]
    expected = _expected(counts)
    if expected.min() >= LEAST_EXPECTED and (expected < AMPLE_EXPECTED).mean() <= MOST_SCANT:
        freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
        return Outcome("chi-squared", effect, float(chdtrc(freedom, _chi_squared(counts, expected))))
    return Outcome("permutation", effect, _shuffled_p(counts.round().astype(np.int64), seed))


def _shuffled_p(counts: np.ndarray, seed: int) -> float:
    """How often shuffling the answers gives as large a chi-squared."""
    from scipy.stats import random_table

    counts = counts[counts.any(axis=1)][:, counts.any(axis=0)]
    if min(counts.shape) < 2:
        return 1.0
    shuffles = int(np.clip(SHUFFLED_CELLS // counts.size, FEWEST_SHUFFLES, MOST_SHUFFLES))
    tables = random_table.rvs(counts.sum(axis=1), counts.sum(axis=0), size=shuffles, random_state=seed)
    expected = _expected(counts)
    as_large = _chi_squared(tables, expected) >= _chi_squared(counts, expected) * (1 - 1e-12)
    return float((1 + as_large.sum()) / (1 + shuffles))


def _expected(counts: np.ndarray) -> np.ndarray:
    return np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()


def _chi_squared(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    return ((counts - expected) ** 2 / expected).sum(axis=(-2, -1))

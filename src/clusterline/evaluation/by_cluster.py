"""A profile as the records that the page and the workbook show: with intervals, marks, and rare levels pooled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, stdtrit

from clusterline.evaluation.portraits import kind_of
from clusterline.evaluation.profile import Profile, ratio
from clusterline.evaluation.scores import RARE, ColumnSummary, Measure, known

MOST_CLUSTERS = 100
SHOWN = slice(1, MOST_CLUSTERS + 1)
# A mark needs a difference from the other rows of this many standard deviations, and this many standard errors.
MARK_EFFECT, MARK_ERRORS = 0.2, float(ndtri(0.995))


def summarise(found: Profile, columns: Sequence[int]) -> list[ColumnSummary]:
    """The records of these columns, in this order."""
    shareable = found.shareable()
    lines, safe = found.lines, _rare_pooled(shareable)
    wanted = np.flatnonzero(np.isin(lines.column, columns) & ~safe.lines.rare)
    measures = dict(zip(wanted.tolist(), _measures(safe, wanted), strict=True))
    summaries = []
    for j in columns:
        column, own = lines.table.columns[j], lines.of(j)
        mean = None if column.categorical else measures[own[0]]
        levels = [measures[line] for line in own if line in measures and not lines.is_mean[line]]
        levels.sort(key=lambda measure: measure.level == RARE)
        bases = found.bases[:, own[0]] if own else np.zeros(len(found.bases), int)
        summaries.append(
            ColumnSummary(
                name=column.name,
                wording=column.wording,
                grid=lines.grids.get(column.name),
                kind=kind_of(column),
                role="feature",
                importance=shareable.importance[j],
                base=safe.bases[:, own[0]].sum() if own else 0,
                bases=bases[SHOWN].tolist(),
                mean=mean,
                levels=levels[-1:] if kind_of(column) == "flag" else levels,
                order=column.order,
            )
        )
    return summaries


def _rare_pooled(found: Profile) -> Profile:
    """Each column's first rare level now stands for all of them, under a name that tells nothing."""
    lines = found.lines
    if not (rare := np.flatnonzero(lines.rare)).size:
        return found
    starts = np.unique(lines.column[rare], return_index=True)[1]
    sums, levels, hidden = found.sums.copy(), list(lines.levels), lines.rare.copy()
    sums[:, rare[starts]] = np.add.reduceat(sums[:, rare], starts, axis=1)
    hidden[rare[starts]] = False
    for line in rare[starts]:
        levels[line] = RARE
    shares = ratio(sums, found.weights)
    scatter = np.fmax(sums * (1 - shares), 0, where=lines.rare, out=found.scatter.copy())
    return replace(found, lines=replace(lines, levels=levels, rare=hidden), sums=sums, scatter=scatter)


def _measures(found: Profile, wanted: np.ndarray) -> list[Measure]:
    cells = (SHOWN, wanted)
    values, rows, is_mean = found.values[cells], found.effective_rows[cells], found.lines.is_mean[wanted]
    error = found.units[wanted] * np.sqrt(ratio(found.scatter[cells], found.weights[cells] * (rows - 1 - 1e-9)))
    distinct, places = np.unique(rows, return_inverse=True)  # the quantile is slow, and most bases repeat
    reach = stdtrit(distinct - 1, 0.975)[places].reshape(rows.shape) * error
    low_share, high_share = _wilson(np.where(is_mean, np.nan, values), rows)
    gaps = values - found.rest[cells]
    chance = found.spread[wanted] * np.sqrt(1 / rows + 1 / found.effective_rest[cells])
    large = np.abs(found.in_deviations(found.values - found.rest)[cells]) >= MARK_EFFECT
    marks = np.where(large & (np.abs(gaps) > MARK_ERRORS * chance), np.sign(gaps), 0).astype(int)
    parts = (
        found.overall[wanted],
        values.T,
        np.where(is_mean, values - reach, low_share).T,
        np.where(is_mean, values + reach, high_share).T,
        found.effects[cells].T,
    )
    return [
        Measure(
            level=found.lines.levels[line], overall=whole, values=own, low=low, high=high, effects=effects, marks=mark
        )
        for line, mark, whole, own, low, high, effects in zip(wanted, marks.T.tolist(), *map(known, parts), strict=True)
    ]


def _wilson(shares: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    pull = ndtri(0.975) ** 2 / rows
    middle = (shares + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * np.abs(shares * (1 - shares)) + pull**2 / 4) / (1 + pull)
    return np.clip(middle - reach, 0, shares), np.clip(middle + reach, shares, 1)

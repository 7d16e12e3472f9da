"""A profile as the records that the page and the workbook show: with intervals, marks, and rare levels pooled."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import ndtri, stdtrit

from clusterline.clustering.model import Model
from clusterline.evaluation.comparisons import compare
from clusterline.evaluation.lines import RARE, Lines, lines_of
from clusterline.evaluation.portraits import kind_of
from clusterline.evaluation.profile import Profile, profile, ratio
from clusterline.evaluation.scores import ColumnSummary, Measure, known
from clusterline.table.dataset import Dataset
from clusterline.table.table import Column, Table

MOST_CLUSTERS = 100
SHOWN = slice(1, MOST_CLUSTERS + 1)
# A mark needs a difference from the other rows of this many standard deviations, and this many standard errors.
MARK_EFFECT, MARK_ERRORS = 0.2, float(ndtri(0.995))
SIGNIFICANT = 0.05


def summarise(found: Profile, columns: Sequence[int]) -> list[ColumnSummary]:
    """These columns of the features."""
    lines, safe = found.lines, _rare_pooled(found.shareable())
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
                kind=kind_of(column),
                role="feature",
                importance=found.importance[j],
                base=safe.bases[:, own[0]].sum() if own else 0,
                bases=bases[SHOWN].tolist(),
                mean=mean,
                levels=levels[-1:] if kind_of(column) == "flag" else levels,
                order=column.order,
            )
        )
    return summaries


def summarise_described(dataset: Dataset, model: Model, fewest: int, seed: int) -> list[ColumnSummary]:
    """The label and the `describe` columns, with medians and tests. A label that guided the fit gets no test."""
    labels, saw_classes = model.labels, model.details.saw_classes
    columns, cells = [], []
    if dataset.label is not None and (classes := dataset.table.classes) is not None:
        columns.append(Column(dataset.label, dataset.class_names))
        cells.append(np.where(classes < 0, np.nan, classes))
    labelled = len(columns)
    if dataset.described is not None:
        columns += dataset.described.columns
        cells += list(dataset.described.values.T)
    if not columns:
        return []
    found = profile(lines_of(Table(np.column_stack(cells), columns), dataset.row_weights, fewest), labels)
    features = set(dataset.table.names)
    untouched = [j for j in range(labelled if saw_classes else 0, len(columns)) if columns[j].name not in features]
    comparisons = compare(found, labels, untouched, seed)
    summaries = []
    for j, summary in enumerate(summarise(found, range(len(columns)))):
        comparison = comparisons.get(j)
        changes = {"role": "label" if j < labelled else "describe", "comparison": comparison} | _medians(
            found.lines, labels, j, summary
        )
        if comparison and comparison.corrected_p >= SIGNIFICANT:
            changes["mean"] = summary.mean and _unmarked(summary.mean)
            changes["levels"] = [_unmarked(level) for level in summary.levels]
        summaries.append(summary.model_copy(update=changes))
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


def _medians(lines: Lines, labels: np.ndarray, j: int, summary: ColumnSummary) -> dict:
    if summary.mean is None:
        return {}
    cells = lines.table.values[:, j]
    order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
    order = order[lines.weights[order] > 0]
    cells, weights, groups = cells[order], lines.weights[order], labels[order]
    return {
        "median": None if summary.mean.overall is None else _weighted_median(cells, weights),
        "medians": [
            None if mean is None else _weighted_median(cells[groups == group], weights[groups == group])
            for group, mean in enumerate(summary.mean.values, 1)
        ],
    }


def _weighted_median(rising: np.ndarray, weights: np.ndarray) -> float:
    """The mean of two values if half the weight ends just between them, as for an even number of rows."""
    below = weights.cumsum()
    sides = np.searchsorted(below, below[-1] / 2 * np.array([1 - 1e-10, 1 + 1e-10]))
    return float(rising[sides].mean())


def _unmarked(measure: Measure) -> Measure:
    return measure.model_copy(update={"marks": [0] * len(measure.marks)})

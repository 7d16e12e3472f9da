"""What sets each group of rows apart from the whole table, in original units."""

from dataclasses import dataclass

import numpy as np

from clusterline.table.table import Column, Table

MOST_LEVELS = 30
NOTABLE = 0.4  # standard deviations from the whole table


@dataclass(frozen=True)
class ColumnProfile:
    """Arrays hold one entry per group. For a category they describe the group's most typical value."""

    column: Column
    importance: float  # the share of the column's variation that lies between groups
    values: np.ndarray  # the mean, or that value's share
    overall: np.ndarray  # the same in the whole table
    effects: np.ndarray  # their difference, in standard deviations
    levels: np.ndarray | None

    def level(self, group: int) -> str:
        return "" if self.levels is None else str(self.column.show(self.levels[group]))

    def phrase(self, group: int) -> str:
        if self.levels is not None:
            return f"{self.column.name} {'=' if self.values[group] >= 0.5 else 'often'} {self.level(group)}"
        effect = self.effects[group]
        return f"{'very ' if abs(effect) >= 1.5 else ''}{'high' if effect > 0 else 'low'} {self.column.name}"


def profile(table: Table, labels: np.ndarray) -> list[ColumnProfile]:
    """One profile per column, most telling first. Label 0 is no group, and missing numbers are left out."""
    profiles = [
        (_of_categories if column.categorical else _of_numbers)(column, cells, labels)
        for column, cells in zip(table.columns, table.values.T, strict=True)
    ]
    return sorted(profiles, key=lambda one: -round(one.importance, 9))


def describe(profiles: list[ColumnProfile], groups: int) -> list[str]:
    """A line per group, naming up to three columns in which it differs most."""
    strength = np.nan_to_num(np.array([np.abs(one.effects) if one.levels is None else one.effects for one in profiles]))
    strongest = np.argsort(-strength.round(9), axis=0, kind="stable")[:3]
    return [
        ", ".join(profiles[j].phrase(g) for j in strongest[:, g] if strength[j, g] >= NOTABLE) or "near the average"
        for g in range(groups)
    ]


def _of_numbers(column: Column, cells: np.ndarray, labels: np.ndarray) -> ColumnProfile:
    groups, known = labels.max() + 1, ~np.isnan(cells)
    cells, labels = (cells, labels) if known.all() else (cells[known], labels[known])
    sizes = np.bincount(labels, minlength=groups)[1:]
    inside = cells[labels > 0]
    with np.errstate(divide="ignore", invalid="ignore"):
        means, mean = np.bincount(labels, cells, groups)[1:] / sizes, cells.sum() / len(cells)
    varies = len(inside) > 0 and np.ptp(inside) > 0
    importance = np.nansum(sizes * (means - inside.mean()) ** 2) / len(inside) / inside.var() if varies else 0.0
    effects = (means - mean) / cells.std() if len(cells) and np.ptp(cells) else np.zeros(len(means))
    return ColumnProfile(column, float(importance), means, np.full(len(means), mean), effects, None)


def _of_categories(column: Column, cells: np.ndarray, labels: np.ndarray) -> ColumnProfile:
    codes = cells.astype(np.int64)
    totals = np.bincount(codes)
    common = np.argsort(-totals, kind="stable")[:MOST_LEVELS]
    places = np.full(len(totals), len(common))
    places[common] = np.arange(len(common))
    width = len(common) + 1
    counts = np.bincount(labels * width + places[codes], minlength=(labels.max() + 1) * width).reshape(-1, width)[1:]
    sizes = np.maximum(counts.sum(axis=1), 1)
    shares, overall = counts[:, :-1] / sizes[:, None], totals[common] / len(codes)
    # Goodman and Kruskal's tau, which is to categories what the between-group share is to numbers.
    pooled = counts.sum(axis=0)[:-1] / sizes.sum()
    variation = (pooled * (1 - pooled)).sum()
    importance = (sizes[:, None] * (shares - pooled) ** 2).sum() / sizes.sum() / variation if variation else 0.0
    typical = (shares - overall).argmax(axis=1)
    own, whole = shares[np.arange(len(shares)), typical], overall[typical]
    effects = (own - whole) / np.maximum(np.sqrt(whole * (1 - whole)), 0.2)
    return ColumnProfile(column, float(importance), own, whole, effects, common[typical])

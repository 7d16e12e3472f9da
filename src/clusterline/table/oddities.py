"""Columns that can be read, but that the user should know about."""

import re

import numpy as np

from clusterline.errors import listed
from clusterline.table.table import Table


def missing_codes(numbers: np.ndarray) -> list[int]:
    """Values such as 99 or -999 that lie far outside all the others, as codes for "no answer" do."""
    known = numbers[~np.isnan(numbers)]
    if len(known) < 20 or not (_is_code(known.min()) or _is_code(known.max())):
        return []
    distinct = np.unique(known)
    codes = [value for value in {*distinct[:3], *distinct[-3:]} if _is_code(value)]
    rest = known[~np.isin(known, codes)]
    if len(rest) < len(known) / 2 or (span := np.ptp(rest)) == 0:
        return []
    return sorted(int(code) for code in codes if max(code - rest.max(), rest.min() - code) > 2 * span)


def _is_code(value: float) -> bool:
    return re.fullmatch(r"-?9+[789]|-9", f"{value:.15g}") is not None


def odd_columns(table: Table) -> list[str]:
    constant, unique, coded = [], [], []
    for column, cells in zip(table.columns, table.values.T, strict=True):
        if not np.fmin.reduce(cells) < np.fmax.reduce(cells):
            constant.append(column.name)
        elif column.levels and len(column.levels) > max(20, 0.8 * len(table)):
            unique.append(column.name)
        elif not column.levels and missing_codes(cells):
            coded.append(column.name)
    notes = {
        "Constant, so it carries nothing: {}.": constant,
        "Nearly every row differs in {}, like an id. Consider `id` or `ignore`.": unique,
        "Far-off values such as 99 or -999 in {} count as numbers. If they mean missing, set `na_values`.": coded,
    }
    return [note.format(listed(names)) for note, names in notes.items() if names]

"""Rows with many blanks borrow them from the fuller row that is nearest on the cells they have.

Such a thin row is near to many others by luck. As it stands it would be a cheap medoid, a bridge between dense
clusters, or with its like a cluster of blanks. Completed, it lies where its own cells put it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from clusterline.distances.metric import Distance, has_blanks
from clusterline.table.table import sample_rows

# A row is thin unless it has over this share of the cells that the fullest twentieth of the rows have.
FULLNESS = 0.75
MOST_DONORS = 10_000


@dataclass(frozen=True)
class Donors:
    distance: Distance
    rows: np.ndarray
    fewest_cells: int  # of a row that is not thin
    reach: float  # a row with a larger sum to every donor is like none of them, and keeps its blanks

    @classmethod
    def among(cls, values: np.ndarray, distance: Distance) -> Self | None:
        """None if no row is thin."""
        if not has_blanks(values):
            return None
        cells = _cells(values, distance)
        fewest = int(FULLNESS * np.quantile(cells, 0.95)) + 1
        full = np.flatnonzero(cells >= fewest)
        if len(full) in (0, len(values)):
            return None
        donors = values[full[sample_rows(len(full), MOST_DONORS, 0)]]
        return cls(distance, donors, fewest, _widest_gap(donors, distance))

    def thin(self, values: np.ndarray) -> np.ndarray:
        return np.flatnonzero(_cells(values, self.distance) < self.fewest_cells)

    def complete(self, values: np.ndarray) -> np.ndarray:
        # Imported here so that jobs which only read a model do not pay for numba.
        from clusterline.distances.pairwise import nearest

        thin, completed = self.thin(values), values.copy()
        rows = values[thin]
        closest, sums = nearest(rows, self.rows, self.distance)
        completed[thin] = np.where(np.isnan(rows) & (sums <= self.reach)[:, None], self.rows[closest], rows)
        return completed


def completed(values: np.ndarray, distance: Distance) -> np.ndarray:
    """The rows, with the thin ones completed from the others."""
    donors = Donors.among(values, distance)
    return values if donors is None else donors.complete(values)


def _widest_gap(rows: np.ndarray, distance: Distance) -> float:
    """The largest sum from a row to its nearest other, among a sample."""
    from clusterline.distances.pairwise import by_column, sums_between

    sums = sums_between(rows[sample_rows(len(rows), 200, 0)], by_column(rows), distance.terms)
    return float(np.partition(sums, 1, axis=1)[:, 1].max()) if len(rows) > 1 else 0.0


def _cells(values: np.ndarray, distance: Distance) -> np.ndarray:
    return (~np.isnan(values))[:, distance.used].sum(axis=1)

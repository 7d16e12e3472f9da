"""Place new rows with a saved model, for the command and for Python alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterline.clustering.rules import OUTLIER
from clusterline.clustering.saved import SavedModel
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.new_rows import read_new_rows
from clusterline.table.opening import Source


@dataclass(frozen=True)
class Placed:
    labels: np.ndarray  # for `rows`; 0 is an outlier
    probability: np.ndarray | None  # of each label, where the method gives one
    rows: np.ndarray  # the places, from 0, of the rows that got a cluster
    total_rows: int
    id_name: str | None
    ids: list[str] | None  # one per row of the table
    notes: list[str]

    def columns(self) -> dict[str, Sequence[object] | np.ndarray]:
        """A line for every row of the table, with None where it got no cluster."""
        table: dict[str, Sequence[object] | np.ndarray] = {
            "row": np.arange(1, self.total_rows + 1),
            "cluster": self._for_all_rows(self.labels),
        }
        if self.id_name is not None and self.ids is not None:
            table["id" if self.id_name in ("row", "cluster", "probability") else self.id_name] = self.ids
        if self.probability is not None:
            table["probability"] = self._for_all_rows(self.probability.round(4))
        return table

    def _for_all_rows(self, values: np.ndarray) -> np.ndarray:
        if len(self.rows) == self.total_rows:
            return values
        spread = np.full(self.total_rows, None)
        spread[self.rows] = values
        return spread


def place_rows(model: SavedModel, source: Source, config: DatasetConfig | None = None) -> Placed:
    """Each row's cluster. The keys that are set in `config` say how to read the table."""
    new = read_new_rows(source, model.columns, model.reading, config or DatasetConfig(path=""))
    labels, probability = np.zeros(0, np.int64), None
    if len(new.rows):
        features = model.scaling.apply(new.table).values
        labels = model.rule.assign(features)
        if (memberships := model.rule.memberships(features)) is not None:
            probability = np.where(labels == OUTLIER, np.nan, memberships[np.arange(len(labels)), labels - 1])
    return Placed(labels, probability, new.rows, new.total_rows, new.id_name, new.ids, new.notes)

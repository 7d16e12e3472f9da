"""Place new rows with a saved model, for the command and for Python alike."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clusterline.clustering.rules import OUTLIER
from clusterline.clustering.saved import SavedModel
from clusterline.errors import counted
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.new_rows import read_new_rows
from clusterline.table.opening import Source

FAR_OFF = 10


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
        if model.reading.ranges is None and model.scaling.centre.any():
            new.notes.extend(_far_off(features, new.table.names, new.table.categorical))
        labels = model.rule.assign(features)
        if (memberships := model.rule.memberships(features)) is not None:
            probability = np.where(labels == OUTLIER, np.nan, memberships[np.arange(len(labels)), labels - 1])
    return Placed(labels, probability, new.rows, new.total_rows, new.id_name, new.ids, new.notes)


def _far_off(scores: np.ndarray, names: list[str], categorical: np.ndarray) -> list[str]:
    """Format 1 holds no ranges by which to refuse a value, but its z-scores show the worst."""
    counts = (np.abs(scores) > FAR_OFF).sum(axis=0) * ~categorical
    return [
        f'"{names[j]}": {counted(int(counts[j]), "value")} over {FAR_OFF} standard deviations from the mean. '
        "Run the study again for a model that leaves such rows out."
        for j in np.flatnonzero(counts)
    ]

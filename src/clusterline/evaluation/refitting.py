"""Fit a run's method again on other rows, whatever the method is."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from clusterline.clustering.methods import method_module
from clusterline.clustering.model import Model
from clusterline.errors import NoClusteringError
from clusterline.table.table import Table

# Refits are many, and on few rows: more starts than this hardly change what they show.
MOST_STARTS = 10


@dataclass(frozen=True)
class Refitter:
    settings: Mapping[str, Any]

    def rows(self, available: int, most: int | None = None) -> int:
        """How many of the rows to refit on: no more than the method and the caller need, unless it takes all."""
        if (enough := method_module(self.settings["method"]).REFIT_ROWS) is None:
            return available
        return min(available, max(min(enough, most or enough), 10 * (self.settings.get("k") or 0)))

    def __call__(self, features: Table, seed: int) -> Model | None:
        """None if no clustering of these rows meets the settings."""
        settings = {**self.settings, "nstart": min(self.settings.get("nstart", 1), MOST_STARTS)}
        try:
            return method_module(settings["method"]).fit(features, settings, seed)
        except NoClusteringError:
            return None

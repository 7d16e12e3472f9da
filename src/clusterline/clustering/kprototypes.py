"""k-prototypes: k-means on the numbers and k-modes on the categories, in one cost."""

from collections.abc import Mapping
from typing import Any

from clusterline.clustering.model import Model
from clusterline.clustering.prototypes.fitting import fit_prototypes
from clusterline.distances.metric import Distance, make_distance
from clusterline.settings import defaults
from clusterline.table.table import Table

REFIT_ROWS = 5000
# Relative, because the cost has the units of the numbers.
SMALLEST_FALL = 1e-6


def distance_for(features: Table, settings: Mapping[str, Any]) -> Distance:
    return make_distance("prototype", features, settings.get("weights"), settings.get("gamma", defaults.GAMMA))


def fit(features: Table, settings: Mapping[str, Any], seed: int | None = 0) -> Model:
    return fit_prototypes(features, distance_for(features, settings), settings, seed, relative=SMALLEST_FALL)

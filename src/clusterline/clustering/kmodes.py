"""k-modes: clusters of categories around their most frequent values."""

from collections.abc import Mapping
from typing import Any

from clusterline.clustering.model import Model
from clusterline.clustering.prototypes.fitting import fit_prototypes
from clusterline.distances.metric import Distance, make_distance
from clusterline.settings import defaults
from clusterline.table.table import Table

REFIT_ROWS = 5000


def distance_for(features: Table, settings: Mapping[str, Any]) -> Distance:
    return make_distance("hamming", features, settings.get("weights"))


def fit(features: Table, settings: Mapping[str, Any], seed: int = 0) -> Model:
    distance = distance_for(features, settings)
    return fit_prototypes(features, distance, settings, seed, epsilon=settings.get("epsilon", defaults.EPSILON))

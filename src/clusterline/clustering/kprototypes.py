"""k-prototypes: k-means on the numbers and k-modes on the categories, in one cost."""

from clusterline.clustering.model import Model
from clusterline.clustering.prototypes.fitting import fit_prototypes
from clusterline.distances.metric import Distance, make_distance
from clusterline.settings.runs import KPrototypesRun
from clusterline.table.table import Table

# Relative, because the cost has the units of the numbers.
SMALLEST_FALL = 1e-6


def distance_for(features: Table, settings: KPrototypesRun) -> Distance:
    return make_distance("prototype", features, settings.weights, settings.gamma)


def fit(features: Table, settings: KPrototypesRun, k: int, seed: int | None = 0) -> Model:
    distance = distance_for(features, settings)
    return fit_prototypes(features, distance, k, settings.init, settings.nstart, seed, relative=SMALLEST_FALL)

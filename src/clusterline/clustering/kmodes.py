"""k-modes: clusters of categories around their most frequent values."""

from clusterline.clustering.model import Model
from clusterline.clustering.prototypes.fitting import fit_prototypes
from clusterline.distances.metric import Distance, make_distance
from clusterline.settings.runs import KModesRun
from clusterline.table.table import Table


def distance_for(features: Table, settings: KModesRun) -> Distance:
    return make_distance("hamming", features, settings.weights)


def fit(features: Table, settings: KModesRun, k: int, seed: int = 0) -> Model:
    distance = distance_for(features, settings)
    return fit_prototypes(features, distance, k, settings.init, settings.nstart, seed, epsilon=settings.epsilon)

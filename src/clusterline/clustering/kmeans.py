"""k-means. On a small table it finds what scikit-learn's KMeans does with the same seed."""

from dataclasses import replace

import numpy as np

from clusterline.clustering.distinct import require_distinct
from clusterline.clustering.means.fitting import fit_means
from clusterline.clustering.means.summary import means_and_cost
from clusterline.clustering.model import Model, centre_model
from clusterline.distances.metric import Distance, make_distance
from clusterline.distances.pairwise import nearest
from clusterline.errors import NoClusteringError, counted
from clusterline.settings.runs import KMeansRun
from clusterline.table.table import Table


def distance_for(features: Table, settings: KMeansRun) -> Distance:
    return make_distance("euclidean", features, settings.weights)


def fit(features: Table, settings: KMeansRun, k: int, seed: int = 0) -> Model:
    distance, values = distance_for(features, settings), features.values
    require_distinct(values.__getitem__, len(values), distance.used, k)
    anchors = fit_means(values, k, settings.nstart, seed, distance.terms.weights).centres
    # By the rule's own arithmetic, so that a row midway between two centres is placed again as it is now.
    groups = nearest(values, anchors, distance)[0]
    if (found := int(np.count_nonzero(np.bincount(groups)))) < k:
        raise NoClusteringError(
            f"k is {k}, but the cells that are not blank tell only {counted(found, 'group')} apart. Choose a smaller k."
        )
    model = centre_model(groups, anchors, distance, np.nan, centre="centroid")
    centres, cost = means_and_cost(values, model.labels, distance.terms.weights)
    return replace(model, centres=centres, cost=cost)

"""k-means, from scikit-learn."""

from dataclasses import replace

import numpy as np
from sklearn.cluster import KMeans

from clusterline.clustering.distinct import require_distinct
from clusterline.clustering.model import Model, centre_model, centres_of
from clusterline.distances.metric import Distance, make_distance
from clusterline.distances.pairwise import nearest
from clusterline.settings.runs import KMeansRun
from clusterline.table.table import Table


def distance_for(features: Table, settings: KMeansRun) -> Distance:
    return make_distance("euclidean", features, settings.weights)


def fit(features: Table, settings: KMeansRun, k: int, seed: int = 0) -> Model:
    distance, values = distance_for(features, settings), features.values
    require_distinct(values.__getitem__, len(values), distance.used, k)
    stretch = np.sqrt(distance.terms.weights)
    found = KMeans(k, n_init=settings.nstart, random_state=seed).fit(
        values if (stretch == 1).all() else values * stretch
    )
    anchors = _steady(found.cluster_centers_ / np.where(distance.used, stretch, 1))
    groups, sums = nearest(values, anchors, distance)
    model = centre_model(groups, anchors, distance, np.nan, centre="centroid")
    centres = centres_of(values, model.labels, distance)
    # Moving from an anchor to its cluster's mean saves the squared shift once per row.
    shifts = ((centres - model.centres) ** 2 * distance.terms.weights).sum(axis=1)
    cost = max(0.0, sums.sum() - (shifts * np.bincount(model.labels)[1:]).sum())
    return replace(model, centres=centres, cost=float(cost))


def _steady(centres: np.ndarray) -> np.ndarray:
    """Drop the last digits, which vary with scikit-learn's threads."""
    step = 2.0 ** (np.frexp(np.abs(centres).max(axis=0))[1] - 36)
    return np.rint(centres / step) * step

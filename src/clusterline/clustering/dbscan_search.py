"""DBSCAN at the best eps and MinPts."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from clusterline.clustering.dbscan import distance_for, model_at
from clusterline.clustering.density.search import search
from clusterline.clustering.model import Model
from clusterline.distances.tree import build_tree
from clusterline.errors import InputError
from clusterline.settings import defaults
from clusterline.table.table import Table

REFIT_ROWS = 5000


def fit(features: Table, settings: Mapping[str, Any], seed: int = 0) -> Model:
    """The objective is `min_entropy` if the features carry classes, and otherwise `persistence`."""
    distance = distance_for(features, settings)
    classes = np.full(len(features), -1) if features.classes is None else features.classes.astype(np.int64)
    objective = settings.get("objective") or ("min_entropy" if classes.max() >= 0 else "persistence")
    if objective != "persistence" and classes.max() < 0:
        raise InputError(f"objective {objective} needs classes. Give a label, or use the objective persistence.")
    clusters = settings.get("clusters") or (2, max(12, 2 * len(np.unique(classes[classes >= 0]))))
    sizes, max_outliers = (
        settings.get("min_points", defaults.MIN_POINTS),
        settings.get("max_outliers", defaults.MAX_OUTLIERS),
    )
    tree = build_tree(features.values, distance)
    found = search(tree, distance, classes, sizes, clusters, max_outliers, objective, settings.get("eps"))
    model = model_at(features.values, tree, distance, found.eps, found.best.min_points)
    details = {
        "objective": objective,
        "eps_range": [found.best.low, found.best.high if math.isfinite(found.best.high) else None],
        "on_grid": bool(settings.get("eps")),
        "min_points_tried": [int(min(sizes)), int(max(sizes))],
        "cluster_limits": [int(limit) for limit in clusters],
        "max_outliers": max_outliers,
    }
    shares = np.linspace(0, 1, min(len(features), 400))
    k_distance = {"share": shares, "distance": np.quantile(found.core_distances, shares)}
    return replace(model, details=model.details | details, tables={"search": found.seen, "k_distance": k_distance})

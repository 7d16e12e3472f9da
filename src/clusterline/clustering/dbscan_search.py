"""DBSCAN at the best eps and MinPts."""

import math
from dataclasses import replace

import numpy as np

from clusterline.clustering.dbscan import distance_for, model_at
from clusterline.clustering.density.search import search
from clusterline.clustering.model import Model, Search
from clusterline.distances.tree import build_tree
from clusterline.errors import InputError
from clusterline.settings.runs import DbscanSearchRun
from clusterline.table.table import Table


def fit(features: Table, settings: DbscanSearchRun, k: None = None, seed: int = 0) -> Model:
    """The objective is `min_entropy` if the features carry classes, and otherwise `persistence`."""
    distance = distance_for(features, settings)
    classes = np.full(len(features), -1) if features.classes is None else features.classes.astype(np.int64)
    objective = settings.objective or ("min_entropy" if classes.max() >= 0 else "persistence")
    if objective != "persistence" and classes.max() < 0:
        raise InputError(f"objective {objective} needs classes. Give a label, or use the objective persistence.")
    fewest, most = settings.clusters or (2, max(12, 2 * len(np.unique(classes[classes >= 0]))))
    sizes = settings.min_points
    tree = build_tree(features.values, distance)
    found = search(tree, distance, classes, sizes, (fewest, most), settings.max_outliers, objective, settings.eps)
    model = model_at(features.values, tree, distance, found.eps, found.best.min_points)
    asked = Search(
        objective=objective,
        eps_range=(found.best.low, found.best.high if math.isfinite(found.best.high) else None),
        on_grid=bool(settings.eps),
        min_points_tried=(min(sizes), max(sizes)),
        cluster_limits=(fewest, most),
        max_outliers=settings.max_outliers,
    )
    details = model.details.model_copy(update={"search": asked, "saw_classes": objective != "persistence"})
    shares = np.linspace(0, 1, min(len(features), 400))
    k_distance = {"share": shares, "distance": np.quantile(found.core_distances, shares)}
    return replace(model, details=details, tables={"search": found.seen, "k_distance": k_distance})

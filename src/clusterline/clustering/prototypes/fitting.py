"""From features to a model, for k-modes and k-prototypes alike."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from clusterline.clustering.model import Model, centre_model
from clusterline.clustering.prototypes.blocks import pack_columns
from clusterline.clustering.prototypes.replications import cheapest
from clusterline.distances.metric import MISMATCH, Distance
from clusterline.settings import defaults
from clusterline.table.table import Table


def fit_prototypes(
    features: Table, distance: Distance, settings: Mapping[str, Any], seed: int | None, **stop: float
) -> Model:
    columns, levels = list(features.values.T), {}
    for j in np.flatnonzero(distance.terms.kinds == MISMATCH).tolist():
        if (known := features.columns[j].levels) is not None:
            levels[j] = np.arange(len(known), dtype=float)
        else:
            levels[j], columns[j] = np.unique(columns[j], return_inverse=True)
    blocks = pack_columns(columns, [len(levels.get(j, ())) for j in range(len(columns))])
    init, replications = settings.get("init", defaults.INIT), settings.get("nstart", defaults.STARTS)
    cost, groups, codes = cheapest(blocks, distance.terms, settings["k"], init, replications, seed, **stop)
    centres = codes.astype(float)
    for j, values in levels.items():
        centres[:, j] = values[codes[:, j].astype(int)]
    return centre_model(groups, centres, distance, cost, centre="core" if blocks.levels.all() else "prototype")

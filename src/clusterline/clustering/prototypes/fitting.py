"""From features to a model, for k-modes and k-prototypes alike."""

import numpy as np

from clusterline.clustering.model import Model, centre_model
from clusterline.clustering.prototypes.blocks import pack_columns
from clusterline.clustering.prototypes.replications import cheapest
from clusterline.distances.metric import MISMATCH, Distance
from clusterline.table.table import Table


def fit_prototypes(
    features: Table, distance: Distance, k: int, init: str, replications: int, seed: int | None, **stop: float
) -> Model:
    columns, levels = list(features.values.T), {}
    for j in np.flatnonzero(distance.terms.kinds == MISMATCH).tolist():
        if (known := features.columns[j].levels) is not None:
            levels[j] = np.arange(len(known), dtype=float)
        else:
            levels[j], columns[j] = np.unique(columns[j], return_inverse=True)
    blocks = pack_columns(columns, [len(levels.get(j, ())) for j in range(len(columns))])
    cost, groups, codes = cheapest(blocks, distance.terms, k, init, replications, seed, **stop)
    centres = codes.astype(float)
    for j, values in levels.items():
        centres[:, j] = values[codes[:, j].astype(int)]
    return centre_model(groups, centres, distance, cost, centre="core" if blocks.levels.all() else "prototype")

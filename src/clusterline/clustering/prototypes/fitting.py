"""From features to a model, for k-modes and k-prototypes alike."""

import numpy as np

from clusterline.clustering.model import Model, centre_model
from clusterline.clustering.prototypes.blocks import pack_columns
from clusterline.clustering.prototypes.replications import cheapest
from clusterline.distances.metric import MISMATCH, Distance, has_blanks
from clusterline.errors import InputError
from clusterline.table.table import Table


def fit_prototypes(
    features: Table, distance: Distance, k: int, init: str, replications: int, seed: int | None, **stop: float
) -> Model:
    columns, levels = list(features.values.T), {}
    blank = np.isnan(features.values).any(axis=0).tolist() if has_blanks(features.values) else [False] * len(columns)
    for j in np.flatnonzero(distance.terms.kinds == MISMATCH).tolist():
        if (known := features.columns[j].levels) is None:
            levels[j], columns[j] = np.unique(columns[j], return_inverse=True)  # NaN sorts last
        else:
            if np.fmin.reduce(columns[j]) < 0 or np.fmax.reduce(columns[j]) >= len(known):  # kernels index by code
                raise InputError(f'column "{features.names[j]}" holds a category that is not among its levels.')
            levels[j] = np.arange(len(known), dtype=float)
            if blank[j]:
                levels[j], columns[j] = np.append(levels[j], np.nan), np.fmin(columns[j], len(known))
    blocks = pack_columns(columns, [len(levels.get(j, ())) for j in range(len(columns))], blank)
    cost, groups, codes = cheapest(blocks, distance.terms, k, init, replications, seed, **stop)
    anchors = codes.astype(float)
    for j, values in levels.items():
        anchors[:, j] = values[codes[:, j].astype(int)]
    model = centre_model(groups, anchors, distance, cost, "core" if blocks.levels.all() else "prototype")
    for j in np.flatnonzero(blank).tolist():
        answers = np.bincount(model.labels, ~np.isnan(features.values[:, j]))[1:]
        model.centres[answers == 0, j] = np.nan
    return model

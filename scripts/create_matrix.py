"""Compute the distances between all pairs of rows, unless PAM is going to sample them."""

import numpy as np

from clusterline.pipeline.script import running
from clusterline.distances.metric import chosen_distance
from clusterline.distances.pairwise import distance_matrix
from clusterline.table.dataset import load_dataset

with running(snakemake.params.job) as step:
    features = load_dataset(step.inputs["features"]).table
    distance = chosen_distance(features, step.settings, "manhattan")
    rows = features.values if len(features) <= step.settings["matrix_rows"] else features.values[:0]
    matrix = distance_matrix(rows, distance, "Lower matrix_rows, so that PAM samples the table.")
    with step.open_output() as file:
        np.save(file, matrix)

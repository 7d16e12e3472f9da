"""Fit one clustering by a method's name, as a config would ask for it."""

from clusterline.clustering.runs import fit_one
from clusterline.config.study import run_settings


def fit(method, table, seed=0, **settings):
    return fit_one(table, run_settings(method, **settings), seed=seed)

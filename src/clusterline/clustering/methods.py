"""Every method, with what it needs and offers. This module stays light: a method's code loads on first use.

A method's module has:

    distance_for(features, settings) -> Distance
    fit(features, settings, k, seed) -> Model       k is None unless the settings' `ks` give one
    sweep(features, settings, ks, seed)             instead of `fit`, if it `sweeps`: yields a Model per k
    matrix_for(features, settings) -> array         if it needs a `matrix`, which `fit` then takes as `matrix=`
    refit(features, settings, original, seed)       if checks should repeat the choices of the model `original`
    restore_rule(saved) -> Rule                     if it has a rule of its own, tagged with the method's name
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Generic, Literal, TypeVar

from clusterline.settings import defaults, runs

Settings = TypeVar("Settings", bound=runs.RunConfig)


@dataclass(frozen=True)
class Size:
    rows: int
    columns: int
    threads: int = 1


@dataclass(frozen=True)
class Method(Generic[Settings]):
    name: str
    title: str
    settings: type[Settings]
    module: str
    columns: Literal["numbers", "categories", "any"] = "any"
    matrix: bool = False  # it reads the distances between all pairs of rows
    sweeps: bool = False  # one pass serves every k
    by_distance: bool = True  # it goes by distances, and not by a likelihood
    links_rows: bool = False  # it links rows to their neighbours, so rows with many blanks are completed first
    memberships: bool = False  # its rule gives each row's probabilities
    leads: bool = False  # it heads the report, unless the user chooses another run
    # The most rows on which checks refit it, or None if only the whole table will do.
    refit_rows: Callable[[Settings], int | None] = lambda settings: 5000
    # Bytes that a fit needs, beyond a few copies of the table.
    memory: Callable[[Settings, Size], int] = lambda settings, size: 0
    tables: tuple[str, ...] = ()  # those of a model's tables that are written as CSV files
    figures: tuple[str, ...] = ()  # modules of `figures`, each with `draw(model)`

    def load(self) -> ModuleType:
        return import_module(self.module)


def _pam_memory(settings: runs.PamRun, size: Size) -> int:
    rows = size.rows if size.rows <= settings.matrix_rows else defaults.PAM_SAMPLE_ROWS
    return 9 * rows**2


def _search_refit_rows(settings: runs.DbscanSearchRun) -> int | None:
    # A sample is less dense than its table, so the eps of a fixed grid would mean something else there.
    return None if settings.eps else 5000


_ALL: list[Method] = [
    Method(
        "auto",
        "Automatic choice",
        runs.AutoRun,
        "clusterline.clustering.auto",
        by_distance=False,
        leads=True,
        refit_rows=lambda settings: 1500,
    ),
    Method("kmeans", "k-means", runs.KMeansRun, "clusterline.clustering.kmeans", columns="numbers"),
    Method("kmodes", "k-modes", runs.KModesRun, "clusterline.clustering.kmodes", columns="categories"),
    Method("kprototypes", "k-prototypes", runs.KPrototypesRun, "clusterline.clustering.kprototypes"),
    Method(
        "pam",
        "PAM",
        runs.PamRun,
        "clusterline.clustering.pam",
        matrix=True,
        refit_rows=lambda settings: 1000,
        memory=_pam_memory,
    ),
    Method(
        "ward",
        "Ward",
        runs.WardRun,
        "clusterline.clustering.ward",
        sweeps=True,
        refit_rows=lambda settings: 2000,
        memory=lambda settings, size: 9 * min(size.rows, settings.tree_rows) ** 2,
        tables=("tree",),
        figures=("dendrogram",),
    ),
    Method(
        "mixture",
        "Mixture model",
        runs.MixtureRun,
        "clusterline.clustering.mixture",
        by_distance=False,
        memberships=True,
        memory=lambda settings, size: 16 * size.rows * max(settings.k),
    ),
    Method(
        "dbscan",
        "DBSCAN",
        runs.DbscanRun,
        "clusterline.clustering.dbscan",
        links_rows=True,
        refit_rows=lambda settings: None,
    ),
    Method(
        "dbscan_search",
        "DBSCAN search",
        runs.DbscanSearchRun,
        "clusterline.clustering.dbscan_search",
        links_rows=True,
        refit_rows=_search_refit_rows,
        memory=lambda settings, size: size.rows * max(settings.min_points) * (12 + 50 * size.threads),
        tables=("search", "k_distance"),
        figures=("search", "k_distance"),
    ),
    Method(
        "hdbscan",
        "HDBSCAN",
        runs.HdbscanRun,
        "clusterline.clustering.hdbscan",
        links_rows=True,
        refit_rows=lambda settings: None,  # its sizes are counts of rows
        memory=lambda settings, size: 500 * size.rows,
    ),
]
METHODS: dict[str, Method] = {method.name: method for method in _ALL}

"""The library's plain functions. They check their arguments, and number clusters as the results do."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Integral, Real
from typing import Any

import numpy as np

from clusterline.clustering import dbscan_search
from clusterline.clustering.dbscan import distance_for, find_groups
from clusterline.clustering.model import Model, centre_model, number_clusters
from clusterline.clustering.prototypes.encoding import Encoded, encode
from clusterline.clustering.prototypes.replications import cheapest
from clusterline.distances.metric import (
    MISMATCH,
    Distance,
    Terms,
    Weights,
    column_weights,
    make_distance,
    unusable_columns,
)
from clusterline.distances.pairwise import distance_matrix
from clusterline.distances.tree import build_tree
from clusterline.errors import InputError, listed, suggestion
from clusterline.evaluation.entropy import class_codes, entropy
from clusterline.features.scaling import mean_and_spread
from clusterline.settings import defaults
from clusterline.table.arrays import as_matrix, as_table, column_names, find_levels
from clusterline.table.table import Table

OBJECTIVES = ("min_entropy", "max_entropy", "persistence")


def k_modes(
    X: Any,
    number_cluster: int,
    replication_number: int = defaults.STARTS,
    epsilon: float = defaults.EPSILON,
    seed: int | None = 0,
    *,
    init: Any = "random",
    weights: Weights = None,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cluster rows of categories; return the cheapest replication's cost, clusters and cores.

    X is a (rows, columns) array or DataFrame of strings or numbers. Clusters count from 1, largest first,
    and `cores[c - 1]` is cluster c's core in X's own values. A replication stops when its cost falls by
    less than `epsilon`. `init` is "random", "spread", "huang", "cao" or the cores to start from.
    Takes about one byte per cell.
    """
    require_count(number_cluster=number_cluster, replication_number=replication_number)
    model, encoded = fit_k_modes(as_matrix(X), number_cluster, replication_number, epsilon, seed, init, weights)
    return int(model.cost) if weights is None else model.cost, model.labels, encoded.decode(model.centres)


def fit_k_modes(
    data: Any, k: int, replications: int, epsilon: float, seed: int | None, init: Any, weights: Weights
) -> tuple[Model, Encoded]:
    """k-modes straight on codes, without the matrix of floats that a Table would need."""
    if not (isinstance(epsilon, Real) and float(epsilon) >= 0):
        raise InputError(f"epsilon must be 0 or more, not {epsilon!r}.")
    terms = Terms(np.full(data.shape[1], MISMATCH), column_weights(weights, column_names(data)))
    encoded = encode(data)
    start = init if isinstance(init, str) else encoded.encode_starts(init)
    cost, groups, cores = cheapest(encoded.blocks, terms, k, start, replications, seed, epsilon)
    return centre_model(groups, cores, Distance("hamming", terms), cost), encoded


def zscore(X: Any) -> Any:
    """Each column less its mean, over its sample standard deviation. A constant column gives zeros."""
    values = _table(X, "euclidean").values
    centre, spread = np.array([mean_and_spread(column) for column in values.T]).T
    scores = (values - centre) / spread
    if hasattr(X, "columns"):
        return type(X)(scores, index=X.index, columns=X.columns)
    return scores.reshape(np.shape(X))


def create_dm(x: Any, w: Weights = None) -> np.ndarray:
    """The (rows, rows) matrix of `wabs_dist` between all pairs of rows. Takes 8 bytes per pair."""
    table = _table(x, "manhattan", w)
    return distance_matrix(table.values, make_distance("manhattan", table, w))


def wabs_dist(u: Any, v: Any, w: Weights = None) -> float:
    """The weighted sum of the absolute differences between two rows."""
    if np.ndim(u) != 1 or np.shape(u) != np.shape(v):
        raise InputError(f"u and v must be rows of one length, but their shapes are {np.shape(u)} and {np.shape(v)}.")
    return float(create_dm([u, v], w)[0, 1])


def dbscan(X: Any, eps: float, min_points: int, *, metric: str | None = None, weights: Weights = None) -> np.ndarray:
    """Each row's cluster, 0 for outliers. A point counts itself, and a distance equal to eps counts.

    X is used as given, not scaled. The metric defaults to euclidean on numbers, hamming on categories and
    gower on both. Memory is linear in the rows.
    """
    require_count(min_points=min_points)
    _require_positive("eps", [eps])
    table = _table(X, metric, weights)
    distance = distance_for(table, {"metric": metric, "weights": weights})
    groups, _ = find_groups(build_tree(table.values, distance), distance, eps, min_points)
    return number_clusters(groups, groups.max() + 1)[0]


@dataclass(frozen=True)
class Found:
    """The winner of `search_dbscan`. Every eps in `eps_range`, its upper end excluded, scores the same."""

    eps: float
    eps_range: tuple[float, float]
    min_points: int
    entropy: float
    outlier_share: float
    clusters: int
    labels: np.ndarray = field(repr=False)
    table: Any = field(repr=False)  # a DataFrame of what the search saw, per MinPts and eps


def search_dbscan(
    X: Any,
    classes: Any = None,
    min_points: int | Iterable[int] = defaults.MIN_POINTS,
    max_outliers: float = defaults.MAX_OUTLIERS,
    clusters: tuple[int, int] | None = None,
    *,
    objective: str | None = None,
    eps: Iterable[float] | None = None,
    metric: str | None = None,
    weights: Weights = None,
) -> Found:
    """The best DBSCAN over every eps, or over the grid `eps`, with an outlier share below `max_outliers`.

    `clusters` gives the fewest and the most allowed (default: 2 to 12, or to twice the classes). With
    classes the lowest entropy wins; ties go to the fewest clusters, the fewest outliers, the smallest
    MinPts. Without them a heuristic chooses. Raises InputError, with the nearest miss, if nothing is allowed.
    """
    import pandas as pd

    sizes = list(min_points) if isinstance(min_points, Iterable) else [min_points]
    for size in sizes or [0]:
        require_count(min_points=size)
    if not (isinstance(max_outliers, Real) and 0 < float(max_outliers) <= 1):
        raise InputError(f"max_outliers is a share above 0 and at most 1 (0.08 means 8%), not {max_outliers!r}.")
    if clusters is not None and not (np.shape(clusters) == (2,) and 1 <= clusters[0] <= clusters[1]):
        raise InputError(f"clusters must be a pair (fewest, most), from 1 up, not {clusters!r}.")
    if objective not in (None, *OBJECTIVES):
        raise InputError(f'no objective "{objective}". {suggestion(objective, OBJECTIVES)}')
    grid = None if eps is None else _require_positive("eps", list(eps) if isinstance(eps, Iterable) else [eps])
    table = _table(X, metric, weights)
    codes = np.full(len(table), -1) if classes is None else class_codes(classes, len(table))[0]
    limits = {
        "min_points": sizes,
        "max_outliers": max_outliers,
        "clusters": None if clusters is None else tuple(clusters),
    }
    settings = limits | {"objective": objective, "eps": grid, "metric": metric, "weights": weights}
    model = dbscan_search.fit(replace(table, classes=codes), settings)
    bits, share = entropy(model.labels, np.where(codes < 0, np.nan, codes))
    low, high = model.details["eps_range"]
    return Found(
        eps=model.details["eps"],
        eps_range=(low, np.inf if high is None else high),
        min_points=model.details["min_points"],
        entropy=bits,
        outlier_share=share,
        clusters=len(model.centres),
        labels=model.labels,
        table=pd.DataFrame(model.tables["search"]),
    )


def require_count(**arguments: Any) -> None:
    for name, value in arguments.items():
        if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {value!r}.")


def _require_positive(name: str, values: list) -> list:
    for value in values or [None]:
        if not (isinstance(value, Real) and 0 < float(value) < 1e150):
            raise InputError(f"{name} must be a number above 0, not {value!r}.")
    return values


def _table(X: Any, metric: str | None, weights: Weights = None) -> Table:
    data = as_matrix(X)
    table = as_table(data, find_levels(data))
    if metric in ("euclidean", "manhattan") and (text := unusable_columns(metric, table, weights)):
        raise InputError(f"This needs numbers, but these columns hold categories: {listed(text)}.")
    return table

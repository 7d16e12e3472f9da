"""The library's plain functions. They check their arguments, and number clusters as the results do."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np

from clusterline.arguments import Rows, require_count, require_positive, require_seed, settings_for
from clusterline.clustering.dbscan import find_groups
from clusterline.clustering.hdbscan import find_clusters
from clusterline.clustering.model import number_clusters
from clusterline.clustering.prototypes.encoding import fit_k_modes
from clusterline.clustering.runs import fit_one
from clusterline.distances.donors import completed
from clusterline.distances.metric import Distance, Weights, chosen_distance, make_distance, require_measurable
from clusterline.distances.pairwise import distance_matrix
from clusterline.distances.tree import build_tree
from clusterline.errors import InputError, suggestion
from clusterline.evaluation.entropy import class_codes, entropy
from clusterline.features.scaling import mean_and_spread
from clusterline.settings import defaults
from clusterline.table.arrays import as_matrix, decode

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
    missing: str = "fill",
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cluster rows of categories; return the cheapest replication's cost, clusters and cores.

    X is a (rows, columns) array or frame of strings or numbers. Clusters count from 1, largest first,
    and `cores[c - 1]` is cluster c's core in X's own values. A replication stops when its cost falls by
    less than `epsilon`. `init` is "random", "spread", "huang", "cao" or the cores to start from.
    A blank is a category of its own, unless `missing` is "skip". Takes about one byte per cell.
    """
    require_count(number_cluster=number_cluster, replication_number=replication_number)
    require_seed(seed)
    model, encoded = fit_k_modes(
        as_matrix(X), number_cluster, replication_number, epsilon, seed, init, weights, missing
    )
    return int(model.cost) if weights is None else model.cost, model.labels, encoded.decode(model.centres)


def k_means(
    X: Any,
    k: int,
    nstart: int = defaults.STARTS,
    seed: int | None = 0,
    *,
    weights: Weights = None,
    missing: str = "skip",
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cluster rows of numbers; return the cheapest start's sum of squares, clusters and centres.

    X is used as given, not scaled. Clusters count from 1, largest first, and `centres[c - 1]` is cluster c's
    mean. A row is judged on the cells that it has, and one with none gets 0.
    """
    require_count(k=k, nstart=nstart)
    rows = Rows.of(X, "euclidean", weights, missing)
    settings = settings_for("kmeans", nstart=int(nstart), weights=weights)
    model = fit_one(rows.table, settings, int(k), require_seed(seed))
    return model.cost, rows.spread(model.labels), model.centres


def pam(
    X: Any,
    k: int,
    nstart: int = 1,
    seed: int | None = 0,
    *,
    metric: str | None = None,
    weights: Weights = None,
    missing: str = "skip",
    matrix_rows: int = defaults.MATRIX_ROWS,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cluster rows around medoids, as R's `pam`; return the sum of distances, the clusters and the medoids.

    X is used as given, and clusters are numbered as by `k_means`. The medoids are rows of X, in its own values.
    The metric defaults to manhattan on numbers, hamming on categories and gower on both. `nstart` above 1 adds
    restarts. Takes 8 bytes per pair of rows; above `matrix_rows` rows it samples, with a warning.
    """
    require_count(k=k, nstart=nstart, matrix_rows=matrix_rows)
    rows = Rows.of(X, metric, weights, missing)
    settings = settings_for("pam", nstart=int(nstart), metric=metric, weights=weights, matrix_rows=int(matrix_rows))
    model = fit_one(rows.table, settings, int(k), require_seed(seed))
    for note in model.details.notes:
        warnings.warn(note, stacklevel=2)
    return model.cost, rows.spread(model.labels), decode(model.centres, rows.levels)


def zscore(X: Any) -> Any:
    """Each column less its mean, over its sample standard deviation. A constant column gives zeros."""
    data = as_matrix(X)
    values = Rows.of(data, "euclidean").table.values
    centre, spread = np.array([mean_and_spread(column) for column in values.T]).T
    scores = (values - centre) / spread
    if not hasattr(X, "columns"):
        return scores.reshape(np.shape(X))
    frame = type(data)(scores, index=data.index, columns=data.columns)
    # Arrow's tables are made by `from_pandas`, and those of pandas and polars by their class.
    return getattr(type(X), "from_pandas", type(X))(frame)


def create_dm(x: Any, w: Weights = None) -> np.ndarray:
    """The (rows, rows) matrix of `wabs_dist` between all pairs of rows. Takes 8 bytes per pair."""
    table = Rows.of(x, "manhattan", w).table
    return distance_matrix(table.values, make_distance("manhattan", table, w))


def wabs_dist(u: Any, v: Any, w: Weights = None) -> float:
    """The weighted sum of the absolute differences between two rows."""
    if np.ndim(u) != 1 or np.shape(u) != np.shape(v):
        raise InputError(f"u and v must be rows of one length, but their shapes are {np.shape(u)} and {np.shape(v)}.")
    return float(create_dm([u, v], w)[0, 1])


def dbscan(
    X: Any, eps: float, min_points: int, *, metric: str | None = None, weights: Weights = None, missing: str = "error"
) -> np.ndarray:
    """Each row's cluster, 0 for outliers. A point counts itself, and a distance equal to eps counts.

    X is used as given, not scaled. The metric defaults to euclidean on numbers, hamming on categories and
    gower on both. A blank number is refused, unless `missing` is "skip" or "fill". Memory is linear in the rows.
    """
    require_count(min_points=min_points)
    require_positive("eps", [eps])
    rows, values, distance = _to_link(X, metric, weights, missing)
    groups, _ = find_groups(build_tree(values, distance), distance, eps, min_points)
    return rows.spread(number_clusters(groups, groups.max() + 1)[0])


def hdbscan(
    X: Any,
    min_cluster_size: int = defaults.MIN_CLUSTER_SIZE,
    min_points: int | None = None,
    *,
    metric: str | None = None,
    weights: Weights = None,
    missing: str = "skip",
) -> np.ndarray:
    """Each row's cluster, 0 for outliers. Clusters may differ in density.

    `min_points` counts the row itself, and defaults to `min_cluster_size`. X and the metric are as for `dbscan`.
    """
    min_points = min_cluster_size if min_points is None else min_points
    require_count(min_cluster_size=min_cluster_size, min_points=min_points)
    if min_cluster_size < 2:
        raise InputError("min_cluster_size must be 2 or more.")
    rows, values, distance = _to_link(X, metric, weights, missing)
    return rows.spread(find_clusters(values, distance, int(min_cluster_size), int(min_points)).labels)


def _to_link(X: Any, metric: str | None, weights: Weights, missing: str) -> tuple[Rows, np.ndarray, Distance]:
    """X's rows, their values with the thin rows completed, and the distance between them."""
    rows = Rows.of(X, metric, weights, missing)
    distance = chosen_distance(rows.table, metric, weights, "euclidean")
    require_measurable(rows.table.values, distance)
    return rows, completed(rows.table.values, distance), distance


@dataclass(frozen=True)
class BestDbscan:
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
    missing: str = "error",
) -> BestDbscan:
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
    grid = None if eps is None else require_positive("eps", list(eps) if isinstance(eps, Iterable) else [eps])
    rows = Rows.of(X, metric, weights, missing)
    codes = np.full(len(rows.answered), -1) if classes is None else class_codes(classes, len(rows.answered))[0]
    codes = codes[rows.answered]
    settings = settings_for(
        "dbscan_search",
        min_points=[int(size) for size in sizes],
        max_outliers=float(max_outliers),
        clusters=None if clusters is None else [int(limit) for limit in clusters],
        objective=objective,
        eps=grid,
        metric=metric,
        weights=weights,
    )
    model = fit_one(replace(rows.table, classes=codes), settings)
    bits, share = entropy(model.labels, np.where(codes < 0, np.nan, codes))
    details = model.details
    assert details.search and details.eps and details.min_points
    low, high = details.search.eps_range
    return BestDbscan(
        eps=details.eps,
        eps_range=(low, np.inf if high is None else high),
        min_points=details.min_points,
        entropy=bits,
        outlier_share=share,
        clusters=len(model.centres),
        labels=rows.spread(model.labels),
        table=pd.DataFrame(model.tables["search"]),
    )

"""PAM: clusters around medoids, which are rows of the table."""

from dataclasses import replace

import numpy as np

from clusterline.clustering.distinct import count_distinct, first_distinct, require_distinct
from clusterline.clustering.medoids import build, swap
from clusterline.clustering.model import Details, Model, centre_model, number_clusters
from clusterline.distances.metric import Distance, Terms, chosen_distance, has_blanks
from clusterline.distances.pairwise import distance_matrix, nearest
from clusterline.errors import InputError, NoClusteringError
from clusterline.machine import on_threads
from clusterline.settings import defaults
from clusterline.settings.runs import PamRun
from clusterline.table.table import Table, sample_rows

SAMPLES = 5
# A row with few cells is near to many others by luck, so a medoid needs this share of the median row's cells.
FULLNESS = 0.75


def distance_for(features: Table, settings: PamRun) -> Distance:
    return chosen_distance(features, settings.metric, settings.weights, "manhattan")


def matrix_for(features: Table, settings: PamRun) -> np.ndarray:
    rows = features.values if len(features) <= settings.matrix_rows else features.values[:0]
    distance, remedy = distance_for(features, settings), "Lower matrix_rows, so that PAM samples the table."
    if distance.name != "gower" or len(rows) == 0:
        return distance_matrix(rows, distance, remedy)
    # The same distances by the steps of R's `daisy`, because their last bits decide R's ties.
    kinds, _, shares, apart = distance.terms
    assert shares is not None
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    rows = (rows - low) / np.where(high > low, high - low, 1)
    matrix = distance_matrix(rows, Distance("gower", Terms(kinds, shares, shares, apart * shares.sum())), remedy)
    return np.divide(matrix, shares.sum(), out=matrix)


def fit(features: Table, settings: PamRun, k: int, seed: int = 0, matrix: np.ndarray | None = None) -> Model:
    """R's result on up to `matrix_rows` rows, in 8 bytes per pair; above that, the best of several samples."""
    distance, values, notes = distance_for(features, settings), features.values, []
    require_distinct(values.__getitem__, len(values), distance.used, k)
    eligible = _eligible(values, distance, k)
    if len(values) <= settings.matrix_rows:
        matrix = matrix_for(features, settings) if matrix is None else matrix
        medoids = _medoids(matrix, eligible, k, settings.engine, settings.nstart, seed)
    else:
        size = max(min(settings.matrix_rows, defaults.PAM_SAMPLE_ROWS), 2 * k)
        medoids = _sampled_medoids(values, eligible, distance, size, settings, k, seed)
        notes.append(
            f"Approximate: the medoids come from {SAMPLES} samples of about {size:,} rows, because the table has "
            f"more than matrix_rows ({settings.matrix_rows:,}). Every row went to its nearest medoid."
        )
    medoids = np.sort(medoids)  # as in R, a tie goes to the medoid that comes first in the table
    groups, sums = nearest(values, values[medoids], distance)
    if np.count_nonzero(np.bincount(groups)) < k:
        raise NoClusteringError(f"k is {k}, but some medoids differ only by their blanks. Choose a smaller k.")
    model = centre_model(groups, values[medoids], distance, distance.from_sum(sums).sum(), "medoid")
    by_cluster = medoids[np.argsort(number_clusters(groups, k)[1])].tolist()
    return replace(model, details=Details(centre="medoid", medoids=by_cluster, approximate=bool(notes), notes=notes))


def _eligible(values: np.ndarray, distance: Distance, k: int) -> np.ndarray:
    """The rows that may be medoids, of which k must be distinct."""
    if not has_blanks(values):
        return np.ones(len(values), bool)
    cells = np.einsum("ij,j->i", ~np.isnan(values), distance.used.astype(float))
    full = cells >= FULLNESS * np.median(cells)
    rows = np.flatnonzero(full)
    if count_distinct(lambda some: values[rows[some]], len(rows), distance.used, k) < k:
        raise NoClusteringError(
            f"k is {k}, but too few distinct rows are full enough to be medoids. Choose a smaller k."
        )
    return full


def _medoids(matrix: np.ndarray, eligible: np.ndarray, k: int, engine: str, starts: int, seed: int) -> np.ndarray:
    """BUILD and SWAP, then any restarts; the first of the cheapest wins. The libraries take any row as a medoid."""
    any_row = eligible.all()
    if engine == "sklearn-extra" and any_row:
        best = _by_sklearn_extra(matrix, k)
    else:
        best = swap(matrix, eligible, build(matrix, eligible, k))
    rng = np.random.default_rng(seed)
    drawn = [rng.choice(np.flatnonzero(eligible), k, replace=False) for _ in range(starts - 1)]
    if any_row:
        others = on_threads(lambda start: _faster_pam(matrix, start), drawn, matrix.size * len(drawn))
    else:
        others = [swap(matrix, eligible, start) for start in drawn]
    tried = [np.asarray(medoids, np.int64) for medoids in (best, *others)]
    costs = np.array([matrix[medoids].min(axis=0).sum() for medoids in tried])
    return tried[np.argmax(costs <= costs.min() * (1 + 1e-12))]


def _faster_pam(matrix: np.ndarray, start: np.ndarray) -> np.ndarray:
    import kmedoids  # here, because it loads scikit-learn

    # The matrix is symmetric, and the library reads it by column.
    # One thread: the library's parallel version visits rows in another order, and ends elsewhere.
    return kmedoids.fasterpam(matrix.T, start, n_cpu=1).medoids.astype(np.int64)


def _sampled_medoids(
    values: np.ndarray, eligible: np.ndarray, distance: Distance, size: int, settings: PamRun, k: int, seed: int
) -> np.ndarray:
    """CLARA: each sample holds the best medoids so far, and is judged by the cost over all rows."""
    rng = np.random.default_rng(seed)
    best, lowest = np.arange(0), np.inf
    for _ in range(SAMPLES + settings.nstart - 1):
        rows = np.union1d(best, sample_rows(len(values), size, rng))
        if len(first_distinct(values[rows[eligible[rows]]][:, distance.used])) < k:
            candidates = np.flatnonzero(eligible)
            rows = np.union1d(rows, candidates[first_distinct(values[candidates][:, distance.used])[:k]])
        matrix = distance_matrix(values[rows], distance, "Choose a smaller k.")
        medoids = rows[_medoids(matrix, eligible[rows], k, settings.engine, 1, seed)]
        if (cost := distance.from_sum(nearest(values, values[medoids], distance)[1]).sum()) < lowest:
            best, lowest = medoids, cost
    return best


def _by_sklearn_extra(matrix: np.ndarray, k: int) -> np.ndarray:
    try:
        from sklearn_extra.cluster import KMedoids
    except (ImportError, ValueError) as error:
        raise InputError(
            "engine: sklearn-extra needs scikit-learn-extra, which works only with NumPy 1. In a new Python 3.11 "
            'environment, run pip install ".[sklearn-extra]" in the clusterline folder. Or remove `engine`: the '
            "default runs the same algorithm."
        ) from error
    return KMedoids(k, metric="precomputed", method="pam", init="build").fit(np.array(matrix)).medoid_indices_

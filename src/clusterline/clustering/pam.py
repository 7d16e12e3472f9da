"""PAM: clusters around medoids, which are rows of the table."""

from dataclasses import replace

import kmedoids
import numpy as np

from clusterline.clustering.distinct import first_distinct, require_distinct
from clusterline.clustering.model import Details, Model, centre_model
from clusterline.distances.metric import Distance, chosen_distance
from clusterline.distances.pairwise import distance_matrix, nearest
from clusterline.errors import InputError
from clusterline.machine import on_threads
from clusterline.settings import defaults
from clusterline.settings.runs import PamRun
from clusterline.table.table import Table, sample_rows

SAMPLES = 5
MOST_SWAPS = 100_000


def distance_for(features: Table, settings: PamRun) -> Distance:
    return chosen_distance(features, settings.metric, settings.weights, "manhattan")


def matrix_for(features: Table, settings: PamRun) -> np.ndarray:
    rows = features.values if len(features) <= settings.matrix_rows else features.values[:0]
    return distance_matrix(rows, distance_for(features, settings), "Lower matrix_rows, so that PAM samples the table.")


def fit(features: Table, settings: PamRun, k: int, seed: int = 0, matrix: np.ndarray | None = None) -> Model:
    """R's result on up to `matrix_rows` rows, in 8 bytes per pair; above that, the best of several samples."""
    distance, values, notes = distance_for(features, settings), features.values, []
    require_distinct(values.__getitem__, len(values), distance.used, k)
    if len(values) <= settings.matrix_rows:
        matrix = matrix_for(features, settings) if matrix is None else matrix
        medoids = _medoids(matrix, k, settings.engine, settings.nstart, seed)
    else:
        size = max(min(settings.matrix_rows, defaults.PAM_SAMPLE_ROWS), 2 * k)
        medoids = _sampled_medoids(values, distance, size, settings, k, seed)
        notes.append(
            f"Approximate: the medoids come from {SAMPLES} samples of about {size:,} rows, because the table has "
            f"more than matrix_rows ({settings.matrix_rows:,}). Every row went to its nearest medoid."
        )
    medoids = np.sort(medoids)  # as in R, a tie goes to the medoid that comes first in the table
    groups, sums = nearest(values, values[medoids], distance)
    model = centre_model(groups, values[medoids], distance, distance.from_sum(sums).sum(), "medoid")
    by_cluster = medoids[np.argsort(model.labels[medoids])].tolist()
    return replace(model, details=Details(centre="medoid", medoids=by_cluster, approximate=bool(notes), notes=notes))


def _medoids(matrix: np.ndarray, k: int, engine: str, starts: int, seed: int) -> np.ndarray:
    """BUILD and SWAP, then any FasterPAM restarts; the first of the cheapest wins."""
    if engine == "sklearn-extra":
        best = _by_sklearn_extra(matrix, k)
    else:  # the matrix is symmetric, and the library reads it by column
        best = kmedoids.fastpam1(matrix.T, k, MOST_SWAPS, init="build").medoids
    rng = np.random.default_rng(seed)
    drawn = [rng.choice(len(matrix), k, replace=False) for _ in range(starts - 1)]
    others = on_threads(lambda start: _faster_pam(matrix, start), drawn, matrix.size * len(drawn))
    tried = [np.asarray(medoids, np.int64) for medoids in (best, *others)]
    costs = np.array([matrix[medoids].min(axis=0).sum() for medoids in tried])
    return tried[np.argmax(costs <= costs.min() * (1 + 1e-12))]


def _faster_pam(matrix: np.ndarray, start: np.ndarray) -> np.ndarray:
    # One thread: the library's parallel version visits rows in another order, and ends elsewhere.
    return kmedoids.fasterpam(matrix.T, start, n_cpu=1).medoids.astype(np.int64)


def _sampled_medoids(
    values: np.ndarray, distance: Distance, size: int, settings: PamRun, k: int, seed: int
) -> np.ndarray:
    """CLARA: each sample holds the best medoids so far, and is judged by the cost over all rows."""
    rng = np.random.default_rng(seed)
    best, lowest = np.arange(0), np.inf
    for _ in range(SAMPLES + settings.nstart - 1):
        rows = np.union1d(best, sample_rows(len(values), size, rng))
        if len(first_distinct(values[rows][:, distance.used])) < k:
            rows = np.union1d(rows, first_distinct(values[:, distance.used])[:k])
        matrix = distance_matrix(values[rows], distance, "Choose a smaller k.")
        medoids = rows[_medoids(matrix, k, settings.engine, 1, seed)]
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

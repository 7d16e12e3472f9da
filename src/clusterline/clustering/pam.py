"""PAM: clusters around medoids, which are rows of the table."""

from dataclasses import replace

import numpy as np

from clusterline.clustering.distinct import require_distinct, with_distinct
from clusterline.clustering.medoids import build, swap
from clusterline.clustering.model import Details, Model, centre_model, number_clusters
from clusterline.distances.donors import completed
from clusterline.distances.metric import Distance, Terms, chosen_distance
from clusterline.distances.pairwise import distance_matrix, nearest
from clusterline.errors import InputError, NoClusteringError
from clusterline.machine import on_threads
from clusterline.settings import defaults
from clusterline.settings.runs import PamRun
from clusterline.table.table import Table, sample_rows

SAMPLES = 5


def distance_for(features: Table, settings: PamRun) -> Distance:
    return chosen_distance(features, settings.metric, settings.weights, "manhattan")


def matrix_for(features: Table, settings: PamRun) -> np.ndarray:
    """The distances from each row, as a medoid, to every row. A medoid with many blanks is completed."""
    if len(features) > settings.matrix_rows:
        return np.empty((0, 0))
    rows, distance = features.values, distance_for(features, settings)
    stand_ins, remedy = completed(rows, distance), "Lower matrix_rows, so that PAM samples the table."
    if distance.name != "gower":
        return distance_matrix(rows, distance, remedy, stand_ins)
    # The same distances by the steps of R's `daisy`, because their last bits decide R's ties.
    kinds, _, shares, apart = distance.terms
    assert shares is not None
    low, high = np.fmin.reduce(rows), np.fmax.reduce(rows)
    ranges = np.where(high > low, high - low, 1)
    unscaled = Distance("gower", Terms(kinds, shares, shares, apart * shares.sum()))
    matrix = distance_matrix((rows - low) / ranges, unscaled, remedy, (stand_ins - low) / ranges)
    return np.divide(matrix, shares.sum(), out=matrix)


def fit(features: Table, settings: PamRun, k: int, seed: int = 0, matrix: np.ndarray | None = None) -> Model:
    """R's result on up to `matrix_rows` rows, in 8 bytes per pair; above that, the best of several samples."""
    distance, values, notes = distance_for(features, settings), features.values, []
    require_distinct(values.__getitem__, len(values), distance.used, k)
    if len(values) <= settings.matrix_rows:
        matrix = matrix_for(features, settings) if matrix is None else matrix
        medoids = _medoids(matrix, k, settings.engine, settings.nstart, seed)
        anchors = completed(values, distance)[medoids]
    else:
        size = max(min(settings.matrix_rows, defaults.PAM_SAMPLE_ROWS), 2 * k)
        medoids, anchors = _sampled_medoids(values, distance, size, settings, k, seed)
        notes.append(
            f"Approximate: the medoids come from {SAMPLES} samples of about {size:,} rows, because the table has "
            f"more than matrix_rows ({settings.matrix_rows:,}). Every row went to its nearest medoid."
        )
    groups, sums = nearest(values, anchors, distance)
    if np.count_nonzero(np.bincount(groups)) < k:
        raise NoClusteringError(f"k is {k}, but some medoids differ only by their blanks. Choose a smaller k.")
    model = centre_model(groups, anchors, distance, distance.from_sum(sums).sum(), "medoid")
    by_cluster = medoids[np.argsort(number_clusters(groups, k)[1])]
    details = Details(centre="medoid", medoids=by_cluster.tolist(), approximate=bool(notes), notes=notes)
    return replace(model, centres=values[by_cluster], details=details)


def _medoids(matrix: np.ndarray, k: int, engine: str, starts: int, seed: int) -> np.ndarray:
    """BUILD and SWAP, then any FasterPAM restarts; the first of the cheapest wins.

    They come in the table's order, so that, as in R, a tied row goes to the medoid that comes first.
    """
    best = _by_sklearn_extra(matrix, k) if engine == "sklearn-extra" else swap(matrix, build(matrix, k))
    rng = np.random.default_rng(seed)
    drawn = [rng.choice(len(matrix), k, replace=False) for _ in range(starts - 1)]
    others = on_threads(lambda start: _faster_pam(matrix, start), drawn, matrix.size * len(drawn))
    tried = [np.sort(medoids).astype(np.int64) for medoids in (best, *others)]
    costs = np.array([matrix[medoids].min(axis=0).sum() for medoids in tried])
    return tried[np.argmax(costs <= costs.min() * (1 + 1e-12))]


def _faster_pam(matrix: np.ndarray, start: np.ndarray) -> np.ndarray:
    import kmedoids  # here, because it loads scikit-learn

    # The library reads the matrix by column. One thread: its parallel version ends elsewhere.
    return kmedoids.fasterpam(matrix.T, start, n_cpu=1).medoids.astype(np.int64)


def _sampled_medoids(
    values: np.ndarray, distance: Distance, size: int, settings: PamRun, k: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """CLARA: each sample holds the best medoids so far, and is judged by the cost over all rows."""
    rng = np.random.default_rng(seed)
    best, best_anchors, lowest = np.arange(0), values[:0], np.inf
    for _ in range(SAMPLES + settings.nstart - 1):
        rows = with_distinct(np.union1d(best, sample_rows(len(values), size, rng)), values, distance.used, k)
        stand_ins = completed(values[rows], distance)
        matrix = distance_matrix(values[rows], distance, "Choose a smaller k.", stand_ins)
        chosen = _medoids(matrix, k, settings.engine, 1, seed)
        if (cost := distance.from_sum(nearest(values, stand_ins[chosen], distance)[1]).sum()) < lowest:
            best, best_anchors, lowest = rows[chosen], stand_ins[chosen], cost
    return best, best_anchors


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

"""k-means on an array: every start on every row, or on a large table the starts on a sample."""

import numpy as np

from clusterline.clustering.columns import take_columns
from clusterline.clustering.means.lloyd import MOST_ROUNDS, Means, lloyd
from clusterline.clustering.means.seeds import draw_count, spread_seeds
from clusterline.clustering.means.swapping import swapped
from clusterline.clustering.sums import moments
from clusterline.compiled import kernel
from clusterline.distances.metric import SQUARED, Terms
from clusterline.machine import on_threads

START_ROWS = 20_000
START_ROWS_PER_CLUSTER = 500
# Centres have arrived when their squared shifts are below this share of a column's mean variance.
TOLERANCE = 1e-4


def fit_means(values: np.ndarray, k: int, starts: int = 10, seed: int = 0, weights: np.ndarray | None = None) -> Means:
    """The cheapest of `starts` runs on (rows, columns) numbers, with NaN for blanks.

    The starts are those that scikit-learn's KMeans draws for this seed. A cluster is empty only if fewer
    than k rows differ. The centres are the last ones to which rows were given; they are 0 where a weight is.
    """
    weights = np.ones(values.shape[1]) if weights is None else weights
    used = np.flatnonzero(weights)
    columns, stretch, everyone = take_columns(values, used), np.sqrt(weights[used]), np.ones(len(values))
    if (stretch != 1).any():
        columns *= stretch[:, None]
    middle = np.empty((1, len(used)))
    _find_means(columns, everyone, middle[0])
    whole = lloyd(columns, everyone, middle, 0, 0.0)
    least_shift = TOLERANCE * whole.cost / max(1, values.size)

    size = max(START_ROWS, START_ROWS_PER_CLUSTER * k)
    rng = np.random.default_rng(seed)
    sample, masses = (columns, everyone) if len(values) <= size else _sample(columns, whole.gaps, size, rng)
    draws = np.random.RandomState(seed % 2**32).random_sample((starts, draw_count(k)))
    found = _run_starts(sample, masses, middle, k, draws, least_shift)
    cheapest = min(found, key=lambda one: one[0])[1]
    if sample is columns:
        best = lloyd(columns, everyone, cheapest, 0, 0.0)
    else:
        # The whole table has the last word, since a sample's ranking of near rivals is noise.
        rivals = [*dict(found).values(), swapped(sample, masses, cheapest, least_shift, rng).centres]
        costs = on_threads(lambda start: lloyd(columns, everyone, start, 0, 0.0).cost, rivals, columns.size * k)
        best = lloyd(columns, everyone, rivals[np.argmin(costs)], MOST_ROUNDS, least_shift)
    centres = np.zeros((k, len(weights)))
    centres[:, used] = best.centres / stretch
    return best._replace(centres=centres)


def _run_starts(
    columns: np.ndarray, masses: np.ndarray, middle: np.ndarray, k: int, draws: np.ndarray, least_shift: float
) -> list[tuple[float, np.ndarray]]:
    """Each start's cost and centres."""
    blank = np.isnan(columns)
    filled = np.where(blank, middle.T, columns) if blank.any() else columns
    terms = Terms(np.full(len(columns), SQUARED), np.ones(len(columns)))

    def run(own_draws: np.ndarray) -> tuple[float, np.ndarray]:
        seeds = spread_seeds(filled, masses, terms, k, own_draws)
        means = lloyd(columns, masses, filled[:, seeds].T, MOST_ROUNDS, least_shift)
        return means.cost, means.centres

    return on_threads(run, draws, columns.size * k * len(draws))


def _sample(
    columns: np.ndarray, squares: np.ndarray, size: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """About `size` rows, and how many each stands for. Far rows are likelier, so that no small, far group is lost."""
    chances = np.minimum(1, size / 2 * (1 / len(squares) + squares / (squares.sum() or 1)))
    rows = np.flatnonzero(rng.random(len(chances)) < chances)
    return columns.take(rows, axis=1), 1 / chances[rows]


@kernel
def _find_means(columns: np.ndarray, masses: np.ndarray, means: np.ndarray) -> None:
    for j in range(len(columns)):
        present, total, _ = moments(columns[j], masses, len(masses))
        means[j] = total / max(present, 1.0)

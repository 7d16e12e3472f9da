"""k-modes and k-prototypes as scikit-learn estimators. Here labels count from 0, as scikit-learn's do."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from clusterline.clustering import kprototypes
from clusterline.distances.metric import Weights
from clusterline.errors import InputError
from clusterline.features.scaling import fit_scaling
from clusterline.functions import fit_k_modes, require_count
from clusterline.settings import defaults
from clusterline.table.arrays import as_matrix, as_table, column_at, find_levels


class KModes(ClusterMixin, BaseEstimator):
    """k-modes, with every column a category. The arguments are those of `clusterline.k_modes`.

    After `fit`: `labels_`, `cluster_centers_` (in the data's own values) and `cost_`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Any = defaults.INIT,
        n_init: int = defaults.STARTS,
        epsilon: float = defaults.EPSILON,
        weights: Weights = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.epsilon = epsilon
        self.weights = weights
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        data = _checked(self, X, reset=True)
        self._model, encoded = fit_k_modes(
            data, self.n_clusters, self.n_init, self.epsilon, _seed(self), self.init, self.weights
        )
        self._levels: list = encoded.levels
        self.labels_, self.cost_ = self._model.labels - 1, self._model.cost
        self.cluster_centers_ = encoded.decode(self._model.centres)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre. A value not seen in `fit` matches no centre."""
        check_is_fitted(self)
        return self._model.assign(as_table(_checked(self, X, reset=False), self._levels).values) - 1

    def __sklearn_tags__(self) -> Tags:
        return _any_cells(super().__sklearn_tags__())


class KPrototypes(ClusterMixin, BaseEstimator):
    """k-prototypes: a category mismatch costs `gamma`, beside squared differences of z-scores.

    Columns that do not hold numbers are categories, and so are those in `categorical` (names, a mask, or
    indices from 0). Missing numbers get the median. `scale="none"` leaves numbers in their own units.
    `weights` is a list with one per column, or a mapping from column names.
    After `fit`: `labels_`, `cluster_centers_` (in the data's own units and values) and `cost_`.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        categorical: Any = None,
        gamma: float = defaults.GAMMA,
        scale: str = "zscore",
        n_init: int = defaults.STARTS,
        weights: Weights = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.categorical = categorical
        self.gamma = gamma
        self.scale = scale
        self.n_init = n_init
        self.weights = weights
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.scale not in ("zscore", "none") or not 0 <= self.gamma < 1e10:
            raise InputError(
                f'scale must be "zscore" or "none" and gamma from 0 to 1e10, not {self.scale!r} and {self.gamma!r}.'
            )
        data = _checked(self, X, reset=True)
        self._levels = find_levels(data, () if self.categorical is None else self.categorical)
        for j in range(data.shape[1]):
            if column_at(data, j).dtype.kind == "b":
                self._levels[j] = np.array([False, True])
        table = as_table(data, self._levels, allow_missing=True)
        self._scaling = fit_scaling(table, self.scale)
        settings = {"k": self.n_clusters, "nstart": self.n_init, "gamma": self.gamma, "weights": self.weights}
        self._model = kprototypes.fit(self._scaling.apply(table), settings, _seed(self))
        self.labels_, self.cost_ = self._model.labels - 1, self._model.cost
        centres = self._scaling.undo(self._model.centres)
        self.cluster_centers_ = centres.astype(object if table.categorical.any() else float)
        for j, levels in enumerate(self._levels):
            if levels is not None:
                self.cluster_centers_[:, j] = levels[centres[:, j].astype(int)]
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre, with the scaling and fill values of `fit`."""
        check_is_fitted(self)
        table = as_table(_checked(self, X, reset=False), self._levels, allow_missing=True)
        return self._model.assign(self._scaling.apply(table).values) - 1

    def __sklearn_tags__(self) -> Tags:
        return _any_cells(super().__sklearn_tags__())


def _checked(estimator: KModes | KPrototypes, X: Any, reset: bool) -> Any:
    """scikit-learn's checks, except that a DataFrame keeps its column types."""
    require_count(n_clusters=estimator.n_clusters, n_init=estimator.n_init)
    X = as_matrix(X) if isinstance(X, list) and np.ndim(X) == 2 else X
    options = {"skip_check_array": True} if hasattr(X, "columns") else {"dtype": None, "ensure_all_finite": False}
    data = as_matrix(validate_data(estimator, X, reset=reset, **options))
    if reset and len(data) < estimator.n_clusters:
        raise InputError(f"n_samples={len(data)} is fewer than n_clusters={estimator.n_clusters}.")
    return data


def _seed(estimator: KModes | KPrototypes) -> int:
    return int(check_random_state(estimator.random_state).randint(2**31))


def _any_cells(tags: Tags) -> Tags:
    tags.input_tags.allow_nan = tags.input_tags.string = True
    return tags

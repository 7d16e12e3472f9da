"""k-modes and k-prototypes as scikit-learn estimators. Here labels count from 0, as scikit-learn's do.

A row is judged on the cells that it has, and one with none gets the label -1. With `missing="fill"`, a blank is
the column's median, or a category of its own.
"""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from clusterline.arguments import require_answers, require_count, settings_for
from clusterline.clustering.model import Model, spread_labels
from clusterline.clustering.prototypes.encoding import fit_k_modes
from clusterline.clustering.runs import fit_one
from clusterline.distances.metric import Weights, answered_rows
from clusterline.errors import InputError
from clusterline.features.scaling import Scaling, fit_scaling
from clusterline.settings import defaults
from clusterline.table.arrays import Layout, as_matrix, column_types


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
        missing: str = "skip",
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.epsilon = epsilon
        self.weights = weights
        self.missing = missing
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        data = checked_rows(self, X, reset=True)
        self._model, encoded = fit_k_modes(
            data, self.n_clusters, self.n_init, self.epsilon, seed_of(self), self.init, self.weights, self.missing
        )
        self._layout = Layout(list(encoded.levels), column_types(data), self.missing)
        self.labels_, self.cost_ = self._model.labels - 1, self._model.cost
        self.cluster_centers_ = encoded.decode(self._model.centres)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre. A value not seen in `fit` matches no centre."""
        check_is_fitted(self)
        return _placed(self._model, self._layout.table(checked_rows(self, X, reset=False)).values)

    def __sklearn_tags__(self) -> Tags:
        return any_cells(super().__sklearn_tags__())


class KPrototypes(ClusterMixin, BaseEstimator):
    """k-prototypes: a category mismatch costs `gamma`, beside squared differences of z-scores.

    Columns that do not hold numbers are categories, and so are those in `categorical` (names, a mask, or
    indices from 0). `scale="none"` leaves numbers in their own units.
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
        missing: str = "skip",
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.categorical = categorical
        self.gamma = gamma
        self.scale = scale
        self.n_init = n_init
        self.weights = weights
        self.missing = missing
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        if self.scale not in ("zscore", "none") or not (isinstance(self.gamma, Real) and 0 <= float(self.gamma) < 1e10):
            raise InputError(
                f'scale must be "zscore" or "none" and gamma from 0 to 1e10, not {self.scale!r} and {self.gamma!r}.'
            )
        data = checked_rows(self, X, reset=True)
        self._layout: Layout = Layout.of(data, self.categorical, self.missing)
        table = self._layout.table(data)
        self._scaling: Scaling = fit_scaling(table, self.scale, "skip" if self.missing == "skip" else "fill")
        features = self._scaling.apply(table)
        answered = require_answers(answered_rows(features.values))
        settings = settings_for("kprototypes", nstart=self.n_init, gamma=self.gamma, weights=self.weights)
        features = features if answered.all() else features.take(answered)
        self._model: Model = fit_one(features, settings, int(self.n_clusters), seed_of(self))
        self.labels_, self.cost_ = spread_labels(self._model.labels, answered) - 1, self._model.cost
        self.cluster_centers_ = self._layout.decode(self._scaling.undo(self._model.centres))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's nearest centre, with the scaling and fill values of `fit`."""
        check_is_fitted(self)
        table = self._layout.table(checked_rows(self, X, reset=False))
        return _placed(self._model, self._scaling.apply(table).values)

    def __sklearn_tags__(self) -> Tags:
        return any_cells(super().__sklearn_tags__())


def _placed(model: Model, rows: np.ndarray) -> np.ndarray:
    return np.where(answered_rows(rows, model.distance.used), model.assign(rows), 0) - 1


def checked_rows(estimator: Any, X: Any, reset: bool) -> Any:
    require_count(n_clusters=estimator.n_clusters, n_init=estimator.n_init)
    data = checked_matrix(estimator, X, reset)
    if reset and len(data) < estimator.n_clusters:
        raise InputError(f"n_samples={len(data)} is fewer than n_clusters={estimator.n_clusters}.")
    return data


def checked_matrix(estimator: BaseEstimator, X: Any, reset: bool) -> Any:
    """scikit-learn's checks, except that a frame keeps its column types."""
    X = as_matrix(X) if hasattr(X, "columns") or np.ma.is_masked(X) or _is_rows(X) else X
    options = {"skip_check_array": True} if hasattr(X, "columns") else {"dtype": None, "ensure_all_finite": False}
    return as_matrix(validate_data(estimator, X, reset=reset, **options))


def _is_rows(X: Any) -> bool:
    return isinstance(X, list) and len(X) > 0 and np.ndim(X[0]) == 1


def seed_of(estimator: Any) -> int:
    return int(check_random_state(estimator.random_state).randint(2**31))


def any_cells(tags: Tags) -> Tags:
    tags.input_tags.allow_nan = tags.input_tags.string = True
    return tags

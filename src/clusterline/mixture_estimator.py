"""The mixture model as a scikit-learn estimator. Here labels count from 0, as scikit-learn's do."""

from typing import Any, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from clusterline.arguments import answered_rows, require_answers, spread_labels
from clusterline.clustering.latent.classes import KINDS, Covariance
from clusterline.clustering.latent.fitting import Fit, bic_of, place
from clusterline.clustering.latent.reading import class_centres, class_chances, class_covariances
from clusterline.clustering.mixture import fit_table
from clusterline.clustering.model import number_clusters
from clusterline.distances.metric import Weights
from clusterline.errors import InputError, suggestion
from clusterline.estimators import any_cells, checked_rows, seed_of
from clusterline.settings import defaults
from clusterline.table.arrays import Layout
from clusterline.table.table import Table


class Mixture(ClusterMixin, BaseEstimator):
    """A latent class model of numbers and categories. Blanks, and categories not seen in `fit`, are left out.

    Columns that do not hold numbers are categories, and so are those in `categorical` (names, a mask, or indices
    from 0) and numbers with only two values. `covariance` is "diagonal", "tied", "full", or "auto" for the one
    with the best BIC. `weights` is a list with one per column, or a mapping from column names.

    After `fit`, with the largest class first:

    - `labels_`, which is -1 for a row with no cell, and `shares_`;
    - `cluster_centers_`: means and likeliest categories, in the data's own units and values;
    - `probabilities_`: `{column: {value: its chance in each class}}` for the categories;
    - `covariances_` of the columns `number_columns_`: a matrix per class, or if diagonal a row of variances;
    - `covariance_`, the kind that was fitted; `log_likelihood_`, the total; and `n_parameters_`.
    """

    def __init__(
        self,
        n_clusters: int = 2,
        *,
        covariance: Covariance | Literal["auto"] = "auto",
        categorical: Any = None,
        n_init: int = defaults.STARTS,
        weights: Weights = None,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.covariance = covariance
        self.categorical = categorical
        self.n_init = n_init
        self.weights = weights
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        if not isinstance(self.covariance, str) or self.covariance not in ["auto", *KINDS]:
            raise InputError(
                f'covariance cannot be "{self.covariance}". {suggestion(self.covariance, ["auto", *KINDS])}'
            )
        data = checked_rows(self, X, reset=True)
        self._layout = Layout.of(data, self.categorical)
        table = self._layout.table(data)
        answered = require_answers(answered_rows(table.values))
        table = table if answered.all() else table.take(answered)
        found = fit_table(table, self.weights, int(self.n_clusters), self.covariance, int(self.n_init), seed_of(self))
        labels, self._numbers = number_clusters(found.labels, int(self.n_clusters))
        self._coding, self._classes = found.coding, found.classes
        self.labels_ = spread_labels(labels, answered) - 1
        self.covariance_ = found.covariance
        self.log_likelihood_, self.n_parameters_ = found.log_likelihood, found.parameters
        self._describe(found, table, list(getattr(data, "columns", range(data.shape[1]))))
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Each row's likeliest class; -1 for a row with no cell."""
        memberships, _, answered = self._place(X)
        return np.where(answered, self._numbers[memberships.argmax(axis=1)], 0) - 1

    def predict_proba(self, X: Any) -> np.ndarray:
        """(rows, classes) probabilities. A row with no cell gets the classes' shares."""
        return self._place(X)[0][:, np.argsort(self._numbers)]

    def score_samples(self, X: Any) -> np.ndarray:
        """Each row's log-likelihood, in the data's own units."""
        return self._place(X)[1]

    def score(self, X: Any, y: Any = None) -> float:
        """The mean log-likelihood of the rows that have a cell."""
        return float(self._likelihoods(X).mean())

    def bic(self, X: Any) -> float:
        """The Bayesian information criterion. Lower is better."""
        likelihoods = self._likelihoods(X)
        return bic_of(float(likelihoods.sum()), self.n_parameters_, len(likelihoods))

    def aic(self, X: Any) -> float:
        """Akaike's information criterion. Lower is better."""
        return 2 * self.n_parameters_ - 2 * float(self._likelihoods(X).sum())

    def __sklearn_tags__(self) -> Tags:
        return any_cells(super().__sklearn_tags__())

    def _place(self, X: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        check_is_fitted(self)
        values = self._layout.table(checked_rows(self, X, reset=False)).values
        return *place(self._coding, self._classes, values), answered_rows(values)

    def _likelihoods(self, X: Any) -> np.ndarray:
        _, likelihoods, answered = self._place(X)
        return likelihoods[require_answers(answered)]

    def _describe(self, found: Fit, table: Table, names: list[Any]) -> None:
        order = np.argsort(self._numbers)
        self.shares_ = np.exp(found.classes.log_shares[order])
        self.number_columns_ = [names[j] for j in found.coding.numbers]
        self.covariances_ = class_covariances(found)[order]
        self.cluster_centers_ = self._layout.decode(class_centres(found, table.values, table.categorical)[order])
        self.probabilities_ = {}
        for j, (codes, chances) in class_chances(found).items():
            levels = self._layout.levels[j]
            values = codes if levels is None else levels[codes.astype(int)]
            self.probabilities_[names[j]] = dict(zip(values.tolist(), chances[order].T, strict=True))

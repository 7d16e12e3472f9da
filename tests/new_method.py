"""A Gaussian mixture from scikit-learn, added by the recipe in docs/architecture.md."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn.mixture import GaussianMixture

from clusterline.clustering.distinct import require_distinct
from clusterline.clustering.methods import Method
from clusterline.clustering.model import Details, Model, centres_of, number_clusters
from clusterline.clustering.rules import SavedRule
from clusterline.distances.metric import make_distance
from clusterline.settings.runs import SweepRun
from clusterline.settings.section import about


class GaussianRun(SweepRun):
    """A Gaussian mixture, for numbers."""

    ridge: float = about("Added to each variance.", 1e-6, gt=0)


GAUSSIAN = Method("gaussian", "Gaussian mixture", GaussianRun, __name__, columns="numbers", memberships=True)


@dataclass(frozen=True)
class GaussianRule:
    """Each array has a part per cluster, cluster 1 first."""

    shares: np.ndarray
    means: np.ndarray
    whiteners: np.ndarray

    def memberships(self, rows):
        gaps = np.einsum("rcj,cjk->rck", np.nan_to_num(rows)[:, None] - self.means, self.whiteners)
        return softmax(np.log(self.shares * np.linalg.det(self.whiteners)) - (gaps**2).sum(axis=2) / 2, axis=1)

    def assign(self, rows):
        return self.memberships(rows).argmax(axis=1) + 1

    def saved(self):
        return SavedRule("gaussian", arrays=vars(self))


def restore_rule(saved):
    return GaussianRule(**saved.arrays)


def distance_for(features, settings):
    return make_distance("euclidean", features, settings.weights)


def fit(features, settings, k, seed):
    distance, values = distance_for(features, settings), features.values
    require_distinct(values.__getitem__, len(values), distance.used, k)
    filled = np.nan_to_num(values)  # scikit-learn takes no blanks, and 0 is a z-score's mean
    found = GaussianMixture(k, reg_covar=settings.ridge, random_state=seed).fit(filled)
    labels, numbers = number_clusters(found.predict(filled), k)
    order = np.argsort(numbers)[: labels.max()]
    rule = GaussianRule(found.weights_[order], found.means_[order], found.precisions_cholesky_[order])
    centres, details = centres_of(values, labels, distance), Details(bic=found.bic(filled))
    return Model(labels, np.nan, centres, distance, rule, details, probability=rule.memberships(values).max(axis=1))

"""Which of the panel's clusterings to return. docs/auto.md gives the reasons for each rule."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clusterline.clustering.consensus.panel import Vote, distances_between
from clusterline.clustering.consensus.view import STARTS, View
from clusterline.clustering.latent.coding import encode
from clusterline.clustering.latent.fitting import fit_from
from clusterline.clustering.means.fitting import fit_means
from clusterline.distances.gaps import widths
from clusterline.distances.partitions import adjusted_rand

# The power of its spread by which each main direction is shrunk for the silhouette.
LEVELLING = 0.3
# A merit that is lower by this much makes a k e times less likely to be the right one.
DOUBT = 0.05
# The most that memberships may be in doubt, as a share of the doubt before seeing the row, for classes to be crisp.
CRISP = 0.1


@dataclass(frozen=True)
class Merit:
    silhouette: float
    agreement: float  # the methods' mean adjusted Rand index with their consensus
    balance: float  # the entropy of the sizes, over that of equal sizes

    @property
    def total(self) -> float:
        return 2 * self.silhouette + self.agreement + self.balance


class Judge:
    def __init__(self, view: View, seed: int) -> None:
        self.view, self.seed = view, seed
        self.points = view.main * view.main.std(axis=0) ** -LEVELLING
        self.distances = distances_between(self.points)

    def merit(self, vote: Vote, k: int) -> Merit:
        agreement = float(np.mean(list(vote.agreement(vote.groups).values())))
        return Merit(self.silhouette(vote.groups), agreement, _entropy(vote.groups) / np.log(k))

    def silhouette(self, groups: np.ndarray) -> float:
        return _silhouette(self.distances, groups)

    def only_slices(self, groups: np.ndarray) -> bool:
        """Whether cutting one normal cloud of the same spreads gives as good a silhouette."""
        cloud = np.random.default_rng(self.seed).standard_normal(self.points.shape)
        cloud *= self.points.std(axis=0) / cloud.std(axis=0)
        cut = fit_means(cloud, groups.max() + 1, STARTS, self.seed).labels
        return self.silhouette(groups) <= _silhouette(distances_between(cloud), cut) + 0.02

    def crisp_mixture(self, votes: Mapping[int, Vote]) -> int | None:
        """The k at which the mixture with one covariance is best by ICL, if it is crisp and beats a single class."""
        single = fit_from(encode(self.view.main), np.zeros(len(self.points), int), "tied", 0)
        doubts = {k: _doubt(vote.tied.memberships) for k, vote in votes.items()}
        scores = {k: vote.tied.bic + 2 * doubts[k] for k, vote in votes.items()}
        k = min(scores, key=scores.__getitem__)
        crisp = doubts[k] < CRISP * len(self.points) * _entropy(votes[k].tied.labels)
        return k if crisp and scores[k] < single.bic else None


def safest(votes: Mapping[int, Vote], merits: Mapping[int, Merit]) -> int:
    """The k whose consensus is closest to all the likely ones. Where one merit is clearly highest, that is its k."""
    totals = np.array([merit.total for merit in merits.values()])
    odds = dict(zip(merits, np.exp((totals - totals.max()) / DOUBT), strict=True))
    likely = [k for k in odds if odds[k] > 0.01]

    def closeness(k: int) -> float:
        return sum(odds[other] * adjusted_rand(votes[k].groups + 1, votes[other].groups + 1) for other in likely)

    return max(likely, key=closeness)


def _silhouette(distances: np.ndarray, groups: np.ndarray) -> float:
    """Rows in group -1 are left out."""
    inside = groups >= 0
    names, own, sizes = np.unique(groups[inside], return_inverse=True, return_counts=True)
    if len(names) < 2:
        return 0.0
    totals = distances @ (groups[:, None] == names).astype(np.float32)
    return float(widths(totals[inside].astype(float), own, sizes).mean())


def _entropy(groups: np.ndarray) -> float:
    shares = np.unique(groups, return_counts=True)[1] / len(groups)
    return float(-(shares * np.log(shares)).sum())


def _doubt(memberships: np.ndarray) -> float:
    return float(-(memberships * np.log(np.maximum(memberships, 1e-300))).sum())

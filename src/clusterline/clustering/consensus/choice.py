"""Which of the panel's clusterings to return. docs/auto.md gives the reasons for each rule."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from clusterline.clustering.consensus.panel import Vote, distances_between
from clusterline.clustering.consensus.view import View
from clusterline.distances.gaps import CLEAR_GAP, NO_GAP, WIDE_GAP, separations, sphered, typical, widths
from clusterline.distances.partitions import adjusted_rand

# The power of its spread by which each main direction is shrunk for the silhouette.
LEVELLING = 0.3
# A merit that is lower by this much makes a k e times less likely to be the right one.
DOUBT = 0.05
SUPPORT = 0.1
# The mixture alone is believed only if its smallest class has this share of the mean size.
FAIR_SHARE = 0.3


@dataclass(frozen=True)
class Merit:
    silhouette: float
    agreement: float  # the methods' mean adjusted Rand index with their consensus
    balance: float  # the entropy of the sizes, over that of equal sizes
    support: float  # from the latent class models' BIC: a little for its best k, and against any more

    @property
    def total(self) -> float:
        return 2 * self.silhouette + self.agreement + self.balance + self.support


class Judge:
    def __init__(self, view: View) -> None:
        self.view = view
        self.points = view.main * view.main.std(axis=0) ** -LEVELLING
        self.distances = distances_between(self.points)

    def merit(self, vote: Vote, k: int) -> Merit:
        agreement = float(np.mean(list(vote.agreement(vote.groups).values())))
        classes = self.view.classes
        by_bic = min(classes, key=lambda other: classes[other].bic)
        support = SUPPORT if k == by_bic < max(classes) else -2 * SUPPORT * max(0.0, np.log(k / by_bic))
        balance = _entropy(vote.groups) / np.log(k)
        if 2 < k <= by_bic and vote.groups.max() > 0 and separations(self.view.scores, vote.groups).min() >= WIDE_GAP:
            balance = 1.0  # a small group that stands well apart is no flaw
        return Merit(self.silhouette(vote.groups), agreement, balance, support)

    def silhouette(self, groups: np.ndarray) -> float:
        return _silhouette(self.distances, groups)

    def across_the_trend(self, votes: Mapping[int, Vote], k: int) -> int | None:
        """If the consensus at k has no gaps: the k, best by ICL, at which the mixture of one shape has clear ones."""
        groups = votes[k].groups
        if groups.max() == 0 or typical(self._separations(groups), groups) >= NO_GAP:
            return None
        clear = {other: vote.tied for other, vote in votes.items() if self._is_clear(vote.tied.labels, other)}
        return min(clear, key=lambda other: clear[other].bic + 2 * _doubt(clear[other].memberships), default=None)

    def _is_clear(self, groups: np.ndarray, k: int) -> bool:
        sizes = np.bincount(groups, minlength=k)
        return sizes.min() >= FAIR_SHARE * sizes.mean() and self._separations(groups).min() >= CLEAR_GAP

    def _separations(self, groups: np.ndarray) -> np.ndarray:
        return separations(sphered(self.view.main, groups), groups)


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

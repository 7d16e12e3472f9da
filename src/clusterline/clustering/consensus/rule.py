"""How `auto` places rows: by a mixture that copies the consensus, or by the reach of dense clusters."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clusterline.clustering.consensus.view import SMOOTHING, View
from clusterline.clustering.latent.classes import KINDS
from clusterline.clustering.latent.fitting import fit_from
from clusterline.clustering.mixture import MixtureRule
from clusterline.clustering.rules import Rule, SavedRule

# Where the clusters came from: the methods' consensus, the mixture with one covariance, or dense regions.
Origin = Literal["consensus", "mixture", "density"]

MOST_CORRELATED = 100
# A richer covariance must place this share more of the rows rightly.
WORTH = 0.005
BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class AutoRule:
    origin: Origin
    limits: np.ndarray  # (2, columns): far-off numbers count as these
    inner: Rule
    numbers: np.ndarray  # the cluster number for each label of `inner`, from its outliers on

    def assign(self, rows: np.ndarray) -> np.ndarray:
        return self.numbers[np.concatenate([self.inner.assign(part) for part in self._parts(rows)])]

    def memberships(self, rows: np.ndarray) -> np.ndarray | None:
        parts = [found for part in self._parts(rows) if (found := self.inner.memberships(part)) is not None]
        return np.concatenate(parts)[:, np.argsort(self.numbers[1:])] if parts else None

    def saved(self) -> SavedRule:
        facts = {"origin": self.origin, "clusters": self.numbers}
        return SavedRule("auto", facts, {"limits": self.limits}, [self.inner.saved()])

    def _parts(self, rows: np.ndarray) -> Iterator[np.ndarray]:
        for part in np.array_split(rows, max(1, min(len(rows), rows.size // BATCH_CELLS))):
            yield np.clip(part, *self.limits)


def copy_of(view: View, groups: np.ndarray, handful: int) -> MixtureRule:
    """The mixture whose classes best repeat these groups. A `handful` joins the other groups."""
    kinds = KINDS if _may_correlate(view) else KINDS[:1]
    while True:
        groups = _without_handfuls(groups, handful)
        fits = [fit_from(view.cells, groups, kind, 0, SMOOTHING) for kind in kinds]
        best = fits[int(np.argmax([(fit.labels == groups).mean() - WORTH * i for i, fit in enumerate(fits)]))]
        sizes = np.bincount(best.labels, minlength=groups.max() + 1)
        if sizes.min() >= handful or len(sizes) <= 2:
            return MixtureRule(best.coding, best.classes, np.arange(1, len(sizes) + 1))
        groups = np.where(groups == sizes.argmin(), -1, groups)


def _may_correlate(view: View) -> bool:
    width = view.cells.width
    return 0 < width <= min(MOST_CORRELATED, len(view.cells) / 2) and np.ptp(view.cells.cells.number_weights) == 0


def _without_handfuls(groups: np.ndarray, handful: int) -> np.ndarray:
    """Groups from 0, with -1 for the rows of those that are too small. The two largest always stay."""
    sizes = np.bincount(groups + 1)[1:]
    stays = sizes >= max(1, min(handful, np.sort(sizes)[-2:][0]))
    return np.append(np.where(stays, np.cumsum(stays) - 1, -1), -1)[groups]

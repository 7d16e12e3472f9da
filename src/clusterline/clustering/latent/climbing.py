"""One run of EM, from a start to the top of its hill, with Varadhan and Roland's leaps (SQUAREM)."""

import math

import numpy as np

from clusterline.clustering.latent.classes import DIAGONAL, Classes, blank_classes, maximise
from clusterline.clustering.latent.coding import Encoded
from clusterline.clustering.latent.expectation import Expectation
from clusterline.compiled import kernel

MOST_ROUNDS = 1000


class Climb:
    """`classes` are the present parameters, and `height` their log-likelihood in standardised units."""

    def __init__(self, table: Encoded, classes: Classes, smoothing: float) -> None:
        self.table, self.classes, self.smoothing = table, classes, smoothing
        self._expectation = Expectation(table.cells, table.blanks, classes, table.bundles)
        self._tallies = self._expectation.tallies
        self.height, self.rounds = -math.inf, 0

    @classmethod
    def from_classes(cls, table: Encoded, classes: Classes, smoothing: float) -> "Climb":
        climb = cls(table, Classes(classes.kind, *(part.copy() for part in classes[1:])), smoothing)
        climb.height = climb._expectation.tally()
        return climb

    @classmethod
    def from_memberships(cls, table: Encoded, memberships: np.ndarray, kind: int, smoothing: float) -> "Climb":
        """One M step from (k, rows) memberships."""
        climb = cls(table, blank_classes(table, len(memberships), kind), smoothing)
        if kind != DIAGONAL and table.blanks.any():
            # The first guess at each blank comes from independent columns.
            independent = cls.from_memberships(table, memberships, DIAGONAL, smoothing).classes
            climb.classes.means[:] = independent.means
            np.einsum("cjj->cj", climb.classes.precisions)[:] = independent.scales**2
        climb._expectation.tally(memberships)
        climb._step()
        climb.rounds = 0
        return climb

    def ascend(self, rounds: int, tolerance: float) -> None:
        """Take at most `rounds` more, and stop once the log-likelihood per row gains less than `tolerance`."""
        last, flat = self.rounds + rounds, self._tallies.flat
        trail, reach = np.empty((3, len(flat))), 4.0
        while self.rounds < last:
            before = self.height
            trail[0] = flat
            self._step()
            if last - self.rounds >= 3 and abs(self.height - before) >= tolerance * len(self.table) / 100:
                trail[1] = flat
                self._step()
                trail[2] = flat
                reach = self._leap(trail, reach)
            if abs(self.height - before) < tolerance * len(self.table):
                return

    def place(self) -> tuple[np.ndarray, np.ndarray]:
        return self._expectation.place()

    def _step(self) -> None:
        maximise(self.table, self._tallies, self.smoothing, self.classes)
        self.height = self._expectation.tally()
        self.rounds += 1

    def _leap(self, trail: np.ndarray, reach: float) -> float:
        """Carry on along the last three tallies, or take a plain step if that is downhill. Returns the next reach."""
        height = self.height
        length = _extrapolate(trail, reach, self._tallies.flat)
        self._step()
        if length == 1 or self.height >= height:
            return 4 * reach if length == reach else reach
        self._tallies.flat[:] = trail[2]
        self._step()
        return max(2.0, length / 4)


@kernel
def _extrapolate(trail: np.ndarray, reach: float, out: np.ndarray) -> float:
    speed, bend = 0.0, 1e-300
    for i in range(len(out)):
        step, turn = trail[1, i] - trail[0, i], trail[2, i] - 2 * trail[1, i] + trail[0, i]
        speed, bend = speed + step * step, bend + turn * turn
    length = max(1.0, min(reach, math.sqrt(speed / bend)))
    for i in range(len(out)):
        step, turn = trail[1, i] - trail[0, i], trail[2, i] - 2 * trail[1, i] + trail[0, i]
        out[i] = trail[0, i] + length * (2 * step + length * turn)
    return length

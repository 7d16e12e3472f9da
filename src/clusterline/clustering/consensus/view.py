"""The table as the methods see it: without far tails, without columns of noise, and on its main directions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clusterline.clustering.latent.classes import Covariance
from clusterline.clustering.latent.coding import Encoded, encode
from clusterline.clustering.latent.fitting import Fit, fit_classes, fit_from
from clusterline.clustering.means.fitting import fit_means
from clusterline.errors import NoClusteringError
from clusterline.features.embedding import Embedding, components, embed, limits_of
from clusterline.machine import on_threads
from clusterline.table.table import Table

MAIN_DIRECTIONS, DIRECTIONS = 10, 30
# EM is stopped early, and each class holds one typical row: only its labels are wanted.
ROUNDS, TOLERANCE, SMOOTHING = 25, 2e-4, 1.0
STARTS = 3
LEAST_CATEGORY_WEIGHT = 0.25
# A column is noise if no latent class model explains this share as much of it as of the most telling column.
TELLING = 0.25
# Kurtosis less squared skewness is 3 for a bell curve, 1.8 for an even spread, and 1 for two spikes.
FLAT = 2.3


@dataclass(frozen=True)
class View:
    limits: np.ndarray  # (2, columns)
    weights: np.ndarray  # per column; 0 for noise
    cells: Encoded
    classes: dict[int, Fit]  # the latent class model for each k
    scores: np.ndarray  # (rows, directions): the principal components

    @property
    def main(self) -> np.ndarray:
        return self.scores[:, :MAIN_DIRECTIONS]

    @property
    def levelled(self) -> np.ndarray:
        """The scores with each main direction's spread cut to its root, so that one strong trait hides no other."""
        spreads = self.scores.std(axis=0)
        return self.scores / np.sqrt(np.maximum(spreads, spreads[:MAIN_DIRECTIONS][-1]))


def view_of(table: Table, weights: np.ndarray, ks: Sequence[int], seed: int, screen: bool = True) -> View:
    limits = limits_of(table)
    values = np.clip(table.values, *limits)
    embedding, cells = embed(table, _tempered(table, weights)), encode(values, table.categorical, weights)
    if not embedding.points.any():
        raise NoClusteringError("all rows are alike, so there is nothing to cluster.")
    flat = embedding.points[:, _are_flat(embedding) & ~table.categorical[embedding.source]]
    work = 100 * embedding.points.size * len(ks)
    classes = dict(zip(ks, on_threads(lambda k: _latent_classes(cells, flat, k, seed), ks, work), strict=True))
    if screen:
        explained = np.max([embedding.explained(fit.memberships, len(weights)) for fit in classes.values()], axis=0)
        telling = explained >= TELLING * explained.max()
        if 2 * telling.sum() < np.count_nonzero(weights):
            return view_of(table, weights * telling, ks, seed, screen=False)
    if embedding.blank.any():
        embedding = _filled(embedding, min(classes.values(), key=lambda fit: fit.bic).memberships)
    return View(limits, weights, cells, classes, components(embedding.points, DIRECTIONS))


def settle(cells: Encoded, start: np.ndarray, covariance: Covariance = "diagonal") -> Fit:
    return fit_from(cells, start, covariance, ROUNDS, SMOOTHING, TOLERANCE)


def _tempered(table: Table, weights: np.ndarray) -> np.ndarray:
    """A few categories beside measurements split the rows into exact cells, which would pass for the main gaps."""
    share = table.categorical[weights > 0].mean()
    return weights * np.where(table.categorical, max(LEAST_CATEGORY_WEIGHT, share**2), 1)


def _latent_classes(cells: Encoded, flat: np.ndarray, k: int, seed: int) -> Fit:
    fits = [fit_classes(cells, k, "diagonal", STARTS, seed, SMOOTHING, TOLERANCE, changes=0)]
    if 0 < 2 * flat.shape[1] < cells.width:  # random starts seldom find a few telling columns among many
        fits.append(settle(cells, fit_means(flat, k, STARTS, seed).labels))
    return max(fits, key=lambda fit: fit.log_likelihood)


def _are_flat(embedding: Embedding) -> np.ndarray:
    """The axes whose values may have several peaks."""
    points, counts = embedding.points, np.maximum((~embedding.blank).sum(axis=0), 1)
    squares = points * points
    variance = np.maximum(squares.sum(axis=0) / counts, 1e-100)
    skewness = np.einsum("ij,ij->j", squares, points) / counts / variance**1.5
    kurtosis = np.einsum("ij,ij->j", squares, squares) / counts / variance**2
    return (kurtosis > 0) & (kurtosis - skewness**2 < FLAT)


def _filled(embedding: Embedding, memberships: np.ndarray) -> Embedding:
    """Each blank at what the row's own answers lead one to expect, so that blank rows do not gather."""
    means = memberships.T @ embedding.points / (memberships.T @ ~embedding.blank + SMOOTHING)
    points = np.where(embedding.blank, memberships @ means, embedding.points)
    return replace(embedding, points=points - points.mean(axis=0))

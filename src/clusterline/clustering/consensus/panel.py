"""Six methods with different ideas of a cluster, and the clustering on which they agree most."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse.linalg import eigsh
from scipy.spatial.distance import squareform

from clusterline.clustering.consensus.view import STARTS, View, settle
from clusterline.clustering.latent.coding import encode
from clusterline.clustering.latent.fitting import Fit
from clusterline.clustering.means.fitting import fit_means
from clusterline.distances.partitions import adjusted_rand

FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 5, 15
# Added to every row's links, as a share of them, so that a few isolated rows do not take an eigenvector each.
SLACK = 0.02
# From this adjusted Rand index, two methods give the same answer.
SAME = 0.9


@dataclass(frozen=True)
class Vote:
    groups: np.ndarray  # the consensus, from 0, none empty
    opinions: dict[str, np.ndarray]  # each method's groups
    tied: Fit  # the mixture with one covariance for all classes, on the main directions

    def agreement(self, groups: np.ndarray) -> dict[str, float]:
        return {method: adjusted_rand(groups + 1, own + 1) for method, own in self.opinions.items()}

    @property
    def has_majority(self) -> bool:
        return 2 * sum(score >= SAME for score in self.agreement(self.groups).values()) > len(self.opinions)


class Panel:
    """Holds what serves every k. Its time and memory go with the square of the rows, so it gets a sample."""

    def __init__(self, view: View, most: int, seed: int) -> None:
        self.view, self.seed = view, seed
        self.points, self.main = view.levelled, encode(view.main)
        distances = distances_between(self.points)
        self.tree = linkage(squareform(distances, checks=False), "ward")
        self.spectrum = _spectrum(distances, most)

    def vote(self, k: int) -> Vote:
        view = self.view
        spectrum = self.spectrum[:, :k]
        means = self._means(self.points, k)
        ward = fcluster(self.tree, k, "maxclust").astype(np.int64) - 1
        graph = self._means(spectrum / np.maximum(np.linalg.norm(spectrum, axis=1, keepdims=True), 1e-9), k)
        sphered = self._means(view.main / view.main.std(axis=0), k)
        tied = _likeliest([settle(self.main, start, "tied") for start in (means, ward, graph, sphered)])
        opinions = {
            "k-means": means,
            "Ward": ward,
            "Spectral clustering": graph,
            "Latent classes": _likeliest([view.classes[k], settle(view.cells, means)]).labels,
            "Mixture, one shape": tied.labels,
            "Mixture, own shapes": settle(self.main, self._means(view.scores, k), "full").labels,
        }
        ballots = np.hstack([np.eye(groups.max() + 1)[groups] for groups in opinions.values()])
        # k-means on the ballots leans to even sizes, so it yields where most methods give one answer.
        # For two groups that lean is wanted, or the oddest corner of the table would be the answer.
        proposals = [self._means(ballots, k), *(opinions.values() if k > 2 else [])]
        votes = [Vote(np.unique(groups, return_inverse=True)[1], opinions, tied) for groups in proposals]
        return next((vote for vote in votes if vote.groups.max() == k - 1 and vote.has_majority), votes[0])

    def _means(self, points: np.ndarray, k: int) -> np.ndarray:
        return fit_means(points, k, STARTS + 1, self.seed).labels.astype(np.int64)


def distances_between(points: np.ndarray) -> np.ndarray:
    """Euclidean, by one matrix product in single precision: they only guide a vote."""
    points = points.astype(np.float32)
    squares, distances = np.einsum("ij,ij->i", points, points), points @ (-2 * points.T)
    distances += squares
    distances += squares[:, None]
    np.fill_diagonal(distances, 0)
    return np.sqrt(np.maximum(distances, 0, out=distances), out=distances)


def _likeliest(fits: list[Fit]) -> Fit:
    return max(fits, key=lambda fit: fit.log_likelihood)


def _spectrum(distances: np.ndarray, most: int) -> np.ndarray:
    """The leading eigenvectors of the graph that links each row to its nearest neighbours."""
    rows = len(distances)
    count = min(rows - 1, int(np.clip(rows // 15, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS))) + 1  # with the row itself
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    links = sparse.csr_array((np.ones(nearest.size), nearest.ravel(), np.arange(rows + 1) * count), (rows, rows))
    links = (links + links.T) / 2
    scale = sparse.diags_array((links.sum(axis=1) + SLACK * count) ** -0.5)
    links = scale @ links @ scale
    if rows <= max(200, 2 * most):
        return np.linalg.eigh(links.toarray())[1][:, ::-1]
    return eigsh(links, most, which="LA", tol=1e-3, v0=np.random.default_rng(0).random(rows))[1][:, ::-1]

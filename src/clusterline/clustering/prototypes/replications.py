"""Run replications on threads, each from its own start, and keep the cheapest."""

from threading import Lock

import numpy as np

from clusterline.clustering.distinct import require_distinct
from clusterline.clustering.prototypes.blocks import Blocks
from clusterline.clustering.prototypes.refine import refine
from clusterline.clustering.prototypes.starts import STARTS
from clusterline.distances.metric import Distance, Terms
from clusterline.distances.pairwise import nearest
from clusterline.errors import InputError, NoClusteringError, suggestion
from clusterline.machine import on_threads


def cheapest(
    blocks: Blocks,
    terms: Terms,
    k: int,
    init: str | np.ndarray,
    replications: int,
    seed: int | None,
    epsilon: float = 0.0,
    relative: float = 0.0,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Cost, labels from 0, and centres as codes. Among equal costs the earliest replication wins."""
    require_distinct(blocks.take, blocks.rows, terms.weights > 0, k)
    if not isinstance(init, str):
        if len(init) != k:
            raise InputError(f"init has {len(init)} rows, but there are to be {k} clusters.")
        starts = [init]
    elif init in STARTS:
        rng = np.random.default_rng(seed)
        starts = [STARTS[init](blocks, terms, k, rng) for _ in range(1 if init == "cao" else replications)]
    else:
        raise InputError(f'no start "{init}". {suggestion(init, STARTS)}')
    plain = blocks.levels.all() and (terms.weights == 1).all()
    blank_numbers = (blocks.blank & (blocks.levels == 0)).any()
    unscaled = Terms(terms.kinds, terms.weights, terms.weights if blank_numbers else None)
    best: list[tuple[float, int, np.ndarray, np.ndarray]] = []
    lock = Lock()

    def replicate(number: int) -> None:
        cost, labels, centres = refine(blocks, None if plain else unscaled, starts[number], epsilon, relative)
        with lock:  # only the best so far is kept, so memory does not grow with the replications
            best[:] = [min([*best, (cost, number, labels, centres)], key=_rank)]

    on_threads(replicate, range(len(starts)), blocks.cells.size * len(starts))
    cost, _, labels, centres = best[0]
    if blocks.blank.any() and not plain and cost < np.inf:
        labels = _placed(blocks, centres, terms)
        cost = cost if np.bincount(labels, minlength=k).all() else np.inf
    if cost == np.inf:
        raise NoClusteringError(
            f"k is {k}, but the rows do not differ enough for so many clusters. Choose a smaller k."
        )
    for j in np.flatnonzero(blocks.blank & (blocks.levels > 0)).tolist():
        cost -= terms.weights[j] * np.count_nonzero(blocks.column(j) == blocks.levels[j] - 1)
    return max(cost, 0.0), labels, centres


def _placed(blocks: Blocks, centres: np.ndarray, terms: Terms) -> np.ndarray:
    """By the rule's own arithmetic. The fit counts a blank as a mismatch, which rounds ties another way."""
    distance, anchors, labels = Distance("prototype", terms), centres.astype(float), []
    for block in blocks.cells:
        rows = np.where(blocks.known(block.T), block.T, np.nan).astype(float, copy=False)
        labels.append(nearest(rows, anchors, distance)[0])
    return np.concatenate(labels)[: blocks.rows]


def _rank(result: tuple[float, int, np.ndarray, np.ndarray]) -> tuple[float, int]:
    """Costs that differ only by rounding are equal, or a change of units could change the winner."""
    return float(f"{result[0]:.10g}"), result[1]

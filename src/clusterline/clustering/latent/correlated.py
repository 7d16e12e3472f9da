"""The E step for correlated numbers that have no blanks, or whose blanks are filled in, on one block of rows."""

import numpy as np

from clusterline.clustering.latent.classes import TIED, Classes, Tallies
from clusterline.clustering.sums import dot, four_dots
from clusterline.compiled import helper


@helper
def combine(factors: np.ndarray, columns: np.ndarray, count: int, out: np.ndarray) -> None:
    """The sum of the first columns, each times its factor."""
    width = len(factors)
    for i in range(count):
        out[i] = 0.0
    for four in range(width // 4):  # four columns to each store
        j = 4 * four
        p, q, r, s = factors[j], factors[j + 1], factors[j + 2], factors[j + 3]
        pp, qq, rr, ss = columns[j], columns[j + 1], columns[j + 2], columns[j + 3]
        for i in range(count):
            out[i] += (p * pp[i] + q * qq[i]) + (r * rr[i] + s * ss[i])
    for j in range(width - width % 4, width):
        p, pp = factors[j], columns[j]
        for i in range(count):
            out[i] += p * pp[i]


@helper
def score_correlated(
    blocks: np.ndarray, count: int, weight: float, classes: Classes, spare: np.ndarray, scores: np.ndarray
) -> None:
    """Add each class's log-density. `blocks` is (k, numbers, rows), or has one block that serves all classes."""
    k, width = classes.means.shape
    shared = classes.kind == TIED and len(blocks) == 1
    for c in range(k):
        line, block = scores[c], blocks[min(c, len(blocks) - 1)]
        for a in range(width):
            factors, white = classes.whiteners[c, a, : a + 1], spare[a if shared else 0]
            if c == 0 or not shared:
                combine(factors, block, count, white)
            mean = dot(factors, classes.means[c], len(factors))
            peak, half = weight * classes.log_peaks[c, a], weight / 2
            for i in range(count):
                gap = white[i] - mean
                line[i] += peak - half * (gap * gap)


@helper
def tally_correlated(
    blocks: np.ndarray, count: int, memberships: np.ndarray, classes: Classes, spare: np.ndarray, tallies: Tallies
) -> None:
    """Line k of `memberships` holds the sum of the others."""
    k, width = classes.means.shape
    shared = classes.kind == TIED and len(blocks) == 1
    weighted = spare[0]
    for c in range(k):
        block, weights, squares = blocks[min(c, len(blocks) - 1)], memberships[c], tallies.squares[c]
        masses = memberships[k] if shared else weights
        _add_dots(weights, block, count, tallies.sums[c])
        for a in range(width if c == 0 or not shared else 0):
            for i in range(count):
                weighted[i] = block[a, i] * masses[i]
            _add_dots(weighted, block, count, squares[a, : a + 1])


@helper
def _add_dots(line: np.ndarray, columns: np.ndarray, count: int, out: np.ndarray) -> None:
    width = len(out)
    for four in range(width // 4):
        j = 4 * four
        p, q, r, s = four_dots(line, columns[j], columns[j + 1], columns[j + 2], columns[j + 3], count)
        out[j], out[j + 1], out[j + 2], out[j + 3] = out[j] + p, out[j + 1] + q, out[j + 2] + r, out[j + 3] + s
    for j in range(width - width % 4, width):
        out[j] += dot(line, columns[j], count)

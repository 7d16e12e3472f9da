"""The order of a scale's answers in any language, from how people answer the questions that share it.

Those who give neighbouring answers to one question answer the others alike. So each answer is placed by what its
givers say elsewhere, as in correspondence analysis. A scale's answers then lie along a line or a gentle curve,
whereas unordered ones lie at the corners of a simplex, or in clumps.
"""

import numpy as np

MOST_ROWS, MOST_COLUMNS = 5000, 30
FEWEST_COLUMNS = 3
SIGNAL = 5  # the first axis must stand this many standard errors above chance
SHORTEST_STEP = 0.3  # as a share of the median step
SHARPEST_TURN = 0.0  # the cosine between one step and the next: -0.5 among unordered answers, 1 along a line


def order_by_data(codes: np.ndarray, count: int) -> list[int] | None:
    """`codes` is (rows, questions), from 0 and NaN for a blank. The order's direction is arbitrary."""
    codes = codes[:: 1 + len(codes) // MOST_ROWS, :MOST_COLUMNS]
    if codes.shape[1] < FEWEST_COLUMNS + (count == 3) or (places := _places(codes, count)) is None:
        return None
    # Where people differ more in how extreme they are than in what they think, the scale is the second axis.
    for axis in places.T[:2]:
        order = np.argsort(axis)
        steps = np.diff(places[order], axis=0)
        lengths = np.linalg.norm(steps, axis=1)
        if lengths.min() > SHORTEST_STEP * np.median(lengths):
            turns = (steps[1:] * steps[:-1]).sum(axis=1) / (lengths[1:] * lengths[:-1])
            if turns.min() > SHARPEST_TURN:
                return order.tolist()
    return None


def _places(codes: np.ndarray, count: int) -> np.ndarray | None:
    """Each answer's coordinates on the axes that stand above chance, or None if there is no such axis."""
    rows, questions = codes.shape
    given = (codes[:, :, None] == np.arange(count)).astype(float)
    answered = given.sum(axis=2, keepdims=True)
    if given.sum(axis=(0, 1)).min() < 10:
        return None
    root_shares = np.sqrt(given.sum(axis=(0, 1)) / answered.sum())
    centred = (given - answered * given.sum(axis=0) / np.maximum(answered.sum(axis=0), 1)) / root_shares
    flat = centred.reshape(rows, -1)
    links = (flat.T @ flat / rows).reshape(questions, count, questions, count)
    own = np.einsum("iaib->iab", links).copy()
    links[np.arange(questions), :, np.arange(questions)] = 0
    sizes = np.einsum("iaa->i", own)
    by_chance = np.einsum("i,iab->ab", sizes.sum() - sizes, own) / rows
    strengths, axes = np.linalg.eigh(np.einsum("iajc,ibjc->ab", links, links) - by_chance)
    error = np.sqrt(2 * questions * (questions - 1) * count) / rows
    if strengths[-1] < SIGNAL * error:
        return None
    kept = np.flatnonzero(strengths > 2 * error)[::-1]
    return axes[:, kept] * np.sqrt(strengths[kept]) / root_shares[:, None]

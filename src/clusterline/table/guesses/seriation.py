"""The order of a scale's answers in any language, from how people answer the questions that share it.

Those who give neighbouring answers to one question answer the others alike. So each answer is placed by what its
givers say elsewhere, as in correspondence analysis. A scale's answers then lie along a line or a gentle curve,
whereas unordered ones lie at the corners of a simplex, or in clumps.
"""

import numpy as np

MOST_ROWS, MOST_COLUMNS = 5000, 30
FEWEST_COLUMNS = 3
SIGNAL = 5  # the first axis must stand this many standard errors above chance
SHORTEST_STEP = 0.25  # as a share of the median step
SHARPEST_TURN = -0.3  # the cosine between one step and the next: -0.5 among unordered answers, 1 along a line
OFF_THE_CURVE = 0.17  # the most that may lie beyond the first two axes, as a share of the whole
RARE_ANSWER = 0.2


def order_by_data(codes: np.ndarray, count: int) -> list[int] | None:
    """`codes` is (rows, questions), from 0 and NaN for a blank. The order's direction is arbitrary.

    It may leave out one answer that has no place on the scale, as `don't know` has none.
    """
    codes = codes[:: 1 + len(codes) // MOST_ROWS, :MOST_COLUMNS]
    if codes.shape[1] < FEWEST_COLUMNS + (count == 3) or (places := _places(codes, count)) is None:
        return None
    shares = np.bincount(codes[~np.isnan(codes)].astype(int), minlength=count) / np.count_nonzero(~np.isnan(codes))
    apart = np.linalg.norm(places[:, None] - places, axis=2) + np.diag(np.full(count, np.inf))
    loner = int(apart.min(axis=1).argmax())
    if count > 4 and shares[loner] < RARE_ANSWER:
        others = np.delete(np.arange(count), loner)
        rest = _places(np.where(codes == loner, np.nan, codes - (codes > loner)), count - 1)
        order = None if rest is None else _along_curve(rest, shares[others])
        # A scale's rare end is lonely too, but lies next to the other end of the rest.
        if order and apart[loner, others[order]].argmin() not in (0, count - 2):
            longest = apart[others[order[:-1]], others[order[1:]]].max()
            if apart[loner].min() > longest:
                return others[order].tolist()
    return _along_curve(places, shares)


def _along_curve(places: np.ndarray, shares: np.ndarray) -> list[int] | None:
    """The shortest path through the answers, if it is smooth."""
    orders = [np.argsort(places[:, 0])]
    if places.shape[1] > 1:
        around = np.argsort(np.arctan2(*(places[:, :2] - places[:, :2].mean(axis=0)).T))
        orders += [np.roll(around, shift) for shift in range(len(places))]
    # Measured in squares, so that the path does not leap from one end of a horseshoe to the other.
    order = min(orders, key=lambda order: (np.diff(places[order], axis=0) ** 2).sum())
    steps = np.diff(places[order], axis=0)
    lengths = np.linalg.norm(steps, axis=1)
    if lengths.min() <= SHORTEST_STEP * np.median(lengths):
        return None
    turns = (steps[1:] * steps[:-1]).sum(axis=1) / (lengths[1:] * lengths[:-1])
    spread = shares @ places**2
    # A path in a plane may turn more sharply, but a few answers always lie in one.
    flat = len(places) > 4 and spread[2:].sum() < OFF_THE_CURVE * spread.sum()
    return order.tolist() if turns.min() > (SHARPEST_TURN if flat else 0) else None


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
    linked = np.einsum("iajc,ibjc->ab", links, links) - by_chance
    error = np.sqrt(2 * questions * (questions - 1) * count) / rows
    if np.linalg.eigvalsh(linked)[-1] < SIGNAL * error:
        return None
    # Neighbouring answers also rise and fall together from one question to the next.
    leanings = given.sum(axis=0) / np.maximum(answered.sum(axis=0), 1) / root_shares - root_shares
    strengths, axes = np.linalg.eigh(linked + leanings.T @ leanings)
    kept = np.flatnonzero(strengths > 2 * error)[::-1]
    return axes[:, kept] * np.sqrt(strengths[kept]) / root_shares[:, None]

"""The E step for categories, on one block of rows.

Neighbouring columns are bundled, and each combination of their answers gets a code. A row then costs one
look-up per bundle instead of one per column.
"""

from typing import NamedTuple

import numpy as np

from clusterline.compiled import helper

MOST_COMBINATIONS = 256
# Each combination costs about as much as a row does, so bundles pay only if they are far fewer than the rows.
ROWS_PER_COMBINATION = 8


class Bundles(NamedTuple):
    codes: np.ndarray  # (bundles, rows): each row's combination
    members: np.ndarray  # (pairs, 2): a combination, and one of the slots in it
    combinations: int


def unbundled(codes: np.ndarray, slots: int) -> Bundles:
    """A bundle per column, so that a row's score does not depend on the other rows by as much as a rounding."""
    return Bundles(codes, np.arange(slots, dtype=np.uint32).repeat(2).reshape(-1, 2), slots)


def bundle(codes: np.ndarray, offsets: np.ndarray) -> Bundles:
    """For (columns, rows) slots, of which column j has those from `offsets[j]` up to the next."""
    most = min(MOST_COMBINATIONS, codes.shape[1] // ROWS_PER_COMBINATION)
    if len(codes) < 2 or most < 8:
        return unbundled(codes, int(offsets[-1]))
    bundled, members, total, j = [], [], 0, 0
    while j < len(codes):
        joint, slots = np.zeros(codes.shape[1], np.intp), np.empty((1, 0), np.intp)
        while j < len(codes):
            size = offsets[j + 1] - offsets[j]
            if slots.size and max(len(slots), size) > most:
                break
            wider = joint * size + codes[j] - offsets[j]
            seen = np.bincount(wider) > 0
            if slots.size and np.count_nonzero(seen) > most:
                break
            before, level = np.divmod(np.flatnonzero(seen), size)
            joint, slots = (np.cumsum(seen) - 1)[wider], np.column_stack([slots[before], offsets[j] + level])
            j += 1
        bundled.append((total + joint).astype(np.uint32))
        members.append(np.column_stack([total + np.arange(len(slots)).repeat(slots.shape[1]), slots.ravel()]))
        total += len(slots)
    return Bundles(np.stack(bundled), np.concatenate(members).astype(np.uint32), total)


@helper
def add_across(members: np.ndarray, source: int, sources: np.ndarray, targets: np.ndarray) -> None:
    """For each class, add up from slots to combinations (`source` 1), or from combinations to slots (0)."""
    for c in range(len(sources)):
        for pair in range(len(members)):
            targets[c, members[pair, 1 - source]] += sources[c, members[pair, source]]


@helper
def score_categories(codes: np.ndarray, start: int, count: int, log_chances: np.ndarray, scores: np.ndarray) -> None:
    width = len(codes)
    for c in range(len(log_chances)):
        line, chances = scores[c], log_chances[c]
        for four in range(width // 4):  # four bundles to each store
            j = 4 * four
            p, q, r, s = codes[j, start:], codes[j + 1, start:], codes[j + 2, start:], codes[j + 3, start:]
            for i in range(count):
                line[i] += (chances[p[i]] + chances[q[i]]) + (chances[r[i]] + chances[s[i]])
        for j in range(width - width % 4, width):
            p = codes[j, start:]
            for i in range(count):
                line[i] += chances[p[i]]


@helper
def tally_categories(codes: np.ndarray, start: int, count: int, memberships: np.ndarray, counts: np.ndarray) -> None:
    width = len(codes)
    for c in range(len(counts)):
        line, own = memberships[c], counts[c]
        for four in range(width // 4):  # sums that follow each other seldom wait for the same cell
            j = 4 * four
            p, q, r, s = codes[j, start:], codes[j + 1, start:], codes[j + 2, start:], codes[j + 3, start:]
            for i in range(count):
                membership = line[i]
                own[p[i]] += membership
                own[q[i]] += membership
                own[r[i]] += membership
                own[s[i]] += membership
        for j in range(width - width % 4, width):
            p = codes[j, start:]
            for i in range(count):
                own[p[i]] += line[i]

"""Which of the orders that a file holds are scales. Regions have codes and value labels too."""

from collections import Counter
from collections.abc import Container

import numpy as np

from clusterline.table.categories import match_categories
from clusterline.table.guesses.looks import Look, Role
from clusterline.table.guesses.words import is_no_answer, order_by_words
from clusterline.table.ratings import LONGEST_SCALE, scale_of

MOST_ROWS, MOST_OTHERS = 5000, 30
STRAIGHT = 0.85  # the share of what a column tells of others that its codes, as numbers, must tell


def file_orders(looks: list[Look], numbers: list[Look], ordered: Container[int]) -> dict[int, Role]:
    """`ordered` are the columns that have been found ordered by their words or by the data."""
    orders = {look.j: order for look in looks if len(order := _answers(look)) > 2}
    sharing = Counter(map(tuple, orders.values()))
    others = [look.values[:MOST_ROWS] for look in numbers[:MOST_OTHERS]] if orders else []
    roles = {}
    for look in (look for look in looks if look.j in orders):
        declared, order = look.reader.declared(look.j), orders[look.j]
        if declared.ranked:
            roles[look.j] = Role("ordinal", "in the file's order", order)
        elif declared.labels:
            possible = not declared.nominal and 3 < len(order) <= LONGEST_SCALE
            likely = possible and (sharing[tuple(order)] > 2 or _acts_as_scale(look, order, others))
            if likely or look.j in ordered or order_by_words(order):
                roles[look.j] = Role("ordinal", "in the order of the file's codes", order)
    return roles


def _answers(look: Look) -> list[str]:
    """In the file's order, without those that are no answer, by their words or by a code such as 9 beside 1 to 5."""
    labels = look.reader.declared(look.j).labels
    codes = {int(code): label for code, label in labels.items() if code.removeprefix("-").isdecimal()}
    ends = scale_of(dict.fromkeys(codes, 1))
    apart = {label for code, label in codes.items() if ends and not ends[0] <= code <= ends[1]}
    return [answer for answer in look.reader.file_order(look.j) if answer not in apart and not is_no_answer(answer)]


def _acts_as_scale(look: Look, order: list[str], others: list[np.ndarray]) -> bool:
    """Whether other columns differ by this one's answers, and do so in step with its codes."""
    places = match_categories(look.cells[:MOST_ROWS], order, "keep")
    by_answers = by_line = freedom = 0.0  # as chi-squared statistics
    for other in others:
        both = (places >= 0) & ~np.isnan(other)
        codes, values = places[both].astype(int), other[both]
        if len(codes) < 20 or np.ptp(codes) == 0 or np.ptp(values) == 0:
            continue
        scores, counts = (values - values.mean()) / values.std(), np.bincount(codes)
        chance = np.count_nonzero(counts) - 1
        by_answers += (np.bincount(codes, scores) ** 2 / np.maximum(counts, 1)).sum() - chance
        by_line += len(codes) * np.corrcoef(codes, scores)[0, 1] ** 2 - 1
        freedom += chance
    return by_answers > 6 * np.sqrt(2 * freedom) > 0 and by_line > STRAIGHT * by_answers

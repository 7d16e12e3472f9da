"""Find the columns whose answers are ordered, and their order."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from clusterline.table.categories import folded, match_categories
from clusterline.table.guesses.file_orders import file_orders
from clusterline.table.guesses.looks import Look, Role
from clusterline.table.guesses.seriation import MOST_COLUMNS, order_by_data
from clusterline.table.guesses.words import is_no_answer, order_by_numbers, order_by_words
from clusterline.table.numbers import is_number
from clusterline.table.ratings import LONGEST_SCALE


@dataclass
class Battery:
    """Questions that share their answers."""

    looks: list[Look] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def answers(self) -> list[str]:
        """Each in its commonest spelling."""
        spellings: dict[str, str] = {}
        for answer in sorted(self.counts, key=lambda answer: (-self.counts[answer], answer)):
            spellings.setdefault(folded(answer), answer)
        return sorted(spellings.values())


def ordinal_roles(looks: list[Look], numbers: list[Look]) -> dict[int, Role]:
    """`numbers` are the table's number columns. An answer that an order leaves out is no answer."""
    roles: dict[int, Role] = {}
    looks = [look for look in looks if look.answers and (not look.numeric or _has_worded_points(look))]
    for battery in _batteries(looks):
        if role := _order_of(battery):
            roles |= {look.j: role for look in battery.looks}
    return roles | file_orders(looks, numbers, roles.keys())


def _has_worded_points(look: Look) -> bool:
    """Whether a number column is a short scale such as `1 (low)`, 2, 3 or 0, 1, `2+`."""
    words = [answer for answer in look.answers if not is_number(answer) and not is_no_answer(answer)]
    return len(look.answers) <= LONGEST_SCALE + 1 and any(re.search(r"\d", word) for word in words)


def _batteries(looks: list[Look]) -> list[Battery]:
    """A question on which nobody gave some answer joins the battery that has all its answers."""
    by_answers = defaultdict(list)
    for look in looks:
        by_answers[frozenset(folded(answer) for answer in look.answers if not is_no_answer(answer))].append(look)
    batteries: dict[frozenset[str], Battery] = {}
    holding: defaultdict[str, list[frozenset[str]]] = defaultdict(list)
    for answers in sorted(filter(None, by_answers), key=lambda answers: (-len(answers), sorted(answers))):
        wider = (
            known
            for known in holding[min(answers)][:50]
            if answers <= known
            and 2 * len(answers) >= len(known) - 1
            and len(known) > 3
            and len(batteries[known].looks) >= min(2, len(by_answers[answers]))
        )
        home = next(wider, answers) if len(answers) > 1 else answers
        for answer in answers if home == answers else ():
            holding[answer].append(answers)
        battery = batteries.setdefault(home, Battery())
        for look in by_answers[answers]:
            battery.looks.append(look)
            battery.counts.update({answer: n for answer, n in look.answers.items() if folded(answer) in answers})
    return [battery for answers, battery in batteries.items() if len(answers) > 2]


def _order_of(battery: Battery) -> Role | None:
    answers = battery.answers()
    if order := order_by_numbers(answers, shared=len(battery.looks) > 2):
        return Role("ordinal", "in the order of their numbers", order)
    if len(answers) > LONGEST_SCALE:
        return None
    if order := order_by_words(answers):
        # `Not sure` is the middle of a scale that has no other.
        unsure = {answer for look in battery.looks for answer in look.answers if is_no_answer(answer)}
        wider = (order_by_words([*answers, answer]) for answer in sorted(unsure) if len(answers) % 2 == 0)
        order = next((one for one in wider if one and one[len(one) // 2] in unsure), order)
        return Role("ordinal", "in the order of their words", order)
    if order := _by_data(battery, answers):
        return Role("ordinal", "in the order that people's other answers suggest; it may be upside down", order)
    # A whole scale, and one more answer such as `Have not tried it`.
    extras = [answer for answer in answers if len(answers) > 5 and battery.counts[answer] < battery.counts.total() / 5]
    orders = [order for extra in extras if (order := order_by_words(set(answers) - {extra}))]
    return (
        Role("ordinal", "in the order of their words", orders[0]) if len(orders) == 1 and len(orders[0]) % 2 else None
    )


def _by_data(battery: Battery, answers: list[str]) -> list[str] | None:
    if len(battery.looks) < 3:
        return None
    looks = battery.looks[:MOST_COLUMNS]
    codes = np.column_stack([match_categories(look.cells, answers, "ignore") for look in looks])
    if (places := order_by_data(codes, len(answers))) is None:
        return None
    order = [answers[place] for place in places]
    return order if order[0] < order[-1] else order[::-1]

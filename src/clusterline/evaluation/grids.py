"""Survey tools head each column of a grid with the whole question. A sentence needs only the item at its end."""

import re
from collections import Counter
from collections.abc import Sequence

SHORTEST_QUESTION = 30  # letters; a shorter one, as in "apps: Mail", is worth repeating
_HEADING = re.compile(rf"(.{{{SHORTEST_QUESTION},}})(?:(?: - |: )(.*[^\]])| \[(.+)\])", re.DOTALL)


def grid_items(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The question and the item of each name whose question recurs, and whose item stands for no other column."""
    parts = {name: (found[1], found[2] or found[3]) for name in names if (found := _HEADING.fullmatch(name))}
    questions = Counter(question for question, _ in parts.values())
    uses = Counter([*names, *(item for _, item in parts.values())])
    return {
        name: (question, item)
        for name, (question, item) in parts.items()
        if questions[question] > 1 and uses[item] == 1 and any(map(str.isalpha, item))
    }

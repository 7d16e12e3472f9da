"""Find neighbouring columns of 0 and 1 that spell one variable."""

from collections.abc import Container

import numpy as np

from clusterline.table.dummies import TRUTH, shared_stem, ticks
from clusterline.table.guesses.looks import Look

# Columns that never tick together are taken for one variable if chance alone would have done so this often.
TELLING_OVERLAP = 8


def dummy_sets(looks: list[Look], taken: Container[str]) -> dict[str, list[str]]:
    """Each variable's name, which is not among `taken`, with its columns."""
    binary = [look for look in looks if _is_binary(look)]
    values = {look.j: look.values if look.numeric else ticks(look.cells, look.name) for look in binary}
    found: dict[str, list[str]] = {}
    start = 0
    while start < len(binary):
        run = _exclusive_run(binary, start, values)
        names = [look.name for look in run]
        if len(run) < 2 or not _is_one_variable(names, [values[look.j] for look in run]):
            start += 1
            continue
        name = shared_stem(names).strip(" _.:=-[(") or f"{names[0]} to {names[-1]}"
        while name in taken or name in found:
            name += " (dummies)"
        found[name] = names
        start += len(run)
    return found


def _is_binary(look: Look) -> bool:
    if look.numeric:
        return look.levels.tolist() == [0, 1]
    return len(look.answers) == 2 and {TRUTH.get(answer.lower()) for answer in look.answers} == {0, 1}


def _exclusive_run(binary: list[Look], start: int, values: dict[int, np.ndarray]) -> list[Look]:
    run, ticked = [binary[start]], values[binary[start].j] == 1
    for place in range(start + 1, len(binary)):
        look = binary[place]
        stem = shared_stem([one.name for one in run])
        if (ticked & (values[look.j] == 1)).any() or (len(run) > 1 and not look.name.startswith(stem)):
            break
        run.append(look)
        ticked |= values[look.j] == 1
    return run


def _is_one_variable(names: list[str], columns: list[np.ndarray]) -> bool:
    answered = ~np.isnan(columns[0])
    counts, rows = np.array([np.nansum(column) for column in columns]), answered.sum()
    if counts.sum() == rows:  # every row ticks exactly one
        return rows >= 20 or bool(shared_stem(names))
    overlap = (counts.sum() ** 2 - (counts**2).sum()) / 2 / rows
    numbered = all(name.removeprefix(shared_stem(names)).isdigit() for name in names)
    return bool(shared_stem(names)) and overlap >= TELLING_OVERLAP * (3 if numbered else 1)

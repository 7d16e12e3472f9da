"""A few traits for each cluster, chosen so that they tell it from the others."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from clusterline.evaluation.lines import Lines
from clusterline.evaluation.profile import Profile, ratio
from clusterline.evaluation.scores import ALL, NEARLY_ALL, NO_TRAIT, OTHER, TOO_FEW, Kind, Trait
from clusterline.table.table import Column

# In standard deviations. The last is from the whole table, and the others from the rest or from another cluster.
SLIGHT, NOTABLE, EXTREME = 0.1, 0.4, 1.5
STRONGEST, MOST_TRAITS = 3, 5
MOST_COMPARED = 100  # clusters that are told apart pair by pair
WIDER = 1.25  # times the standard deviation of the other rows
SELDOM = 0.15
LACK_DISCOUNT = 0.7  # what a cluster is says more than what it is not

MEAN_WORDS = ("very low", "low", "slightly low", "medium", "slightly high", "high", "very high")
SHARE_WORDS = ("rarely ", "less often ", "sometimes ", "more often ", "")


class Portrait(NamedTuple):
    traits: list[Trait]
    description: str
    in_full: str  # the same, but for a cluster that is too small to be shown


def kind_of(column: Column) -> Kind:
    if column.categorical:
        return "flag" if column.source else "category"
    return "ordinal" if column.order else "number"


def portraits(found: Profile) -> list[Portrait]:
    """One for each cluster, from cluster 1."""
    sizes, fewest = found.sizes, found.lines.fewest
    shown = _traits(found.shareable(), name_rare=False)
    private = _traits(found, name_rare=True) if (sizes[1:] < fewest).any() else shown
    drawn = []
    for size, others, traits, all_traits in zip(sizes[1:], sizes.sum() - sizes[1:], shown, private, strict=True):
        in_full = _in_words(traits or all_traits, others, 1)
        description = TOO_FEW if size < fewest else _in_words(traits, others, fewest)
        drawn.append(Portrait(traits, description, in_full))
    return drawn


def _in_words(traits: list[Trait], other_rows: int, fewest: int) -> str:
    if traits:
        return ", ".join(trait.phrase for trait in traits)
    if other_rows < fewest:
        return NEARLY_ALL if other_rows else ALL
    return NO_TRAIT


def _traits(shown: Profile, name_rare: bool) -> list[list[Trait]]:
    formed = shown.transformed or shown
    usable = _usable(shown.lines, name_rare) & ~np.isnan(shown.values - shown.rest)[1:]
    standing, from_rest = formed.effects[1:], formed.in_deviations(formed.values - formed.rest)[1:]
    # A word must not contradict the means that are printed beside it.
    from_rest = np.where(usable & (np.sign(from_rest) == np.sign(shown.values - shown.rest)[1:]), from_rest, 0.0)
    grades = _grades(shown, standing, from_rest)
    lacks = (from_rest < 0) & ~shown.lines.is_mean & ~_of_flags(shown.lines)
    strength = (np.abs(from_rest) * np.where(lacks, LACK_DISCOUNT, 1)).round(9)
    chosen = _strongest(np.where(np.abs(from_rest) >= NOTABLE, strength, 0), shown.lines.column)
    for cluster, picked in enumerate(chosen[:MOST_COMPARED]):
        _tell_apart(picked, cluster, standing[:MOST_COMPARED], grades[:MOST_COMPARED], usable[cluster], shown.lines)
    effects, traits = shown.in_deviations(shown.values - shown.rest), []
    for cluster, picked in enumerate(chosen):
        own = [] if picked else _spread_traits(shown, cluster + 1)
        if not picked and not own and strength[cluster].max(initial=0) >= SLIGHT:
            picked.append(int(strength[cluster].argmax()))
        own += [_trait(shown, cluster + 1, line, grades[cluster, line], effects[cluster + 1, line]) for line in picked]
        traits.append(own)
    return _with_figures_where_alike(traits)


def _of_flags(lines: Lines) -> np.ndarray:
    return np.array([kind_of(column) == "flag" for column in lines.table.columns])[lines.column]


def _usable(lines: Lines, name_rare: bool) -> np.ndarray:
    """A number is described by its mean, a flag by its tick, and a category by any answer that may be named."""
    last = np.arange(len(lines.column)) == lines.firsts[lines.column + 1] - 1
    named = np.array([level != OTHER for level in lines.levels]) & (name_rare | ~lines.rare)
    return lines.is_mean | (lines.table.categorical[lines.column] & named & (last | ~_of_flags(lines)))


def _grades(shown: Profile, standing: np.ndarray, from_rest: np.ndarray) -> np.ndarray:
    """For each cluster and line, its place in MEAN_WORDS or SHARE_WORDS."""
    size, shares = np.abs(from_rest), shown.values[1:]
    flanked = (np.fmax.reduce(standing, axis=0, initial=-np.inf) - standing >= NOTABLE) & (
        standing - np.fmin.reduce(standing, axis=0, initial=np.inf) >= NOTABLE
    )
    steps = np.select([size >= NOTABLE, (size >= SLIGHT) & ~flanked], [2 + (np.abs(standing) >= EXTREME), 1], 0)
    above, below = from_rest >= SLIGHT, from_rest <= -SLIGHT
    of_shares = np.select([~above & (shares <= SELDOM), below, shares >= 0.5, above], [0, 1, 4, 3], 2)
    return np.where(shown.lines.is_mean, 3 + steps * np.sign(from_rest).astype(int), of_shares)


def _strongest(strength: np.ndarray, columns: np.ndarray) -> list[list[int]]:
    """Each cluster's strongest lines, no two from one column."""
    chosen: list[list[int]] = [[] for _ in strength]
    for _ in range(STRONGEST if strength.size else 0):
        best = strength.argmax(axis=1)
        for cluster in np.flatnonzero(strength.max(axis=1) > 0):
            chosen[cluster].append(int(best[cluster]))
        strength = np.where(columns == columns[best, None], 0, strength)
    return chosen


def _tell_apart(
    picked: list[int], cluster: int, standing: np.ndarray, grades: np.ndarray, usable: np.ndarray, lines: Lines
) -> None:
    """For each other cluster that the picked lines would describe as well, add the line that best parts the two."""
    for rival in range(len(standing)):
        if len(picked) == MOST_TRAITS:
            return
        parted = np.abs(standing[cluster, picked] - standing[rival, picked]) >= NOTABLE
        if rival == cluster or (parted & (grades[cluster, picked] != grades[rival, picked])).any():
            continue
        free = usable & (grades[cluster] != grades[rival])
        for line in picked:
            free[lines.of(lines.column[line])] = False
        gaps = np.where(free, np.nan_to_num(standing[cluster] - standing[rival]), 0)
        gaps = np.where((gaps < 0) & ~lines.is_mean, -LACK_DISCOUNT * gaps, np.abs(gaps)).round(9)
        if gaps.max(initial=0) >= NOTABLE:
            picked.append(int(gaps.argmax()))


def _trait(shown: Profile, group: int, line: int, grade: int, effect: float) -> Trait:
    column, level = shown.lines.table.columns[shown.lines.column[line]], shown.lines.levels[line]
    title = shown.lines.title(column)
    if level is None:
        phrase = f"{MEAN_WORDS[grade]} {title}"
    else:
        answer = title if column.source else f"{title} = {level}"
        phrase = SHARE_WORDS[grade] + answer
    value, rest = shown.values[group, line], shown.rest[group, line]
    return Trait(
        column=column.name, kind=kind_of(column), level=level, value=value, rest=rest, effect=effect, phrase=phrase
    )


def _spread_traits(shown: Profile, group: int) -> list[Trait]:
    """For a cluster whose means are those of the rest, such as a ring around another."""
    own, rest = shown.deviations[group], shown.rest_deviations[group]
    factors = np.nan_to_num(ratio(np.maximum(own, rest), np.minimum(own, rest) + 1e-9 * shown.spread))
    factors = np.where(shown.lines.is_mean, factors, 0).round(9)
    traits = []
    for line in np.argsort(-factors, kind="stable")[:STRONGEST]:
        if factors[line] >= WIDER:
            column = shown.lines.table.columns[shown.lines.column[line]]
            traits.append(
                Trait(
                    column=column.name,
                    kind=kind_of(column),
                    level=None,
                    value=own[line],
                    rest=rest[line],
                    effect=(own[line] - rest[line]) / shown.spread[line],
                    phrase=f"{'wide' if own[line] > rest[line] else 'narrow'} spread of {shown.lines.title(column)}",
                    of_spread=True,
                )
            )
    return traits


def _with_figures_where_alike(traits: list[list[Trait]]) -> list[list[Trait]]:
    """Clusters that still have the same words, such as two with "high age", get their figures too."""
    words = [frozenset(trait.phrase for trait in own) for own in traits]
    uses = Counter(words)
    return [
        [trait.model_copy(update={"phrase": f"{trait.phrase} ({_figure(trait)})"}) for trait in own]
        if uses[phrases] > 1
        else own
        for own, phrases in zip(traits, words, strict=True)
    ]


def _figure(trait: Trait) -> str:
    if trait.level is not None:
        return f"{trait.value:.0%}"
    return f"{trait.value:.0f}" if 100 <= abs(trait.value) < 1e12 else f"{trait.value:.3g}"

"""Sentences about the label and the `describe` columns: do the clusters differ in what did not form them?"""

import math
from itertools import permutations
from typing import NamedTuple

from clusterline.errors import counted
from clusterline.evaluation.scores import Cluster, Clustering, ColumnSummary, Measure
from clusterline.report.measures import SHOWN_LEVELS, is_all_rare, shown_measures, writer
from clusterline.report.words import fixed, known, p_value

LEVEL = 0.05
# Cohen's limits for a medium and a large effect.
LIMITS = {"eta squared": (0.06, 0.14), "Cramér's V": (0.3, 0.5), "gap": (0.5, 0.8)}
GRADES = ("a little", "moderately", "strongly")
# The first answer is often the baseline (0, alive, none), and readers ask about the others.
BASELINE_DISCOUNT = 0.75
# Divides a log odds ratio into standard deviations (Chinn, 2000).
LOGISTIC_DEVIATION = math.pi / math.sqrt(3)


class Side(NamedTuple):
    cluster: Cluster
    value: float
    low: float
    high: float
    effect: float
    base: int


class Contrast(NamedTuple):
    measure: Measure
    above: Side
    below: Side

    @property
    def gap(self) -> float:
        """In standard deviations. Shares go by their odds, so that 8% against 1% is a wide gap too."""
        if self.measure.level is None:
            return self.above.effect - self.below.effect
        return (_log_odds(self.above) - _log_odds(self.below)) / LOGISTIC_DEVIATION


def clearest_contrast(column: ColumnSummary, one: Clustering) -> Contrast | None:
    """The two clusters whose intervals lie furthest apart: a tiny cluster's extreme figure may well be chance."""

    def clarity(pair: Contrast) -> float:
        apart = pair.above.low - pair.below.high
        is_baseline = bool(column.levels) and pair.measure is column.levels[0]
        return apart * BASELINE_DISCOUNT if is_baseline and apart > 0 else apart

    pairs = (
        Contrast(measure, above, below)
        for measure in reversed(shown_measures(column, SHOWN_LEVELS))
        for above, below in permutations(_sides(measure, column, one), 2)
        if above.value > below.value
    )
    return max(pairs, key=clarity, default=None)


def differs(column: ColumnSummary) -> bool:
    return column.comparison is not None and column.comparison.corrected_p < LEVEL and not is_all_rare(column)


def strength(column: ColumnSummary, one: Clustering) -> int:
    """A place in GRADES. An effect size is small whenever few rows differ, however much, so the gap counts too."""
    sizes = {}
    if column.comparison:
        sizes[str(column.comparison.effect_name)] = column.comparison.effect
    if contrast := clearest_contrast(column, one):
        sizes["gap"] = contrast.gap
    return max((sum(size >= limit for limit in LIMITS[name]) for name, size in sizes.items()), default=0)


def difference(column: ColumnSummary, one: Clustering) -> str:
    """Follows the column's name."""
    if is_all_rare(column):
        return "is not shown, because too few rows share each of its values."
    contrast = clearest_contrast(column, one)
    figures = _contrast_words(column, contrast) if contrast else ""
    if not column.comparison:
        return f"was not tested: {figures}." if figures else "gives nothing to compare between the clusters."
    if differs(column):
        ending = f": {figures}." if figures else "."
        return f"differs {GRADES[strength(column, one)]} between the clusters{ending}"
    # Among many clusters and answers some pair is far apart by chance, so only the effect size earns a mention.
    if figures and column.comparison.effect >= LIMITS[column.comparison.effect_name][0]:
        return f"shows no clear difference between the clusters: {figures}, but with so few rows that could be chance."
    return "shows no clear difference between the clusters."


def evidence(column: ColumnSummary) -> str:
    if not (test := column.comparison) or is_all_rare(column):
        return f"{counted(column.base, 'row')} with a value."
    name = test.test if "ANOVA" in test.test else f"{test.test} test"
    corrected = f", corrected for {test.tests:,} tests" if test.tests > 1 else ""
    return (
        f"Effect size ({test.effect_name}) {fixed(test.effect)}; {p_value(test.corrected_p)} by {name}{corrected}; "
        f"{counted(column.base, 'row')}."
    )


def most_notable(one: Clustering, most: int) -> list[ColumnSummary]:
    """The label if it clearly differs, then the strongest of the columns that differ more than a little."""
    clear = [
        column for column in one.described if differs(column) and (column.role == "label" or strength(column, one))
    ]
    return sorted(clear, key=lambda column: (column.role != "label", -strength(column, one), -column.importance))[:most]


def mention(cluster: Cluster) -> str:
    return cluster.name or f"cluster {cluster.number}"


def _contrast_words(column: ColumnSummary, contrast: Contrast) -> str:
    measure, above, below = contrast
    write = writer(column, measure)
    mean = f"the mean, on a scale of 1 to {len(column.order)}," if column.order else "the mean"
    subject = mean if measure.level is None else f'the share of "{measure.level}"'
    return (
        f"{subject} is {write(above.value)} in {mention(above.cluster)}, "
        f"against {write(below.value)} in {mention(below.cluster)}"
    )


def _sides(measure: Measure, column: ColumnSummary, one: Clustering) -> list[Side]:
    figures = zip(one.clusters, measure.values, measure.low, measure.high, measure.effects, column.bases, strict=True)
    return [
        Side(cluster, value, low, high, effect or 0.0, base)
        for cluster, value, low, high, effect, base in figures
        if known(value) and known(low) and known(high)
    ]


def _log_odds(side: Side) -> float:
    # Half a row on either side keeps the odds of 0% and 100% finite.
    return math.log((side.value * side.base + 0.5) / ((1 - side.value) * side.base + 0.5))

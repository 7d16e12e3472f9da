"""Which of a column's means and shares the page shows, and how their figures are written."""

from collections.abc import Callable

from clusterline.evaluation.scores import RARE, Cluster, Clustering, ColumnSummary, Measure
from clusterline.figures.text import short
from clusterline.report.words import NOTHING, amount_format, known, percent

CHARTED_CLUSTERS, SHOWN_LEVELS = 16, 12
# The mean of so few codes (0 alive, 1 transplant, 2 dead) says less than their shares do.
FEW_CODES = 3
MINOR_GAP, NEARLY_ALL = 0.3, 0.9


def charted(one: Clustering) -> list[Cluster]:
    """The clusters that charts have room for, and may show."""
    return [cluster for cluster in one.clusters if not cluster.small][:CHARTED_CLUSTERS]


def shown_measures(column: ColumnSummary, most_levels: int) -> list[Measure]:
    """The mean, or the answers in the column's own order. Of too many, those whose shares differ most."""
    has_few_codes = column.kind == "number" and 2 <= len(column.levels) <= FEW_CODES
    if column.mean and not has_few_codes:
        return [column.mean]
    if len(column.levels) == 2:
        return column.levels[1:]  # the first share is the remainder
    if len(column.levels) <= most_levels:
        return column.levels
    return sorted(column.levels, key=_share_gap, reverse=True)[:most_levels]


def is_all_rare(column: ColumnSummary) -> bool:
    """Such as a column of names: all that could be shown is the pool of its rare values."""
    return [measure.level for measure in shown_measures(column, SHOWN_LEVELS)] == [RARE]


def telling_measures(column: ColumnSummary, most_levels: int) -> list[Measure]:
    """Fewer still: no answer that hardly differs, and of a yes and a no with a few strays, only the last."""
    measures = shown_measures(column, most_levels)
    if len(measures) < 2:
        return measures
    widest = max(map(_share_gap, measures))
    measures = [measure for measure in measures if _share_gap(measure) >= MINOR_GAP * widest]
    is_pair = len(measures) == 2 and sum(measure.overall or 0 for measure in measures) >= NEARLY_ALL
    return measures[1:] if is_pair else measures


def writer(column: ColumnSummary, measure: Measure) -> Callable[[float | None], str]:
    """Writes this measure's figures, all to the same precision."""
    if measure.level is not None:
        return percent
    is_rating = bool(column.levels)
    spec = "z.2f" if is_rating else amount_format([*measure.values, measure.overall])
    return lambda value: format(value, spec) if known(value) else NOTHING


def scale_words(column: ColumnSummary) -> str:
    """What an ordinal's numbers stand for."""
    if not column.order:
        return ""
    return f"1 = {short(column.order[0])} to {len(column.order)} = {short(column.order[-1])}"


def _share_gap(measure: Measure) -> float:
    shares = [share for share in measure.values if known(share)]
    return max(shares) - min(shares) if shares else 0.0

"""What the checks found about one clustering."""

from typing import Literal

from clusterline.records import Record

# Hennig's thresholds for a cluster's mean Jaccard overlap on half-samples or the bootstrap.
STABLE, DISSOLVED = 0.75, 0.5
# Among fewer rows, mere noise often passes both checks.
FEWEST_ROWS = 20


class Gaps(Record):
    """The gaps between the clusters, beside those that the same method finds in tables without groups."""

    separation: float  # standard deviations between neighbouring clusters
    reference_separation: float  # the highest among the references
    needed_separation: float
    leak: float | None = None  # measured only where the separation does not settle the matter
    reference_leak: float | None = None  # the lowest among the references
    found: Literal["separation", "leak"] | None = None
    lopsided: bool = False  # one cluster holds nearly every row
    touching: int = 0  # clusters no further from a neighbour than the references' are


class Verdict(Record):
    word: Literal["natural", "reproducible", "arbitrary"]
    gaps: Gaps | None = None  # None if `references` is 0
    lowest_stability: float | None = None  # None if `stability` is 0
    copies: str | None = None  # the column of categories that the clusters only repeat
    repeats: int = 0  # rows that are copies of others, and were counted once
    too_few_rows: bool = False


class Checks(Record):
    stability: list[float] | None = None  # per cluster, from cluster 1; NaN where no resample held any of its rows
    verdict: Verdict | None = None

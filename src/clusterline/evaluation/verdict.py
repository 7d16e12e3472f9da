"""What the checks found about one clustering."""

from typing import Literal

from clusterline.records import Record

# Hennig's thresholds for a cluster's mean Jaccard overlap on half-samples.
STABLE, DISSOLVED = 0.75, 0.5


class Verdict(Record):
    word: Literal["natural", "reproducible", "arbitrary"]
    copies: str | None = None  # the column of categories that the clusters only repeat


class Checks(Record):
    stability: list[float] | None = None  # per cluster, from cluster 1; NaN where no resample held any of its rows
    verdict: Verdict | None = None

"""All that the page and the workbook can say about a run.

These records are safe to share. Unless `show_medoids` is on, they hold no row of the table, nothing but the
size of a cluster under five rows, no figure that rests on fewer than five answers, and no category that
fewer than five rows have. A figure that is withheld, or does not exist, is None.
"""

from typing import Any, Literal

import numpy as np
from pydantic import Field

from clusterline.clustering.model import Details
from clusterline.evaluation.verdict import Verdict
from clusterline.records import Record

Kind = Literal["number", "ordinal", "category", "flag"]
TestName = Literal["Welch's ANOVA", "Kruskal-Wallis", "chi-squared", "permutation"]

RARE, OTHER = "(rare values)", "(other values)"  # levels that pool several
# What stands in for a portrait without traits.
TOO_FEW, ALL, NEARLY_ALL = "too few rows to describe", "all rows", "nearly all rows"
NO_TRAIT = "no single column sets it apart"
STAND_INS = (TOO_FEW, ALL, NEARLY_ALL, NO_TRAIT)


def known(numbers: float | np.ndarray) -> Any:
    """A number or an array as the records hold it: plain values, with None for NaN."""
    return np.where(np.isfinite(numbers), numbers, np.array(None)).tolist()


class Measure(Record):
    """A column's mean, or one answer's share. Lists have an entry for each of `Clustering.clusters`."""

    level: str | None  # the answer; None for a mean
    overall: float | None
    values: list[float | None]
    low: list[float | None]  # the 95% interval
    high: list[float | None]
    effects: list[float | None]  # the difference from `overall`, in standard deviations
    marks: list[int]  # 1 if clearly above the other rows, -1 if clearly below, else 0


class Comparison(Record):
    """Do the clusters differ in a column that did not form them?"""

    test: TestName
    effect_name: Literal["eta squared", "Cramér's V"]
    effect: float
    p: float
    corrected_p: float  # by Holm's method
    tests: int  # how many tests it was corrected for


class ColumnSummary(Record):
    """One column by cluster, in original units. Blanks are left out, and row weights count."""

    name: str
    wording: str
    kind: Kind
    role: Literal["feature", "describe", "label"]
    importance: float  # the share of the column's variation that lies between the clusters that are shown
    base: int  # rows with an answer
    bases: list[int]
    mean: Measure | None  # numbers, and ordinals as 1, 2, ...
    levels: list[Measure]  # categories, ordinals (lowest first) and ratings; of a flag only the tick
    order: list[str] | None = None  # an ordinal's words
    median: float | None = None  # these three for the label and `describe` columns only
    medians: list[float | None] | None = None
    comparison: Comparison | None = None
    grid: tuple[str, str] | None = None  # the question and the item, if the name holds both

    @property
    def title(self) -> str:
        return self.grid[1] if self.grid else self.name

    @property
    def question(self) -> str:
        return self.wording or (self.grid[0] if self.grid else "")


class Trait(Record):
    """One way in which a cluster differs from all other rows."""

    column: str
    kind: Kind
    level: str | None  # the answer whose share differs; None for a mean
    value: float
    rest: float  # the same among the other rows
    effect: float  # value - rest, in the column's standard deviations
    phrase: str  # such as "high glucose" or "smoker = yes"
    of_spread: bool = False  # `value` and `rest` are standard deviations


class Cluster(Record):
    number: int
    name: str | None = None  # the user's
    size: int
    share: float  # of all rows, weighted
    stability: float | None
    small: bool  # too few rows to show more than the above
    description: str  # the traits' phrases
    traits: list[Trait]
    centre: dict[str, float | str | None] | None  # the most telling columns; None for a withheld medoid
    medoid_row: int | None = None
    classes: list[int] | None = None  # rows in each of `LabelFacts.classes`
    entropy: float | None = None
    majority_class: str | None = None
    majority_share: float | None = None

    @property
    def title(self) -> str:
        return self.name or f"Cluster {self.number}"


class ClassScores(Record):
    entropy: float
    shuffled_entropy: float
    purity: float
    ari: float | None
    ami: float


class Clustering(Record):
    id: str
    k: int | None  # as asked for; None where the method finds the number itself
    count: int  # of clusters
    clusters: list[Cluster]  # the largest hundred
    outliers: int
    outlier_share: float
    outlier_weight: float  # their share as the clusters' shares count it: by `row_weights`
    single_rows: list[int]  # row numbers of one-row clusters
    cost: float | None
    metric: str
    silhouette: float | None
    silhouette_rows: int | None  # the sample's size, if there was a sample
    stability: float | None  # of the least stable cluster
    verdict: Verdict | None
    details: Details
    match: ClassScores | None  # None without a label, or if no clustered row has one
    # Most telling first. A run's recommended clustering has every column; the others have the first few.
    profile: list[ColumnSummary]
    described: list[ColumnSummary]  # the label, then the `describe` columns; for the recommended clustering only


class Split(Record):
    """The clustering at one k, and where its rows were at the k before."""

    k: int
    id: str | None  # None if it is no result of its own
    sizes: list[int]
    descriptions: list[str]
    silhouette: float | None
    flows: list[list[int]]  # [a][b]: rows of the earlier k's cluster a + 1 that are now in b + 1; empty at first
    in_pick: list[list[int]] = Field(default_factory=list)  # likewise, from this k to the recommended clustering


class LabelFacts(Record):
    name: str
    classes: dict[str, int]  # rows in each; rare classes are pooled
    entropy: float | None
    columns: dict[str, float]  # the features that tell the classes apart best, with their importance


class TableFacts(Record):
    rows: int  # that were clustered
    rows_left_out: int  # for having no answers, or by `missing: drop`
    blank_share: float
    numbers: int
    categories: int
    effective_rows: float | None  # Kish's effective sample size; None without `row_weights`
    label: LabelFacts | None
    notes: list[str]


class RunScores(Record):
    table: TableFacts
    weights: dict[str, float]  # of the columns
    notes: list[str]
    clusterings: list[Clustering]
    pick: str | None  # the id of the recommended clustering; None if the run made none
    reason: str | None  # why, in a sweep: it follows "because"
    splits: list[Split]  # by rising k; empty if the run saw only one


class Accuracy(Record):
    mean: float
    deviation: float


class Usefulness(Record):
    """Cross-validated accuracy at predicting the label."""

    folds: int
    rows: int
    folds_without_clusters: int
    majority: Accuracy
    cluster_majority: Accuracy
    classifier: Accuracy
    classifier_with_clusters: Accuracy
    gain: float  # of the last over the one before
    gain_margin: float


class Agreement(Record):
    """The adjusted Rand index between the recommended clusterings of one table, by their ids."""

    scores: dict[str, dict[str, float | None]] = Field(default_factory=dict)

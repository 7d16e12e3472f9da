"""What the report is made from: the results of each run, grouped by dataset, and which of them leads."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from clusterline.clustering.methods import METHODS
from clusterline.errors import InputError, counted
from clusterline.evaluation.scores import Agreement, Clustering, RunScores, Split, TableFacts, Usefulness
from clusterline.figures.picture import Picture
from clusterline.settings.dataset import DatasetConfig
from clusterline.settings.runs import RunConfig
from clusterline.settings.study import StudyConfig

VERDICTS = ("natural", "reproducible", None, "arbitrary")  # best first; None is a clustering that was not checked


@dataclass(eq=False)
class RunResult:
    """Making one gives the recommended clustering the user's `names`, or raises InputError if they do not fit."""

    name: str
    settings: RunConfig
    scores: RunScores
    usefulness: Usefulness | None = None
    figures: list[Picture] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.settings.names and self.pick:
            named = [self._named(one, self.settings.names) if one is self.pick else one for one in self.clusterings]
            self.scores = self.scores.model_copy(update={"clusterings": named})

    @property
    def method(self) -> str:
        return METHODS[self.settings.method].title

    @property
    def clusterings(self) -> list[Clustering]:
        return self.scores.clusterings

    @property
    def pick(self) -> Clustering | None:
        """The recommended clustering, if the run made any."""
        return next((one for one in self.clusterings if one.id == self.scores.pick), None)

    def _named(self, one: Clustering, names: list[str]) -> Clustering:
        if len(names) != one.count:
            other_k = f", or set `k: {len(names)}`" if "k" in type(self.settings).model_fields else ""
            raise InputError(
                f"runs.{self.name}.names has {counted(len(names), 'name')}, but {one.id} has "
                f"{counted(one.count, 'cluster')}. Give one name for each cluster, from cluster 1{other_k}."
            )
        if len({name.strip() for name in names} - {""}) < len(names):
            raise InputError(f"runs.{self.name}.names has a blank or repeated name. Give each cluster its own.")
        clusters = [cluster.model_copy(update={"name": names[cluster.number - 1]}) for cluster in one.clusters]
        return one.model_copy(update={"clusters": clusters})


class Headline(NamedTuple):
    run: RunResult
    clustering: Clustering
    # The user asked for it; no other run found clusters; it weighed several methods itself; its verdict is the best.
    reason: Literal["user", "only", "auto", "verdict"]


def choose_headline(runs: Sequence[RunResult]) -> Headline | None:
    """The clustering to lead with, among one table's runs. Neither the label nor the runs' order plays a part."""
    found = [Headline(run, run.pick, "verdict") for run in runs if run.pick and run.pick.count]
    if not found:
        return None
    best = min(found, key=_rank)
    if best.run.settings.headline:
        return best._replace(reason="user")
    if len(found) == 1:
        return best._replace(reason="only")
    return best._replace(reason="auto") if METHODS[best.run.settings.method].leads else best


def _rank(candidate: Headline) -> tuple[bool | float | str, ...]:
    run, one, _ = candidate
    if one.details.saw_classes:
        # Its scores were shaped by the label, so they may not even break a tie.
        return not run.settings.headline, True, run.name
    return (
        not run.settings.headline,
        False,
        not METHODS[run.settings.method].leads,
        VERDICTS.index(one.verdict.word if one.verdict else None),
        bool(one.verdict and one.verdict.copies),
        one.count < 2,
        -round((one.stability or 0) * (1 - one.outlier_share), 1),
        -round(one.silhouette or 0, 9),
        run.name,
    )


@dataclass(eq=False)
class DatasetResult:
    name: str
    settings: DatasetConfig
    sha256: str
    runs: list[RunResult]  # at least one, in the config's order
    agreement: Agreement = field(default_factory=Agreement)

    @property
    def table(self) -> TableFacts:
        return self.runs[0].scores.table

    @property
    def clustered(self) -> list[RunResult]:
        return [run for run in self.runs if run.pick and run.pick.count]

    @cached_property
    def headline(self) -> Headline | None:
        """None if no run found a cluster."""
        return choose_headline(self.runs)

    @property
    def splits(self) -> list[Split]:
        """How the headline's clusters split as k grows."""
        return self.headline.run.scores.splits if self.headline else []


@dataclass
class StudyResult:
    options: StudyConfig
    config: str  # as YAML
    versions: dict[str, str]
    datasets: list[DatasetResult]
    failures: dict[str, str]  # by run

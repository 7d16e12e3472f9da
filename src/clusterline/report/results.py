"""What the report is made from: the results of each run, grouped by dataset."""

from dataclasses import dataclass, field
from typing import Any

# One clustering's scores, as `evaluation.scoring` makes them.
Clustering = dict[str, Any]

METHOD_NAMES = {
    "kmeans": "k-means",
    "kmodes": "k-modes",
    "kprototypes": "k-prototypes",
    "pam": "PAM",
    "dbscan": "DBSCAN",
    "dbscan_search": "DBSCAN search",
}


@dataclass
class RunResult:
    name: str
    settings: dict[str, Any]
    scores: dict[str, Any]
    usefulness: dict[str, Any] | None
    figures: list[dict[str, str]]  # clustering, kind, caption, and the file's path in the results

    @property
    def method(self) -> str:
        return METHOD_NAMES.get(self.settings["method"], self.settings["method"])

    @property
    def clusterings(self) -> list[Clustering]:
        return self.scores["clusterings"]

    @property
    def pick(self) -> Clustering:
        """The recommended clustering; empty if the run made none."""
        return next((one for one in self.clusterings if one["id"] == self.scores["pick"]), {})


@dataclass
class DatasetResult:
    name: str
    settings: dict[str, Any]
    sha256: str
    runs: list[RunResult] = field(default_factory=list)
    agreement: dict[str, dict[str, float | None]] = field(default_factory=dict)

    @property
    def table(self) -> dict[str, Any]:
        return self.runs[0].scores["table"]

    @property
    def clustered(self) -> list[RunResult]:
        return [run for run in self.runs if run.pick.get("clusters")]


@dataclass
class StudyResult:
    options: dict[str, Any]
    config: str
    versions: dict[str, str]
    datasets: list[DatasetResult]
    failures: dict[str, str]  # by run

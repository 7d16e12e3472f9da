"""The top-level keys of a config, with their defaults."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from clusterline.settings.section import Section, about
from clusterline.settings.values import Folds, Name, Resamples, Text


class EntropyCase(Section):
    clusters: list[Annotated[int, Field(ge=0, le=10_000)]] = Field(min_length=1)
    classes: list[Text]

    @model_validator(mode="after")
    def _same_length(self) -> Self:
        if len(self.clusters) != len(self.classes):
            raise ValueError(f"clusters has {len(self.clusters)} values but classes has {len(self.classes)}")
        return self


class StudyConfig(Section):
    title: Text = about("Heads the report.", "Clustering study")
    seed: int = about("Seeds every random choice.", 0, ge=0, lt=2**31)
    output: Text = about("The results folder, relative to the working directory.", "results", min_length=1)
    stability: Resamples = about("Refits on resamples, per clustering. 0 skips them.", 10)
    references: Folds = about("Structureless tables to compare each clustering with. 0 skips them.", 5)
    folds: Folds = about("Folds for testing whether clusters help predict the label. 0 skips that.", 5)
    show_medoids: bool = about(
        "Show single rows in the report: medoids, clusters under five rows, rare categories.", False
    )
    entropy_cases: list[EntropyCase] = about("`{clusters, classes}` pairs to score in the report.", [])


class WholeConfig(StudyConfig):
    """The entries of these two are checked one by one, so that all their faults are found."""

    datasets: dict[Name, Any] = about("Tables, by name.", min_length=1)
    runs: dict[Name, Any] = about("Clusterings to make, by name.", min_length=1)

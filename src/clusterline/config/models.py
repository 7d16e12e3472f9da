"""Every key of a study's YAML file, with its default. docs/config.md is generated from these models."""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from clusterline.clustering import defaults
from clusterline.config.values import (
    ColumnName,
    Columns,
    Count,
    Counts,
    Encoding,
    Folds,
    Grid,
    Limits,
    Metric,
    Name,
    NaValues,
    Positive,
    Resamples,
    Text,
    Weights,
)


def about(text: str, default: Any = ..., **limits: Any) -> Any:
    return Field(default, description=text, **limits)


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class DatasetConfig(Section):
    path: Text | None = about("The table's file, relative to the config file.", None)
    url: str | None = about("Instead of `path`: an address to download once.", None, pattern="^https?://")
    sha256: str | None = about("The checksum that the download must have.", None, pattern="^[0-9a-fA-F]{64}$")
    label: ColumnName | None = about("The column of known classes. It is never a feature.", None)
    id: ColumnName | None = about("The column that names rows; it is copied to `labels.csv`.", None)
    columns: Columns | None = about("The features, in order. Default: all other columns.", None)
    ignore: Columns = about("Columns to leave out.", [])
    categorical: Columns = about("Columns that are categories although they hold numbers.", [])
    numeric: Columns = about("Columns that are numbers although they look like codes (007).", [])
    names: list[Text] | None = about("Names for all columns, by position. They replace any header.", None)
    na_values: NaValues = about("More values that mean missing: a list for all columns, or `{column: values}`.", [])
    missing: Literal["fill", "drop", "error"] = about("`fill` uses the median, or a category of its own.", "fill")
    scale: Literal["zscore", "none"] = about("How number columns are scaled.", "zscore")
    header: bool | None = about("Whether the first row holds names. Default: detected.", None)
    sheet: Text | None = about("The sheet of a workbook that has several.", None)
    separator: str | None = about(
        "The character between cells. Default: detected.", None, pattern="^[\t -!#-,./:-@|~]$"
    )
    decimal: Literal[".", ","] | None = about("The decimal mark. Default: detected.", None)
    encoding: Encoding | None = about("For text that is not UTF-8, UTF-16 or Windows-1252.", None)
    letter_case: Literal["auto", "ignore", "keep"] = about("Whether `Yes` and `YES` are one category.", "auto")
    synthetic: bool = about("The data is made up, and the report says so.", False)
    description: Text | None = about(
        "Where the table comes from. Shown in the report, and if the file is missing.", None
    )

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.path is None) == (self.url is None) or (self.url is None) != (self.sha256 is None):
            raise ValueError("give either `path`, or `url` with `sha256`")
        self.sha256 = self.sha256 and self.sha256.lower()
        return self


class RunConfig(Section):
    dataset: Text = about("The name of a dataset.")
    method: str = about("One of the methods below.")
    weights: Weights | None = about("One weight per feature, or `{column: weight}` with 1 for the rest.", None)
    plot: list[ColumnName] | None = about(
        "Two columns to plot. Default: a projection.", None, min_length=2, max_length=2
    )
    stability: Resamples | None = about("Overrides the study's `stability`.", None)
    references: Folds | None = about("Overrides the study's `references`.", None)
    folds: Folds | None = about("Overrides the study's `folds`.", None)


class CentreRun(RunConfig):
    k: Counts = about("The number of clusters: one, a list, or `{from, to}`.")
    nstart: Count = about("Starts to try; the cheapest is kept.", defaults.STARTS, le=100_000)


class KMeansRun(CentreRun):
    """k-means, for numbers."""


class KModesRun(CentreRun):
    """k-modes, for categories."""

    init: Literal["spread", "random", "huang", "cao"] = about("How the first cores are chosen.", defaults.INIT)
    epsilon: float = about("A start ends when its cost falls by less.", defaults.EPSILON, ge=0)


class KPrototypesRun(CentreRun):
    """k-prototypes, for numbers and categories together."""

    init: Literal["spread", "random"] = about("How the first centres are chosen.", defaults.INIT)
    gamma: float = about("What a category mismatch costs, beside squared differences.", defaults.GAMMA, ge=0, lt=1e10)


class PamRun(CentreRun):
    """PAM, for any columns."""

    nstart: Count = about("Above 1, adds FasterPAM restarts and keeps the cheapest.", 1, le=100_000)
    metric: Metric | None = about("Default: manhattan on numbers, hamming on categories, gower on both.", None)
    engine: Literal["kmedoids", "sklearn-extra"] = about("The library that runs PAM.", "kmedoids")
    matrix_rows: int = about(
        "Larger tables are sampled, and the result is marked approximate.", defaults.MATRIX_ROWS, ge=10
    )


class DensityRun(RunConfig):
    metric: Metric | None = about("Default: euclidean on numbers, hamming on categories, gower on both.", None)


class DbscanRun(DensityRun):
    """DBSCAN at given settings."""

    eps: Positive = about("The radius, in scaled units. A distance equal to it counts.")
    min_points: Count = about("Rows within eps that make a core, the row itself included.", 5, le=10**9)


class DbscanSearchRun(DensityRun):
    """DBSCAN at the best settings."""

    min_points: Counts = about("The values to try: one, a list, or `{from, to}`.", list(defaults.MIN_POINTS))
    clusters: Limits | None = about(
        "The allowed `{from, to}`. Default: 2 to 12, or to twice the classes if that is more.", None
    )
    max_outliers: float = about("The outliers' share must be strictly below this.", defaults.MAX_OUTLIERS, gt=0, le=1)
    objective: Literal["min_entropy", "max_entropy", "persistence"] | None = about(
        "Default: `min_entropy` with a label, `persistence` without.", None
    )
    eps: Grid | None = about("Try only these values. Default: every eps.", None)


METHODS: dict[str, type[RunConfig]] = {
    "kmeans": KMeansRun,
    "kmodes": KModesRun,
    "kprototypes": KPrototypesRun,
    "pam": PamRun,
    "dbscan": DbscanRun,
    "dbscan_search": DbscanSearchRun,
}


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
    entropy_cases: list[EntropyCase] = about("`{clusters, classes}` pairs to score in the report.", [])
    datasets: dict[Name, Any] = about("Tables, by name.", min_length=1)
    runs: dict[Name, Any] = about("Clusterings to make, by name.", min_length=1)

"""The keys of a run, for each method, with their defaults."""

from typing import Literal, Self

from clusterline.settings import defaults
from clusterline.settings.section import Section, about
from clusterline.settings.values import (
    ColumnName,
    Count,
    Counts,
    Folds,
    Grid,
    Limits,
    Metric,
    Positive,
    Resamples,
    Text,
    Weights,
)

# Every other key belongs to the fit. Changing one of these refits nothing.
CHECKS = ("stability", "references", "folds")
PRESENTATION = ("names", "headline", "plot")


class RunConfig(Section):
    dataset: Text = about("The name of a dataset.")
    method: str = about("One of the methods below.")
    weights: Weights | None = about("One weight per feature, or `{column: weight}` with 1 for the rest.", None)
    plot: list[ColumnName] | None = about(
        "Two columns to plot. Default: a projection.", None, min_length=2, max_length=2
    )
    names: list[Text] | None = about("Your names for the clusters, from cluster 1. Renaming refits nothing.", None)
    headline: bool = about("Lead the report with this run. Default: chosen without the label.", False)
    stability: Resamples | None = about("Overrides the study's `stability`.", None)
    references: Folds | None = about("Overrides the study's `references`.", None)
    folds: Folds | None = about("Overrides the study's `folds`.", None)

    @property
    def ks(self) -> list[int | None]:
        """The k of each clustering that the run makes; None where the method finds it."""
        return [None]

    def ids(self, run: str) -> dict[str, int | None]:
        """The id of each clustering that a run of this name makes, with its k."""
        return {run if len(self.ks) == 1 else f"{run}-k{k}": k for k in self.ks}

    def uses_label(self, has_label: bool) -> bool:
        """Whether the fit is tuned on the known classes."""
        return False

    def for_fit(self) -> Self:
        """These settings without those that cannot change the fit."""
        unset = {key: RunConfig.model_fields[key].default for key in (*CHECKS, *PRESENTATION)}
        return self.model_copy(update=unset | {"dataset": ""})


class AutoRun(RunConfig):
    """Tries the methods that suit the columns, and gives one clustering."""

    k: Counts | None = about("One number of clusters, or a list or `{from, to}` to choose from. Default: chosen.", None)


class MetricRun(RunConfig):
    metric: Metric | None = about("Default: euclidean on numbers, hamming on categories, gower on both.", None)


class SweepRun(RunConfig):
    k: Counts = about("The number of clusters: one, a list, or `{from, to}`.")

    @property
    def ks(self) -> list[int | None]:
        return list(self.k)


class CentreRun(SweepRun):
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


class PamRun(MetricRun, CentreRun):
    """PAM, for any columns."""

    nstart: Count = about("Above 1, adds FasterPAM restarts and keeps the cheapest.", 1, le=100_000)
    metric: Metric | None = about("Default: manhattan on numbers, hamming on categories, gower on both.", None)
    engine: Literal["kmedoids", "sklearn-extra"] = about(
        "What runs PAM. The default is built in, with restarts from `kmedoids`.", "kmedoids"
    )
    matrix_rows: int = about(
        "Larger tables are sampled, and the result is marked approximate.", defaults.MATRIX_ROWS, ge=10
    )


class WardRun(SweepRun):
    """Ward's hierarchical clustering, for any columns. One tree serves every k."""

    gamma: float = about("What a category mismatch costs, beside squared differences.", defaults.GAMMA, ge=0, lt=1e10)
    tree_rows: int = about(
        "Larger tables are sampled, and the result is marked approximate.", defaults.TREE_ROWS, ge=10
    )


class MixtureRun(CentreRun):
    """A latent class model, for any columns. It gives BIC and each row's probabilities."""

    nstart: Count = about("Starts to try; the likeliest is kept.", defaults.STARTS, le=100_000)
    covariance: Literal["auto", "diagonal", "tied", "full"] = about(
        "Whether numbers correlate within a class: not at all, alike in all classes, or freely. `auto` goes by BIC.",
        "auto",
    )


class DbscanRun(MetricRun):
    """DBSCAN at given settings."""

    eps: Positive = about("The radius, in scaled units. A distance equal to it counts.")
    min_points: Count = about("Rows within eps that make a core, the row itself included.", 5, le=10**9)


class DbscanSearchRun(MetricRun):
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

    def uses_label(self, has_label: bool) -> bool:
        return has_label if self.objective is None else self.objective != "persistence"


class HdbscanRun(MetricRun):
    """HDBSCAN, for clusters of differing density."""

    min_cluster_size: int = about("The fewest rows that make a cluster.", defaults.MIN_CLUSTER_SIZE, ge=2, le=10**9)
    min_points: Count | None = about(
        "Rows that make a core, the row itself included. Default: `min_cluster_size`.", None, le=10**9
    )

"""Fit a run's method again on other rows, whatever the method is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from clusterline.clustering.methods import METHODS
from clusterline.clustering.model import Model
from clusterline.clustering.runs import Run, fit_one
from clusterline.errors import NoClusteringError
from clusterline.machine import Result, on_threads
from clusterline.settings.runs import RunConfig
from clusterline.table.table import Table

# Refits are many, and on few rows: more starts than this hardly change what they show.
MOST_STARTS = 10


@dataclass(frozen=True)
class Refitter:
    settings: RunConfig
    k: int | None = None
    original: Model | None = None  # a method with a `refit` of its own repeats the choices that it made for this

    @classmethod
    def of(cls, run: Run, clustering: str) -> Self:
        return cls(run.settings, run.ks[clustering], run.models[clustering])

    @property
    def needs_all_rows(self) -> bool:
        """Whether its settings would mean something else on a sample, which is less dense."""
        return METHODS[self.settings.method].refit_rows(self.settings) is None

    def rows(self, available: int, most: int | None = None) -> int:
        """How many of the rows to refit on: no more than the method and the caller need, unless it takes all."""
        if (enough := METHODS[self.settings.method].refit_rows(self.settings)) is None:
            return available
        wanted = enough if most is None else min(enough, most)
        return min(available, max(wanted, 10 * (self.k or 0)))

    def each(self, task: Callable[[int], Result], count: int, cells: int) -> list[Result]:
        """Run `count` tasks that each refit a table of about this many cells, side by side."""
        # A refit on a whole table has threads of its own, and several at once would multiply its memory.
        work = 0 if self.needs_all_rows else 100 * cells
        return on_threads(task, range(count), work)

    def __call__(self, features: Table, seed: int) -> Model | None:
        """None if no clustering of these rows meets the settings."""
        settings, module = self.settings, METHODS[self.settings.method].load()
        if getattr(settings, "nstart", 0) > MOST_STARTS:
            settings = settings.model_copy(update={"nstart": MOST_STARTS})
        try:
            if self.original is not None and hasattr(module, "refit"):
                return module.refit(features, settings, self.original, seed)
            return fit_one(features, settings, self.k, seed)
        except NoClusteringError:
            return None

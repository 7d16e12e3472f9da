"""The threads and memory that a job declares, from the size of its table."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from clusterline.clustering.methods import METHODS, Size
from clusterline.config.plan import Plan, Wildcards

MOST_THREADS = 8
SNAKEMAKE_MB = 350  # on a cluster, its own processes share the job's allowance
BASE_MB = SNAKEMAKE_MB + 450  # Python, the imports and numba's compiler


class Needs:
    def __init__(self, plan: Plan, tables: Path) -> None:
        self.plan, self.tables = plan, tables

    def threads(self, wildcards: Wildcards) -> int:
        """Small jobs are all start-up, so they run side by side instead."""
        size = self._size(self.plan.runs[self.plan.runs_of(wildcards)[0]].dataset)
        return MOST_THREADS if size.rows * size.columns > 200_000 else 1

    def memory(self, step: str = "") -> Callable[..., int]:
        """Megabytes for a "load", a "fit", a "report", or any other step."""

        def megabytes(wildcards: Wildcards, input: object, threads: int) -> int:
            # With `input` among the arguments, Snakemake asks again once the table is loaded.
            needs = [self._bytes(step, run, threads) for run in self.plan.runs_of(wildcards) or self.plan.runs]
            return BASE_MB + (sum(needs) if step == "report" else max(needs)) // 2**20

        return megabytes

    def _bytes(self, step: str, name: str, threads: int) -> int:
        run = self.plan.runs[name]
        if step == "load":
            return 16 * self._text_length(run.dataset)
        size = self._size(run.dataset, threads)
        profiles = 10_000 * size.columns * len(run.ks)
        if step == "report":
            return profiles
        copies = (45 * size.columns + 250 + 16 * len(run.ks)) * size.rows
        indicators = min(700 * min(size.rows, 5000) * size.columns, 600 * 2**20)  # of the categories, on a sample
        return copies + indicators + profiles + (METHODS[run.method].memory(run, size) if step == "fit" else 0)

    def _size(self, dataset: str, threads: int = 1) -> Size:
        """Exact once the table is loaded; before that, a guess from its file."""
        if not (table := self.tables / f"{dataset}.npz").exists():
            return Size(self._text_length(dataset) // 50, 10, threads)
        with zipfile.ZipFile(table) as bundle:
            rows, cells = (bundle.getinfo(f"{name}.npy").file_size // 8 for name in ("rows", "values"))
        return Size(rows, cells // rows + 1, threads)

    def _text_length(self, dataset: str) -> int:
        if (path := self.plan.study.table_path(dataset)) is None:
            return 0
        return path.stat().st_size * (1 if path.suffix.lower() in (".csv", ".tsv", ".txt") else 10)

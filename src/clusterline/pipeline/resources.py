"""The threads and memory that a job declares, from the size of its table."""

import zipfile
from collections.abc import Callable
from pathlib import Path

from clusterline.clustering.methods import METHODS, Size
from clusterline.config.plan import Plan, Wildcards

MOST_THREADS = 8
SNAKEMAKE_MB = 350  # on a cluster, its own processes share the job's allowance
BASE_MB = SNAKEMAKE_MB + 450  # Python, the imports and numba's compiler
PLAIN_TEXT = (".csv", ".tsv", ".txt")


class Needs:
    def __init__(self, plan: Plan, tables: Path) -> None:
        self.plan, self.tables = plan, tables

    def threads(self, wildcards: Wildcards) -> int:
        """Small jobs are all start-up, so they run side by side instead."""
        size = self._size(self.plan.runs_of(wildcards)[0])
        return MOST_THREADS if size.rows * size.columns > 200_000 else 1

    def memory(self, step: str = "") -> Callable[..., int]:
        """Megabytes for a few copies of the table, and for what a "load", a "fit" or a "report" needs besides."""

        def megabytes(wildcards: Wildcards, input: object, threads: int) -> int:
            # With `input` among the arguments, Snakemake asks again once the table is loaded.
            runs = self.plan.runs_of(wildcards) or list(self.plan.runs)
            return BASE_MB + max(self._bytes(step, run, threads) for run in runs) // 2**20

        return megabytes

    def _bytes(self, step: str, name: str, threads: int) -> int:
        run, size = self.plan.runs[name], self._size(name, threads)
        cells, source = size.rows * size.columns, self.plan.study.table_path(run.dataset)
        profiles = 10_000 * size.columns * len(run.ks)
        if step == "report":
            return profiles * len(self.plan.runs)
        needed = 45 * cells + (250 + 16 * len(run.ks)) * size.rows + profiles
        if step == "load" and source:
            return needed + 6 * source.stat().st_size + (0 if source.suffix.lower() in PLAIN_TEXT else 100 * cells)
        if step == "fit":
            needed += METHODS[run.method].memory(run, size)
        return needed + 700 * min(size.rows, 5000) * size.columns  # categories become indicators, on a sample

    def _size(self, run: str, threads: int = 1) -> Size:
        """Exact once the table is loaded; before that, a generous guess from its file."""
        dataset = self.plan.runs[run].dataset
        if (table := self.tables / f"{dataset}.npz").exists():
            with zipfile.ZipFile(table) as bundle:
                rows, cells = (bundle.getinfo(f"{name}.npy").file_size // 8 for name in ("rows", "values"))
            return Size(rows, -(-cells // rows), threads)
        source = self.plan.study.table_path(dataset)
        length = source.stat().st_size * (1 if source.suffix.lower() in PLAIN_TEXT else 8) if source else 0
        return Size(length // 20, 10, threads)

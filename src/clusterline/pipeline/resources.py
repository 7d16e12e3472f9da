"""The threads and memory that a job declares, from the size of its input."""

import zipfile
from pathlib import Path
from typing import NamedTuple

from clusterline.pipeline.plan import Job, Plan

MOST_THREADS = 8
BASE_MB = 500  # Python, the imports and numba's compiler


class Size(NamedTuple):
    rows: int
    cells: int


def table_size(plan: Plan, job: Job) -> Size:
    """Exact once the table is loaded; before that, a generous guess from its file."""
    while job.inputs:
        job = next(iter(job.inputs.values()))
    if plan.output(job).exists():
        with zipfile.ZipFile(plan.output(job)) as bundle:
            return Size(*(bundle.getinfo(f"{name}.npy").file_size // 8 for name in ("rows", "values")))
    size = Path(job.settings["path"]).stat().st_size if job.settings["path"] else 0
    size *= 1 if job.settings["ending"].lower().endswith((".csv", ".tsv", ".txt", ".arff")) else 8
    return Size(size // 20, size // 2)


def threads(plan: Plan, job: Job) -> int:
    """Small jobs are all start-up, so they run side by side instead."""
    parallel = job.rule.startswith(("fit_", "create_", "score_"))
    return MOST_THREADS if parallel and table_size(plan, job).cells > 200_000 else 1


def memory_mb(plan: Plan, job: Job, threads: int) -> int:
    rows, cells = table_size(plan, job)
    fit = job if job.rule.startswith(("fit_", "create_")) else job.inputs.get("fit")
    settings = fit.settings if fit else {}
    size = 45 * cells + (250 + 16 * len(settings.get("ids", ()))) * rows
    if job.rule == "load_table" and job.settings["path"]:
        size += 6 * Path(job.settings["path"]).stat().st_size
        size += (
            100
            * cells
            * job.settings["ending"].lower().endswith(("xlsx", "xlsm", "xlsb", "xls", "ods", "arff", "arff.gz"))
        )
    if job is fit and "matrix_rows" in settings:
        size += 9 * (rows if rows <= settings["matrix_rows"] else 3000) ** 2
    if job is fit and isinstance(settings.get("min_points"), list):
        size += rows * max(settings["min_points"]) * (12 + 50 * threads)
    if job.rule in ("plot_run", "cross_validate"):  # categories become up to 30 columns each, on a sample
        size += 700 * min(rows, 5000) * cells // max(rows, 1)
    return BASE_MB + size // 2**20

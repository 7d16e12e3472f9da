"""Keep the results folder true to the plan: remake what was deleted or edited, and remove what is outdated."""

from contextlib import suppress
from pathlib import Path

from clusterline.pipeline.files import KEYED, WORK, Publisher, read_receipt, receipt_of, sha256_of
from clusterline.pipeline.plan import Job, Plan


def published_by(plan: Plan, job: Job) -> dict[str, str]:
    return dict(read_receipt(receipt_of(plan.output(job))))


def forget_damaged(plan: Plan, publisher: Publisher) -> None:
    """Delete the work file of each job whose published files are not as it left them, so that it runs again."""
    for job in plan.jobs.values():
        output = plan.output(job)
        if output.exists() and not all(publisher.holds(*entry) for entry in published_by(plan, job).items()):
            output.unlink()


def set_aside_edits(plan: Plan, publisher: Publisher) -> list[str]:
    """Move away the edited results that are about to be written again."""
    waiting = [job for job in plan.jobs.values() if not plan.output(job).exists()]
    names = {"report.html", "summary.csv"}.union(*(published_by(plan, job) for job in waiting))
    return [note for name in sorted(names) if (note := publisher.make_room(name))]


def remove_outdated(plan: Plan) -> None:
    """Remove our own files that no finished job of this plan stands behind."""
    finished = [job for job in plan.jobs.values() if job is plan.report or plan.output(job).exists()]
    current = {name for job in finished for name in published_by(plan, job)}
    for name, checksums in Publisher(plan.folder).ours.items():
        path = plan.folder / name
        if name not in current and path.is_file() and sha256_of(path) in checksums:
            _remove(path)
    kept = {plan.log(job) for job in plan.jobs.values()}
    kept.update(path for job in finished for path in (plan.output(job), receipt_of(plan.output(job))))
    for folder in (WORK, "logs"):
        for path in (plan.folder / folder).glob(f"*/{KEYED}"):
            if path not in kept and path.suffix in (".npz", ".npy", ".json", ".receipt", ".draft", ".log"):
                _remove(path)


def _remove(path: Path) -> None:
    path.unlink()
    with suppress(OSError):  # only an empty folder goes
        path.parent.rmdir()

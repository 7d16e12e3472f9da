"""Keep the results folder true to the plan: remake what was deleted or edited, and remove what is outdated."""

from contextlib import suppress
from pathlib import Path, PurePosixPath

from clusterline.pipeline.files import KEYED, WORK, Entry, read_receipt, receipt_of, receipts_in
from clusterline.pipeline.plan import Job, Plan


def published_by(plan: Plan, job: Job) -> list[Entry]:
    """The latest entry for each of a job's files."""
    return list({entry.name: entry for entry in read_receipt(receipt_of(plan.output(job)))}.values())


def damaged_jobs(plan: Plan) -> list[Job]:
    """Finished jobs whose published files are no longer as they left them."""
    finished = (job for job in plan.jobs.values() if plan.output(job).exists())
    return [job for job in finished if not all(entry.holds(plan.folder) for entry in published_by(plan, job))]


def remove_outdated(plan: Plan) -> list[str]:
    """Remove this config's files that no finished job stands behind, and name the clusterings that went.

    Another config's results stay, except in the folders that this one has taken over.
    """
    finished = [job for job in plan.jobs.values() if job is plan.report or plan.output(job).exists()]
    current = {entry.name for job in finished for entry in published_by(plan, job)}
    folders = {PurePosixPath(name).parent for name in current}
    kept = {plan.log(job) for job in plan.jobs.values()}
    kept.update(path for job in finished for path in (plan.output(job), receipt_of(plan.output(job))))
    gone = set()
    for receipt in receipts_in(plan.folder):
        for entry in read_receipt(receipt):
            folder = PurePosixPath(entry.name).parent
            if entry.name in current or not entry.holds(plan.folder):
                continue
            if entry.config == plan.config_name or folder in folders:
                _remove(plan.folder / entry.name)
                gone.add(folder)
            else:
                kept.add(receipt)
    for place in (WORK, "logs"):
        for path in (plan.folder / place).glob(f"*/{KEYED}"):
            if path not in kept and path.suffix in (".npz", ".npy", ".json", ".receipt", ".draft", ".log"):
                _remove(path)
    return sorted(folder.name for folder in gone - folders if folder.parts[0] == "runs")


def _remove(path: Path) -> None:
    path.unlink()
    with suppress(OSError):  # only an empty folder goes
        path.parent.rmdir()

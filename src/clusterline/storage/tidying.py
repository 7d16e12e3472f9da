"""Remove the files that a study no longer makes."""

from collections.abc import Collection, Mapping
from pathlib import Path, PurePosixPath

from clusterline.storage.folder import LOGS, WORK, Receipt, ResultsFolder


def remove_outdated(
    folder: ResultsFolder, config: str, jobs: Collection[str], tables: Collection[Path], whole: bool
) -> list[str]:
    """Remove what none of the config's `jobs` wrote, except its own `tables`, and name the clusterings that went.

    If the jobs are not the `whole` study, because a run failed, all that is still true to its inputs stays.
    """
    receipts, gone = folder.all_receipts(), set()
    taken = {PurePosixPath(name).parent for name, receipt in receipts.items() if receipt.job in jobs}
    for name, receipt in receipts.items():
        place, is_work = PurePosixPath(name).parent, name.startswith(f"{WORK}/")
        # Another config's results stay, unless it was renamed or deleted, or this one has taken over their folder.
        ours = receipt.config == config or not (folder.path / receipt.config).exists()
        if receipt.job in jobs or not (ours or (place in taken and not is_work)):
            continue
        if (folder.path / name).resolve() in tables or (not whole and (is_work or is_intact(folder, name, receipts))):
            continue
        if folder.remove(name, receipt):
            gone.add(place)
            if receipt.job:
                (folder.path / LOGS / f"{receipt.job}.log").unlink(missing_ok=True)
    for draft in folder.drafts.glob("*.draft"):
        draft.unlink()
    return sorted(place.name for place in gone - taken if place.parts[:1] == ("runs",))


def is_intact(folder: ResultsFolder, name: str, receipts: Mapping[str, Receipt]) -> bool:
    """Whether a file, and all that it was made from, is still there as it was."""
    return (folder.path / name).exists() and all(
        source in receipts and receipts[source].checksum == was and is_intact(folder, source, receipts)
        for source, was in receipts[name].inputs
    )

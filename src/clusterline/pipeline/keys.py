"""Exact reruns under stable file names.

Snakemake runs a job when an input is newer than its outputs. So each job has a key file among its inputs: fresh if the
receipts of its outputs show other settings, code, packages or inputs, and `ancient` if they do not.
"""

import json
import os
import sys
import time
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path

from snakemake.io import ancient

from clusterline.sources import digest, fingerprint, packages
from clusterline.storage.folder import WORK, Receipt, ResultsFolder

KEYS = Path(".snakemake/keys")


class Keys:
    def __init__(self, folder: ResultsFolder, config: str, in_charge: bool) -> None:
        """A process that is not `in_charge` was started to run one job, and decides nothing."""
        self.folder, self.config, self.in_charge = folder, config, in_charge
        self.digests: dict[str, str] = {}  # of each job that Snakemake has asked about
        self._files: dict[str, str] = {}
        self._outputs: defaultdict[str, list[str]] = defaultdict(list)
        receipts = folder.all_receipts() if in_charge else {}
        for name, receipt in receipts.items():
            self._outputs[receipt.job].append(name)
        _order_times(folder, receipts)

    def file(self, job: str, settings: object, code: tuple[Path, ...], forced: bool) -> str:
        if job not in self._files:
            facts = {"job": job, "settings": repr(settings), "code": fingerprint(*code)}
            facts["packages"] = repr({"Python": sys.version.split()[0]} | packages(*code))
            self.digests[job] = digest(facts)
            path = KEYS / f"{job}-{digest((self.digests[job], self.folder.path))}.json"
            if self.in_charge or not path.exists():
                facts |= {"digest": self.digests[job], "folder": str(self.folder.path), "config": self.config}
                path.parent.mkdir(parents=True, exist_ok=True)
                draft = path.with_suffix(f".{os.getpid()}")
                # With the time, since Snakemake overlooks a newer input whose content it has seen before.
                draft.write_text(json.dumps(facts | {"time": time.time()}, indent=1))
                draft.replace(path)
            self._files[job] = ancient(str(path)) if not forced and self.is_current(job) else str(path)
        return self._files[job]

    def is_current(self, job: str) -> bool:
        return bool(self._outputs[job]) and all(self.is_made_by(job, name) for name in self._outputs[job])

    def is_made_by(self, job: str, name: str) -> bool:
        """Whether the file is what this job would write now. Snakemake itself sees to missing work files."""
        receipt = self.folder.receipt(name)
        if receipt is None or receipt.key != self.digests.get(job):
            return False
        same_inputs = all((self.folder.receipt(source) or Receipt()).checksum == was for source, was in receipt.inputs)
        return same_inputs and (name.startswith(f"{WORK}/") or self.folder.checksum(name) == receipt.checksum)


def _order_times(folder: ResultsFolder, receipts: dict[str, Receipt]) -> None:
    """Date no file before its inputs or in the future, so that copying or touching the folder changes nothing."""

    @cache
    def date(name: str) -> int:
        newest = max((date(source) for source, _ in receipts.get(name, Receipt()).inputs), default=0)
        with suppress(OSError):
            own, now = (folder.path / name).stat().st_mtime_ns, time.time_ns()
            newest = max(newest, own if own <= now else now - 2 * 10**9)
            if newest != own:
                os.utime(folder.path / name, ns=(newest, newest))
        return newest

    for name in receipts:
        date(name)

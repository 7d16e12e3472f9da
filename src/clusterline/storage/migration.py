"""Take over a results folder of release 0.1, which kept one list of checksums per job."""

import json
import os
from contextlib import suppress

from clusterline.storage.folder import LOGS, WORK, Receipt, ResultsFolder

_ENDING = "-" + "[0-9a-f]" * 16 + ".*"
_NO_CONFIG = "work/no config"  # a file whose config does not exist is removed after the next whole run
_RULES = (
    *("load_table", "zscore_table", "create_matrix", "fit_kmeans", "fit_kmodes", "fit_kprototypes", "fit_pam"),
    *("fit_dbscan", "fit_dbscan_search", "check_clusters", "score_run", "compare_runs", "cross_validate"),
    *("plot_run", "write_report"),
)


def adopt_old_results(folder: ResultsFolder) -> None:
    """Give its files receipts, so that they are replaced, set aside if edited, or removed like any others."""
    old = [path for rule in _RULES for path in (folder.path / WORK / rule).glob(f"*{_ENDING}")]
    receipts: dict[str, Receipt] = {}
    for line in (line for path in old if path.suffix == ".receipt" for line in path.read_bytes().splitlines()):
        with suppress(ValueError):  # a line cut short names a file that was never written
            name, checksum, config = json.loads(line)
            is_inside = not os.path.normpath(name).startswith(("..", "/"))
            if is_inside and (name not in receipts or checksum == folder.checksum(name)):
                receipts[name] = Receipt(config=config, checksum=checksum)
    for path in old:
        for name in (folder.name_of(path), f"{LOGS}/{path.parent.name}/{path.stem}.log"):
            receipts[name] = Receipt(config=_NO_CONFIG, checksum=folder.checksum(name))
    for name, receipt in receipts.items():
        if not folder.receipt(name):
            folder.file_receipt(name, receipt)

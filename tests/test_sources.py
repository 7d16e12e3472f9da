"""What code depends on, and the cache of compiled kernels."""

import os
import subprocess
import sys

import pytest

from clusterline import sources


@pytest.mark.parametrize(
    ("statement", "module"),
    [
        ("import clusterline.table.table", "table/table.py"),
        ("import os, clusterline.errors as errors", "errors.py"),
        ("from clusterline import machine", "machine.py"),
        ("from clusterline import k_modes", "functions.py"),
        ("from clusterline.clustering import (\n    dbscan,  # first\n    pam,\n)", "clustering/pam.py"),
        ("def later():\n    from clusterline.report.page import render", "report/templates/page.css"),
    ],
)
def test_a_fingerprint_follows_every_form_of_import(tmp_path, monkeypatch, statement, module):
    (script := tmp_path / "script.py").write_text(f'"""A line of prose:\nimport it, or not at all."""\n{statement}\n')
    before, digest = sources.fingerprint.__wrapped__(script), sources._digest
    for edited, changes in ((module, True), ("commands/main.py", False)):
        target = sources.PACKAGE / edited
        monkeypatch.setattr(sources, "_digest", lambda file, target=target: digest(file) + b"!" * (file == target))
        assert (sources.fingerprint.__wrapped__(script) != before) == changes


def test_a_kernel_is_cached_and_survives_damaged_cache_files(tmp_path):
    (tmp_path / "doubling.py").write_text(
        "from clusterline.compiled import kernel\n"
        "double = kernel(lambda x: 2 * x)\n"
        "print(double(21), len(double.stats.cache_hits))\n"
    )

    def result_and_hits():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        return subprocess.check_output([sys.executable, tmp_path / "doubling.py"], env=environment, text=True).split()

    assert result_and_hits() == ["42", "0"]
    for ending in ("nbi", "nbc"):
        next(tmp_path.glob(f"cache/*/*.{ending}")).write_bytes(b"")
        assert result_and_hits() == ["42", "0"]
    assert result_and_hits() == ["42", "1"]

"""The package outside its checkout: wheels, git URLs, conda, cluster executors and a really full disk."""

import os
import shutil
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
from support import ROOT, clusterline, tables_in, write_config

pytestmark = pytest.mark.install
UV = (sys.executable, "-m", "uv")


def call(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def require(found, what):
    if not found:
        assert not os.environ.get("CI"), f"CI must have {what}"
        pytest.skip(f"needs {what}")
    return found


def python(version, folder):
    code = "import sys; print(sys.executable)"
    if shutil.which(f"python{version}"):
        asked = subprocess.run(
            [f"python{version}", "-c", code], capture_output=True, env=os.environ | {"PYENV_VERSION": version}
        )
        if asked.returncode == 0:
            return asked.stdout.decode().strip()
    micromamba = require(shutil.which("micromamba"), f"Python {version} or micromamba")
    call(micromamba, "create", "-y", "-p", folder / "python", "-c", "conda-forge", f"python={version}")
    return folder / "python/bin/python"


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """The committed project, with private files lying in it."""
    folder = tmp_path_factory.mktemp("clone")
    call("git", "clone", ROOT, folder)
    for name in ("data/pima.csv", "data/patients.csv", "results/summary.csv", "scripts/notes.txt"):
        (folder / name).write_text("private")
    return folder


@pytest.fixture(scope="module")
def wheel(clone):
    call(*UV, "build", "--wheel", cwd=clone)
    return next(clone.glob("dist/*.whl"))


def test_the_wheel_holds_the_whole_workflow_and_nothing_private(clone, wheel):
    tracked = set(call("git", "ls-files", cwd=clone).split())
    names = [name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name]
    held = {name.removeprefix("clusterline/workflow/") if "/workflow/" in name else f"src/{name}" for name in names}
    assert held == {
        name
        for name in tracked
        if name.startswith(("src/", "scripts/", "data/", "profiles/", "Snakefile", "config.yaml"))
    }


def runs_the_default_study(command, folder, **environment):
    folder.mkdir()
    assert call(*command, "run", cwd=folder, env=os.environ | environment).endswith("Report: results/report.html\n")
    call(*command, "run", "--report", "workflow.html", cwd=folder, env=os.environ | environment)
    assert pd.read_csv(folder / "results/summary.csv", index_col="id").entropy["shapes_best"] == 0


def test_pip_from_a_wheel_into_a_read_only_place_with_a_space(wheel, tmp_path):
    home = tmp_path / "my tools"
    call(python("3.11", tmp_path), "-m", "venv", home)
    call(home / "bin/pip", "install", wheel)
    # A file in the place of each cache folder keeps even root from writing there.
    for folder in list(home.glob("lib/*/site-packages/clusterline/**/__pycache__")):
        shutil.rmtree(folder)
        folder.touch()
    runs_the_default_study([home / "bin/clusterline"], tmp_path / "empty", XDG_CACHE_HOME=str(tmp_path / "cache"))
    assert list(tmp_path.glob("cache/numba/**/*.nbc"))


def test_pip_from_a_git_url(clone, tmp_path):
    call(python("3.13", tmp_path), "-m", "venv", tmp_path / "env")
    call(tmp_path / "env/bin/pip", "install", f"git+{clone.as_uri()}")
    runs_the_default_study([tmp_path / "env/bin/clusterline"], tmp_path / "empty")


@pytest.mark.parametrize(("version", "source"), [("3.12", "wheel"), ("3.13", "git")])
def test_uv_tool(clone, wheel, tmp_path, version, source):
    places = os.environ | {"UV_TOOL_DIR": str(tmp_path / "tools"), "UV_TOOL_BIN_DIR": str(tmp_path / "bin")}
    package = wheel if source == "wheel" else f"git+{clone.as_uri()}"
    call(
        *UV,
        "tool",
        "install",
        "--compile-bytecode",
        "--python",
        python(version, tmp_path),
        package,
        env=places,
    )
    runs_the_default_study([tmp_path / "bin/clusterline"], tmp_path / "empty")


def test_the_lowest_declared_versions(clone, wheel, tmp_path):
    home = tmp_path / "env"
    call(*UV, "venv", "--python", python("3.11", tmp_path), home)
    install = [*UV, "pip", "install", "--python", home, "--compile-bytecode"]
    call(*install, "--resolution", "lowest-direct", "-r", clone / "pyproject.toml")
    call(*install, "--no-deps", wheel)
    runs_the_default_study([home / "bin/clusterline"], tmp_path / "empty")


def test_the_conda_file(clone, tmp_path):
    micromamba = require(shutil.which("micromamba"), "micromamba")
    call(micromamba, "create", "-y", "-p", tmp_path / "env", "-f", clone / "envs/environment.yaml")
    inside = [micromamba, "run", "-p", tmp_path / "env"]
    call(*inside, "pip", "install", "--no-deps", clone)
    runs_the_default_study([*inside, "clusterline"], tmp_path / "empty")


RUNS = {"a": {"method": "pam", "k": [2, 3], "stability": 2}}


def test_a_cluster_executor_gives_the_same_tables(study):
    write_config(study, RUNS)
    clusterline("run", "--config", "output=local", cwd=study)
    (study.parent / "submit").write_text('#!/bin/sh\necho "$1" >> submitted\nsh "$1" >/dev/null 2>&1 &\necho $!\n')
    (study.parent / "submit").chmod(0o755)
    cluster = [
        "--executor",
        "cluster-generic",
        "--cluster-generic-submit-cmd",
        study.parent / "submit",
        "--jobs",
        2,
    ]
    clusterline("run", *cluster, "--seconds-between-status-checks", 1, cwd=study)
    assert (
        tables_in(study / "results") == tables_in(study / "local")
        and (study / "submitted").read_text().count("\n") == 11
    )


def test_a_schedulers_refusal_is_shown(study):
    write_config(study, RUNS)
    refusing = "sh -c 'echo Requested time limit is invalid >&2; exit 1'"
    cluster = ["--executor", "cluster-generic", "--cluster-generic-submit-cmd", refusing, "--jobs", 1]
    output = clusterline("run", *cluster, "--seconds-between-status-checks", 1, cwd=study, ok=False).output
    assert "time limit is invalid" in output and "error: load_table failed" in output and "interrupted" not in output


def test_a_full_disk_is_named_and_the_next_run_recovers(study):
    require(
        shutil.which("unshare") and subprocess.run(["unshare", "-rm", "true"]).returncode == 0,
        "mount namespaces",
    )
    write_config(study, RUNS)
    clusterline("run", "--config", "output=local", cwd=study)
    (study / "results").mkdir()
    script = """mount -t tmpfs -o size=600k none results && ! "$0" -m clusterline run 2>&1 &&
        mount -o remount,size=50m results && "$0" -m clusterline run && cp -r results recovered"""
    output = call("unshare", "-rm", "sh", "-c", script, sys.executable, cwd=study)
    assert ("No space left" in output or "disk is full" in output) and "Traceback" not in output
    assert tables_in(study / "recovered") == tables_in(study / "local")

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import LOADING, ROOT, A, B, clusterline, steps_of, steps_run, write_config

# Tests run side by side, where OpenMP's waiting threads would only slow each other down.
os.environ["OMP_NUM_THREADS"] = "1"

settings.register_profile(
    "quick",
    deadline=None,
    derandomize=True,
    database=None,
    max_examples=100,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def outside():
    """The folder of reference files that the project cannot ship. Once it is named, it must be there."""
    if not (folder := os.environ.get("CLUSTERLINE_REFERENCE")):
        pytest.skip("CLUSTERLINE_REFERENCE does not name a folder of reference data")
    return Path(folder).resolve()


def pytest_collection_modifyitems(items):
    for item in items:
        if "outside" in item.fixturenames:
            item.add_marker(pytest.mark.outside_data)


@pytest.fixture
def study(tmp_path):
    """A folder, awkwardly named, that holds the penguins as table.csv."""
    folder = tmp_path / "mon étude"
    folder.mkdir()
    shutil.copy(ROOT / "data/penguins.csv", folder / "table.csv")
    return folder


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    shutil.copy(ROOT / "data/penguins.csv", folder / "table.csv")
    write_config(folder, {"a": A, "b": B})
    assert steps_run(clusterline("run", cwd=folder)) == steps_of("a", "b") | LOADING
    return folder


@pytest.fixture
def finished(study, first_run):
    """The study's folder after a run of A and B. It is a copy, so its files' dates are in no useful order."""
    return shutil.copytree(first_run, study, copy_function=shutil.copyfile, dirs_exist_ok=True)

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT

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

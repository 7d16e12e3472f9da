"""The manual's survey segmentation gives what the manual says."""

import pandas as pd
import pytest
import yaml
from commuters import commuters
from sklearn.metrics import adjusted_rand_score
from support import ROOT, blocks, page_text

from clusterline import study

GUIDE, TABLE = ROOT / "docs/survey.md", ROOT / "data/commuters.csv"


@pytest.fixture(scope="module")
def found():
    return study(pd.read_csv(TABLE), describe=["age", "region", "would_buy_pass"])


def test_the_planted_segments_are_found_and_described_as_the_guide_says(found):
    table, segments = commuters()
    assert table.to_csv(index=False) == TABLE.read_text()
    placed = found.labels.notna()
    assert found.labels.index[~placed].tolist() == [6] and found.verdict == "natural"
    assert adjusted_rand_score(segments[placed], found.labels[placed]) > 0.9
    assert all(line in repr(found) for line in blocks(GUIDE, "text")[0].splitlines())
    assert found.described.query("category == 'yes'").mean_or_share.round(2).tolist()[:2] == [0.11, 0.67]
    differs = found.described.groupby("column").corrected_p.first() < 0.05
    assert differs.to_dict() == {"age": True, "region": False, "would_buy_pass": True}


def test_the_guides_config_names_the_same_segments(found, tmp_path):
    config = yaml.safe_load(blocks(GUIDE, "yaml")[0])
    dataset = {key: value for key, value in config["datasets"]["commuters"].items() if key != "path"}
    named = study(TABLE, **dataset, runs=config["runs"])
    assert adjusted_rand_score(named.labels.dropna(), found.labels.dropna()) > 0.97
    clustered = pd.read_csv(named.save(tmp_path) / "datasets/commuters/clustered.csv")
    assert clustered.groupby("cluster_name").monthly_spend.median().sort_values().index.tolist() == [
        "Cyclists",
        "Savers",
        "Drivers",
    ]
    assert "Savers" in page_text(tmp_path) and "synthetic" in page_text(tmp_path)

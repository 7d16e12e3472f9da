"""init and run on a user's own table."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import yaml
from bs4 import BeautifulSoup
from support import QUICK, clusterline, page_text, write_config

from clusterline import InputError
from clusterline import study as run_study
from clusterline.commands.init import init
from clusterline.config.study import load_study


@pytest.mark.parametrize(
    ("name", "settings", "suggested", "verdicts"),
    [
        ("penguins.csv", {"label": "species"}, "kprototypes", ["natural"]),
        ("mushroom.arff", {}, "kmodes", ["natural"]),
        ("zoo.arff", {}, "kmodes", ["natural", "reproducible"]),
        ("soybean-small.csv", {"label": 36}, "kprototypes", ["natural"]),
    ],
)
def test_public_tables_as_init_reads_them_give_their_classes(outside, name, settings, suggested, verdicts):
    runs = {"best": {"method": "auto"}, "sweep": {"method": suggested, "k": {"from": 2, "to": 9}, **QUICK}}
    summary = run_study(outside / "data" / name, runs=runs, folds=0, **settings).summary
    assert summary.verdict[summary.headline].item() in verdicts and summary.purity.max() > 0.85


def test_init_explains_each_column_and_never_overwrites(tmp_path):
    rng = np.random.default_rng(0)
    columns = {
        "Patient ID": rng.choice(10**6, 60, replace=False),
        "seen": pd.date_range("2024-01-01", periods=60).strftime("%d/%m/%Y"),
        "notes": [f"was seen about matter {i}" for i in range(60)],
        "site": "A",
        "weight: kg": rng.normal(70, 9, 60).round(1),
        "no": rng.integers(2, size=60),
        "zip": rng.choice(["01067", "80331"], 60),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "sheet.csv", index=False)
    init(tmp_path / "sheet.csv", None, tmp_path / "config.yaml", [])
    text, loaded = (tmp_path / "config.yaml").read_text(), load_study(tmp_path / "config.yaml")
    dataset = loaded.datasets["sheet"]
    assert [getattr(dataset, key) for key in ("id", "numeric", "categorical")] == [
        "Patient ID",
        ["weight: kg"],
        ["no", "zip"],
    ]
    assert all(line in text for line in ("seen  # a date", "notes  # free text", "site  # the same in every row"))
    assert [run.method for run in loaded.runs.values()] == ["auto"] and "method: kprototypes" in text
    with pytest.raises(InputError, match="never overwrites"):
        init(tmp_path / "sheet.csv", None, tmp_path / "config.yaml", [])
    assert (tmp_path / "config.yaml").read_text() == text


def test_init_sees_through_numeric_ids_dates_and_missing_codes(tmp_path):
    rng = np.random.default_rng(0)
    columns = {
        "Respondent": rng.choice(9000, 60, replace=False),
        "admitted": pd.date_range("2024-01-01", periods=60).strftime("%Y%m%d"),
        "StartDate": rng.integers(1.7e9, 1.71e9, 60),
        "Income per year": rng.integers(2000, 90_000, 60),
        "rating": [99, *rng.integers(1, 6, 59)],
        "ticked": rng.choice(["1", ""], 60),
    }
    pd.DataFrame(columns).to_csv(tmp_path / "t.csv", index=False)
    init(tmp_path / "t.csv", None, tmp_path / "config.yaml", [])
    dataset = load_study(tmp_path / "config.yaml").datasets["t"]
    assert [getattr(dataset, key) for key in ("id", "ignore", "numeric", "categorical", "na_values")] == [
        "Respondent",
        ["admitted", "StartDate"],
        ["Income per year", "rating"],
        ["ticked"],
        {"rating": ["99"]},
    ]


def test_init_says_how_to_give_a_setting(tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1.250;7\n2.500;2\n3.100;3\n")
    assert "--set decimal=" in clusterline("init", "t.csv", cwd=tmp_path, ok=False).output
    clusterline("init", "t.csv", "--set", "decimal=,", cwd=tmp_path)
    assert load_study(tmp_path / "config.yaml").datasets["t"].decimal == ","


def test_one_gaussian_blob_has_no_structure_and_no_class_scores(tmp_path):
    pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)), columns=list("abcd")).to_csv(
        tmp_path / "blob.csv", index=False
    )
    clusterline("init", "blob.csv", cwd=tmp_path)
    assert "These clusters are arbitrary" in clusterline("run", cwd=tmp_path).stdout
    text = page_text(tmp_path / "results")
    assert "These clusters are arbitrary" in text and "principal components" in text and "Purity" not in text


def test_users_text_stays_text(study):
    nasty = ["<script>alert(1)</script>", "=1+1", "$x$", "{k}", "年齢", "@SUM(A1)"]
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({name: rng.choice(nasty, 60) for name in nasty}).assign(key=[f"=A{i}" for i in range(60)])
    frame["$x$"] = rng.normal(size=60)
    frame.to_csv(study / "données {1}.csv", index=False)
    clusterline("init", "données {1}.csv", "--label", nasty[0], cwd=study)
    config = yaml.safe_load((study / "config.yaml").read_text())
    config["runs"] = {"été 1": config["runs"]["best"] | {"method": "kprototypes", "k": 6, "plot": ["$x$", "年齢"]}}
    (study / "config.yaml").write_text(yaml.safe_dump(config | {"title": nasty[0], "output": "mes résultats"}))
    clusterline("run", cwd=study)
    results = study / "mes résultats"
    page = BeautifulSoup((results / "report.html").read_text(), "html.parser")
    assert not page.find("script") and page.h1.text == nasty[0] and all(text in page.text for text in nasty)
    assert {"$x$", "年齢", "{k}", "=1+1"} <= set(
        ElementTree.parse(results / "runs/été 1/clusters.svg").getroot().itertext()
    )
    for path in results.rglob("*.csv"):
        assert path.read_bytes().isascii() or path.read_bytes().startswith(b"\xef\xbb\xbf")
        assert not [
            cell
            for row in csv.reader(io.StringIO(path.read_text("utf-8-sig")))
            for cell in row
            if cell[:1] in ("=", "@")
        ]


def test_a_sweep_skips_what_it_cannot_fit_and_picks_three_for_three_groups(tmp_path):
    (tmp_path / "table.csv").write_text("p,q\n" + "a,a\nb,b\nc,c\n" * 3)
    write_config(tmp_path, {"m": {"method": "kmodes", "k": {"from": 1, "to": 5}}}, stability=3, references=2)
    clusterline("run", cwd=tmp_path)
    summary = pd.read_csv(tmp_path / "results/summary.csv")
    assert summary.recommended.tolist() == [False, False, True] and summary.silhouette[2] == 1
    assert "Skipped every k from 4 up" in page_text(tmp_path / "results")


def test_odd_outcomes_are_explained_and_the_report_still_finishes(tmp_path):
    (tmp_path / "table.csv").write_text(
        "x,same,c\n" + "".join(f"{x},5,{'ab'[x > 5]}\n" for x in (0, 1, 2, 10, 11, 12, 1000))
    )
    runs = {
        "sweep": {"method": "kmeans", "k": [2, 3, 4]},
        "none": {"method": "dbscan_search", "clusters": {"from": 5, "to": 6}},
        "lonely": {"method": "dbscan", "eps": 0.0001, "min_points": 3},
        "lump": {"method": "dbscan", "eps": 9, "min_points": 2},
    }
    write_config(tmp_path, runs, {"label": "c"}, stability=2, references=2, folds=2)
    output, text = clusterline("run", cwd=tmp_path).stdout, page_text(tmp_path / "results")
    assert all(expected in output and expected in text for expected in ("The nearest miss is", "Try eps:"))
    assert "Row 7 is a one-row cluster" in text and 'carries nothing: "same"' in text
    lonely = pd.read_csv(tmp_path / "results/summary.csv", index_col="id").loc["lonely"]
    assert np.isnan(lonely.entropy) and lonely.outlier_share == 1


def test_dropped_rows_stay_in_the_labels_with_their_ids(tmp_path):
    (tmp_path / "table.csv").write_text("who,x\n007,1\n008,0\n009,2\n010,9\n")
    write_config(
        tmp_path,
        {"m": {"method": "kprototypes", "k": 2}},
        {"id": "who", "missing": "drop", "na_values": {"x": 0}},
    )
    assert "Left out 1 row with missing values: x (1)" in clusterline("run", cwd=tmp_path).output
    assert (
        tmp_path / "results/runs/m/labels.csv"
    ).read_text() == "row,cluster,who\n1,1,007\n2,,008\n3,1,009\n4,2,010\n"


def test_a_method_that_cannot_use_a_column_names_one_that_can(study):
    runs = {
        "a": {"method": "kmeans", "k": 2},
        "b": {"method": "kmodes", "k": 2},
        "c": {"method": "dbscan", "eps": 1, "metric": "euclidean"},
    }
    write_config(study, runs | {"d": {"method": "pam", "k": 2, "weights": [1, 2]}}, {"label": "species"})
    output = clusterline("run", cwd=study, ok=False).output
    assert 'runs.a: kmeans cannot use "island", "sex", which hold categories. Use method: kprototypes' in output
    assert 'runs.b: kmodes cannot use "bill_length_mm"' in output and "Use metric: gower" in output
    assert "runs.d: weights has 2 values for 7 columns" in output and ".log" not in output

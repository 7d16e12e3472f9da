"""The shipped studies, through real Snakemake runs."""

import json
import os
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from support import ROOT, clusterline, page_text, plain_entropy, snakemake

pytestmark = pytest.mark.xdist_group("studies")
NO_CHECKS = ("--config", "stability=0", "references=0", "folds=0")


@pytest.fixture(scope="module")
def default(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    snakemake(cwd=folder)
    return folder / "results"


def test_the_default_study_does_every_task(default):
    summary = pd.read_csv(default / "summary.csv", index_col="id")
    assert {
        "means-k5",
        "means-k6",
        "means-k9",
        "pam_a",
        "pam_b",
        "pam_c",
        "shapes_means-k8",
        "shapes_means-k11",
    } < {*summary.index}
    assert summary.loc["shapes_best", ["entropy", "clusters"]].tolist() == [0, 8]
    assert summary.entropy["shapes_literal"] > summary.entropy["shapes_means-k8"] > 0.8
    assert summary.outlier_share["dense"] < 0.15 and 2 <= summary.clusters["dense"] <= 12
    assert summary.cost["modes"] == 1701
    assert summary.groupby("run").recommended.sum().eq(1).all()
    text = page_text(default)
    for expected in [
        "0.571429",
        "0.459148",
        "Use the lowest",
        "Does the distance change",
        "Which columns matter",
        "is synthetic",
    ]:
        assert expected in text


def test_the_page_leads_with_each_headline_and_holds_the_courseworks_plots(default):
    page = BeautifulSoup((default / "report.html").read_text(), "html.parser")
    headlines = pd.read_csv(default / "summary.csv").query("headline").set_index("dataset")
    assert set(headlines.index) == {"diabetes", "shapes", "votes", "penguins"}
    for name, row in headlines.iterrows():
        answer = page.find(id=f"dataset-{name}")
        assert answer.h2.text == f"{row.clusters} clusters {row.verdict}"
        assert len(answer.select(".portraits li")) == row.clusters + (row.outlier_share > 0)
        assert not re.search(r"\bbits\b|medoid", answer.text)
    plotted = ["means-k5", "means-k6", "means-k9", "pam_a", "pam_b", "pam_c", "dense"]
    plotted += ["shapes_means-k8", "shapes_means-k11", "shapes_best", "shapes_literal"]
    assert {f"{name}: clusters plot" for name in plotted} <= {image["alt"] for image in page.select("#methods img")}
    for run, centre in [("means", "centroid"), ("pam_b", "medoid")]:
        text = page.find(id=f"run-{run}").text
        assert f"Each cluster's {centre}" in text and "Majority class" in text


def test_the_command_ends_with_the_findings(default):
    output = clusterline("run", ROOT / "config.yaml", cwd=default.parent).stdout
    assert "diabetes (synthetic): " in output and "species differs strongly" in output
    assert output.endswith("Report: results/report.html\n")


def test_the_tables_agree_with_the_data(default):
    data = pd.read_csv(ROOT / "data/diabetes.csv")
    X = data.drop(columns="class")
    scores = pd.read_csv(default / "datasets/diabetes/features.csv")
    assert np.allclose(scores[X.columns], (X - X.mean()) / X.std()) and scores["class"].equals(data["class"])
    labels = pd.read_csv(default / "runs/means-k6/labels.csv").cluster
    clusters = pd.read_csv(default / "runs/means-k6/clusters.csv")
    assert np.allclose(clusters[X.columns], X.groupby(labels).mean())
    assert clusters.majority_class.tolist() == data.groupby(labels)["class"].agg(lambda c: c.mode()[0]).tolist()
    assert clusters["size"].is_monotonic_decreasing and clusters.stability.between(0, 1).all()
    summary = pd.read_csv(default / "summary.csv", index_col="id")
    assert summary.entropy["means-k6"] == pytest.approx(plain_entropy(labels, data["class"]))
    medoids = pd.read_csv(default / "runs/pam_b/clusters.csv")
    assert np.allclose(medoids[X.columns], X.iloc[medoids.medoid_row - 1])


@pytest.mark.parametrize(
    ("run", "table"),
    [
        ("means-k9", "diabetes"),
        ("pam_c", "diabetes"),
        ("dense", "diabetes"),
        ("modes", "votes"),
        ("prototypes-k3", "penguins"),
    ],
)
def test_assigning_the_training_rows_gives_their_own_labels(default, run, table):
    done = clusterline("assign", f"runs/{run}", ROOT / f"data/{table}.csv", cwd=default)
    assert done.stdout == (default / f"runs/{run}/labels.csv").read_text()


def test_snakemakes_own_report_builds(default):
    snakemake("--report", "workflow.html", cwd=default.parent)
    assert "summary.csv" in (default.parent / "workflow.html").read_text()


@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_fits_the_screen_in_chromium(default, tmp_path, width):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("CI"), "CI must install Chromium"
        pytest.skip("Chromium is not installed")
    shutil.copy(default / "report.html", tmp_path)
    (tmp_path / "probe.html").write_text(
        f"""<iframe src="report.html" width="{width}" height="800" onload="
        const page = this.contentDocument, images = [...page.images];
        page.querySelectorAll('details').forEach(part => part.open = true);
        document.title = JSON.stringify({{
            overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
            images: new Set(images.map(image => image.alt)).size,
            broken: images.filter(image => !image.naturalWidth).length,
            dead: [...page.links].filter(link => !page.getElementById(decodeURIComponent(link.hash.slice(1)))).length,
            first: page.querySelector('h2').closest('#findings') !== null,
        }})"></iframe>"""
    )
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update"
    )
    flags += " --disable-sync --allow-file-access-from-files --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = [
        chromium,
        *flags.split(),
        f"--user-data-dir={tmp_path / 'profile'}",
        (tmp_path / "probe.html").as_uri(),
    ]
    seen = json.loads(BeautifulSoup(subprocess.check_output(command, timeout=120), "html.parser").title.text)
    assert seen == {
        "overflow": 0,
        "images": len(list(default.rglob("*.svg"))),
        "broken": 0,
        "dead": 0,
        "first": True,
    }


@pytest.mark.slow
def test_complex8_finds_the_known_best(outside, tmp_path):
    environment = os.environ | {"CLUSTERLINE_DATA": str(outside / "data")}
    done = snakemake("--configfile", ROOT / "studies/complex8.yaml", *NO_CHECKS, cwd=tmp_path, env=environment)
    summary = pd.read_csv(tmp_path / "results-complex8/summary.csv", index_col="id")
    assert set(summary.index) == {"best", "literal", "means-k8", "means-k11"}, "it must not inherit the default study"
    assert summary.loc["best", ["entropy", "clusters", "outlier_share", "eps"]].tolist() == pytest.approx(
        [0, 8, 3 / 2551, 15.6]
    )
    assert summary.entropy["literal"] == pytest.approx(1.874209, abs=1e-6)
    assert "Use the lowest" in page_text(tmp_path / "results-complex8") and "report.html" in done.output


@pytest.fixture
def pima(tmp_path):
    shutil.copytree(ROOT / "studies", tmp_path / "studies")
    (tmp_path / "data").mkdir()
    return tmp_path


def test_pima_explains_its_missing_file(pima):
    output = clusterline("run", "studies/pima.yaml", cwd=pima, ok=False).output
    assert "data/pima.csv" in output and "neither ships nor downloads" in output


@pytest.mark.parametrize("header", ["", "Pregnancies,Glucose,BP,Skin,Insulin,BMI,DPF,Age,Outcome\n"])
@pytest.mark.slow
def test_pima_takes_columns_by_position(outside, pima, header):
    (pima / "data/pima.csv").write_text(header + (outside / "data/synth-diabetes.csv").read_text().split("\n", 1)[1])
    targets = [] if header else ["results-pima/summary.csv"]  # drawing the plots once is enough
    clusterline("run", "studies/pima.yaml", *targets, *NO_CHECKS, cwd=pima)
    summary = pd.read_csv(pima / "results-pima/summary.csv", index_col="id")
    assert summary.cost[["pam_a", "pam_b", "pam_c"]].tolist() == pytest.approx(
        [3112.3747, 1173.9412, 560.0728], abs=1e-4
    )
    assert summary.entropy["dense"] == pytest.approx(0.892366, abs=1e-6)


def test_the_penguin_example_recovers_the_species(tmp_path):
    clusterline("run", ROOT / "studies/penguins.yaml", *NO_CHECKS, cwd=tmp_path)
    assert pd.read_csv(tmp_path / "results-penguins/summary.csv", index_col="id").ari["prototypes"] >= 0.7

"""The workflow as Snakemake's users meet it: targets by name, `include:`, and folders of earlier releases."""

import inspect
import io
import re
import subprocess
import sys
import zipfile

import new_method
import pandas as pd
import pytest
from support import ROOT, A, B, blocks, clusterline, copy_of_project, page_text, rules_run, snakemake, write_config

from clusterline.commands import run


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_asking_for_a_file_runs_only_what_it_needs(study):
    write_config(study, {"a": A, "b": B})

    def planned(name):
        return rules_run(snakemake(f"results/{name}", "-n", "--configfile", "config.yaml", cwd=study))

    fitting = {"load_table", "zscore_table", "fit_kprototypes"}
    assert planned("datasets/t/features.csv") == {"load_table", "zscore_table", "export_features"}
    assert planned("runs/b-k4/clusters.csv") == fitting | {"score_run", "export_clusters"}
    assert planned("summary.csv") == fitting | {"score_run", "write_summary"}
    assert not (study / "results").exists()
    done = snakemake("results/runs/a/labels.csv", "--configfile", "config.yaml", cwd=study)
    assert rules_run(done) == fitting | {"export_model"} and "Job stats:" in done.output and not done.stdout
    assert {path.name for path in study.glob("results/runs/*/*")} == {"labels.csv", "model.json", "model.npz"}
    assert [path.name for path in study.glob("results/logs/fit_*/*")] == ["a.log"]


def test_a_clustering_that_cannot_be_made_fails_only_when_asked_for(study):
    (study / "table.csv").write_text("x\n" + "1\n2\n5\n" * 4)
    write_config(study, {"a": A | {"k": [2, 50]}})
    clusterline("run", "cluster", cwd=study)
    assert [path.name for path in study.glob("results/runs/*")] == ["a-k2"]
    assert (
        "makes no results/runs/a-k50/"
        in clusterline("run", "results/runs/a-k50/model.json", cwd=study, ok=False).output
    )
    assert 'no clustering "a"' in clusterline("run", "results/runs/a/labels.csv", cwd=study, ok=False).output


def test_reading_the_snakefile_changes_nothing(finished):
    (finished / "results/runs/a/labels.csv").write_text("mine")
    write_config(finished, {"a": A | {"k": 5}})
    before = files_in(finished / "results")
    assert "fit_ward" in snakemake("--list-rules", "--configfile", "config.yaml", cwd=finished).stdout
    assert clusterline("run", "--rulegraph", cwd=finished).stdout.rstrip().endswith("}")
    assert files_in(finished / "results") == before


def test_the_manuals_own_rule_is_never_stale_and_its_failure_is_shown(study):
    (example,) = blocks(ROOT / "docs/workflow.md", "snakemake")
    (study / "Snakefile").write_text(example)
    for k in (2, 3):
        write_config(study, {"birds": A | {"k": k}})
        clusterline("--cores", 1, cwd=study, module="snakemake")  # with none of our profile
        sizes = pd.read_csv(study / "results/runs/birds/labels.csv").cluster.value_counts()
        assert len(sizes) == k and pd.read_csv(study / "sizes/birds.csv")["count"].tolist() == sizes.tolist()
    assert "Nothing to be done" in clusterline("--cores", 1, cwd=study, module="snakemake").output
    (study / "Snakefile").write_text(example.replace('"cluster"', '"klaster"'))
    output = clusterline("run", "--snakefile", "Snakefile", "--forcerun", "count_rows", cwd=study, ok=False).output
    assert "KeyError" in output and "klaster" in output and "error: count_rows failed" in output


def test_a_results_folder_of_the_first_release_opens_and_reruns_in_place(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/stored/results-0.1.zip") as archive:
        archive.extractall(tmp_path)
    results = tmp_path / "results"
    labels = pd.read_csv(results / "runs/a-k3/labels.csv")
    placed = clusterline("assign", results / "runs/a-k3", "table.csv", cwd=tmp_path).stdout
    assert pd.read_csv(io.StringIO(placed)).cluster.tolist() == labels.cluster.tolist()
    (results / "runs/a-k2/clusters.csv").write_text("edited")
    (results / "logs/fit_pam/job-2024011512304501.log").write_text("mine")
    config = tmp_path / "config.yaml"
    config.write_text(re.sub(r"  b: .*", "", config.read_text()))
    clusterline("run", cwd=tmp_path)
    assert pd.read_csv(results / "runs/a-k3/labels.csv").equals(labels) and not (results / "runs/b").exists()
    assert {path.name: path.read_text() for path in results.rglob("*.edited-*")} == {"clusters.edited-1.csv": "edited"}
    keyed = [path.name for path in results.rglob("*") if re.search(r"-[0-9a-f]{16}\.", path.name)]
    assert keyed == ["job-2024011512304501.log"]


def test_a_job_can_import_pandas():
    subprocess.run([sys.executable, "-c", "import clusterline.pipeline.fitting, pandas"], check=True)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([], ["runtime=120"]),
        (["--default-resources", "slurm_account=lab", "--jobs", "3"], ["runtime=120", "slurm_account=lab"]),
        (["--default-resources=runtime=600"], ["runtime=600"]),
    ],
)
def test_default_resources_keep_slurms_time_limit(monkeypatch, given, expected):
    monkeypatch.setattr(run, "find_spec", bool)
    options = run.slurm_options(given)
    assert options[options.index("--default-resources") + 1 :] == expected


def test_the_manual_shows_the_rule_graph(finished):
    pam = {"method": "pam", "k": 2, "stability": 2, "folds": 2}
    write_config(finished, {"a": A, "b": pam}, {"label": "species"})
    files = ["results/datasets/t/features.csv", "results/runs/a/clusters.svg"]
    graph = snakemake("all", *files, "--rulegraph", "--configfile", "config.yaml", cwd=finished).stdout
    names = {n: re.sub(r"^(fit|export)_.*", r"\1_*", name) for n, name in re.findall(r'(\d+)\[label = "(\w+)', graph)}
    edges = {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", graph)}
    (chart,) = blocks(ROOT / "docs/architecture.md", "mermaid")
    drawn = {(a, b) for a, rest in re.findall(r"(\S+) --> (.*)", chart) for b in rest.split(" & ")}
    assert drawn == {(a, b) for a, b in edges if b not in ("all", "list_files")}


def test_a_method_added_by_the_manuals_recipe_reaches_the_report(study, tmp_path):
    copy = tmp_path / "project"
    environment, example = copy_of_project(copy), (ROOT / "tests/new_method.py").read_text()

    def add(name, text):
        with (copy / name).open("a") as file:
            file.write(f"\n\n{text}\n")

    add("src/clusterline/settings/runs.py", inspect.getsource(new_method.GaussianRun))
    add("src/clusterline/clustering/gaussian.py", example)
    record = 'Method("gaussian", "Gaussian mixture", runs.GaussianRun, "clusterline.clustering.gaussian")'
    add("src/clusterline/clustering/methods.py", f'METHODS["gaussian"] = {record}')
    rule = re.search(r"^rule fit_kmeans:\n(    .*\n)+", (ROOT / "Snakefile").read_text(), re.MULTILINE)[0]
    add("Snakefile", rule.replace("kmeans", "gaussian"))
    add("scripts/fit_gaussian.py", (ROOT / "scripts/fit_kmeans.py").read_text())
    write_config(study, {"a": {"method": "gaussian", "k": 3}}, {"columns": ["bill_length_mm", "bill_depth_mm"]})
    clusterline("run", cwd=study, env=environment)
    placed = clusterline("assign", "results/runs/a", "table.csv", cwd=study, env=environment).stdout
    assert pd.read_csv(io.StringIO(placed)).cluster.equals(pd.read_csv(study / "results/runs/a/labels.csv").cluster)
    assert "Gaussian mixture" in page_text(study / "results")

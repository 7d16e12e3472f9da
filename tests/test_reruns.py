"""What reruns and what does not, through real Snakemake runs."""

import os
import shutil

import numpy as np
import pandas as pd
import pytest
from pipeline import memory_used
from support import ROOT, clusterline, page_text, snakemake, steps_run, tables_in, write_config

A, B = {"method": "kprototypes", "k": 2}, {"method": "kprototypes", "k": [3, 4]}
REPORT = {"write report: report"}


def steps_of(*runs):
    return (
        {f"{step}: {run}" for run in runs for step in ("fit kprototypes", "score run", "plot run")}
        | {"compare runs: t"}
        | REPORT
    )


def rerun(study, *arguments, **options):
    return steps_run(clusterline("run", *arguments, cwd=study, **options))


@pytest.fixture
def finished(study):
    write_config(study, {"a": A, "b": B})
    assert rerun(study) == steps_of("a", "b") | {"load table: t", "zscore table: t"}
    return study


def test_a_setting_reruns_only_what_follows_from_it(finished):
    before = tables_in(finished / "results")
    shutil.rmtree(finished / ".snakemake")  # without its records, Snakemake alone would miss the change
    write_config(finished, {"a": A | {"k": 5}, "b": B})
    assert rerun(finished) == steps_of("a")
    write_config(finished, {"a": A | {"k": 5, "plot": ["sex", "year"]}, "b": B})
    assert rerun(finished) == {"plot run: a"} | REPORT
    write_config(finished, {"a": A, "b": B})
    assert rerun(finished) == steps_of("a") and tables_in(finished / "results") == before


def test_going_back_after_a_half_finished_change_restores_the_results(finished):
    before = tables_in(finished / "results")
    write_config(finished, {"a": A | {"k": 5}, "b": B})
    assert rerun(finished, "cluster") == {"fit kprototypes: a"}
    write_config(finished, {"a": A, "b": B})
    assert rerun(finished) == steps_of("a") and tables_in(finished / "results") == before


def test_changed_data_reruns_even_with_an_older_time_and_touching_does_not(finished):
    for path in [*finished.glob("*.*"), *sorted(finished.glob("results/*/*/*"))]:
        os.utime(path)
    done = clusterline("run", "--max-checksum-file-size", 1, cwd=finished)
    assert "Nothing to be done" in done.output and done.stdout.endswith("report.html\n")
    table = finished / "table.csv"
    table.write_text(table.read_text().replace("3750", "5750"))
    os.utime(table, (1, 1))
    assert rerun(finished) == steps_of("a", "b") | {"load table: t", "zscore table: t"}


def test_a_reinstall_reruns_nothing_and_an_edited_module_reruns_its_users(finished, tmp_path):
    copy = tmp_path / "elsewhere"
    for name in ("src", "scripts", "profiles"):
        shutil.copytree(ROOT / name, copy / name, copy_function=shutil.copyfile)
    shutil.copyfile(ROOT / "Snakefile", copy / "Snakefile")
    environment = os.environ | {"PYTHONPATH": str(copy / "src")}

    def after_editing(module):
        with (copy / "src/clusterline" / module).open("a") as file:
            file.write("\n")
        return rerun(finished, env=environment)

    assert after_editing("clustering/pam.py") == set()
    assert after_editing("figures/style.py") == {"plot run: a", "plot run: b"} | REPORT
    assert after_editing("report/page.css") == REPORT
    assert after_editing("clustering/prototypes/starts.py") == steps_of("a", "b")


def test_a_removed_run_leaves_the_results_but_users_files_stay(finished):
    (finished / "results/runs/b-k3/mine.txt").write_text("notes")
    write_config(finished, {"a": A})
    assert rerun(finished) == REPORT
    assert pd.read_csv(finished / "results/summary.csv").id.tolist() == ["a"] and "b-k" not in page_text(
        finished / "results"
    )
    assert [path.name for path in finished.glob("results/runs/b*/*")] == ["mine.txt"]


def test_another_config_in_the_same_folder_leaves_these_runs_alone(finished):
    before = tables_in(finished / "results/runs")
    write_config(finished.parent, {"c": A}, {"path": str(finished / "table.csv")})
    rerun(finished, "../config.yaml")
    assert tables_in(finished / "results/runs").items() > before.items()
    assert rerun(finished.parent, "--directory", finished.name) >= REPORT
    assert pd.read_csv(finished / "results/summary.csv").id.tolist() == ["a", "b-k3", "b-k4"]


def test_any_step_can_be_forced(finished):
    plots = {"plot run: a", "plot run: b"}
    assert rerun(finished, "--forcerun", "plots") == plots | REPORT
    assert steps_run(snakemake("--force", "zscore", "--configfile", "config.yaml", cwd=finished)) == {"zscore table: t"}
    assert rerun(finished, "--forcerun", "fit_kprototypes") == steps_of("a", "b")
    one = next(finished.glob("results/work/plot_run/b-*.json")).relative_to(finished)
    assert rerun(finished, "--forcerun", one) == {"plot run: b"} | REPORT
    (finished / "results/runs/a/labels.csv").unlink()
    assert "fit_kprototypes" in clusterline("run", "-n", "config.yaml", cwd=finished).output
    assert rerun(finished) == steps_of("a")


def test_runs_that_need_the_same_matrix_share_it(study):
    pam = {"method": "pam", "k": 2}
    runs = {
        "a": pam,
        "b": pam | {"k": [3, 4], "metric": "manhattan", "weights": [1, 1]},
        "c": pam | {"weights": [1, 2]},
    }
    write_config(study, runs, {"columns": [3, 4]})
    rerun(study, "distances")
    assert (
        len(list(study.glob("results/work/create_matrix/*.npy")))
        == len(list(study.glob("results/logs/create_matrix/*")))
        == 2
    )


def test_tables_do_not_depend_on_cores_or_on_the_order_of_runs(study):
    rng = np.random.default_rng(0)  # large enough for the jobs to take several threads
    X = (rng.normal(size=(70_000, 3)) + 4 * rng.integers(2, size=(70_000, 3))).round(2)
    pd.DataFrame(X, columns=list("xyz")).assign(c=X[:, 0] > 2).to_csv(study / "table.csv", index=False)
    runs = {
        "means": {"method": "kmeans", "k": 9, "nstart": 3, "stability": 2, "references": 2, "folds": 2},
        "prototypes": {"method": "kprototypes", "k": 5, "nstart": 4},
        "medoids": {"method": "pam", "k": 4, "nstart": 2, "matrix_rows": 500},
        "dense": {"method": "dbscan_search", "min_points": [5, 9]},
    }
    for cores, order in ((1, runs), (2, dict(reversed(runs.items())))):
        write_config(study, order, {"label": "c"}, output=f"on{cores}")
        rerun(study, "--cores", cores)
    assert tables_in(study / "on1") == tables_in(study / "on2") != {}
    assert memory_used(study) < 1

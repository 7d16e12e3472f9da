"""What reruns and what does not, through real Snakemake runs."""

import os
import shutil
import sys

import numpy as np
import pandas as pd
import pytest
from pipeline import memory_used
from support import (
    LOADING,
    REPORT,
    A,
    B,
    clusterline,
    copy_of_project,
    page_text,
    rules_run,
    snakemake,
    steps_of,
    steps_run,
    tables_in,
    write_config,
)


def rerun(study, *arguments, **options):
    return steps_run(clusterline("run", *arguments, cwd=study, **options))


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
    assert pd.read_csv(finished / "results/runs/a/labels.csv").cluster.max() == 5
    write_config(finished, {"a": A, "b": B})
    assert rerun(finished) == steps_of("a") and tables_in(finished / "results") == before


def test_changed_data_reruns_even_with_an_older_time_and_touching_does_not(finished):
    for path in [*finished.glob("*.*"), *sorted(finished.glob("results/*/*/*"))]:
        os.utime(path)
    os.utime(finished / "results/work/features/t.npz", (2**32, 2**32))  # as from a machine whose clock is ahead
    done = clusterline("run", "--max-checksum-file-size", 1, cwd=finished)
    assert "Nothing to be done" in done.output and done.stdout.endswith("report.html\n")
    table = finished / "table.csv"
    table.write_text(table.read_text().replace("3750", "5750"))
    os.utime(table, (1, 1))
    assert rerun(finished) == steps_of("a", "b") | LOADING


@pytest.mark.slow
def test_a_reinstall_reruns_nothing_and_an_edited_module_reruns_its_users(finished, tmp_path):
    copy = tmp_path / "elsewhere"
    environment = copy_of_project(copy)

    def after_editing(module):
        with (copy / "src/clusterline" / module).open("a") as file:
            file.write("\n")
        return rerun(finished, env=environment)

    assert after_editing("clustering/pam.py") == set()
    assert after_editing("figures/style.py") == {"plot run: a", "plot run: b", "write report"}
    assert after_editing("report/templates/page.css") == {"write report"}
    assert after_editing("clustering/prototypes/starts.py") == steps_of("a", "b")


def test_a_removed_run_leaves_the_results_but_users_files_stay(finished):
    (finished / "results/runs/b-k3/mine.txt").write_text("notes")
    write_config(finished, {"a": A})
    assert rerun(finished) == REPORT | {"write clustered: t"}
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
    assert rerun(finished, "--forcerun", "plots") == plots | {"write report"}
    forced = snakemake("--force", "zscore", "--configfile", "config.yaml", cwd=finished)
    assert rules_run(forced) - {"export_features"} == {"zscore_table", "zscore"}
    assert rerun(finished, "--forcerun", "fit_kprototypes") == steps_of("a", "b")
    assert rerun(finished, "--forcerun", "results/work/figures/b.json") == {"plot run: b", "write report"}


def test_a_deleted_result_comes_back_without_a_refit(finished):
    before = tables_in(finished / "results")
    (finished / "results/runs/a/labels.csv").unlink()
    assert rules_run(clusterline("run", "-n", "config.yaml", cwd=finished)) == {"export_model", "all"}
    assert rerun(finished) == set() and tables_in(finished / "results") == before


def test_renaming_clusters_refits_nothing(finished):
    write_config(finished, {"a": A | {"names": ["Keen", "Wary"], "headline": True}, "b": B})
    assert rerun(finished) == REPORT | {"write clustered: t"} and "Wary" in page_text(finished / "results")
    table = pd.read_csv(finished / "results/datasets/t/clustered.csv")
    labels = pd.read_csv(finished / "results/runs/a/labels.csv").cluster
    assert table.cluster_name.tolist() == labels.map({1: "Keen", 2: "Wary"}).tolist()


def test_a_new_matplotlib_redraws_and_refits_nothing(finished, tmp_path):
    (tmp_path / "matplotlib-99.dist-info").mkdir()
    (tmp_path / "matplotlib-99.dist-info/METADATA").write_text("Name: matplotlib\nVersion: 99\n")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    planned = rules_run(clusterline("run", "-n", cwd=finished, env=environment))
    assert planned - {"export_figure", "all"} == {"plot_run", "write_summary", "write_workbook", "write_report"}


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
        len(list(study.glob("results/work/matrices/*.npy")))
        == len(list(study.glob("results/logs/create_matrix/*")))
        == 2
    )


@pytest.mark.slow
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


def test_a_small_job_declares_room_for_itself_and_snakemake(first_run):
    assert memory_used(first_run) < 1

"""Kills, full disks, failed downloads, rival runs and users' own files."""

import hashlib
import os
import resource
import signal
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest
from support import REPORT, A, B, clusterline, page_text, steps_run, tables_in, write_config

from clusterline.sources import SNAKEFILE
from clusterline.table.dataset import load_dataset

RUNS = {"a": A, "b": B}


@pytest.fixture(scope="module")
def undisturbed(first_run):
    return tables_in(first_run / "results")


def start(study, **options):
    command = [sys.executable, "-m", "clusterline", "run"]
    return subprocess.Popen(
        command, cwd=study, start_new_session=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **options
    )


@pytest.mark.parametrize("kill", [os.killpg, os.kill])
@pytest.mark.slow
def test_after_kills_the_next_run_gives_the_same_tables(study, undisturbed, kill):
    write_config(study, RUNS)
    for moment in (
        "logs/load_table/*",
        "work/fits/*.npz",
        "work/scores/*.json",
        "runs/*/labels.csv",
        "runs/*/*.svg",
        "logs/write_report/*",
    ):
        with start(study) as process:
            while process.poll() is None and not any((study / "results").glob(moment)):
                time.sleep(0.002)
            if process.returncode is None:
                kill(process.pid, signal.SIGKILL)
        assert tables_in(study / "results").items() <= undisturbed.items()
    clusterline("run", cwd=study)
    assert tables_in(study / "results") == undisturbed
    assert not list(study.rglob("*.draft"))


@pytest.mark.parametrize("room", [20_000, 60_000])
@pytest.mark.slow
def test_after_writes_fail_the_next_run_gives_the_same_tables(study, undisturbed, room):
    write_config(study, RUNS)
    limit = resource.RLIMIT_FSIZE, (room, room)
    assert (
        "File too large"
        in clusterline("run", cwd=study, ok=False, preexec_fn=lambda: resource.setrlimit(*limit)).output
    )
    assert tables_in(study / "results").items() <= undisturbed.items() and not (study / "results/report.html").exists()
    clusterline("run", cwd=study)
    assert tables_in(study / "results") == undisturbed


def test_an_interrupt_ends_the_run_and_removes_no_result(finished, undisturbed):
    write_config(finished, RUNS | {"b": B | {"k": [3, 5]}})
    (finished / "results/logs/fit_kprototypes/b.log").unlink()
    with start(finished, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        while process.poll() is None and not (finished / "results/logs/fit_kprototypes/b.log").exists():
            time.sleep(0.002)
        os.killpg(process.pid, signal.SIGINT)
        output = process.communicate()[0].decode()
    assert output.endswith("error: interrupted. Run again to resume.\n") and "CalledProcess" not in output
    assert tables_in(finished / "results") == undisturbed


def test_two_runs_in_one_folder_take_turns(study, undisturbed):
    write_config(study, RUNS)
    with start(study) as first, start(study) as second:
        output = first.communicate()[0] + second.communicate()[0]
    assert (first.returncode, second.returncode) == (0, 0) and output.count(b"load table") == 1
    assert tables_in(study / "results") == undisturbed


def test_one_failing_run_does_not_cost_the_others(study, finished):
    write_config(study, RUNS | {"b": {"method": "kprototypes", "k": 500}})
    output = clusterline("run", cwd=study, ok=False).output
    assert (
        "error: runs.b: k is 500, but the table has only 344 distinct rows" in output and "CalledProcess" not in output
    )
    assert pd.read_csv(study / "results/summary.csv").id.tolist() == ["a"]
    assert "The run b failed" in page_text(study / "results") and not list(study.glob("results/runs/b*"))
    write_config(study, RUNS)
    assert "fit kprototypes: a" not in steps_run(clusterline("run", cwd=study))
    assert "failed" not in page_text(study / "results")


def test_names_that_do_not_fit_cost_no_other_run_and_no_refit(finished):
    write_config(finished, RUNS | {"a": A | {"names": ["Alone"]}})
    assert "error: runs.a.names has 1 name" in clusterline("run", cwd=finished, ok=False).output
    assert pd.read_csv(finished / "results/summary.csv").id.tolist() == ["b-k3", "b-k4"]
    write_config(finished, RUNS)
    assert steps_run(clusterline("run", cwd=finished)) == REPORT | {"write clustered: t"}


def test_a_table_saved_while_a_run_starts_is_not_kept_under_the_old_checksum(study):
    write_config(study, RUNS)
    table = study / "table.csv"
    original = table.read_bytes()
    # `onstart` comes after the checksum is taken, and before the table is read.
    (study / "Snakefile").write_text(
        f"include: {str(SNAKEFILE)!r}\nonstart:\n    Path('table.csv').write_bytes({original[:2000]!r})\n"
    )
    assert "changed" in clusterline("run", "load", "--snakefile", "Snakefile", cwd=study, ok=False).output
    table.write_bytes(original)
    clusterline("run", "load", cwd=study)
    assert load_dataset(study / "results/work/tables/t.npz").total_rows == 344


def test_clean_up_spares_the_studys_own_table(finished):
    own = finished / "results/runs/b-k3/labels.csv"
    content = own.read_bytes()
    write_config(finished, RUNS, {"path": str(own)})
    assert "a result that it would replace" in clusterline("run", cwd=finished, ok=False).output
    write_config(finished, {"a": A}, {"path": str(own), "columns": ["row"]})
    clusterline("run", cwd=finished)
    assert list(finished.glob("results/runs/b*/*")) == [own] and own.read_bytes() == content


def test_a_renamed_config_removes_its_old_runs_but_no_file_that_only_looks_like_ours(finished):
    mine = [finished / "results" / name for name in ("logs/old/job-2024011512304501.log", "work/fits/mine.npz")]
    for path in mine:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    write_config(finished, {"a": A})
    (finished / "config.yaml").rename(finished / "birds.yaml")
    assert "Removed the outdated results of" in clusterline("run", "birds.yaml", cwd=finished).output
    assert [path.name for path in finished.glob("results/runs/*")] == ["a"] and all(path.exists() for path in mine)


def test_an_import_error_is_shown(study, tmp_path):
    (tmp_path / "pyarrow.py").write_text("raise ImportError('libarrow.so is missing')")
    write_config(study, RUNS)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    with start(study, env=environment) as process:
        output = process.communicate()[0].decode()
    assert process.returncode == 1 and "ImportError: libarrow.so is missing" in output
    assert output.endswith("error: load_table failed. The cause is shown above.\n")


def test_a_mistake_in_the_table_keeps_the_earlier_results(study, finished, undisturbed):
    write_config(study, RUNS, {"label": "specis"})
    output = clusterline("run", cwd=study, ok=False).output
    assert 'table.csv: no column "specis" (datasets.t.label). Did you mean "species"?' in output
    assert "is from an earlier run" in output and tables_in(study / "results") == undisturbed


@pytest.mark.parametrize("name", ["summary.csv", "report.html", "report.xlsx", "runs/a/labels.csv"])
def test_a_file_that_we_did_not_write_is_never_replaced(study, name):
    (study / name).parent.mkdir(parents=True, exist_ok=True)
    (study / name).write_text("mine")
    write_config(study, RUNS, output=".")
    for _ in range(2):
        assert "clusterline did not write it" in clusterline("run", "cluster", cwd=study, ok=False).output
    assert (study / name).read_text() == "mine"


@pytest.mark.parametrize("name", ["summary.csv", "report.html"])
def test_a_file_put_into_a_folder_that_we_already_use_is_never_replaced(study, name):
    write_config(study, {"b": RUNS["b"]})
    clusterline("run", "load", cwd=study)
    (study / "results" / name).write_text("mine")
    for _ in range(2):
        assert "clusterline did not write it" in clusterline("run", cwd=study, ok=False).output
        assert (study / "results" / name).read_text() == "mine"


def test_edited_results_are_set_aside_and_made_again(study, finished, undisturbed):
    for name in ("summary.csv", "runs/a/labels.csv"):
        (study / "results" / name).write_text("mine")
    clusterline("run", "--force", "zscore", cwd=study)
    assert (study / "results/summary.csv").read_text() == "mine"
    assert "Your version is now summary.edited-1.csv" in clusterline("run", cwd=study).output
    assert tables_in(study / "results") == undisturbed | {
        "summary.edited-1.csv": b"mine",
        "runs/a/labels.edited-1.csv": b"mine",
    }


@pytest.mark.slow
def test_failed_downloads_leave_nothing_behind(study, undisturbed):
    content = (study / "table.csv").read_bytes()
    replies = [(503, b""), (200, content[:999]), (200, content.upper()), (200, content)]

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, body = replies.pop(0)
            self.send_response(status)
            self.send_header("Content-Length", len(content))
            self.end_headers()
            self.wfile.write(body)

    environment = os.environ | {"CLUSTERLINE_DATA": str(study), "no_proxy": "127.0.0.1"}
    (study / "remote.csv").write_text("mine")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/remote.csv"
        write_config(study, RUNS, {"path": None, "url": url, "sha256": hashlib.sha256(content).hexdigest()})
        for message in ("(503)", "could not download", "does not have the sha256"):
            assert message in clusterline("run", cwd=study, env=environment, ok=False).output
        clusterline("run", cwd=study, env=environment)
        server.shutdown()
    clusterline("run", "--force", "load", cwd=study, env=environment)  # from the cache: the server is gone
    assert tables_in(study / "results") == undisturbed and (study / "remote.csv").read_text() == "mine"

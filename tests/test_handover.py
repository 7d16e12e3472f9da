"""`study`, and what it hands over: the headline, names, the workbook, clustered.csv, and nothing private."""

import csv
import html
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import QUICK, ROOT, clusterline, page_text, tables_in

from clusterline import InputError, study
from clusterline.evaluation.scores import RunScores
from clusterline.evaluation.verdict import Verdict
from clusterline.report.clustered import clustered_csv
from clusterline.report.csv_tables import cell, csv_bytes
from clusterline.report.results import RunResult, choose_headline

PENGUINS = ROOT / "data/penguins.csv"
THREE = {"method": "kmeans", "k": 3, **QUICK}


def patients(rows=90):
    rng = np.random.default_rng(0)
    group = np.repeat([0, 1, 2], [rows // 2, rows // 3, rows // 6])
    frame = pd.DataFrame({name: (rng.normal(size=rows) + 20 * (group == j)).round(2) for j, name in enumerate("abc")})
    return frame.assign(outcome=np.where(rng.random(rows) < 0.1 + 0.4 * group, "died", "lived"))


def sheets_of(results):
    book = openpyxl.load_workbook(results / "report.xlsx")
    return {sheet.title: [[cell.value for cell in row] for row in sheet] for sheet in book}


def scores_of(found, run="kmeans"):
    return found._outcomes[run].scored.scores


def test_study_writes_what_init_and_run_write(tmp_path):
    clusterline("init", PENGUINS, "--label", "species", "--set", "describe=[sex]", cwd=tmp_path)
    clusterline("run", cwd=tmp_path)
    saved = study(PENGUINS, label="species", describe=["sex"]).save(tmp_path / "saved")
    assert tables_in(saved) == tables_in(tmp_path / "results")
    assert "<h1>Clusters in penguins</h1>" in (saved / "report.html").read_text()
    assert (saved / "report.xlsx").read_bytes() == (tmp_path / "results/report.xlsx").read_bytes()
    labels = pd.read_csv(saved / "runs/best/labels.csv").cluster.astype("Int64")
    for frame in (pd.read_csv(PENGUINS), pl.read_csv(PENGUINS, null_values=["NA", ""])):
        assert study(frame, label="species", describe=["sex"], **QUICK).labels.astype("Int64").equals(labels)


def test_labels_and_assign_keep_the_frames_index_and_skip_no_row():
    frame = patients().set_axis(range(900, 0, -10))
    frame.loc[880, ["a", "b", "c"]] = np.nan
    found = study(frame, describe=("outcome",), **THREE)
    assert found.labels.index.equals(frame.index) and found.labels.isna().tolist() == (frame.index == 880).tolist()
    with pytest.warns(UserWarning, match="no answers"):
        assert found.assign(frame[::-1]).cluster.equals(found.labels[::-1])
    means = found.profile.query("column == 'a'").mean_or_share
    assert means.tolist() == pytest.approx(frame.groupby(found.labels).a.mean().tolist())
    died = found.described.query("category == 'died'").mean_or_share
    assert died.tolist() == pytest.approx((frame.outcome == "died").groupby(found.labels).mean().tolist())


def test_a_notebook_gets_the_report():
    shown = study(patients(), describe=["outcome"], **THREE)._repr_html_()
    assert "Cluster 3" in html.unescape(re.fullmatch(r'<iframe[^>]* srcdoc="([^"<]*)"[^>]*></iframe>', shown)[1])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"describ": ["a"]}, 'no setting "describ". Did you mean "describe"'),
        ({"describe": ["agee"]}, 'no column "agee"'),
        ({"method": "kmean", "k": 2}, 'Did you mean "kmeans"'),
        ({"k": 2, "runs": {"a": {"method": "auto"}}}, "each run its own settings"),
        (THREE | {"describe": ["outcome"], "names": ["A", "B"]}, "names has 2 names, but kmeans has 3 clusters"),
        (THREE | {"describe": ["outcome"], "names": ["A", "B", "A"]}, "blank or repeated name"),
    ],
)
def test_bad_settings_are_clear_errors(settings, message):
    with pytest.raises(InputError, match=message):
        study(patients(), **settings)


def test_save_loses_no_file_of_the_users(tmp_path):
    found = study(patients(), describe=["outcome"], **THREE)
    (tmp_path / "report.xlsx").write_text("mine")
    with pytest.raises(InputError, match="did not write it"):
        found.save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["report.xlsx"]
    (tmp_path / "report.xlsx").rename(tmp_path / "mine.xlsx")
    (found.save(tmp_path) / "summary.csv").write_text("edited")
    with pytest.warns(UserWarning, match="had been edited"):
        study(patients(), method="pam", k=2, **QUICK).save(tmp_path)
    assert (tmp_path / "summary.edited-1.csv").read_text() == "edited" and (tmp_path / "mine.xlsx").exists()
    assert [path.name for path in (tmp_path / "runs").iterdir()] == ["pam"]
    with pytest.raises(InputError, match="this study's table"):
        study(tmp_path / "runs/pam/labels.csv", numeric=["row"], method="pam", k=2, **QUICK).save(tmp_path)


def test_the_headline_is_the_users_then_auto_then_by_verdict_and_never_tuned_on_the_label():
    runs = {"tuned": {"method": "dbscan_search"}, "plain": {"method": "kmeans", "k": 7}, "best": {"method": "auto"}}
    found = study(patients(), label="outcome", runs=runs, **QUICK)
    assert found.summary.query("headline").id.tolist() == ["best"]

    def result(name, verdict, like=None, **settings):
        scores = scores_of(found, like or name)
        judged = [scores.clusterings[0].model_copy(update={"verdict": Verdict(word=verdict)})]
        config = found._config.runs[like or name].model_copy(update=settings)
        return RunResult(name, config, scores.model_copy(update={"clusterings": judged}))

    def leader(*results):
        (name,) = {choose_headline(order).run.name for order in (results, results[::-1])}
        return name

    assert leader(result("tuned", "natural"), result("plain", "arbitrary")) == "plain"
    assert leader(result("best", "arbitrary"), result("plain", "natural")) == "best"
    assert leader(result("a", "reproducible", like="plain"), result("plain", "natural")) == "plain"
    assert leader(result("best", "natural"), result("tuned", "arbitrary", headline=True)) == "tuned"
    assert scores_of(found, "tuned").clusterings[0].described[0].comparison is None


def test_splits_count_the_rows_that_pass_from_each_k_to_the_next():
    found = study(patients(), describe=["outcome"], method="kmeans", k=[2, 3, 4], **QUICK)
    three, four = (found._outcomes["kmeans"].run.models[f"kmeans-k{k}"].labels for k in (3, 4))
    scores = scores_of(found)
    assert [split.k for split in scores.splits] == [2, 3, 4]
    assert scores.splits[2].flows == pd.crosstab(three, four).to_numpy().tolist()
    assert RunScores.model_validate_json(scores.model_dump_json()) == scores


def test_the_workbook_has_every_column_by_named_and_weighted_cluster(tmp_path):
    frame = patients().assign(w=np.tile([1.0, 2, 5], 30), rating=np.tile([1, 2, 2, 3, 3], 18))
    found = study(frame, describe=["outcome"], row_weights="w", weights={"rating": 0.01}, **THREE)
    names = ["=1+1", "<r>Wary</r>", "http://busy"]
    sheets = sheets_of(found.named(names).save(tmp_path))
    assert list(sheets) == ["Clusters", "Profile", "Described", "Intervals", "Scores", "Notes"]
    assert [text.strip() for text in sheets["Profile"][0][3:6]] == names
    rows = {(row[0], row[1]): row[2:] for name in ("Profile", "Described") for row in sheets[name][1:]}
    totals = frame.w.groupby(found.labels).sum()
    assert [row[3] for row in sheets["Clusters"][1:]] == pytest.approx(list(totals / totals.sum()))
    for key, cells in {("a", "Mean"): frame.a, ("rating", "2"): frame.rating == 2}.items():
        assert rows[key][1:4] == pytest.approx(list((cells * frame.w).groupby(found.labels).sum() / totals))
    assert rows["a", "Base"][:4] == [90, 45, 30, 15] and rows["a", "Mean"][4:6] == [names[0], ", ".join(names[1:])]
    assert "p" in sheets["Described"][0] and "p" not in sheets["Profile"][0]
    assert "the fit itself is unweighted" in str(sheets["Notes"])
    book = openpyxl.load_workbook(tmp_path / "report.xlsx")
    assert not any(cell.data_type == "f" or cell.hyperlink for sheet in book for row in sheet for cell in row)


def test_the_workbook_has_the_wording_and_every_answer_of_a_question(tmp_path):
    frame = patients()[["a", "b", "c"]].assign(q=[1.0] + [2.0] * 44 + [3.0] * 45)
    answers = {"q": {1: "Never", 2: "Sometimes", 3: "Often", 4: "Always"}}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", column_labels={"q": "Do you walk?"}, variable_value_labels=answers)
    rows = sheets_of(study(tmp_path / "t.sav", method="ward", k=2, **QUICK).save(tmp_path / "r"))["Profile"]
    block = [row for row in rows if row[0] == "q"]
    assert (rows[0][-1], block[0][-1]) == ("Question", "Do you walk?")
    shares = {"Never": 1 / 90, "Sometimes": 44 / 90, "Often": 0.5, "Always": 0}
    assert {row[1]: row[2] for row in block[2:]} == pytest.approx(shares)


def test_clustered_csv_keeps_the_users_cells_and_names(tmp_path):
    frame = patients().assign(Cluster="x", code="007", price="-1.50e3", note='a, "b"\nç').astype(str)
    frame.loc[1, ["a", "b", "c", "note"]] = ["", "", "", "=cmd()"]
    frame.to_csv(tmp_path / "t.csv", index=False)
    found = study(tmp_path / "t.csv", columns=["a", "b", "c"], method="mixture", k=3, names=list("PQR"), **QUICK)
    written = pd.read_csv(found.save(tmp_path / "r") / "datasets/t/clustered.csv", dtype=str, keep_default_na=False)
    assert list(written) == [*frame, "cluster_2", "cluster_name_2", "probability_2"]
    assert written[list(frame)].to_numpy().tolist() == frame.replace("=cmd()", "'=cmd()").to_numpy().tolist()
    assert written.iloc[[0, 1, 89], -3:].to_numpy().tolist() == [["1", "P", "1"], ["", "", ""], ["3", "R", "1"]]


@given(st.lists(st.text('=+-@ \t\r\n",;1.eé', max_size=5), min_size=1, max_size=8))
def test_clustered_csv_writes_cells_as_the_other_tables_do(texts):
    written = b"".join(clustered_csv(pa.table({"x": texts}), np.arange(0), None, None))
    empty = [None] * len(texts)
    assert written == csv_bytes({"x": texts, "cluster": empty, "cluster_name": empty, "probability": empty})
    read = [row[0] for row in csv.reader(io.StringIO(written.decode("utf-8-sig"), newline=""))][1:]
    assert [text.removeprefix("'") for text in read] == texts
    assert not any(text.lstrip().startswith(("=", "@")) for text in read)


def test_signed_numbers_are_not_taken_for_formulas():
    assert [cell(text) for text in ("-1e-05", "+3%", "-", "-1+1", "-x")] == ["-1e-05", "+3%", "-", "'-1+1", "'-x"]


@pytest.mark.parametrize("show_medoids", [False, True])
def test_single_rows_reach_the_page_and_the_workbook_only_when_asked_for(tmp_path, show_medoids):
    frame = patients().assign(town=np.tile(["Ayr", "Ely"], 45), apps=np.tile(["Bus", "Bus;Tram", "Tram"], 30))
    frame.loc[0] = [8765.0, 4321.0, 0.0, "Zelda Quill", "Upper Slaughter", "Bus;Ask Ximena"]
    weights = {"a": 100, "b": 1e6, "c": 100}
    settings = {"label": "outcome", "multiple": {"apps": ";"}, "transform": {}, "na_values": [], "weights": weights}
    found = study(frame, method="pam", k=3, show_medoids=show_medoids, **settings, **QUICK)
    assert found.clusters["size"].tolist()[-1] == 1
    results = found.save(tmp_path)
    pictures = "".join(path.read_text() for path in results.rglob("*.svg"))
    shown = (page_text(results), str(sheets_of(results)), scores_of(found, "pam").model_dump_json())
    for secret in ("8765", "4321", "Zelda", "Slaughter", "Ximena"):
        assert [secret in text for text in shown] == [show_medoids] * 3, secret
    assert show_medoids or not re.search("Zelda|Slaughter|Ximena", pictures)
    medoids = [cluster.centre for cluster in scores_of(found, "pam").clusterings[0].clusters]
    assert [medoid is not None for medoid in medoids] == [show_medoids] * 3
    assert "8765" in (results / "runs/pam/clusters.csv").read_text()


def test_a_study_without_clusters_says_so_and_still_saves(tmp_path):
    found = study(patients(), describe=["outcome"], method="dbscan", eps=1e-6)
    with pytest.raises(InputError, match="no run found a cluster"):
        _ = found.labels
    assert list(sheets_of(found.save(tmp_path))) == ["Scores", "Notes"]
    assert pd.read_csv(tmp_path / "datasets/table/clustered.csv").cluster.isna().all()

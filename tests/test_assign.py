"""Placing new rows with a saved model."""

import io
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from support import ROOT

from clusterline import InputError
from clusterline.clustering.runs import fit_one
from clusterline.clustering.saved import SavedModel, load_model, model_files
from clusterline.commands.assign import assign
from clusterline.config.study import run_settings
from clusterline.features.prepared import prepare
from clusterline.placing import place_rows
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.guessing import guess_dataset
from clusterline.table.new_rows import read_new_rows
from clusterline.table.reading import read_dataset

STORED = ROOT / "tests/stored/format-1"


@pytest.fixture(scope="module")
def survey():
    """A table with every kind of column."""
    rng = np.random.default_rng(0)
    keen = rng.random(200) < 0.5
    frame = pd.DataFrame(np.clip(rng.normal(2.3 + 2.4 * keen, 1, (3, 200)).round(), 1, 6).T, columns=["a", "b", "c"])
    return frame.assign(
        id=[f"r{i}" for i in range(200)],
        often=rng.choice(["Never", "Sometimes", "Often", "Don't know"], 200),
        apps=rng.choice(["Mail", "Mail;Maps", "Maps;Chat", "Chat;Mail;Maps", "Chat", ""], 200),
        spend=rng.lognormal(4 + keen, 1).round(2),
        crp=np.where(keen, "<1", rng.uniform(1, 50, 200).round(1).astype(str)),
        mass=[f"{value:.1f} kg" for value in rng.normal(70, 9, 200)],
        car=rng.choice(["Car", ""], 200),
        **pd.get_dummies(rng.choice(["x", "y", "z"], 200), prefix="plan", dtype=int),
    )


def fit_and_save(frame, folder, **settings):
    guess = guess_dataset(frame, DatasetConfig(path="", **settings))
    prepared = prepare(guess.dataset, guess.config)
    model = fit_one(prepared.dataset.table, run_settings("mixture", k=2), 2)
    saved = SavedModel("mixture", guess.dataset.table.columns, guess.dataset.reading, prepared.scaling, model.rule)
    for name, content in model_files(saved).items():
        (folder / name).write_bytes(content)
    return model


@pytest.fixture
def assigned(tmp_path, capfd):
    def assigned(frame, folder=tmp_path):
        frame.to_csv(tmp_path / "new.csv", index=False)
        assign(folder, tmp_path / "new.csv", [])
        output = capfd.readouterr()
        return pd.read_csv(io.StringIO(output.out)), output.err

    return assigned


@pytest.mark.parametrize("missing", ["skip", "fill"])
def test_the_fitted_rows_get_their_own_clusters_ids_and_probabilities(survey, assigned, tmp_path, missing):
    model = fit_and_save(survey, tmp_path, missing=missing)
    table, _ = assigned(survey.iloc[:, ::-1])
    assert list(table) == ["row", "cluster", "id", "probability"] and table.id.tolist() == survey.id.tolist()
    assert table.cluster.tolist() == model.labels.tolist()
    assert np.allclose(table.probability, model.probability, atol=1e-4)
    alone = [place_rows(load_model(tmp_path), survey[row : row + 1]).labels[0] for row in range(10)]
    assert alone == model.labels[:10].tolist()


@pytest.mark.parametrize(
    ("changes", "note"),
    [
        ({"a": 99}, '"a": no cluster for 2 rows off the scale of 1 to 6: rows 2, 3.'),
        ({"a": 7}, '"a": no cluster for 2 rows off the scale'),
        ({"often": "Always"}, '"often": no cluster for 2 rows off the scale of "Never" to "Often"'),
        ({"spend": 1e6}, '"spend": no cluster for 2 rows far outside the fitted range'),
        ({"plan_x": 1, "plan_y": 1}, '"plan": no cluster for 2 rows with several'),
    ],
)
def test_an_impossible_answer_gets_no_cluster(survey, assigned, tmp_path, changes, note):
    model, new = fit_and_save(survey, tmp_path), survey.head(4).copy()
    new.loc[[1, 2], list(changes)] = list(changes.values())
    table, notes = assigned(new)
    assert table.cluster.fillna(0).tolist() == [model.labels[0], 0, 0, model.labels[3]] and note in notes


def test_a_row_with_no_answers_keeps_its_line_and_an_unusual_one_its_cluster(survey, assigned, tmp_path):
    fit_and_save(survey, tmp_path)
    new = pd.concat([survey.head(1)[["id"]], survey.head(1).assign(spend=1.9 * survey.spend.max(), apps="Fax")])
    table, notes = assigned(new)
    assert table.cluster.isna().tolist() == [True, False] and table.id.tolist() == ["r0", "r0"]
    assert "1 row with no answers" in notes and 'no flag for "Fax"' in notes
    assert assigned(new.head(1))[0].cluster.isna().all()


def test_another_unit_is_refused(survey, tmp_path):
    fit_and_save(survey, tmp_path)
    with pytest.raises(InputError, match='"70 lb" is not a number'):
        place_rows(load_model(tmp_path), survey.assign(mass="70 lb"))


def test_a_labelled_files_model_takes_its_codes_too():
    path = ROOT / "tests/cases/tables/ratings_stata.dta"
    dataset, codes = (
        guess_dataset(path, DatasetConfig(path="")).dataset,
        pd.read_stata(path, convert_categoricals=False),
    )
    new = read_new_rows(codes, dataset.table.columns, dataset.reading, DatasetConfig(path=""))
    assert np.array_equal(new.table.values, dataset.table.values)


def test_new_rows_are_read_as_the_fit_read_its_own(tmp_path):
    def new_rows(fitted, new, **options):
        (tmp_path / "a.tsv").write_text(fitted)
        (tmp_path / "b.tsv").write_text(new)
        dataset, config = read_dataset(tmp_path / "a.tsv", DatasetConfig(path="")), DatasetConfig(path="", **options)
        return read_new_rows(tmp_path / "b.tsv", dataset.table.columns, dataset.reading, config).table.values[0]

    assert new_rows("pay\tbmi\n4.445\t25,6\n", "pay\tbmi\n4.445\t25\n").tolist() == [4445, 25]
    assert np.isnan(new_rows("a\tb\n1\t2\n", "a\tb\n999\t2\n", na_values=["999"])[0])
    with pytest.raises(InputError, match="names="):
        new_rows("30\t110\n45\t130\n", "sbp\tage\n110\t30\n")


@pytest.fixture
def penguins():
    return pd.read_csv(ROOT / "data/penguins.csv", dtype=str, keep_default_na=False)


@pytest.mark.parametrize("model", ["prototypes", "dense"])
def test_a_model_stored_in_format_1_still_places_its_rows(assigned, penguins, model):
    expected = pd.read_csv(STORED / model / "labels.csv").cluster.tolist()
    assert assigned(penguins, STORED / model)[0].cluster.tolist() == expected


@pytest.mark.parametrize("model", ["prototypes", "dense"])
def test_a_row_gets_the_same_cluster_alone_or_beside_an_extreme_one(assigned, penguins, model):
    labels = pd.read_csv(STORED / model / "labels.csv").cluster
    for row in (3, 200):  # the first has no measurements
        alone = penguins.iloc[[row], ::-1].rename(columns=str.upper)
        batch, notes = assigned(pd.concat([alone, alone.assign(BODY_MASS_G=1e9)]), STORED / model)
        assert assigned(alone, STORED / model)[0].cluster.tolist() == [batch.cluster[0]] == [labels[row]]
    assert (batch.cluster[1] == 0) == (model == "dense") and '"body_mass_g": 1 value over 10 standard' in notes


def test_unseen_categories_are_counted_and_missing_columns_named(assigned, penguins):
    notes = assigned(penguins.head(3).assign(island="Atlantis"), STORED / "prototypes")[1]
    assert '"island": 3 values never seen' in notes
    with pytest.raises(InputError, match='no column "sex"'):
        assigned(penguins.drop(columns="sex"), STORED / "prototypes")


def test_a_damaged_or_newer_model_is_refused(tmp_path):
    folder = shutil.copytree(STORED / "prototypes", tmp_path / "run")
    shutil.copy(STORED / "dense/model.npz", folder)
    with pytest.raises(InputError, match="damaged"):
        load_model(folder)
    (folder / "model.json").write_text(json.dumps({"format_version": 3}))
    with pytest.raises(InputError, match="newer clusterline"):
        load_model(folder)

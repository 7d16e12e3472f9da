"""What every method promises, whichever it is."""

import ast
import json

import numpy as np
import pandas as pd
import pytest
from new_method import GAUSSIAN
from support import QUICK, ROOT, page_text, table_of

from clusterline import InputError, study
from clusterline.clustering.methods import METHODS
from clusterline.clustering.model import centres_of
from clusterline.clustering.runs import fit_run, load_run, write_run
from clusterline.clustering.saved import load_model
from clusterline.config.study import run_settings
from clusterline.distances.metric import make_distance
from clusterline.evaluation.checks import check_run
from clusterline.placing import place_rows

PENGUINS = pd.read_csv(ROOT / "data/penguins.csv").drop(columns="year")
STORED = ROOT / "tests/stored"
# The settings that have no default, for the methods that have them.
REQUIRED = {"k": 3, "eps": 0.1}


@pytest.fixture(params=[*METHODS.values(), GAUSSIAN], ids=lambda method: method.name)
def method(request, monkeypatch):
    """Each registered method, and one that was added by the manual's recipe."""
    monkeypatch.setitem(METHODS, request.param.name, request.param)
    return request.param


def required_settings(method):
    fields = method.settings.model_fields
    return {key: value for key, value in REQUIRED.items() if key in fields and fields[key].is_required()}


def penguins_for(method):
    """With a blank in one row of ten, beside the table's own."""
    birds = PENGUINS.assign(bill_depth_mm=PENGUINS.bill_depth_mm.mask(PENGUINS.index % 10 == 0))
    if method.columns == "numbers":
        return birds.drop(columns=["island", "sex"])
    if method.columns == "categories":
        return birds.assign(**{name: pd.qcut(birds[name], 3, list("abc")) for name in birds.select_dtypes("number")})
    return birds


def clusters_of(placed):
    return pd.Series(placed.labels, placed.rows).reindex(range(placed.total_rows))


def test_fit_save_assign_and_report(method, tmp_path):
    birds, checks = penguins_for(method), {"stability": 2, "references": 2, "folds": 2}
    found = study(birds, label="species", method=method.name, **required_settings(method), **checks)
    folder = found.save(tmp_path) / "runs" / method.name
    written = pd.read_csv(folder / "labels.csv").cluster
    assert written.max() >= 2 and written.isna().sum() <= 2
    placed = place_rows(load_model(folder), birds)
    np.testing.assert_array_equal(clusters_of(placed), written)
    np.testing.assert_array_equal(clusters_of(place_rows(load_model(folder), birds[10:11])), written[10:11])
    assert placed.probability is not None or not method.memberships
    assert f"{written.max():.0f} clusters" in page_text(tmp_path) and found.verdict in page_text(tmp_path)
    own_files = [f"{name}.svg" for name in ("clusters", *method.figures)] + [f"{name}.csv" for name in method.tables]
    assert all((folder / name).stat().st_size for name in own_files)


def test_a_run_comes_back_whole_from_its_file(method, tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(0, 0.03, (120, 3)) + np.repeat(np.eye(3), 40, axis=0)
    table = table_of(X.round().astype(str) if method.columns == "categories" else X)
    run = fit_run("a", table, run_settings(method.name, weights={2: 2}, **required_settings(method)), 0)
    with (tmp_path / "run.npz").open("wb") as file:
        write_run(file, run)
    loaded = load_run(tmp_path / "run.npz")
    assert (loaded.settings, loaded.ks) == (run.settings, run.ks) and loaded.settings.weights == [1, 2, 1]
    before, after = run.models["a"], loaded.models["a"]
    assert after.details == before.details and (after.assign(table.values) == before.labels).all()
    for part in ("labels", "cost", "centres", "probability", "tables", "ladder"):
        np.testing.assert_equal(getattr(after, part), getattr(before, part))


def test_no_later_step_branches_on_a_methods_name():
    source = ROOT / "src/clusterline"
    for path in [file for folder in ("evaluation", "figures", "report") for file in (source / folder).rglob("*.py")]:
        tests = [
            node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Compare | ast.MatchValue)
        ]
        words = {part.value for test in tests for part in ast.walk(test) if isinstance(part, ast.Constant)}
        assert not words & METHODS.keys(), path


def test_a_method_for_numbers_names_the_categories():
    with pytest.raises(InputError, match=r'kmeans cannot use "species", "island", "sex".*kprototypes'):
        study(PENGUINS, method="kmeans", k=2, **QUICK)


def test_a_search_on_a_fixed_grid_is_refitted_at_the_tables_density():
    corners = np.repeat([[0, 0], [2, 0], [4, 0]], 13_334, axis=0)
    table = table_of(corners + np.random.default_rng(0).random(corners.shape))
    run = fit_run("squares", table, run_settings("dbscan_search", eps=[0.02], min_points=[5]), 0)
    assert len(run.models["squares"].centres) == 3
    assert min(check_run(table, run, 2, 0, lambda message: None)["squares"].stability) > 0.95


@pytest.mark.parametrize(
    "folder", sorted(STORED.glob("format-*/*")), ids=lambda path: f"{path.parent.name}/{path.name}"
)
def test_a_stored_model_still_places_its_rows(folder):
    assert folder.parent.name == f"format-{json.loads((folder / 'model.json').read_text())['format_version']}"
    placed = place_rows(load_model(folder), ROOT / "data/penguins.csv")
    np.testing.assert_array_equal(clusters_of(placed), pd.read_csv(folder / "labels.csv").cluster)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda rule: rule.update(tag="unheard-of"), "damaged"),
        (lambda rule: rule["facts"]["weights"].pop(), "does not suit"),
    ],
)
def test_an_edited_rule_is_refused_before_it_reaches_a_kernel(tmp_path, edit, message):
    facts = json.loads((STORED / "format-2/ward/model.json").read_text())
    edit(facts["rule"])
    (tmp_path / "model.json").write_text(json.dumps(facts))
    (tmp_path / "model.npz").write_bytes((STORED / "format-2/ward/model.npz").read_bytes())
    with pytest.raises(InputError, match=message):
        place_rows(load_model(tmp_path), ROOT / "data/penguins.csv")


@pytest.mark.parametrize("name", ["kmeans", "kprototypes", "ward", "dbscan", "dbscan_search", "hdbscan"])
def test_numbers_too_small_to_square_are_refused(name):
    table = table_of(np.random.default_rng(0).normal(size=(150, 2)) * 1e-200)
    with pytest.raises(InputError, match="too little to square"):
        fit_run("a", table, run_settings(name, **required_settings(METHODS[name])), 0)


@pytest.mark.parametrize("shape", [(40, 6000), (120_000, 3)])
def test_centres_are_the_means_of_the_cells_that_are_there(shape):
    rng = np.random.default_rng(0)
    values, labels = rng.normal(size=shape), np.arange(shape[0]) % 4
    distance = make_distance("euclidean", table_of(values))
    values[rng.random(shape) < 0.6] = np.nan
    np.testing.assert_allclose(centres_of(values, labels, distance), pd.DataFrame(values).groupby(labels).mean()[1:])

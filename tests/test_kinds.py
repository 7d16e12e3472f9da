"""What each kind of column becomes, by settings that are given."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from clusterline import InputError
from clusterline.features.prepared import load_prepared, prepare, write_prepared
from clusterline.features.scaling import Scaling, fit_scaling
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.own_cells import load_cells, write_cells
from clusterline.table.reading import read_dataset, read_with_cells
from clusterline.table.table import Column, Table

NAN = np.nan
OFTEN = ["Never", "Sometimes", "Often"]


def config(**settings):
    return DatasetConfig(path="", **settings)


@pytest.fixture
def read(tmp_path):
    def read(text, **settings):
        (tmp_path / "t.csv").write_text(text)
        return read_dataset(tmp_path / "t.csv", config(**settings))

    return read


def holds(table, expected):
    return np.array_equal(table.values, expected, equal_nan=True)


def test_blanks_stay_blank_and_a_row_of_them_keeps_its_number(read):
    dataset = read("id,x,c\na,1,p\n,,\nc,,q\nd,,\ne,5,\n", id="id")
    assert (dataset.rows.tolist(), dataset.total_rows, dataset.ids) == ([0, 2, 4], 5, ["a", "", "c", "d", "e"])
    assert holds(dataset.table, [[1, 0], [NAN, 1], [5, NAN]])
    assert "No cluster for 2 rows with no answers: rows 2, 4." in dataset.notes
    assert holds(prepare(dataset, config()).dataset.table, [[-2 / 8**0.5, 0], [NAN, 1], [2 / 8**0.5, NAN]])


def test_fill_uses_the_median_and_a_category_of_its_own(read):
    dataset = read("id,x,c\na,1,p\n,,\nc,,q\nd,,\ne,5,\n", id="id", missing="fill")
    assert dataset.rows.tolist() == [0, 2, 3, 4] and dataset.table.columns[1].levels == ["", "p", "q"]
    assert holds(prepare(dataset, config(missing="fill", scale="none")).dataset.table, [[1, 1], [3, 2], [3, 0], [5, 0]])


def test_a_blank_first_respondent_and_a_blank_line_of_one_column_keep_their_numbers(read):
    assert read("x,y\n,\n1,2\n3,4\n").rows.tolist() == [1, 2]
    assert read("x\n1\n\n3\n").rows.tolist() == [0, 2]


def test_a_column_of_blanks_is_left_out(read):
    dataset = read("x,none,y\n1,,2\n3,,5\n")
    assert dataset.table.names == ["x", "y"] and 'blank in every row: "none"' in dataset.notes[0]


def test_an_ordinal_is_the_numbers_of_its_answers(read):
    dataset = read("q,x\nOften,1\nnever,2\nNo idea,3\nNA,4\n", ordinal={"q": OFTEN}, na_values=["No idea"])
    assert holds(dataset.table, [[3, 1], [1, 2], [NAN, 3], [NAN, 4]])
    assert dataset.table.columns[0] == Column("q", code_like=True, order=OFTEN)


def test_several_answers_become_a_flag_each(read):
    table = read('apps,x\n"Mail, Maps (car, foot)",1\nmail,2\n,3\n"Chat,Mail",4\n', multiple={"apps": ","}).table
    assert table.names == ["apps: Chat", "apps: Mail", "apps: Maps (car, foot)", "x"]
    assert holds(table, [[0, 1, 1, 1], [0, 1, 0, 2], [NAN, NAN, NAN, 3], [1, 1, 0, 4]])
    assert (table.columns[0].source, table.columns[0].levels) == ("apps", ["no", "yes"])


@given(st.lists(st.sets(st.sampled_from(["a b", "c", "é"]), min_size=1), min_size=1), st.sampled_from([";", "|", "\n"]))
def test_flags_match_pandas(answers, separator):
    frame = pd.DataFrame({"q": [separator.join(sorted(given)) for given in answers]})
    assert holds(read_dataset(frame, config(multiple={"q": separator})).table, frame.q.str.get_dummies(separator))


@pytest.mark.parametrize("drop_first", [False, True])
def test_dummies_are_the_variable_that_they_spell(drop_first):
    frame = pd.DataFrame({"x": [1.5, 2, 3, 4], "region": ["east", "west", "north", "west"]})
    dummies = pd.get_dummies(frame, drop_first=drop_first)
    table = read_dataset(dummies, config(dummies={"region": list(dummies.columns[1:])})).table
    assert table.names == ["x", "region"] and holds(table, read_dataset(frame, config()).table.values)
    assert table.columns[1].levels == ["(other)" if drop_first else "east", "north", "west"]


def test_a_blank_in_a_tick_box_is_an_answer_but_not_the_only_one(read):
    dataset = read("id,car,x\n1,Car,1\n2,,2\n3,,\n", categorical=["car"], id="id")
    assert holds(dataset.table, [[1, 1], [0, 2]]) and dataset.table.columns[0].levels == ["(not ticked)", "Car"]


def test_values_beyond_a_limit_lie_just_past_it(read):
    values = read("crp,sodium\n<1.0,<120\n1.0,130\n81,140\n> 101,≥150\n<LOD,135\n").table.values
    assert values.T.tolist() == [[0.5, 1, 81, 111, 0.5], [117, 130, 140, 150, 135]]
    assert read("band\n<5\n5-10\n>10\n<5\n").table.categorical.all()


def test_a_unit_that_the_cells_share_is_dropped(read):
    weights = "".join(f"{60 + i}.5 kg\n" for i in range(20))
    assert read("weight\n" + weights).table.values[:2, 0].tolist() == [60.5, 61.5]
    with pytest.raises(InputError, match='"900 g" is not a number'):
        read("weight\n" + weights + "900 g\n")


def test_described_columns_and_weights_are_no_features_and_survive_storage(read, tmp_path):
    settings = {"describe": ["age", "town"], "row_weights": "w", "missing": "drop", "transform": {"x": "log"}}
    prepared = prepare(read("x,age,town,w\n1,30,A,0.5\n,40,B,\n9,,,2\n", **settings), config(**settings))
    with (tmp_path / "f.npz").open("wb") as file:
        write_prepared(file, prepared)
    loaded = load_prepared(tmp_path / "f.npz")
    dataset = loaded.dataset
    assert dataset.table.names == ["x"] and dataset.row_weights.tolist() == [0.5, 2] and dataset.weights_name == "w"
    assert holds(dataset.described, [[30, 0], [NAN, NAN]]) and dataset.reading == prepared.dataset.reading
    assert np.allclose(loaded.scaling.undo(dataset.table.values), [[1], [9]])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ordinal": {"q": ["Never", "Often"]}}, 'row 2, column "q": "Seldom" is not among "Never", "Often"'),
        ({"ordinal": {"q": OFTEN}, "numeric": ["q"]}, "both numeric and ordinal"),
        ({"ordinal": {"qq": OFTEN}}, r'no column "qq" \(ordinal\). Did you mean "q"'),
        ({"row_weights": "w"}, 'row 2, column "w" .*: the weight is -1'),
        ({"dummies": {"v": ["a", "b"]}}, 'row 2 ticks several of the dummies of "v"'),
        ({"dummies": {"v": ["a", "w"]}}, '"2" is not 0 or 1'),
        ({"dummies": {"q": ["a", "b"]}}, "already a column"),
        ({"transform": {"q": "log"}}, "holds categories"),
        ({"transform": {"ww": "log"}}, 'Did you mean "w"'),
    ],
)
def test_a_setting_that_does_not_fit_the_table_is_named(read, settings, message):
    with pytest.raises(InputError, match=message):
        prepare(read("q,w,a,b\nNever,2,1,0\nSeldom,-1,1,1\n", **settings), config(**settings))


def column_of(values):
    return Table(np.array(values, float)[:, None], [Column("x")])


def test_log_of_positive_amounts_is_the_plain_logarithm():
    amounts = np.random.default_rng(0).lognormal(5, 2, 50)
    features = fit_scaling(column_of(amounts), "zscore", "skip", ["log"]).apply(column_of(amounts))
    assert np.allclose(features.values[:, 0], stats.zscore(np.log(amounts), ddof=1))


amounts = st.lists(st.integers(-(10**9), 10**9).map(lambda cents: cents / 100), min_size=2, max_size=20, unique=True)


@given(amounts, amounts, st.sampled_from(["log", "sqrt"]))
def test_a_transform_keeps_order_is_undone_and_ignores_the_unit(fitted, new, transform):
    fitted, new = column_of(fitted), column_of(sorted(new))
    scaling = Scaling.from_saved(fit_scaling(fitted, "zscore", "skip", [transform]).saved())
    scores = scaling.apply(new).values
    assert (np.diff(scores[:, 0]) > 0).all() and np.allclose(scaling.undo(scores), new.values, atol=1e-6)
    in_cents = column_of(fitted.values[:, 0] * 100)
    assert np.allclose(scaling.refit(in_cents).apply(in_cents).values, scaling.apply(fitted).values, atol=1e-4)


FRAME = pd.DataFrame(
    {
        "id": [123456789012.0, 123456789013.0, 123456789014.0],
        "x": np.array([0.1, NAN, 2.5], "float32"),
        "n": pd.array([1, 2, None], "Int64"),
        "ok": pd.array([True, None, False], "boolean"),
        "q": pd.Categorical(["Often", "Never", None], OFTEN, ordered=True),
        "code": pd.Categorical([7, 3, 7]),
    }
)


@pytest.mark.parametrize("form", ["pandas", "arrow", "parquet"])
def test_a_frame_keeps_its_types(form, tmp_path):
    FRAME.astype({"code": str}).astype({"code": "category"}).to_parquet(tmp_path / "t.parquet")
    source = {"pandas": FRAME, "arrow": pa.Table.from_pandas(FRAME), "parquet": tmp_path / "t.parquet"}[form]
    dataset = read_dataset(source, config(id="id"))
    assert holds(dataset.table, [[0.1, 1, 1, 3, 1], [NAN, 2, NAN, 1, 0], [2.5, NAN, 0, NAN, 1]])
    assert dataset.table.columns[3].order == OFTEN and dataset.table.columns[4].levels == ["3", "7"]
    assert dataset.ids == ["123456789012", "123456789013", "123456789014"]


def test_other_frames():
    polars = pl.DataFrame({"q": pl.Series(["Often", "Never"], dtype=pl.Enum(OFTEN)), "c": ["b", None], "x": [1, 2]})
    assert holds(read_dataset(polars, config(ordinal={"q": OFTEN})).table, [[3, 0, 1], [1, NAN, 2]])
    mixed = pd.DataFrame({"age": pd.cut([5, 30], [0, 9, 18, 99]), "lab": [2.5, "<1"]}, pd.Index(["a", "b"], name="who"))
    dataset = read_dataset(mixed, config(id="who"))
    assert holds(dataset.table, [[1, 2.5], [3, 0.85]]) and dataset.ids == ["a", "b"]
    assert holds(read_dataset(np.eye(2), config()).table, np.eye(2))
    with pytest.raises(InputError, match="Give a data frame"):
        read_dataset(io.StringIO("a,b"), config())


def test_the_users_own_cells_come_back_as_written(tmp_path):
    (tmp_path / "t.csv").write_text("Wave 2\nid,x,c\n007,1.50,a\n,,\n009,<2,\n")
    _, cells = read_with_cells(tmp_path / "t.csv", config())
    with (tmp_path / "cells.arrow").open("wb") as file:
        write_cells(file, cells)
    expected = {"id": ["007", "", "009"], "x": ["1.50", "", "<2"], "c": ["a", "", ""]}
    assert load_cells(tmp_path / "cells.arrow").to_pydict() == expected

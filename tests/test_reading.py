import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT

from clusterline import InputError
from clusterline.settings.dataset import DatasetConfig
from clusterline.table import synthetic
from clusterline.table.reading import read_dataset

ROWS = [
    ["007", "1250.5", "34", "Süd", "None"],
    ["012", "-3.25", "", "NA", "Some"],
    ["345", "980", "51", "Süd", "Some"],
    ["007", "12000.75", "29", "Nord, alt", "None"],
    ["012", "0.5", "40", "NA", "None"],
    ["345", "77", "62", "Süd", ""],
]
NAMES = ["code", "income", "age", "région", "pain"]
FRAME = pd.DataFrame(ROWS, columns=NAMES)
CLEAN = FRAME.to_csv(index=False)
GERMAN = FRAME.assign(income=FRAME.income.str.replace(".", ",")).to_csv(index=False, sep=";")
TYPED = FRAME.assign(income=FRAME.income.astype(float), age=pd.to_numeric(FRAME.age))


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **settings):
        path = tmp_path / name
        if callable(content):
            content(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(path, DatasetConfig(path=name, **settings), "datasets.t.")

    return read


def cells(dataset):
    table = dataset.table
    return [
        [None if np.isnan(v) else c.show(v) for c, v in zip(table.columns, row, strict=True)] for row in table.values
    ]


def test_the_clean_file(read):
    dataset = read(CLEAN, missing="fill")
    assert dataset.table.names == NAMES
    assert cells(dataset)[:2] == [["007", 1250.5, 34, "Süd", "None"], ["012", -3.25, None, "NA", "Some"]]
    assert "age (1)" in dataset.notes[0] and "pain (1)" in dataset.notes[1]


FORMS = {
    "semicolons.csv": GERMAN,
    "grouped.csv": GERMAN.replace("12000,75", "12.000,75").replace("1250,5", "1.250,5"),
    "currency.csv": CLEAN.replace("12000.75", '"$12,000.75"'),
    "tabs.tsv": FRAME.to_csv(index=False, sep="\t"),
    "packed.csv.gz": gzip.compress(CLEAN.encode()),
    "mark.csv": CLEAN.encode("utf-8-sig"),
    "windows.csv": GERMAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t").encode("utf-16"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "title.csv": "Survey, wave 2\n\n" + CLEAN,
    "padded title.csv": "Survey;;;;\nExported;2024-03-01;;;\n;;;;\n" + GERMAN,
    "hint.csv": "sep=;\n" + GERMAN,
    "units.csv": CLEAN.replace("pain\n", "pain\n,[EUR],(years),,\n"),
    "empty rows.csv": CLEAN.replace("Some\n", "Some\n\n,,,,\n  \n") + ",,,,\n",
    "spaces.csv": FRAME.to_csv(index=False, sep="|").replace("|", " | "),
    "spaces before quotes.csv": "\n".join(", ".join(f'"{cell}"' for cell in row) for row in [NAMES, *ROWS]),
    "trailing separators.csv": CLEAN.replace("\n", ",\n"),
    "no header.csv": CLEAN.split("\n", 1)[1],
    "letter case.csv": CLEAN.replace("62,Süd", "62,SÜD"),
    "not available.csv": CLEAN.replace("-3.25,,", "-3.25,n/a,"),
    "BOOK.XLSX": lambda path: TYPED.to_excel(path, index=False, startrow=2, startcol=1, engine="openpyxl"),
    "columns.parquet": lambda path: TYPED.to_parquet(path),
    "weka.arff": "@relation r\n@attribute code string\n@attribute income real\n@attribute age integer [0,120]\n"
    "@attribute région {Süd,NA,'Nord, alt'}\n@attribute pain {None,Some}\n@data\n"
    + "\n".join(",".join(f"'{cell}'" if "," in cell else cell or "?" for cell in row) for row in ROWS),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_resaved_form_reads_like_the_clean_file(read, name):
    dataset, clean = read(FORMS[name], name), read(CLEAN)
    assert cells(dataset) == cells(clean)
    assert np.array_equal(dataset.table.values, clean.table.values, equal_nan=True)
    assert dataset.table.names == NAMES or name == "no header.csv"


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        (CLEAN.replace("51", "fifty"), {}, 'table.csv: row 3, column "age": "fifty" is not a number'),
        (CLEAN.replace("980", "inf"), {}, 'row 3, column "income": "inf"'),
        (CLEAN.replace("980", '"9,8"'), {}, '"9,8" is not written like the other numbers'),
        ("a;b\n1.250;1\n2.500;2\n", {}, "decimal mark or a thousands separator"),
        ('a,b\n"1,250",1\n"2,500",2\n', {}, "decimal mark or a thousands separator"),
        (CLEAN.replace("980,51", "980,51,9"), {}, "line 4 .* has 6 cells"),
        ("a,b\n1,2,3\n4,5,6\n7,8,9\n", {}, "header|cells"),
        (CLEAN.replace("Süd,None", 'Süd,"None', 1).replace('"Nord, alt"', "Nord"), {}, "quote"),
        (CLEAN + CLEAN, {}, "row 7 repeats the header"),
        (CLEAN + "Total,9,9,,\n", {}, "looks like a total"),
        (CLEAN + "Total (n=6),9,9,,\n* provisional,,,,\n", {}, "row 7 .* looks like a total"),
        ("a,b\n" + "1,2\n3,5\n" * 6 + "24,42\n", {}, "holds the sums"),
        ("a,b,c\nyears,kg,\n" + "1,2,x\n3,5,y\n" * 12, {}, "second header row"),
        ("0,15,30,60\n5.1,7.7,6.2,5.5\n4.9,8.1,6.6,5.0\n", {}, "header: true"),
        ("lead\n" + "ND\n" * 30 + "".join(f"0.{i}\n" for i in range(11, 25)), {}, '"ND" is not a number'),
        ("gene,x\nAa,1\naa,2\nAA,3\n", {}, "letter_case"),
        ("2019,2020\n5,7\n6,8\n", {}, "header: true"),
        ("a,b\n", {}, "no rows"),
        ("\n \n", {}, "is empty"),
        (b"PK\x03\x04\0\0", {}, "is not text"),
        (CLEAN, {"label": "agee"}, r'no column "agee" \(datasets.t.label\). Did you mean "age"\?'),
        (CLEAN, {"ignore": [9]}, "from 1 to 5"),
        (CLEAN, {"names": ["a"]}, "5 columns"),
        (CLEAN, {"missing": "error"}, 'row 2, column "age" is missing'),
    ],
)
def test_an_ambiguous_or_broken_file_names_the_cause(read, content, settings, message):
    with pytest.raises(InputError, match=message):
        read(content, **settings)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.arff", "a.csv.gz"])
def test_a_damaged_file_is_named(read, name):
    with pytest.raises(InputError, match=f"{name}: cannot be read"):
        read(CLEAN, name)


def test_settings_resolve_ambiguity(read):
    assert cells(read("a;b\n1.250;1\n2.500;2\n", decimal=",")) == [[1250, 1], [2500, 2]]
    assert read("2019,2020\n5,7\n6,8\n", header=True).table.names == ["2019", "2020"]
    assert read("gene\nAa\naa\nAA\n", letter_case="keep").table.columns[0].levels == ["AA", "Aa", "aa"]
    assert cells(read("city,x\nЯлд,1\n".encode("cp1251"), encoding="cp1251")) == [["Ялд", 1]]


def test_unusual_headers(read):
    assert cells(read("bmi\n29,8\n31,5\n")) == [[29.8], [31.5]]
    assert cells(read('Q1,Q2\nHow?,Why?\n"{""ImportId"":""1""}",x\na,b\n')) == [["a", "b"]]
    assert read("id,score,,\n1,64,2,9\n2,70,1,8\n3,55,2,7\n", header=True).total_rows == 3


def test_a_workbook_with_two_tables_needs_a_sheet(read):
    def write(path):
        with pd.ExcelWriter(path) as book:
            TYPED.head(2).to_excel(book, sheet_name="Codebook", index=False)
            TYPED.to_excel(book, sheet_name="Data", index=False)

    with pytest.raises(InputError, match='"Codebook", "Data"'):
        read(write, "a.xlsx")
    assert read(write, "a.xlsx", sheet="Data").total_rows == 6


def test_one_padded_cell_does_not_turn_numbers_into_codes(read):
    assert not read("age\n" + "34\n61\n" * 6 + "05\n").table.categorical.any()


def test_columns_by_name_or_position_and_na_values_per_column(read):
    dataset = read(CLEAN, id=1, label="PAIN", columns=["age", 2], na_values={"income": ["980.0"], 3: ["34"]})
    assert dataset.ids[:2] == ["007", "012"] and dataset.table.classes.tolist() == [0, 1, 1, 0, 0, -1]
    assert cells(dataset)[:3] == [[None, 1250.5], [None, -3.25], [51, None]]


def test_dropped_rows_keep_their_place(read):
    dataset = read(CLEAN, missing="drop")
    assert (dataset.rows.tolist(), dataset.total_rows) == ([0, 2, 3, 4], 6)


def test_a_constant_column_gets_a_note(read):
    assert read("a,b\n1,5\n2,5\n").notes == ['Constant, so it carries nothing: "b".']


@given(st.lists(st.floats(-1e12, 1e12), min_size=2, max_size=6), st.sampled_from([",.", ";,", "\t,", "\t."]))
def test_numbers_survive_either_convention(tmp_path_factory, numbers, marks):
    path = tmp_path_factory.getbasetemp() / "numbers.csv"
    pd.DataFrame({"x": numbers, "y": 0.5}).to_csv(path, index=False, sep=marks[0], decimal=marks[1])
    assert read_dataset(path, DatasetConfig(path="")).table.values[:, 0].tolist() == numbers


@pytest.mark.parametrize("make", [synthetic.diabetes, synthetic.shapes])
def test_the_shipped_synthetic_tables_come_from_the_generator(make):
    assert (ROOT / f"data/{make.__name__}.csv").read_text() == make()

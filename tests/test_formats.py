"""Awkward files of each format, and the limits on what a file may grow to."""

import gzip
import hashlib
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from clusterline import InputError
from clusterline.config.yaml_file import read_yaml
from clusterline.settings.dataset import DatasetConfig
from clusterline.table.reading import read_dataset, read_with_cells

FILES = Path(__file__).parent / "cases/files"


def read(path, **settings):
    return read_dataset(path, DatasetConfig(path="", **settings))


def own_cells(path, **settings):
    return read_with_cells(path, DatasetConfig(path="", **settings))[1].to_pandas()


@pytest.mark.parametrize("name", ["wide_quoted_header.csv", "multi_line_cell.csv", "average_is_a_rating.csv"])
def test_valid_csv_reads_as_in_pandas(name):
    expected = pd.read_csv(FILES / name, dtype=str)
    assert len(expected) == 12 and own_cells(FILES / name).to_dict("list") == expected.to_dict("list")


@given(st.lists(st.text('ab ,;"\n', min_size=1).map(lambda text: f"a{text}b"), min_size=3, max_size=6))
def test_any_quoted_text_survives(tmp_path_factory, notes):
    path = tmp_path_factory.getbasetemp() / "notes.csv"
    pd.DataFrame({"x": range(len(notes)), "note": notes, "y": 0.5}).to_csv(path, index=False)
    assert own_cells(path, separator=",", header=True).note.tolist() == notes


def test_an_unclosed_quote_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"line 12 .* opens a quote"):
        read(FILES / "unclosed_quote.csv")
    for text, line in [('1,a\n2,"b\n3,c\n4,"d"\n', 3), ('1,a\n2,"\n3,"\n4,d\n', 3), ('1,a\n2,b\n3,"c', 4)]:
        (tmp_path / "t.csv").write_text("x,note\n" + text)
        with pytest.raises(InputError, match=f"line {line} .* opens a quote"):
            read(tmp_path / "t.csv")


def test_a_marked_or_given_encoding_is_strict(tmp_path):
    with pytest.raises(InputError, match="line 14 is not utf-8"):
        read(FILES / "one_bad_byte.csv")
    assert read(FILES / "one_bad_byte.csv", encoding="latin-1").table.names == ["city", "x"]
    (tmp_path / "t.csv").write_bytes("city,x\nZürich,1\n".encode("cp1252"))
    with pytest.raises(InputError, match="line 2 is not utf-8"):
        read(tmp_path / "t.csv", encoding="utf-8")


def test_a_row_of_averages_is_still_refused(tmp_path):
    (tmp_path / "t.csv").write_text("town,x,y\nA,1,10\nB,2,20\nC,4,60\nAverage,2.33,30\n")
    with pytest.raises(InputError, match="looks like a total"):
        read(tmp_path / "t.csv")


def test_arff_is_read_as_written(tmp_path):
    table = read(FILES / "tabs_and_integers.arff").table
    assert table.names == ["x", "dose", "start date", "fruit"] and len(table) == 12
    assert table.values[1].tolist() == [8.0, 0.9, 7.1, 1] and table.columns[3].levels == ["apple", "date", "fig"]
    (tmp_path / "t.arff").write_text(
        "@relation my table\n@attribute 'a b' {'x y', 'z w'} % why\n@attribute day date \"yyyy-MM-dd\"\n"
        "@data\n'z w',2024-01-05\n"
    )
    assert own_cells(tmp_path / "t.arff").to_dict("list") == {"a b": ["z w"], "day": ["2024-01-05"]}


def test_each_row_has_its_merged_cells_value():
    sheet = openpyxl.load_workbook(FILES / "merged_cells.xlsx").active
    expected = pd.read_excel(FILES / "merged_cells.xlsx", engine="openpyxl")
    assert sheet.merged_cells.ranges and expected.isna().sum().sum() == 8
    assert np.array_equal(read(FILES / "merged_cells.xlsx").table.values, expected.ffill())


def test_merged_titles_and_headers(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "t.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B2:D2", "Clinic sheet")
        sheet.merge_range("B3:B4", "age")
        sheet.merge_range("C3:D3", "Pressure")
        sheet.write_row("C4", ["upper", "lower"])
        for row in range(4):
            sheet.write_row(4 + row, 1, [40 + row, 120 + row, 80 - row])
    table = read(tmp_path / "t.xlsx").table
    assert table.names == ["age", "Pressure: upper", "Pressure: lower"] and len(table) == 4


def test_a_float_id_keeps_its_digits_beside_a_uuid():
    dataset = read(FILES / "float_id_and_uuid.parquet", id="id")
    assert (
        dataset.ids[0] == "123456789012" and "ef8a6d0c-9107-8215-bc2c-8c60b72a28d5" in dataset.table.columns[2].levels
    )


def test_spss_brings_labels_wording_and_missing_values(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"q": [3, 1, 9, 98], "region": [2, 1, 2, 1], "age": [30.5, 41, -1, 60]}),
        tmp_path / "t.sav",
        column_labels={"q": "How was it?"},
        variable_value_labels={"q": {1: "Meh", 2: "Fine", 3: "Ace", 9: "?"}, "region": {1: "West", 2: "East"}},
        missing_ranges={"q": [{"lo": 9, "hi": 99}], "age": [-1]},
        variable_measure={"q": "ordinal", "region": "nominal"},
    )
    table = read(tmp_path / "t.sav").table
    assert np.array_equal(
        table.values.T, [[3, 1, np.nan, np.nan], [0, 1, 0, 1], [30.5, 41, np.nan, 60]], equal_nan=True
    )
    assert (table.columns[0].order, table.columns[0].wording) == (["Meh", "Fine", "Ace"], "How was it?")
    assert table.columns[1].levels == ["East", "West"]
    assert read(tmp_path / "t.sav", numeric=["region"]).table.values[:, 1].tolist() == [2, 1, 2, 1]


def test_stata_and_sas(tmp_path):
    frame = pd.DataFrame({"Q": [1, "a", 2], "X": [0.5, 1.5, np.nan]})
    labels = {"Q": {1: "No", 2: "Yes", "a": "Refused"}}
    pyreadstat.write_dta(frame, tmp_path / "t.dta", variable_value_labels=labels, missing_user_values={"Q": ["a"]})
    table = read(tmp_path / "t.dta").table
    assert table.columns[0].levels == ["No", "Yes"] and np.isnan(table.values[1, 0])
    pyreadstat.write_xport(frame.assign(Q=["u", "v", "u"]), tmp_path / "t.xpt", column_labels=["Which?", "How much?"])
    table = read(tmp_path / "t.xpt").table
    assert np.array_equal(table.values, [[0, 0.5], [1, 1.5], [0, np.nan]], equal_nan=True)
    assert table.columns[1].wording == "How much?"


@pytest.mark.parametrize("ending", ["sav", "por", "dta", "sas7bdat", "xpt"])
def test_a_damaged_file_of_a_statistics_program_is_named(tmp_path, ending):
    (tmp_path / f"t.{ending}").write_text("a,b\n1,2\n" * 100)
    with pytest.raises(InputError, match=f"t.{ending}: cannot be read as a file of S"):
        read(tmp_path / f"t.{ending}")


def test_the_bytes_that_are_read_must_have_the_checksum(tmp_path):
    (tmp_path / "t.csv").write_bytes(b"x\n1\n2\n")
    config = DatasetConfig(path="")
    assert read_dataset(tmp_path / "t.csv", config, "", hashlib.sha256(b"x\n1\n2\n").hexdigest()).total_rows == 2
    with pytest.raises(InputError, match="changed while"):
        read_dataset(tmp_path / "t.csv", config, "", hashlib.sha256(b"x\n1\n").hexdigest())


def test_a_gzip_that_would_fill_the_memory_is_refused(tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(gzip.compress(b"0,0\n" * 2_500_000) * 1000)  # 10 GB
    with pytest.raises(InputError, match="over 200 times its size"):
        read(tmp_path / "t.csv.gz")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)), "1,000,000 values"),
        (
            "a0: &a0 {x: 1}\n" + "".join(f"a{i + 1}: &a{i + 1} {{<<: [{f'*a{i}, ' * 9}]}}\n" for i in range(12)),
            "values",
        ),
        ("a: &a [*a]\n", "50 levels"),
        ("a: " + "[" * 600 + "]" * 600, "50 levels"),
    ],
)
def test_anchors_cannot_grow_without_limit(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_yaml(tmp_path / "c.yaml")


def test_ordinary_anchors_work(tmp_path):
    (tmp_path / "c.yaml").write_text("a: &base {k: 2}\nb: {<<: *base, seed: 1}\n")
    assert read_yaml(tmp_path / "c.yaml")["b"] == {"k": 2, "seed": 1}


def workbook(path, on_data=None, on_other=None):
    with xlsxwriter.Workbook(path) as book:
        other, data = book.add_worksheet("Notes"), book.add_worksheet("Data")
        other.write("A1", "Read me")
        data.write_row(0, 0, ["x", "y", "z"])
        for row in range(1, 13):
            data.write_row(row, 0, [row * 7 % 5, row / 2, 1 / row])
        data.write_blank("XFD1048575", None, book.add_format({"bold": True}))  # formats alone are no cells
        for sheet, cell in ((data, on_data), (other, on_other)):
            if cell:
                sheet.write(cell, "oops")
    return path


@pytest.mark.parametrize("cell", ["XFD1048576", "A900000", "Z500", "AZ2", "B40"])
def test_a_far_off_cell_is_named_on_the_tables_sheet_and_harmless_on_another(tmp_path, cell):
    with pytest.raises(InputError, match=f"{cell}.* far from the table"):
        read(workbook(tmp_path / "a.xlsx", on_data=cell))
    assert read(workbook(tmp_path / "b.xlsx", on_other=cell)).table.values.shape == (12, 3)


def test_a_remark_beside_the_table_leaves_the_header_alone(tmp_path):
    assert read(workbook(tmp_path / "a.xlsx", on_data="H5")).table.names[:3] == ["x", "y", "z"]


def test_a_far_off_cell_in_an_opendocument_sheet(tmp_path):
    def write(far):
        cell, urn = '<table:table-cell office:value-type="float" office:value="{}"/>', "urn:oasis:names:tc:opendocument"
        rows = "".join(f"<table:table-row>{cell.format(i)}{cell.format(i / 4)}</table:table-row>" for i in range(12))
        gap = '<table:table-row table:number-rows-repeated="999987"><table:table-cell/></table:table-row>'
        last = f'<table:table-cell table:number-columns-repeated="51"/>{cell.format(5) if far else ""}'
        with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f'<office:spreadsheet xmlns:office="{urn}:xmlns:office:1.0" xmlns:table="{urn}:xmlns:table:1.0">'
                f'<table:table table:name="A">{rows}{gap}<table:table-row>{last}</table:table-row></table:table>'
                "</office:spreadsheet>",
            )
        return tmp_path / "t.ods"

    assert read(write(far=False), header=False).table.values.shape == (12, 2)
    with pytest.raises(InputError, match="as far as AZ1000000"):
        read(write(far=True))

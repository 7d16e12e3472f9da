"""SPSS, Stata and SAS files, with their value labels, question wording and declared missing values."""

import io
from typing import Any

import pyarrow as pa

from clusterline.errors import InputError
from clusterline.table.formats.arrow import plain_cells
from clusterline.table.sheet import Declared, Sheet, spell, spelled

# By ending: pyreadstat's function, and the format's name.
FORMATS = {
    ".sav": ("read_sav", "SPSS"),
    ".zsav": ("read_sav", "SPSS"),
    ".por": ("read_por", "SPSS"),
    ".dta": ("read_dta", "Stata"),
    ".sas7bdat": ("read_sas7bdat", "SAS"),
    ".xpt": ("read_xport", "SAS"),
}


def read_statistical(content: bytes, suffix: str, encoding: str | None) -> Sheet:
    import pyreadstat

    function, title = FORMATS[suffix]
    read = getattr(pyreadstat, function)
    options = {"output_format": "dict"} | ({"encoding": encoding} if encoding and suffix != ".por" else {})
    try:
        columns, facts = read(io.BytesIO(content), **options)  # declared missing values come as blanks
        absent = {}
        if function == "read_sav":
            absent = read(io.BytesIO(content), metadataonly=True, user_missing=True, **options)[1].missing_ranges
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise InputError(f"cannot be read as a file of {title} ({error}).") from error
    cells, declared = [], {}
    for j, (name, values) in enumerate(columns.items()):
        try:
            cells.append(plain_cells(pa.chunked_array([pa.array(values)])))
        except pa.ArrowException:
            cells.append(spelled(values))
        labels = _labels(facts.variable_value_labels.get(name, {}), absent.get(name, []))
        declared[j] = Declared(
            wording=(facts.column_names_to_labels.get(name) or "").strip(),
            labels=labels,
            ranked=facts.variable_measure.get(name) in ("ordinal", "scale"),
            nominal=facts.variable_measure.get(name) == "nominal",
        )
    return Sheet(cells, list(columns), declared)


def _labels(labels: dict[Any, str], absent: list[dict[str, Any]]) -> dict[str, str]:
    """The words for codes that are answers. Stata's missing values (.a) are letters beside numbers."""
    numbers = [code for code in labels if not isinstance(code, str)]
    codes = [code for code in sorted(numbers or labels) if not any(one["lo"] <= code <= one["hi"] for one in absent)]
    return {spell(code): spell(labels[code]) or spell(code) for code in codes}

"""Weka's ARFF files."""

import re

import pyarrow as pa

from clusterline.errors import InputError
from clusterline.table.formats.arrow import plain_cells
from clusterline.table.sheet import Declared, Sheet, spelled

_NAME = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|([^\s{]+)""")
# liac-arff cuts an `integer` short, and knows neither dates nor a range after the type.
_TYPES = {"integer": "numeric", "real": "numeric", "numeric": "numeric", "date": "string", "string": "string"}


def read_arff(text: str) -> Sheet:
    import arff

    lines, names = text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), []
    for place, line in enumerate(lines):
        keyword, rest = [*line.split(None, 1), "", ""][:2]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@relation":
            lines[place] = "@relation table"
        elif keyword.lower() == "@attribute" and (name := _NAME.match(rest)):
            names.append(re.sub(r"\\(['\"\\])", r"\1", name[name.lastindex or 0]))
            kind = rest[name.end() :].strip()
            plain = next((plain for word, plain in _TYPES.items() if kind.lower().startswith(word)), None)
            lines[place] = f"@attribute column{len(names)} {plain or kind[: kind.rfind('}') + 1] or kind}"
    try:
        content = arff.load(lines)
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"cannot be read as ARFF. {error}") from error
    cells, declared = [], {}
    for j, (_, kind) in enumerate(content["attributes"]):
        values = [row[j] for row in content["data"]]
        cells.append(plain_cells(pa.chunked_array([values], pa.float64())) if kind == "NUMERIC" else spelled(values))
        if isinstance(kind, list):
            declared[j] = Declared(categorical=True, answers=[answer.strip() for answer in kind if answer])
    return Sheet(cells, names, declared)

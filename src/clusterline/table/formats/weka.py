"""Weka's ARFF files."""

import re

from clusterline.errors import InputError
from clusterline.table.sheet import Declared, Sheet, spelled


def read_arff(text: str) -> Sheet:
    import arff

    # Weka allows a range after a number type; the library does not.
    text = re.sub(r"(?im)^(\s*@attribute\s.*\s(?:integer|real|numeric))\s*[\[(].*$", r"\1", text)
    text = re.sub(r"(?im)^(\s*@attribute\s.*?\s)date\b.*$", r"\1string", text)
    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError) as error:
        raise InputError(f"cannot be read as ARFF. {error}") from error
    names, kinds = zip(*content["attributes"], strict=True)
    cells = [spelled(row[j] for row in content["data"]) for j in range(len(names))]
    return Sheet(
        cells,
        list(names),
        {j: Declared(categorical=True, answers=kind) for j, kind in enumerate(kinds) if isinstance(kind, list)},
    )

"""Guess what each column of an unknown table is for."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from clusterline.table.reading import Reader
from clusterline.table.table import sample_rows

_ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid|mrn)|id[ _.-].*|index|row|unnamed: 0|nr|no\.?)|.*[a-z]I[Dd]")
_DATE_NAME = re.compile(r"(?i)(.*[ _.-])?(year|date|datum|timestamp|dob)([ _.-].*)?")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?i)(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}|\d{{4}}-(0\d|1[012])"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} (\d\d?,? )?\d{{4}})([ T,].*)?|\d\d?:\d\d(:\d\d)?( ?[ap]m)?"
)
MOST_CATEGORIES = 200


class Role(NamedTuple):
    kind: str  # number, category, id or unused
    reason: str = ""
    codes: int = 0  # for a column of few whole numbers, how many


def guess_roles(reader: Reader, columns: list[int]) -> dict[int, Role]:
    roles = {j: _guess(reader, j) for j in columns}
    numbers = [role for role in roles.values() if role.kind == "number"]
    few = sum(role.kind == "category" or 0 < role.codes <= 3 for role in roles.values())
    # Small whole numbers are ratings or counts, unless the table is made of categories and nothing is measured.
    all_codes = all(role.codes for role in numbers) and few > sum(role.codes > 3 for role in numbers) * 2
    return {j: Role("category") if role.codes == 2 or (role.codes and all_codes) else role for j, role in roles.items()}


def _guess(reader: Reader, j: int) -> Role:
    name, cells = reader.names[j], reader.text(j)
    is_number = reader.holds_numbers(j)
    if j in reader.declared:
        return Role("number" if is_number else "category")
    present = cells.filter(pc.not_equal(cells, ""))
    distinct = pc.count_distinct(present).as_py()
    if distinct == 0 or (distinct == 1 and (is_number or len(present) == len(cells))):
        return Role("unused", "the same in every row" if distinct else "empty")
    sample = present.take(sample_rows(len(present), 500, 0)).to_pylist()
    if sum(bool(_DATE.fullmatch(text)) for text in sample) > 0.8 * len(sample):
        return Role("unused", "a date or time")
    if _ID_NAME.fullmatch(name) and distinct > min(20, len(cells) / 2):
        return Role("id", "an identifier")
    if is_number:
        return _guess_number(name, reader.numbers(j))
    if (distinct > MOST_CATEGORIES and distinct > len(present) / 20) or distinct > max(5, len(present) / 2):
        words = np.mean([len(text.split()) for text in sample])
        if words < 3 and distinct > 0.9 * len(cells):
            return Role("id", "different in nearly every row")
        return Role("unused", f"free text ({distinct:,} different values)")
    return Role("category")


def _guess_number(name: str, values: np.ndarray) -> Role:
    known = values[~np.isnan(values)]
    distinct = np.unique(known)
    if len(distinct) < 2:
        return Role("unused", "the same in every row")
    if (distinct % 1).any():
        return Role("number")
    if _DATE_NAME.fullmatch(name) and distinct[0] >= 1800:
        return Role("unused", "a date or time")
    if len(distinct) == len(values) >= 10 and distinct[-1] - distinct[0] < 1.2 * len(values):
        return Role("id", "a running number")
    return Role("number", codes=len(distinct) if len(distinct) <= 10 else 0)

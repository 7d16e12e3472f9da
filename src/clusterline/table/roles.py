"""Guess what each column of an unknown table is for."""

import re
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from clusterline.table.reading import Reader
from clusterline.table.table import sample_rows

# Names are matched with their words set apart by spaces.
_WHO = "patient|respondent|participant|subject|subj|person|customer|case|record|sample|nhs"
_ID_NAME = re.compile(rf"(.* )?(id|uuid|mrn)|id .*|index|row|unnamed 0|nr|no|({_WHO}) ?(id|no|nr|num|number|code|key)?")
_CONTACT_NAME = re.compile(r"(.* )?((tele)?phone|zip|zipcode|postcode|postal code)( (code|number))?")
_DATE_NAME = re.compile(r"(.* )?(year|date|datum|time|timestamp|dob)( .*)?")
# Years, a spreadsheet's days, and Unix seconds or milliseconds.
_DATE_RANGES = ((1800, 2200), (25_000, 55_000), (5e8, 3e9), (5e11, 3e12))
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
    name = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", reader.names[j]))).lower()
    cells = reader.text(j)
    is_number = reader.holds_numbers(j)
    if j in reader.declared:
        return Role("number" if is_number else "category")
    present = cells.filter(pc.not_equal(cells, ""))
    distinct = pc.count_distinct(present).as_py()
    if distinct == 1 and len(present) < len(cells) and (not is_number or present[0].as_py() == "1"):
        return Role("category")  # a tick box
    if distinct <= 1:
        return Role("unused", "the same in every row" if distinct else "empty")
    sample = present.take(sample_rows(len(present), 500, 0)).to_pylist()
    if sum(bool(_DATE.fullmatch(text)) for text in sample) > 0.8 * len(sample):
        return Role("unused", "a date or time")
    if _ID_NAME.fullmatch(name) and distinct > min(20, len(cells) / 2):
        return Role("id", "an identifier")
    if _CONTACT_NAME.fullmatch(name) and distinct > 20:
        return Role("unused", "a phone number or postcode")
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
    low, high = distinct[[0, -1]]
    ranges = _DATE_RANGES[: 1 if "year" in name else None] if _DATE_NAME.fullmatch(name) else ()
    if any(first <= low and high <= last for first, last in ranges) and (low > 2200 or "time" not in name):
        return Role("unused", "a date or time")
    if (distinct % 1).any():
        return Role("number")
    if low > 19e6 and high < 22e6 and (distinct % 100 <= 31).all() and (distinct % 10_000 < 1300).all():
        return Role("unused", "a date or time")  # such as 20240115
    if (
        len(distinct) == len(values) >= 20
        and low >= 1e8
        and len(f"{low:.0f}") == len(f"{high:.0f}")
        and (distinct % 10).any()
    ):
        return Role("id", "a long number, different in every row")
    if len(distinct) == len(values) >= 10 and distinct[-1] - distinct[0] < 1.2 * len(values):
        return Role("id", "a running number")
    return Role("number", codes=len(distinct) if len(distinct) <= 10 else 0)

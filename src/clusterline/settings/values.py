"""The kinds of value that a config holds, and the shorthand that each accepts."""

import codecs
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

MOST_IN_RANGE = 500


def _expand(value: Any) -> Any:
    """A number, a list or {from, to}, as a sorted list."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    low, high = _ends(value)
    if high - low >= MOST_IN_RANGE:
        raise ValueError(f"a range holds at most {MOST_IN_RANGE} values")
    return list(range(low, high + 1))


def _ends(value: Any) -> list[int]:
    ends = [value.get("from"), value.get("to")] if isinstance(value, dict) and len(value) == 2 else value
    ends = [ends, ends] if isinstance(ends, int) else ends
    if not (isinstance(ends, list) and len(ends) == 2 and all(type(end) is int for end in ends) and ends[0] <= ends[1]):
        raise ValueError("write a range of whole numbers, lowest first, such as {from: 2, to: 8}")
    return ends


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _na_lists(value: Any) -> Any:
    def texts(values: Any) -> list[str]:
        return [str(item) for item in _as_list(values) if item is not None]

    return {column: texts(values) for column, values in value.items()} if isinstance(value, dict) else texts(value)


def _check_name(name: str) -> str:
    if not re.fullmatch(r"\w[\w .+-]{0,59}", name) or name.endswith((" ", ".")) or len(name.encode()) > 120:
        raise ValueError(
            "a name becomes a folder: use up to 60 letters, digits, spaces and _ . + -, starting with a letter or digit"
        )
    return name


def _check_column(value: Any) -> Any:
    if type(value) not in (str, int):
        raise ValueError("give a column's name, in quotes if need be, or its position from 1")
    return value


def _check_weights(value: Any) -> Any:
    numbers = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(numbers, list) or not all(type(n) in (int, float) and 0 <= n < 1e50 for n in numbers):
        raise ValueError("give numbers of 0 or more: a list with one per column, or {column: weight}")
    return value


def _check_encoding(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        raise ValueError(f'"{name}" is not a known encoding; examples are cp1250 and shift_jis') from None


def _check_answers(answers: list[str]) -> list[str]:
    if len(set(answers)) < max(2, len(answers)):
        raise ValueError("list two or more answers, lowest first, each once")
    return answers


def _not_one(count: int) -> int:
    if count == 1:
        raise ValueError("use 2 or more, or 0 to skip this check")
    return count


def _text(value: Any) -> Any:
    return str(value) if type(value) in (int, float) else value


Text = Annotated[str, BeforeValidator(_text)]
Name = Annotated[Text, AfterValidator(_check_name)]
Answers = Annotated[list[Text], AfterValidator(_check_answers)]
Separator = Annotated[str, Field(min_length=1, max_length=10)]
Count = Annotated[int, Field(ge=1)]
Counts = Annotated[list[Count], Field(min_length=1), BeforeValidator(_expand), AfterValidator(lambda v: sorted(set(v)))]
Positive = Annotated[float, Field(gt=0, lt=1e100)]
ColumnName = Annotated[Any, AfterValidator(_check_column)]
Columns = Annotated[list[ColumnName], BeforeValidator(_as_list)]
Resamples = Annotated[int, Field(ge=0, le=1000)]
Folds = Annotated[int, Field(ge=0, le=20), AfterValidator(_not_one)]
Metric = Literal["euclidean", "manhattan", "hamming", "gower"]
Limits = Annotated[list[Count], BeforeValidator(_ends)]
Grid = Annotated[list[Positive], Field(min_length=1), BeforeValidator(_as_list)]
NaValues = Annotated[Any, AfterValidator(_na_lists)]
Weights = Annotated[Any, AfterValidator(_check_weights)]
Encoding = Annotated[str, AfterValidator(_check_encoding)]

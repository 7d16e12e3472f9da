"""A first look at a column, and the record of what it is taken for."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from clusterline.table.categories import spelling
from clusterline.table.reader import Reader
from clusterline.table.sheet import Cells
from clusterline.table.table import sample_rows

MOST_ANSWERS = 30


@dataclass(frozen=True)
class Role:
    kind: Literal["numeric", "categorical", "ordinal", "multiple", "id", "row_weights", "ignore"]
    reason: str = ""
    order: list[str] = field(default_factory=list)
    separator: str = ""


AN_ID = Role("id", "an identifier")


@lru_cache(maxsize=10_000)
def plain_words(text: str) -> str:
    """In lower case, without accents or marks, and with one space between words."""
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", re.sub("['\u2019]t\\b", "t", bare.casefold())))


class Look:
    """Facts about one column, each worked out when a guess first needs it."""

    def __init__(self, reader: Reader, j: int) -> None:
        self.reader, self.j, self.name = reader, j, reader.names[j]
        self.numeric = reader.kind(j) == "numeric"

    @cached_property
    def title(self) -> str:
        """The name in plain words: `start date` for StartDate."""
        return plain_words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", self.name))

    @cached_property
    def cells(self) -> Cells:
        return self.reader.text(self.j)

    @cached_property
    def present(self) -> Cells:
        return self.cells.filter(pc.binary_length(self.cells).cast("bool"))

    @cached_property
    def distinct(self) -> int:
        return pc.count_distinct(self.present).as_py()

    @cached_property
    def answers(self) -> Counter[str]:
        """How many rows give each answer; empty where there are too many different ones."""
        answers: Counter[str] = Counter()
        if self.distinct <= MOST_ANSWERS:
            for text, count in zip(
                *(part.to_pylist() for part in pc.value_counts(self.present).flatten()), strict=True
            ):
                answers[spelling(text)] += count
        return answers

    @cached_property
    def sample(self) -> Counter[str]:
        """The texts of up to 500 cells that hold something."""
        return Counter(self.present.take(sample_rows(len(self.present), 500, 0)).to_pylist())

    def share_matching(self, pattern: re.Pattern[str]) -> float:
        matching = sum(count for text, count in self.sample.items() if pattern.fullmatch(text[:200]))
        return matching / max(1, self.sample.total())

    @cached_property
    def values(self) -> np.ndarray:
        return self.reader.numbers(self.j).values

    @cached_property
    def known(self) -> np.ndarray:
        blank = np.isnan(self.values)
        return self.values[~blank] if blank.any() else self.values

    @cached_property
    def levels(self) -> np.ndarray:
        """The different numbers, rising."""
        return np.unique(self.known)

    @cached_property
    def whole(self) -> bool:
        return not (self.levels % 1).any()

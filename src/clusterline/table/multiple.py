"""Several answers in one cell, as a flag for each answer."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from clusterline.table.categories import distinct_texts, folded
from clusterline.table.sheet import Cells

# Beyond FEW_FLAGS different answers, the rare ones are write-ins, and get no flag.
FEW_FLAGS, MOST_FLAGS, RARE_SHARE = 30, 200, 0.005


def split_answers(text: str, separator: str) -> list[str]:
    """A separator inside brackets is part of an answer, as in `Public transport (bus, tram)`."""
    separator = separator.strip() or " "
    text = text[1:-1] if text[:1] + text[-1:] == "[]" and "]" not in text[:-1] else text
    parts = re.findall(rf"(?:\([^()]*\)|(?!{re.escape(separator)}).)+|{re.escape(separator)}", text)
    return [answer for part in parts if part != separator and (answer := part.strip(" '\""))]


@dataclass(frozen=True)
class Choices:
    found: np.ndarray  # each row's place among the different cells
    chosen: list[dict[str, str]]  # per different cell, its answers by their folded spelling

    def counts(self) -> Counter[str]:
        """How many rows give each answer, in its commonest spelling."""
        spellings: dict[str, Counter[str]] = {}
        for answers, rows in zip(self.chosen, np.bincount(self.found).tolist(), strict=True):
            for key, answer in answers.items():
                spellings.setdefault(key, Counter())[answer] += rows
        return Counter({max(sorted(one), key=one.__getitem__): one.total() for one in spellings.values()})

    def common_answers(self) -> list[str]:
        counts = self.counts()
        fewest = 1 if len(counts) <= FEW_FLAGS else max(2, RARE_SHARE * len(self.found))
        commonest = sorted(counts, key=lambda answer: (-counts[answer], answer))[:MOST_FLAGS]
        return sorted((answer for answer in commonest if counts[answer] >= fewest), key=folded)

    def flags(self, answers: list[str]) -> Iterator[np.ndarray]:
        """For each answer, 1 or 0 per row; NaN where the cell is blank."""
        for key in map(folded, answers):
            yield np.array([key in given if given else np.nan for given in self.chosen], float)[self.found]


def read_choices(cells: Cells, separator: str) -> Choices:
    if "\n" in separator:  # spelling would turn line breaks into spaces
        cells, separator = pc.replace_substring(cells, "\n", "\0"), "\0"
    found, texts = distinct_texts(cells)
    return Choices(found, [{folded(answer): answer for answer in split_answers(text, separator)} for text in texts])

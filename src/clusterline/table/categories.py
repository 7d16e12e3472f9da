"""Text cells as category codes."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError, listed


def has_leading_zeros(cells: pa.ChunkedArray) -> bool:
    """Whether digits are codes such as 007. One padded cell among ordinary numbers is just a number."""
    padded = cells.filter(pc.match_substring_regex(cells, "^0[0-9]+$"))
    if len(padded) == 0:
        return False
    widths = pc.unique(pc.utf8_length(cells.filter(pc.ascii_is_decimal(cells)))).to_pylist()
    uniform = len(widths) == 1 and (widths[0] > 2 or len(cells) < 10)
    return (uniform or len(padded) > 1) and not pc.any(pc.match_substring_regex(cells, "[0-9][.,][0-9]")).as_py()


def spelling(text: str) -> str:
    """One spelling for what only looks different: composed accents, runs of spaces, 3.0 for 3."""
    if text.isascii() and text.isalnum():
        return text
    return re.sub(r"^(-?[0-9]+)[.,]0{1,2}$", r"\1", " ".join(unicodedata.normalize("NFC", text).split()))


def folded(text: str) -> str:
    """The same for spellings that differ in letter case, letter width or a final full stop."""
    return unicodedata.normalize("NFKC", text).casefold().removesuffix(".") or text


def encode_categories(cells: pa.ChunkedArray, name: str, letter_case: str) -> tuple[np.ndarray, list[str], list[str]]:
    """Codes, their levels in alphabetical order, and a note if spellings were merged."""
    found, raw = _distinct(cells)
    counts: defaultdict[str, int] = defaultdict(int)
    for text, count in zip(raw, np.bincount(found).tolist(), strict=True):
        counts[text] += count
    forms = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        forms[text if letter_case == "keep" else folded(text)].append(text)
    merged = [group for group in forms.values() if len(group) > 1]
    # Yes and YES are one answer, but the genotypes Aa and aa are two.
    short = max(map(len, counts)) <= 2 and not {"no", "ok"} & set(forms)
    for group in merged if letter_case == "auto" else []:
        if short or any(t not in (t.lower(), t.upper(), t.title(), t.capitalize()) for t in group):
            raise InputError(
                f'column "{name}" has {listed(group)}, which differ only in letter case. Set letter_case: ignore '
                "if they mean the same, or letter_case: keep if they do not."
            )
    groups = sorted(forms.values(), key=lambda group: (folded(group[0]), group[0]))
    code = {text: number for number, group in enumerate(groups) for text in group}
    notes = [f'"{name}": variants of a spelling count as one, such as {listed(g)}.' for g in merged[:1]]
    return np.array([code[text] for text in raw])[found], [group[0] for group in groups], notes


def match_categories(cells: pa.ChunkedArray, levels: list[str], letter_case: str) -> np.ndarray:
    """Codes among the levels of an earlier fit; -1 for a value that it never saw."""
    found, raw = _distinct(cells)
    exact = {level: code for code, level in enumerate(levels)}
    loose = {} if letter_case == "keep" else {folded(level): code for level, code in exact.items()}
    return np.array([exact.get(text, loose.get(folded(text), -1)) for text in raw])[found]


def _distinct(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    distinct = pc.unique(cells)
    return pc.index_in(cells, distinct).to_numpy(), [spelling(text) for text in distinct.to_pylist()]

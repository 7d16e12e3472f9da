"""Text cells as category codes."""

import re
import unicodedata
from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from clusterline.errors import InputError, counted, listed


def has_leading_zeros(cells: pa.ChunkedArray) -> bool:
    """Whether digits are codes such as 007. One padded cell among ordinary numbers is just a number."""
    digits = cells.filter(pc.ascii_is_decimal(cells))
    if len(digits) == 0:
        return False
    padded = digits.filter(pc.starts_with(digits, "0"))
    padded = padded.filter(pc.not_equal(padded, "0"))
    if len(padded) == 0:
        return False
    widths = pc.unique(pc.utf8_length(digits)).to_pylist()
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
    """Codes (NaN for a blank), their levels in alphabetical order, and a note if spellings were merged."""
    found, raw = distinct_texts(cells)
    counts: defaultdict[str, int] = defaultdict(int)
    for text, count in zip(raw, np.bincount(found).tolist(), strict=True):
        counts[text] += count
    counts.pop("", None)
    forms = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        forms[text if letter_case == "keep" else folded(text)].append(text)
    merged = [group for group in forms.values() if len(group) > 1]
    # Yes and YES are one answer, but the genotypes Aa and aa are two.
    short = max(map(len, counts), default=0) <= 2 and not {"no", "ok"} & set(forms)
    for group in merged if letter_case == "auto" else []:
        if short or any(t not in (t.lower(), t.upper(), t.title(), t.capitalize()) for t in group):
            raise InputError(
                f'column "{name}" has {listed(group)}, which differ only in letter case. Set letter_case: ignore '
                "if they mean the same, or letter_case: keep if they do not."
            )
    groups = sorted(forms.values(), key=lambda group: (folded(group[0]), group[0]))
    code = {text: number for number, group in enumerate(groups) for text in group}
    # The report prints notes, so they quote no cell.
    note = f'"{name}": spellings that differ only in letter case, width or a final stop count as one'
    notes = [f"{note} ({counted(len(merged), 'value')})."] if merged else []
    return np.array([code.get(text, np.nan) for text in raw], float)[found], [group[0] for group in groups], notes


def match_categories(cells: pa.ChunkedArray, levels: list[str], letter_case: str) -> np.ndarray:
    """Codes among the levels of an earlier fit; NaN for a blank, and -1 for a value that it never saw."""
    found, raw = distinct_texts(cells)
    exact = {spelling(level): code for code, level in enumerate(levels)}
    loose = {} if letter_case == "keep" else {folded(level): code for level, code in exact.items()}
    codes = [exact.get(text, loose.get(folded(text), -1)) if text else np.nan for text in raw]
    return np.array(codes, float)[found]


def distinct_texts(cells: pa.ChunkedArray) -> tuple[np.ndarray, list[str]]:
    """Each cell's place among the column's different texts, and those texts in one spelling."""
    encoded = pc.dictionary_encode(cells).combine_chunks()
    return encoded.indices.to_numpy(), [spelling(text) for text in encoded.dictionary.to_pylist()]

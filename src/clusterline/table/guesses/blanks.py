"""Words and codes that stand for a blank."""

import re
from collections.abc import Collection

import pyarrow.compute as pc

from clusterline.table.guesses.looks import Look
from clusterline.table.guesses.words import is_no_answer
from clusterline.table.numbers import NAMED_LIMIT, NOT_AVAILABLE, are_numbers, is_number
from clusterline.table.ratings import LONGEST_SCALE, far_codes, scale_codes, tally
from clusterline.table.sheet import is_text
from clusterline.table.table import MOST_CODES

MOST_SAMPLED = 200


def labelled_as_blank(look: Look) -> list[str]:
    """Codes that the file labels `Refused` or the like, without declaring them missing."""
    return [code for code, label in look.reader.declared(look.j).labels.items() if is_no_answer(label)]


def words_among_numbers(look: Look) -> list[str]:
    """Those that would stop a number column from being read, such as `Don't know` among ages."""
    if look.reader.holds_plain_numbers(look.j):
        return []
    texts = pc.unique(look.present)
    words = (word for word in texts.filter(~are_numbers(texts))[:100].to_pylist() if not re.search(r"\d", word))
    return sorted(word for word in words if word.lower() not in NOT_AVAILABLE and not re.match(NAMED_LIMIT, word))


def is_rating(look: Look) -> bool:
    """Whether a column with words among its numbers has only a few small, whole ones."""
    if look.reader.holds_plain_numbers(look.j):
        return False
    numbers = [answer.lstrip("<>") for answer in look.answers if is_number(answer)]
    return 0 < len(numbers) <= LONGEST_SCALE and all(answer.isdigit() and len(answer) <= 2 for answer in numbers)


def has_worded_answers(look: Look) -> bool:
    """Such as `other` or `5+` among numbers. One that occurs only once may be a slip."""
    words = [answer for answer, count in look.answers.items() if count > 1 and not is_number(answer)]
    words = [word for word in words if word.lower() not in NOT_AVAILABLE and not re.match(NAMED_LIMIT, word)]
    return any(re.search(r"[^\d,; ]", word) for word in words)  # 1,2,5 is a list of codes


def codes_among_numbers(looks: Collection[Look]) -> dict[int, list[str]]:
    few = {look.j: tally(look.known) for look in looks if len(look.levels) <= MOST_CODES and look.whole}
    beside_scales = scale_codes(few)
    codes = {look.j: {*beside_scales.get(look.j, []), *far_codes(look.known)} for look in looks if len(look.levels)}
    return {j: [str(code) for code in sorted(found)] for j, found in codes.items() if found}


def writes_na(looks: Collection[Look]) -> bool:
    """Whether the file writes NA for a blank, as R does: its number columns do, or it has no empty cell."""
    written = [look for look in looks if is_text(look.reader.cells[look.j])][:MOST_SAMPLED]
    if any(look.numeric and pc.any(pc.equal(look.cells, "NA")).as_py() for look in written):
        return True
    return all(pc.min(pc.binary_length(look.reader.cells[look.j])).as_py() for look in written)


def marks_among_categories(look: Look, na_is_blank: bool) -> list[str]:
    """`?`, `n/a` and the like. `None` is an answer, and NA among other capitals is a place."""
    if look.reader.declared(look.j).categorical or not is_text(look.reader.cells[look.j]):
        return []
    texts = list(look.answers) or pc.unique(look.present)[:1000].to_pylist()
    if look.numeric:
        return sorted(text for text in texts if text.lower() in NOT_AVAILABLE)
    marks = [
        text
        for text in texts
        if text.lower() in NOT_AVAILABLE - {"none", "na", "nan", "-", "--"} or text in ("NaN", "nan")
    ]
    among_codes = any(text != "NA" and text.isupper() and text.isalpha() and 2 <= len(text) <= 3 for text in texts)
    return sorted(marks + (["NA"] if "NA" in texts and na_is_blank and not among_codes else []))

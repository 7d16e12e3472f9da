"""Guess what a column is from its own name and cells, so that no other column can change the answer."""

import re

from clusterline.table.guesses.looks import AN_ID, Look, Role, plain_words
from clusterline.table.guesses.people import personal_role
from clusterline.table.multiple import read_choices, split_answers

# Names are matched in plain words.
_WHO = "patient|respondent|participant|subject|subj|person|customer|case|record|sample|nhs"
_ROW_NAMES = ("index", "row", "rownames", "unnamed 0")
_ID_NAME = re.compile(
    rf"(.* )?(id|uuid|mrn)|id .*|{'|'.join(_ROW_NAMES)}|nr|no|({_WHO}) ?(id|no|nr|num|number|code|key)?"
)
_CODE_NAME = re.compile(
    r"(.* )?(region|race|ethnicity|religion|country|state|province|county|district|occupation|industry|sector"
    r"|department|site|centre|center|type|category|colou?r|brand|species|marital|marital status|code)"
)
_DATE_NAME = re.compile(r"(.* )?(year|date|datum|fecha|time|timestamp|dob)( .*)?")
# Years, a spreadsheet's days, and Unix seconds or milliseconds.
_DATE_RANGES = ((1800, 2200), (25_000, 55_000), (5e8, 3e9), (5e11, 3e12))
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = re.compile(
    rf"(?i)(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}|\d{{4}}-(0\d|1[012])"
    rf"|\d\d?[ -]{_MONTH}[ -]\d{{2,4}}"
    rf"|{_MONTH} (\d\d?,? )?\d{{4}})([ T,].*)?|\d\d?:\d\d(:\d\d(\.\d+)?)?( ?[ap]m)?"
)
_TICKS = {"x", "y", "yes", "true", "checked", "selected", "ja", "oui", "si", "sim", ""}
SEPARATORS = (";", "|", ",", "\n", "\u3001", "/", "+", " ")
MOST_CATEGORIES = 200

A_DATE = Role("ignore", "a date or time")
CONSTANT = Role("ignore", "the same in every row")
TICK_BOX = Role("categorical", "a tick box")


def guess_role(look: Look) -> Role:
    if look.numeric and _lists_codes(look):
        return Role("multiple", "several answers in a cell", separator=",")
    distinct = len(look.levels) if look.numeric else look.distinct
    present = len(look.known if look.numeric else look.present)
    if distinct == 0:
        return Role("ignore", "empty")
    if personal := personal_role(look, distinct):
        return personal
    if distinct == 1:
        return TICK_BOX if present < look.reader.rows and _is_tick(look) else CONSTANT
    if _ID_NAME.fullmatch(look.title) and distinct > min(20, look.reader.rows / 2):
        return Role("id", "names the rows") if look.title in _ROW_NAMES else AN_ID
    return _number_role(look) if look.numeric else _text_role(look)


def _lists_codes(look: Look) -> bool:
    """1,3 and 2,4,5 are the codes of ticked answers. Unlike the parts of decimals, they always rise."""
    if look.reader.holds_plain_numbers(look.j) and look.reader.mark != ",":
        return False
    if not all(re.fullmatch(r"[1-9][0-9]?(,[1-9][0-9]?)*", text) for text in look.sample):
        return False
    lists = [[int(code) for code in text.split(",")] for text in look.sample if "," in text]
    telling = any(len(codes) > 2 for codes in lists) or (len(lists) >= 6 and max(map(max, lists)) < 10)
    return telling and all(codes == sorted(set(codes)) for codes in lists) and _separator(look) == ","


def _is_tick(look: Look) -> bool:
    """A mark, or the column's own name. Any other lone answer may just be a question that some never saw."""
    if look.numeric:
        return bool(look.levels[0] == 1)
    answer = plain_words(look.present[0].as_py())
    return answer in _TICKS or answer in plain_words(look.name)


def _text_role(look: Look) -> Role:
    if look.share_matching(_DATE) > 0.8:
        return A_DATE
    if separator := _separator(look):
        return Role("multiple", "several answers in a cell", separator=separator)
    distinct, present = look.distinct, len(look.present)
    if (distinct > MOST_CATEGORIES and distinct > present / 20) or distinct > max(5, present / 2):
        words = sum(len(text.split()) for text in look.sample) / len(look.sample)
        if words < 3 and distinct > 0.9 * look.reader.rows:
            return Role("id", "different in nearly every row")
        return Role("ignore", f"free text ({distinct:,} different values)")
    return Role("categorical")


def _separator(look: Look) -> str | None:
    """The mark that parts the cells into a few answers, which recur in changing company and place."""
    for separator in SEPARATORS:
        if look.distinct < 3 or not any(separator in text for text in look.sample):
            continue
        choices = read_choices(look.present[:: 1 + len(look.present) // 5000], separator)
        counts, sets = choices.counts(), [list(answers) for answers in choices.chosen]
        common = [count for count in counts.values() if count >= max(2, len(choices.found) / 200)]
        # `Paris, France` and `Yes, often` have a head and a tail. Ticked answers come now first, now later.
        moving = {one[0] for one in sets if one} & {answer for one in sets for answer in one[1:]}
        few = len(common) <= 100 and sum(common) > 0.85 * counts.total() and len(common) < look.distinct
        # Spaces part codes, or the lower-case names of KoboToolbox, whose many sets no phrases would form.
        named = all(answer.islower() for answer in counts) and look.distinct >= 3 * len(counts)
        words = separator == " " and not named and not all(answer.isdigit() for answer in counts)
        lists = (split_answers(text, separator) for text in look.sample)
        doubled = sum(len(set(one)) < len(one) for one in lists) > len(look.sample) / 10  # such as the genotype A/A
        if (
            few
            and not words
            and not doubled
            and len(moving) >= max(1, len(common) / 3)
            and _ticked_alone_or_unevenly(sets)
        ):
            return separator
    return None


def _ticked_alone_or_unevenly(sets: list[list[str]]) -> bool:
    """Cells of one length are pairs or rankings, unless they are many different sets."""
    lengths = {len(one) for one in sets if one}
    return len(lengths) > 1 or len({frozenset(one) for one in sets}) == len(sets) > 9


def _number_role(look: Look) -> Role:
    levels, rows = look.levels, look.reader.rows
    low, high = levels[0], levels[-1]
    ranges = _DATE_RANGES[: 1 if "year" in look.title else None] if _DATE_NAME.fullmatch(look.title) else ()
    if any(first <= low and high <= last for first, last in ranges) and (low > 2200 or "time" not in look.title):
        return A_DATE
    if not look.whole:
        return Role("numeric")
    if low > 19e6 and high < 22e6 and (levels % 100 <= 31).all() and (levels % 10_000 < 1300).all():
        return A_DATE  # such as 20240115
    if len(levels) == rows >= 20 and low >= 1e8 and len(f"{low:.0f}") == len(f"{high:.0f}") and (levels % 10).any():
        return Role("id", "a long number, different in every row")
    if len(levels) == len(look.known) >= max(10, 0.9 * rows) and high - low < 1.2 * rows:
        return Role("id", "a running number")
    if len(levels) == 2:
        return Role("categorical")
    if _CODE_NAME.fullmatch(look.title) and len(levels) <= min(60, rows / 5) and low >= 0 and len(look.title) < 20:
        return Role("categorical", "codes, by its name")
    return Role("numeric")

"""The order of a scale's answers, from what their words and numbers say."""

import re
from collections.abc import Callable, Collection, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from clusterline.table.guesses.looks import plain_words
from clusterline.table.numbers import NOT_AVAILABLE

_BELOW = r"<|≤|under|less than|fewer than|below|up to|unter|bis|weniger als|moins de|menos de|hasta|ate|meno di|fino a"
_ABOVE = r">|≥|over|more than|above|uber|über|ab|mehr als|plus de|mas de|más de|mais de|più di|oltre"
_BAND = re.compile(
    rf"(?i)[\[(]?(?:(?P<below>{_BELOW})|(?P<above>{_ABOVE}))?=? ?[$€£¥]? ?"
    r"(?P<number>-?(?:\d{1,3}(?:[,. ']\d{3})+(?!\d)|\d+(?:[.,]\d+)?|inf\b))(?P<thousands> ?k\b)?(?P<rest>.*)"
)
_RANGE_END = re.compile(r"(?i)\D{0,4}?\s?([-\u2013~,]|to|bis|a|à|tot)\s?[$€£¥]? ?-?(\d|inf).*")
BARE = 3.5  # the strength of a word with no degree


@cache
def _lexicon() -> dict[str, Any]:
    return yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.BaseLoader)


@cache
def _phrases(line: str) -> frozenset[str]:
    return frozenset(phrase.strip() for phrase in line.split("|"))


@cache
def _finder(line: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(sorted(_phrases(line), key=lambda phrase: (-len(phrase), phrase)))})\b")


def is_no_answer(text: str) -> bool:
    words = re.sub(r"^\d+ ", "", plain_words(text))
    return text.lower() in NOT_AVAILABLE - {"none"} or words in _phrases(_lexicon()["no_answer"])


def order_by_words(answers: Collection[str]) -> list[str] | None:
    """Lowest first, or None if the words do not say."""
    words = {answer: plain_words(answer) for answer in answers}
    numbered = {answer: re.sub(r"^\d+ | \d+$", "", text) for answer, text in words.items()}
    for texts in (words, numbered):
        for ladder in _lexicon()["ladders"].values():
            rungs = {
                answer: next((rank for rank, rung in enumerate(ladder) if text in _phrases(rung)), None)
                for answer, text in texts.items()
            }
            if order := _sorted_by(rungs):
                return order
        if order := _by_degree(texts):
            return order
    return None


def _sorted_by(scores: Mapping[str, Any]) -> list[str] | None:
    if None in scores.values() or len(set(scores.values())) < len(scores):
        return None
    return sorted(scores, key=scores.__getitem__)


def _by_degree(words: dict[str, str]) -> list[str] | None:
    graded = {answer: _grade(text) for answer, text in words.items()}
    stems = {stem for _, stem in graded.values() if stem}
    sign: Callable[[str], int] = lambda stem: -1 if _has_opposite(stem, stems) else 1  # noqa: E731
    if len({stem for stem in stems if sign(stem) > 0}) > 1:
        return None
    return _sorted_by({answer: strength * sign(stem) for answer, (strength, stem) in graded.items()})


def _has_opposite(stem: str, stems: set[str]) -> bool:
    """Whether this is the negative of another stem."""
    lexicon = _lexicon()
    positives = {stem.removeprefix(prefix) for prefix in _phrases(lexicon["opposite_prefixes"])} - {stem}
    return bool(stems & {*positives, lexicon["opposites"].get(stem)})


def _grade(text: str) -> tuple[float, str]:
    """How strongly an answer says its stem, and that stem: (-2, "stimme zu") for `stimme eher nicht zu`."""
    lexicon = _lexicon()
    if _finder(lexicon["middle"]).search(text):
        return 0, ""
    degrees = lexicon["degrees"]
    marks = [(lexicon["not_at_all"], -9.0), (degrees[4], 5), (degrees[0], 1), (lexicon["not_very"], -0.5)]
    marks += [(degrees[1], 2), (degrees[2], 3), (degrees[3], 4)]
    strength = BARE
    for line, degree in marks:
        if _finder(line).search(text):
            strength, text = degree, _finder(line).sub("", text)
            break
    if strength > 0 and _finder(lexicon["negation"]).search(text):
        strength, text = -strength, _finder(lexicon["negation"]).sub("", text)
    return strength, " ".join(_finder(lexicon["fillers"]).sub("", text).split())


def order_by_numbers(answers: Collection[str], shared: bool) -> list[str] | None:
    """For bands such as 18-29, and scales such as `1 (low)`, 2, 3. `1 North` is a mere code, unless `shared`."""
    places: dict[str, tuple[float, int]] = {}
    ranges = bare = 0
    for answer in answers:
        band = _BAND.fullmatch(answer) or re.fullmatch(r"\D+[ (](?P<number>\d\d?)\)?", answer)
        if band is None:
            if plain_words(answer) not in ("none", "never"):
                return None
            places[answer] = (-float("inf"), -1)
            continue
        parts = band.groupdict()
        digits = re.sub(r"[,. '](?=\d{3}(?!\d))", "", parts["number"]).replace(",", ".")
        side = -1 if parts.get("below") else 1 if parts.get("above") else 0
        places[answer] = (float(digits) * (1000 if parts.get("thousands") else 1), side)
        ranges += bool(side or _RANGE_END.fullmatch(parts.get("rest") or ""))
        bare += parts.get("rest") == "" and not side
    # `6-12 months` and `1-2 years` do not compare by their numbers.
    units = {unit[:2] for answer in answers for unit in re.findall(r"(?i)\b(min|hour|day|week|month|year)", answer)}
    numbered = shared and all(_BAND.fullmatch(answer) or answer.endswith(")") for answer in answers)
    if len(units) > 1 or not (2 * (ranges + bare) >= len(answers) or (bare and len(answers) == 3) or numbered):
        return None
    return _sorted_by(places)

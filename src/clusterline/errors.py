"""Errors that users can act on, and the pieces their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in a table, a config or an argument. The message says what is wrong and what to do."""


class NoClusteringError(InputError):
    """The input is valid, but no clustering meets the settings."""


def listed(names: Iterable[object], most: int = 8) -> str:
    """Quoted names with commas between them, cut short after `most`."""
    quoted = [f'"{name}"' for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that names the choice nearest to a mistyped word, or else the choices."""
    by_lower = {choice.lower(): choice for choice in choices}
    close = get_close_matches(str(word).lower(), by_lower, n=1)
    return f'Did you mean "{by_lower[close[0]]}"?' if close else f"Choose from {listed(by_lower.values(), 12)}."


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 row`, `2,000 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

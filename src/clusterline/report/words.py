"""Numbers and lists as they are written in sentences. A figure that is missing or not finite becomes a dash."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeGuard

NOTHING = "\N{EN DASH}"
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-4, 1e12  # beyond these, amounts take an exponent


def known(value: float | None) -> TypeGuard[float]:
    return value is not None and math.isfinite(value)


def fixed(value: float | None, digits: int = 2) -> str:
    return f"{value:z.{digits}f}" if known(value) else NOTHING


def rounded_down(value: float | None) -> str:
    """To two decimals, for a score that must not seem to reach a threshold that it misses."""
    return fixed(math.floor(100 * value + 1e-9) / 100) if known(value) else NOTHING


def percent(share: float | None, digits: int = 0) -> str:
    """Never rounds to 0% or 100% what is not."""
    if not known(share):
        return NOTHING
    step = 10.0**-digits
    if 1e-12 < share <= step / 200:
        return f"<{step:g}%"
    if 1 - step / 200 <= share < 1 - 1e-12:
        return f">{100 - step:g}%"
    return f"{share:z.{digits}%}".replace(".0%", "%")


def amount(value: float | str | None) -> str:
    """A value in original units: about four digits."""
    if isinstance(value, str):
        return value
    if not known(value):
        return NOTHING
    if 1000 <= abs(value) < LARGEST_PLAIN:
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    return f"{value:z.{4 if abs(value) >= 100 else 3}g}"


def amount_format(values: Sequence[float | None]) -> str:
    """One format for amounts that are read side by side, with just enough digits to show how they differ."""
    present = [value for value in values if known(value)]
    if not (sizes := [abs(value) for value in present if value]):
        return "z.0f"
    largest = max(sizes)
    spread = max(present) - min(present)
    if spread < largest * 1e-12:  # only rounding error
        spread = largest / 10
    if not SMALLEST_PLAIN <= largest < LARGEST_PLAIN:
        return f"z.{max(_exponent(largest) - _exponent(spread), 0) + 2}g"
    # The spread gets two digits, and so does the smallest amount if two more decimals are enough for that.
    finest = min(spread, max(min(sizes), spread / 100)) if min(present) > 0 else spread
    separator = "," if largest >= 10_000 else ""  # not for years
    return f"z{separator}.{max(1 - _exponent(finest), 0)}f"


def _exponent(value: float) -> int:
    return math.floor(math.log10(value))


def span(low: str, high: str) -> str:
    """With a dash, unless that could be taken for a minus sign."""
    if high.startswith("<") or low.startswith(">"):  # the whole interval lies under 1%, or over 99%
        return high if high.startswith("<") else low
    if "-" in low + high:
        return f"{low} to {high}"
    return f"{low.removesuffix('%')}\N{EN DASH}{high}"


def p_value(p: float) -> str:
    if p < 0.001:
        return "p < 0.001"
    return f"p = {fixed(p, 3 if p < 0.1 else 2)}"


def exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def joined(parts: Iterable[str], most: int = 6) -> str:
    items = list(parts)
    items = items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def sentences(*parts: str) -> str:
    """Those that are not empty, as one paragraph."""
    return " ".join(part for part in parts if part)

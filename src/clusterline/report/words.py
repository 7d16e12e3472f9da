"""Numbers and lists as they are written in sentences."""

import math
from collections.abc import Iterable
from typing import Any

NOTHING = "\N{EN DASH}"


def fixed(value: float | None, digits: int = 2) -> str:
    return NOTHING if value is None or math.isnan(value) else f"{round(value, digits) + 0:.{digits}f}"


def percent(share: float | None) -> str:
    """Never rounds to 0% or 100% what is not."""
    if share is None:
        return NOTHING
    if 0 < share < 0.0005 or 0.9995 <= share < 1:
        return "<0.1%" if share < 0.5 else ">99.9%"
    return f"{share:.1%}".replace(".0%", "%")


def amount(value: Any) -> str:
    """A value in original units: about four digits."""
    if value is None or isinstance(value, str):
        return NOTHING if value is None else value
    if 1000 <= abs(value) < 1e12:
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    return f"{value + 0:.{4 if abs(value) >= 100 else 3}g}"


def exact(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def joined(parts: Iterable[str], most: int = 6) -> str:
    items = list(parts)
    items = items if len(items) <= most else [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))

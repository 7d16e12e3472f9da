"""A user's text where there is little room."""


def short(text: object, most: int = 40) -> str:
    """On one line, cut to fit, and without control characters, which SVG forbids and terminals obey."""
    line = _one_line(text)
    return line if len(line) <= most else line[: most - 1] + "…"


def abridged(text: object, most: int = 40) -> str:
    """Likewise, but cut in the middle: a grid's questions all start alike, and a trait ends with its answer."""
    line, start = _one_line(text), most // 3
    return line if len(line) <= most else f"{line[:start]}…{line[start + 1 - most :]}"


def _one_line(text: object) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in str(text))

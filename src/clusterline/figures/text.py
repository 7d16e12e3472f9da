"""A user's text where there is little room."""


def short(text: object, most: int = 40) -> str:
    """On one line, cut to fit, and without control characters, which SVG forbids and terminals obey."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(text))
    return line if len(line) <= most else line[: most - 1] + "…"

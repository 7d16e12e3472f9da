"""Print for a person at a terminal."""

import shutil
import sys
import textwrap
from contextlib import suppress


def say(text: str = "", error: bool = False) -> None:
    """Print users' text as text, wrapped to the terminal."""
    stream = sys.stderr if error else sys.stdout
    for line in text.split("\n"):
        line = "".join(letter if letter.isprintable() else " " for letter in line)
        if stream.isatty():
            indent = " " * (len(line) - len(line.lstrip()) + 2)
            line = textwrap.fill(
                line,
                shutil.get_terminal_size().columns,
                subsequent_indent=indent,
                break_long_words=False,
                break_on_hyphens=False,
            )
        with suppress(OSError):
            print(
                line.encode(stream.encoding or "utf-8", "replace").decode(stream.encoding or "utf-8"),
                file=stream,
                flush=True,
            )

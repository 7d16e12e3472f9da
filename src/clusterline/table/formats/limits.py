"""Limits on what a small file may grow to. They lie well above real use."""

from clusterline.errors import InputError
from clusterline.machine import require_memory

# Packed content may grow to any size that fits in memory, but beyond FREELY_UNPACKED by at most this factor.
FREELY_UNPACKED, MOST_GROWTH = 250_000_000, 200
# A sheet may span this many cells, empty ones included, or else SPARSEST times as many as it fills.
FREELY_SPANNED, SPARSEST = 1_000_000, 100

_REMEDY = "Save fewer rows or columns, and set `path` to that file."


def require_room(size: int, bytes_each: int = 8) -> None:
    """Reading takes several times a file's size, or `bytes_each` for each of so many cells."""
    require_memory(size * bytes_each, "reading it", _REMEDY)


def is_too_sparse(spanned: int, filled: int) -> bool:
    return spanned > max(FREELY_SPANNED, SPARSEST * filled)


def check_growth(packed: int, unpacked: int) -> None:
    if unpacked > max(FREELY_UNPACKED, MOST_GROWTH * packed):
        raise InputError(
            f"unpacks to over {FREELY_UNPACKED // 10**6} MB and over {MOST_GROWTH} times its size, which is the limit. "
            "If it really is a table, give it as a plain CSV file."
        )

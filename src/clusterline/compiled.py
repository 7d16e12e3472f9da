"""The decorators behind every numba function.

Compiled code allocates nothing: callers pass buffers in. That lets us turn reference counting off,
which speeds up both compiling and the inner loops. There is no `fastmath` where ties decide results.

numba offers no public way to do that, or to extend its cache. So this module, and no other, uses three of its
private names (`_nrt`, `_cache` and `_load_overload`), and pyproject.toml allows only versions that were tested.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache

from clusterline.machine import locked
from clusterline.sources import fingerprint

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}


class _Cache(FunctionCache):
    """numba's disk cache, made safe against edited helpers, concurrent jobs, damaged files and full disks."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self.source = Path(function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(OSError), self._lock():
            try:
                # The public method first imports numba's whole compiler, which would double a small job's time.
                return self._load_overload(self._entry(signature), context)
            except (EOFError, UnpicklingError):  # a file cut short by a crash: compile again
                self.flush()
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Unlocked, two jobs can file different signatures under one name.
        with suppress(OSError), self._lock():
            super().save_overload(self._entry(signature), compiled)

    def _entry(self, signature: Any) -> tuple[Any, str]:
        # numba itself watches only the kernel's own file, not the helpers compiled into it.
        return signature, fingerprint(self.source)

    def _lock(self) -> Any:
        return locked(Path(self.cache_path) / "kernels.lock")


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It is cached on disk and runs without the GIL."""
    compiled: Any = njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled._cache = _Cache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    return njit(**_HELPER_OPTIONS)(function)


def summing(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper whose sums decide no tie, so that the compiler may reorder and vectorise them."""
    return njit(fastmath={"reassoc", "contract"}, **_HELPER_OPTIONS)(function)

"""The two decorators behind every numba function.

Compiled code allocates nothing: callers pass buffers in. That lets us turn reference counting off,
which speeds up both compiling and the inner loops. There is no `fastmath`: ties decide results.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache

from clusterline.machine import locked
from clusterline.sources import fingerprint

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_HELPER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}


class _Cache(FunctionCache):
    """numba's disk cache, made safe against edited helpers, concurrent jobs and full disks."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple:
        # numba itself watches only the kernel's own file, not the helpers compiled into it.
        return (
            *super()._index_key(signature, codegen),
            fingerprint(Path(self._py_func.__code__.co_filename)),
        )

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Skips numba's import of its whole compiler, which loading machine code does not need.
        with suppress(OSError), self._lock():
            return self._load_overload(signature, context)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Unlocked, two jobs can file different signatures under one name.
        with suppress(OSError), self._lock():
            super().save_overload(signature, compiled)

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

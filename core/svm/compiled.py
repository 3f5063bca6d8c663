"""Compiling with numba. Its import is slow, so the modules that use this are imported on first use."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba

Function = TypeVar("Function", bound=Callable[..., Any])
# About how many matrix entries a loop visits before it returns, to report progress or be stopped.
WORK_PER_CALL = 4e7


def compiled(function: Function) -> Function:
    """`function` as machine code that frees the interpreter. It is cached beside the source, or per user."""
    # The cache is filed under this name, and `core` and `fitscope.core` cannot load each other's.
    function.__qualname__ = f"{function.__module__}.{function.__name__}"
    loop: Any = numba.njit(function, nogil=True, error_model="numpy", fastmath={"contract"})
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        loop.enable_caching()
    return loop

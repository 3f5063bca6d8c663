"""Compiling with Numba. Its import is slow, so the modules that use this are imported on first use."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numba
import numpy as np

from .inputs import Floats

Function = TypeVar("Function", bound=Callable[..., Any])
# About how many matrix entries a loop visits before it returns, to report progress or be stopped.
WORK_PER_CALL = 4e7
VECTORISING = {"nnan", "nsz", "contract", "reassoc"}


def compiled(function: Function, **options: Any) -> Function:
    """`function` as machine code that frees the interpreter. It is cached beside the source, or per user."""
    # The cache is filed under this name, and `core` and `fitscope.core` cannot load each other's.
    function.__qualname__ = f"{function.__module__}.{function.__name__}"
    defaults: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}
    loop: Any = numba.njit(function, **(defaults | options))
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        loop.enable_caching()
    return loop


def inlined(function: Function) -> Function:
    """A part of a compiled loop. It must allocate nothing and meet no NaN, and it may add in any order."""
    options: dict[str, Any] = {
        "fastmath": VECTORISING,
        "_nrt": False,
        "no_cpython_wrapper": True,
        "no_cfunc_wrapper": True,
    }
    loop: Any = numba.njit(function, forceinline=True, error_model="numpy", **options)
    return loop


def aligned(shape: tuple[int, ...], dtype: Any = np.float64) -> Floats:
    """An empty array that starts on a cache line, so that no vector instruction reads two."""
    room = np.empty(math.prod(shape) + 16, dtype)
    return room[-room.ctypes.data % 64 // room.itemsize :][: len(room) - 16].reshape(shape)

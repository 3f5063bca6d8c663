"""Results kept between reruns, by a digest of everything that they depend on."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st
from fitscope.pages.ui import work

T = TypeVar("T")


class Cache:
    """Drops the least recently used, past a number of entries or of bytes."""

    # One page needs about this many at once, however large they are.
    ALWAYS_KEPT = 8

    def __init__(self, entries: int, megabytes: int) -> None:
        self._limits = entries, megabytes * 2**20
        self._items: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str, compute: Callable[[], T]) -> T:
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
                found: T = self._items[key][0]
                return found
        with work.progress_shown():
            value = compute()
        size = _bytes(value, set())
        with self._lock:
            self._items[key] = value, size
            while len(self._items) > self.ALWAYS_KEPT and (
                len(self._items) > self._limits[0]
                or sum(size for _, size in self._items.values()) > self._limits[1]
            ):
                self._items.popitem(last=False)
        return value


_BUILT_IN = Cache(entries=400, megabytes=250)


@dataclass(frozen=True)
class Memo:
    """Keys results by some data. A visitor's own data is cached in their session and goes with it."""

    key: str
    private: bool

    def narrowed(self, *parts: object) -> "Memo":
        return Memo(digest(self.key, *parts), self.private)

    def __call__(self, parts: tuple[object, ...], compute: Callable[[], T]) -> T:
        cache = (
            st.session_state.setdefault("cache", Cache(entries=40, megabytes=100))
            if self.private
            else _BUILT_IN
        )
        return cache.get(digest(self.key, *parts), compute)


def digest(*parts: object) -> str:
    """Of bytes and arrays in full, and of other values by their repr."""
    total = hashlib.sha256()
    for part in parts:
        content = (
            part.tobytes()
            if isinstance(part, np.ndarray)
            else part
            if isinstance(part, bytes)
            else repr(part).encode()
        )
        total.update(b"%d:" % len(content))
        total.update(content)
    return total.hexdigest()


def _bytes(value: Any, seen: set[int]) -> int:
    if isinstance(value, str | int | float | None) or id(value) in seen:
        return 32
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, pd.DataFrame):
        return 16 * value.size
    members = (
        value.values()
        if isinstance(value, dict)
        else value
        if isinstance(value, list | tuple)
        else getattr(value, "__dict__", {}).values()
    )
    return 64 + sum(_bytes(member, seen) for member in members)

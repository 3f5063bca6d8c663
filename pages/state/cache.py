"""Results kept between reruns, by a digest of everything that they depend on."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Container, Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

T = TypeVar("T")


class Cache:
    """Drops the least recently used results, past a number of entries or of bytes. Errors are never kept."""

    def __init__(self, entries: int = 100, megabytes: int = 100) -> None:
        self._most_entries, self._most_bytes = entries, megabytes * 2**20
        self._items: OrderedDict[str, tuple[Any, int]] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: str, compute: Callable[[], T], in_use: Container[str] = ()) -> T:
        """The keys `in_use` stay however large they are, or a page would drop what it needs again at once."""
        with self._lock:
            if key in self._items:
                self._items.move_to_end(key)
                found: T = self._items[key][0]
                return found
        value = compute()
        size = _bytes(value, set())
        with self._lock:
            self._items[key] = value, size
            total = sum(size for _, size in self._items.values())
            for old in [old for old in self._items if old != key and old not in in_use]:
                if len(self._items) <= self._most_entries and total <= self._most_bytes:
                    break
                total -= self._items.pop(old)[1]
        return value

    def clear(self) -> None:
        with self._lock:
            self._items.clear()


# For results on built-in data only. Those on a visitor's own data stay in that visitor's workspace.
SHARED = Cache(entries=600, megabytes=250)


def digest(*parts: object) -> str:
    """A SHA-256 digest of bytes and arrays in full, and of other values by their repr."""
    total = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            part = part.tobytes()
        content = part if isinstance(part, bytes) else repr(part).encode()
        total.update(b"%d:" % len(content))
        total.update(content)
    return total.hexdigest()


def _bytes(value: Any, seen: set[int]) -> int:
    """Roughly the memory that a result takes."""
    if isinstance(value, str | int | float | None) or id(value) in seen:
        return 32
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes):
        return len(value)
    if isinstance(value, pd.DataFrame):
        return 16 * value.size
    if isinstance(value, list | tuple):
        return 64 + sum(_bytes(member, seen) for member in value)
    members = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    return 64 + sum(_bytes(member, seen) for member in members.values())

"""Results kept between reruns, by a digest of everything that they depend on."""

import hashlib
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from fitscope.pages.state import jobs, memory

T = TypeVar("T")
_SMALL = {str, int, float, bool, type(None)}


@dataclass
class _Entry:
    value: Any
    size: int
    used: float = field(default_factory=time.monotonic)


@dataclass
class _Computation:
    job: jobs.Job | None
    finished: threading.Event = field(default_factory=threading.Event)


class Cache:
    """Drops the least recently used results, past a number of entries or of bytes. Errors are never kept."""

    def __init__(self, entries: int = 100, megabytes: int = 100) -> None:
        self._most_entries, self._most_bytes = entries, megabytes * 2**20
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._under_way: dict[str, _Computation] = {}
        self._size = 0
        self._lock = threading.Lock()
        memory.register(self)

    def get(self, key: str, compute: Callable[[], T], in_use: Container[str] = ()) -> T:
        """One caller computes, and the others wait for it. If it fails or is stopped, the next takes over.

        The keys `in_use` stay however large they are, or a page would drop what it needs again at once.
        """
        own = _Computation(jobs.current())
        while True:
            with self._lock:
                if entry := self._entries.get(key):
                    self._entries.move_to_end(key)
                    entry.used = time.monotonic()
                    found: T = entry.value
                    return found
                first = self._under_way.setdefault(key, own)
            if first is own:
                break
            if own.job:
                own.job.follow(first.job, first.finished)
            first.finished.wait()
        try:
            if own.job:
                own.job.begin_computing()
            value = compute()
            self._put(key, _Entry(value, _bytes(value)), in_use)
            return value
        finally:
            with self._lock:
                del self._under_way[key]
            own.finished.set()

    def release(self, before: float) -> bool:
        """Drop what was last used before this time. True if there was any."""
        with self._lock:
            old = [key for key, entry in self._entries.items() if entry.used < before]
            self._size -= sum(self._entries.pop(key).size for key in old)
        return bool(old)

    def _put(self, key: str, entry: _Entry, in_use: Container[str]) -> None:
        with self._lock:
            self._entries[key] = entry
            self._size += entry.size
            for old in list(self._entries):
                if len(self._entries) <= self._most_entries and self._size <= self._most_bytes:
                    break
                if old != key and old not in in_use:
                    self._size -= self._entries.pop(old).size


# For results on built-in data only. Those on a visitor's own data stay in that visitor's workspace.
SHARED = Cache(entries=2000, megabytes=250)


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


def _bytes(result: object) -> int:
    """Roughly the memory that a result takes."""
    total, seen, unseen = 0, set(), [result]
    while unseen:
        value = unseen.pop()
        if type(value) in _SMALL or id(value) in seen:
            total += 48
            continue
        seen.add(id(value))
        if isinstance(value, np.ndarray):
            total += value.nbytes
        elif isinstance(value, list | tuple):
            unseen += value
        elif isinstance(value, Mapping):
            unseen += value.values()
        elif isinstance(value, bytes):
            total += len(value)
        elif isinstance(value, pd.DataFrame):
            total += 16 * value.size
        else:
            unseen += getattr(value, "__dict__", {}).values()
    return total

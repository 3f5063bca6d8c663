"""A bound on the memory of the whole server. Whatever can be computed again is given back."""

import ctypes
import gc
import os
import platform
import threading
import time
from collections.abc import Collection
from functools import cache
from typing import Generic, Protocol, TypeVar
from weakref import WeakSet

import psutil
import pyarrow

from fitscope.pages.state.turns import QUEUE, Ticket

T = TypeVar("T")
LIMIT_BYTES = int(os.environ.get("FITSCOPE_MEMORY_MB", "2000")) * 2**20
IDLE_SECONDS = 600
# Past the limit, results go in this order of idle time until the server is within it again.
IDLE_SECONDS_WHEN_SHORT = (120, 20, 3)
SECONDS_BETWEEN_CHECKS = 0.5
GROWTH_BYTES = 50 * 2**20


class Holder(Protocol):
    def release(self, before: float) -> bool:
        """Drop what was last used before this time. True if there was any."""


_holders: WeakSet[Holder] = WeakSet()
_lock = threading.Lock()


class Held(Generic[T]):
    """A value that a session keeps between runs. It is None once its memory has been taken back.

    It counts as in use while a job with one of these `tickets` is under way, or that job would start anew.
    """

    def __init__(self, value: T, tickets: Collection[Ticket] = ()) -> None:
        self._value: T | None = value
        self._tickets = tickets
        self._used = time.monotonic()
        register(self)

    def get(self) -> T | None:
        self._used = time.monotonic()
        return self._value

    def release(self, before: float) -> bool:
        if any(ticket in QUEUE.tickets for ticket in self._tickets):
            return False
        used = max([self._used, *(ticket.heard for ticket in self._tickets)])
        is_dropped = self._value is not None and used < before
        if is_dropped:
            self._value = None
        return is_dropped


def register(holder: Holder) -> None:
    with _lock:
        _holders.add(holder)


def resident_bytes() -> int:
    return int(psutil.Process().memory_info().rss)


def release(idle_seconds: float) -> bool:
    """Drop every visitor's results that have not been used for this long. True if there were any."""
    with _lock:
        holders = list(_holders)
    before = time.monotonic() - idle_seconds
    return sum(holder.release(before) for holder in holders) > 0


def keep_within_limit() -> None:
    """Past the limit, drop the longest unused results. If that is too little, jobs go one at a time."""
    for idle_seconds in IDLE_SECONDS_WHEN_SHORT:
        if resident_bytes() > LIMIT_BYTES and release(idle_seconds):
            give_back()
    QUEUE.is_memory_short = resident_bytes() > LIMIT_BYTES


def give_back() -> None:
    """Return freed memory to the system. Arrow's allocator and glibc's would keep it for the next job."""
    gc.collect()
    pyarrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@cache
def start_watching() -> None:
    threading.Thread(target=_watch, name="memory", daemon=True).start()


def _watch() -> None:
    settled, next_release = resident_bytes(), 0.0
    while True:
        time.sleep(SECONDS_BETWEEN_CHECKS)
        keep_within_limit()
        is_due = time.monotonic() > next_release
        if is_due:
            next_release = time.monotonic() + 30
        has_grown = not QUEUE.tickets and resident_bytes() > settled + GROWTH_BYTES
        if (is_due and release(IDLE_SECONDS)) or has_grown:
            give_back()
            settled = resident_bytes()
        settled = min(settled, resident_bytes())

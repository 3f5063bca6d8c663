"""Work on several items at once, on the cores that nothing else in this process is using."""

import math
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial
from typing import Generic, TypeVar

from . import progress

Item = TypeVar("Item")
Result = TypeVar("Result")
CORES = min(os.cpu_count() or 1, 8)
SECONDS_BETWEEN_REPORTS = 0.05
CLOCK_TICK_SECONDS = 0.005

# The threads that are computing. Each occupies a core.
_busy: set[threading.Thread] = set()
_busy_lock = threading.Lock()


class _Clock(threading.local):
    """Each thread's CPU seconds when they were last `read`, and those that helpers have spent for it."""

    def __init__(self) -> None:
        self.own, self.read = 0.0, -math.inf
        self.helped = [0.0]


_clock = _Clock()


def map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`[function(item) for item in items]`, with a helper thread on each idle core.

    Items start in order, and the error raised is that of the first item that fails. Each item is an equal
    share of the progress. The listener is called only in this thread; if it waits or raises, the helpers
    wait or stop at their next report.
    """
    with computing():
        return _Map(function, list(items)).run()


def work_seconds() -> float:
    """A clock of this thread's CPU time and its helpers'. It stands still while they wait."""
    # Reading the CPU time is a call into the system, which a tight loop should not make at every report.
    if (now := time.perf_counter()) - _clock.read > CLOCK_TICK_SECONDS:
        _clock.own, _clock.read = time.thread_time(), now
    return _clock.own + _clock.helped[0]


@contextmanager
def computing(is_computing: bool = True) -> Iterator[None]:
    """Count this thread as occupying a core, or with False as leaving its core to others."""
    thread = threading.current_thread()
    was_computing = thread in _busy
    (_busy.add if is_computing else _busy.discard)(thread)
    try:
        yield
    finally:
        (_busy.add if was_computing else _busy.discard)(thread)


class _Unwanted(BaseException):
    """Ends an item whose result will not be used."""


class _Map(Generic[Item, Result]):
    def __init__(self, function: Callable[[Item], Result], items: list[Item]) -> None:
        self.function, self.items = function, items
        self.results: dict[int, Result] = {}
        self.fractions: dict[int, float] = {}  # of the items under way
        # Items from `end` on are not wanted, because of `error`.
        self.started, self.end = 0, len(items)
        self.error: BaseException | None = None
        self.caller, self.listener = threading.current_thread(), progress.listener()
        self.helpers: list[threading.Thread] = []
        self.helped_seconds = _clock.helped
        self.counted_seconds: dict[threading.Thread, float] = {}
        self.lock = threading.RLock()

    def run(self) -> list[Result]:
        try:
            self._work()
            for helper in self.helpers:
                while self.error is None and helper.is_alive():
                    with computing(False):
                        helper.join(SECONDS_BETWEEN_REPORTS)
                    self._tell_listener()
        except BaseException as error:
            self._fail(-1, error)
        for helper in self.helpers:
            helper.join()
        if self.error:
            raise self.error
        return [self.results[index] for index in range(len(self.items))]

    def _work(self) -> None:
        while (index := self._take()) is not None:
            try:
                with progress.listening(partial(self._report, index)):
                    result = self.function(self.items[index])
                with self.lock:
                    self.results[index] = result
                    self.fractions.pop(index, None)
                self._tell_listener()
            except BaseException as error:
                self._fail(index if isinstance(error, Exception | _Unwanted) else -1, error)

    def _take(self) -> int | None:
        """The next item's index, after starting helpers for those behind it."""
        is_helper = threading.current_thread() is not self.caller
        with self.lock, _busy_lock:
            if self.started >= self.end or (is_helper and len(_busy) > CORES):
                return None
            self.started += 1
            for _ in range(min(CORES - len(_busy), self.end - self.started)):
                helper = threading.Thread(target=copy_context().run, args=(self._help,), daemon=True)
                helper.start()
                _busy.add(helper)
                self.helpers.append(helper)
            return self.started - 1

    def _help(self) -> None:
        try:
            self._work()
            self._tell_listener()
        finally:
            _busy.discard(threading.current_thread())

    def _report(self, index: int, fraction: float) -> None:
        with self.lock:
            if index >= self.end:
                raise _Unwanted
            self.fractions[index] = fraction
        self._tell_listener()

    def _tell_listener(self) -> None:
        """The caller passes the progress on, and a helper adds its CPU time to the caller's clock."""
        thread = threading.current_thread()
        with self.lock:
            if thread is not self.caller:
                now = work_seconds()
                self.helped_seconds[0] += now - self.counted_seconds.get(thread, 0.0)
                self.counted_seconds[thread] = now
                return
            try:
                self.listener((len(self.results) + sum(self.fractions.values())) / len(self.items))
            except BaseException as error:
                self._fail(-1, error)
                raise

    def _fail(self, index: int, error: BaseException) -> None:
        with self.lock:
            if index < self.end:
                self.end, self.error = index, error

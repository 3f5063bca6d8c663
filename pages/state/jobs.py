"""A job is one run of a page. It takes turns with the others, and ends if its measured work is too long.

All of that happens where `core` reports progress, and where the cache lacks a result. Outside the app there
is no job, and nothing waits or is refused.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fitscope.core import parallel, progress
from fitscope.pages.state.turns import QUEUE, Ticket, Urgency

# These are CPU seconds, so a busy server refuses nothing that an idle one would do.
LONGEST_SECONDS = 120
SAMPLE_SECONDS = 30
REDRAWING_SECONDS = 0.15
# A loop is judged once it has run for some seconds and done some share: (seconds, share), either pair.
TRIALS = ((3, 0.02), (30, 0.001))
# Progress lags at first, while a fold's matrices are built. A loop is given this share for free.
HEAD_START = 0.05
CHECK_SECONDS = 0.01
POLL_SECONDS = 0.2

# Hears of the fraction done, or None while the job waits for its turn. It may raise to end the job.
Watcher = Callable[[float | None], None]


class Ended(BaseException):
    """The work was given up. It is no `Exception`, so that nothing takes it for a result and keeps it."""


class Postponed(Ended):
    """The work is to be done later."""


class Stopped(Ended):
    """The visitor does not want the work done."""


class TooSlow(Ended):
    """The work would take about this many CPU `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds

    def sample_size(self, rows: int) -> int:
        """A round number of rows that would be quick, if time grows at least as fast as the rows do."""
        sizes = (step * 10**power for power in range(5, 1, -1) for step in (5, 2, 1))
        return next((size for size in sizes if size <= rows * SAMPLE_SECONDS / self.seconds), 50)


class Job:
    def __init__(self, ticket: Ticket, watch: Watcher, is_stopped: bool) -> None:
        self.ticket, self.watch, self.is_stopped = ticket, watch, is_stopped
        self.has_picture = ticket.urgency == Urgency.BEHIND
        self.patience_ends = math.inf
        self.fraction = 0.0
        self._started = parallel.work_seconds() - ticket.work
        self._loop_start = ticket.work, 0.0  # the work and the fraction at which the current loop was met
        self._is_new_loop = False

    def hear(self, fraction: float) -> None:
        ticket = self.ticket
        # A small fall is only an inner loop that starts again, as when a fold goes on to predict.
        self._is_new_loop |= fraction < self.fraction / 3 or fraction == 1
        self.fraction = fraction
        if time.monotonic() - ticket.heard < CHECK_SECONDS and ticket.turn.is_set():
            return
        ticket.work = parallel.work_seconds() - self._started
        if self._is_new_loop:
            self._loop_start, self._is_new_loop = (ticket.work, fraction), False
        if (seconds := self._expected_seconds()) > LONGEST_SECONDS:
            raise TooSlow(seconds)
        if ticket.urgency == Urgency.REDRAWING and ticket.work > REDRAWING_SECONDS:
            self._queue_up()
        self.take_turn()

    def begin_computing(self) -> None:
        """Wait for a turn, before work that may be long."""
        self._queue_up()
        # Within a step of a longer loop, such as one student among many, that loop goes on.
        if progress.listener() == self.hear:
            self.fraction, self._is_new_loop = 0.0, True
        self.take_turn()

    def follow(self, leader: "Job | None", finished: threading.Event) -> None:
        """Wait until another thread has `finished` what this one needs, with its progress as our own."""
        self._queue_up()
        self.ticket.leader = leader.ticket if leader else None
        try:
            QUEUE.deal()
            self._wait_for(finished, lambda: leader.fraction if leader else None)
        finally:
            self.ticket.leader = None
        self.take_turn()

    def take_turn(self) -> None:
        self.ticket.heard = time.monotonic()
        QUEUE.deal()
        self._check_patience()
        self._wait_for(self.ticket.turn, lambda: None)
        self.ticket.heard = time.monotonic()
        self.watch(self.fraction)

    def _wait_for(self, event: threading.Event, fraction: Callable[[], float | None]) -> None:
        with parallel.computing(event.is_set()):
            while not event.wait(POLL_SECONDS):
                QUEUE.deal()
                self._check_patience()
                self.watch(fraction())

    def _expected_seconds(self) -> float:
        """The work so far, and the rest of the current loop at the pace that it has kept."""
        work, (work_before, fraction_before) = self.ticket.work, self._loop_start
        spent, done = work - work_before, self.fraction - fraction_before
        is_judged = any(spent >= seconds and done >= share for seconds, share in TRIALS)
        return work + spent / (done + HEAD_START) * (1 - self.fraction) if is_judged else work

    def _queue_up(self) -> None:
        self._check_patience()
        if self.is_stopped:
            raise Stopped
        self.ticket.urgency = Urgency.BEHIND if self.has_picture else Urgency.PICTURE

    def _check_patience(self) -> None:
        if self.patience_ends < math.inf and (time.monotonic() >= self.patience_ends or QUEUE.is_crowded):
            raise Postponed


class _Current(threading.local):
    job: Job | None = None


_current = _Current()


def current() -> Job | None:
    return _current.job


@contextmanager
def running(ticket: Ticket, watch: Watcher, *, is_stopped: bool = False) -> Iterator[Job]:
    """Do the enclosed work as a job. One that `is_stopped` may use the cache, but computes nothing."""
    job = _current.job = Job(ticket, watch, is_stopped)
    try:
        QUEUE.join(ticket)
        with parallel.computing(), progress.listening(job.hear):
            job.take_turn()
            yield job
    finally:
        _current.job = None
        QUEUE.leave(ticket)


@contextmanager
def patience(seconds: float) -> Iterator[None]:
    """The enclosed work raises `Postponed` once it has lasted this long, or if others wait for a turn."""
    job = current()
    assert job
    job.patience_ends = time.monotonic() + seconds
    try:
        yield
    finally:
        job.patience_ends = math.inf

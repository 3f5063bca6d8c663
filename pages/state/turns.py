"""Who may compute now. Python runs one thread at a time, so thirty at once would all finish last."""

import threading
import time
from dataclasses import dataclass, field
from enum import IntEnum

from fitscope.core import parallel

# A job gives way to newer ones each time that its work passes one of these CPU seconds.
LEVELS = (1, 8)
# Work that reports no progress cannot be paused. After this long it no longer keeps others waiting.
SILENT_SECONDS = 0.5


class Urgency(IntEnum):
    """What a run is doing, the most urgent first."""

    REDRAWING = 0  # it has found everything in the cache, and never waits
    PICTURE = 1  # its visitor has no picture yet
    BEHIND = 2  # the picture is on screen


@dataclass(eq=False)
class Ticket:
    """A job's place in the queue. `leader` is the job whose result it is waiting for."""

    urgency: Urgency
    arrived: float = field(default_factory=time.monotonic)
    heard: float = field(default_factory=time.monotonic)
    work: float = 0.0
    leader: "Ticket | None" = None
    turn: threading.Event = field(default_factory=threading.Event)


class Queue:
    """Gives a turn to as many tickets as there are cores: by urgency, then short jobs first, then in order.

    While memory is short only the job that has done most goes on, so that it ends and frees its arrays.
    """

    def __init__(self) -> None:
        self.tickets: set[Ticket] = set()
        self.is_memory_short = False
        self._lock = threading.Lock()

    def join(self, ticket: Ticket) -> None:
        with self._lock:
            self.tickets.add(ticket)
        self.deal()

    def leave(self, ticket: Ticket) -> None:
        ticket.heard = time.monotonic()
        with self._lock:
            self.tickets.discard(ticket)
        self.deal()

    @property
    def is_crowded(self) -> bool:
        """Whether more jobs want to compute than there are cores."""
        with self._lock:
            return sum(ticket.urgency != Urgency.REDRAWING for ticket in self.tickets) > parallel.CORES

    def deal(self) -> None:
        """Give out the turns anew. A job that loses its turn pauses at its next report of progress."""
        with self._lock:
            now, chosen = time.monotonic(), set[Ticket]()
            free = 1 if self.is_memory_short else parallel.CORES
            silent_seconds = SILENT_SECONDS * (20 if self.is_memory_short else 1)
            for ticket in sorted(self.tickets, key=self._rank):
                # A job that waits for another's result lends it its place.
                while ticket.leader in self.tickets:
                    ticket = ticket.leader
                if ticket in chosen or (free <= 0 and ticket.urgency != Urgency.REDRAWING):
                    continue
                chosen.add(ticket)
                if not ticket.turn.is_set():
                    ticket.heard = now
                    ticket.turn.set()
                if now - ticket.heard < silent_seconds:
                    free -= 1
            for ticket in self.tickets - chosen:
                ticket.turn.clear()

    def _rank(self, ticket: Ticket) -> tuple[float, ...]:
        if self.is_memory_short:
            return ticket.urgency != Urgency.REDRAWING, -ticket.work, ticket.arrived
        level = sum(ticket.work > seconds for seconds in LEVELS)
        return level, ticket.urgency, ticket.arrived


QUEUE = Queue()

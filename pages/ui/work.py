"""Long work: refuse what would take over a minute, and show the progress of the rest."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import streamlit as st
from fitscope.core import progress
from fitscope.core.errors import TooLargeError
from fitscope.core.prepare import Prepared
from streamlit.delta_generator import DeltaGenerator

LONGEST_SECONDS = 60
SAMPLE_SECONDS = 10
QUIET_SECONDS = 0.6

_slot: ContextVar[DeltaGenerator | None] = ContextVar("progress slot", default=None)


def reserve_progress_bar() -> None:
    """A fixed place, because an element that came and went would shift the live chart and remount it."""
    _slot.set(st.container(key="progress").empty())


@contextmanager
def progress_shown() -> Iterator[None]:
    """Show a bar once the work has taken a while. Each update lets Streamlit stop stale work."""
    slot = _slot.get()
    started = last = time.monotonic()

    def show(fraction: float) -> None:
        nonlocal last
        now = time.monotonic()
        if slot and now - started > QUIET_SECONDS and now - last > 0.2:
            last = now
            slot.progress(fraction, "Computing…")

    try:
        with progress.listening(show):
            yield
    finally:
        if slot and last > started:
            slot.empty()


def afford(data: Prepared, seconds: Callable[[int, int], float]) -> None:
    """Raise, with a quick sample size, if `seconds(training rows, test rows)` is over a minute."""
    train, test = len(data.train), len(data.test or ())
    needed = seconds(train, test)
    if needed <= LONGEST_SECONDS:
        return
    sizes = [step * 10**power for power in range(5, 1, -1) for step in (5, 2, 1)]
    shares = {size: size / (train + test) for size in sizes if size < train + test}
    costs = {size: seconds(max(2, int(train * share)), int(test * share)) for size, share in shares.items()}
    # Many classes cost time at any size, and a tiny sample would not win that back.
    quick = (
        size
        for size, cost in costs.items()
        if cost <= min(LONGEST_SECONDS, SAMPLE_SECONDS + 2 * min(costs.values()))
    )
    duration = f"{needed:.0f} seconds" if needed < 120 else f"{needed / 60:,.0f} minutes"
    raise TooLargeError(
        f"On {train + test:,} rows of {len(data.features)} features this would take about "
        f"{duration}. The limit is one minute, so it was not started.",
        next(quick, sizes[-1]),
    )

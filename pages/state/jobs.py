"""Refuse a job that would take over a minute."""

from collections.abc import Callable

from fitscope.core.errors import TooLargeError
from fitscope.core.prepare import Prepared

LONGEST_SECONDS = 60
SAMPLE_SECONDS = 10


def refuse_if_slow(data: Prepared, seconds: Callable[[int, int], float]) -> None:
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

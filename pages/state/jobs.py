"""Stop a job whose measured work shows that it would take over a minute."""

from collections.abc import Iterator
from contextlib import contextmanager

from fitscope.core import parallel, progress
from fitscope.core.errors import TooLargeError
from fitscope.core.prepare import Prepared

LONGEST_SECONDS = 60


@contextmanager
def limited(data: Prepared) -> Iterator[None]:
    """Raise, with a sample size, once the enclosed work has taken a minute of every core."""
    outer, start = progress.listener(), parallel.work_seconds()
    rows = len(data.train) + len(data.test or ())

    def check(fraction: float) -> None:
        if parallel.work_seconds() - start > LONGEST_SECONDS * parallel.CORES:
            raise TooLargeError(f"On {rows:,} rows this takes over a minute.", max(10, rows // 10))
        outer(fraction)

    with progress.listening(check):
        yield

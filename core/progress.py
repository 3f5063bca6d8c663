"""Long loops say how far they are; a caller may listen, and may raise to stop them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_listener: ContextVar[Callable[[float], None] | None] = ContextVar("progress", default=None)


def report(fraction: float) -> None:
    """Tell the listener, if any, that `fraction` of the current job is done."""
    if hear := _listener.get():
        hear(min(max(fraction, 0.0), 1.0))


def listener() -> Callable[[float], None]:
    """Whoever hears of the current job, for a caller that passes reports on."""
    return _listener.get() or (lambda fraction: None)


@contextmanager
def listening(hear: Callable[[float], None]) -> Iterator[None]:
    token = _listener.set(hear)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def step(index: int, count: int) -> Iterator[None]:
    """Count the enclosed work as step `index` of `count` equal steps."""
    outer = listener()
    with listening(lambda fraction: outer((index + fraction) / count)):
        yield
        report(1.0)

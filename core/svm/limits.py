"""What the SVM accepts, and how long it may take."""

import time
from numbers import Real

import numpy as np

from ..errors import InputError, TimeLimitError, TooLargeError
from ..inputs import Floats
from .kernels import Kernel, is_linear

MAX_KERNEL_ROWS = 20_000
MAX_CLASSES = 50
MAX_SECONDS = 30.0
# Alpha goes with 1 / spread^2 and is squared in turn, which float64 must still hold.
MAX_MAGNITUDE = 1e50


class Deadline:
    """The end of one call's time, counted in its own thread's CPU seconds so other work costs it none."""

    def __init__(self) -> None:
        self._end = time.thread_time() + MAX_SECONDS

    def remaining(self) -> float:
        """Seconds left; a `TimeLimitError` once there are none."""
        seconds = self._end - time.thread_time()
        if seconds <= 0:
            raise TimeLimitError(
                f"The SVM was not solved within {MAX_SECONDS:g} seconds. Try fewer rows, "
                "a smaller C or gamma, or standardised features."
            )
        return seconds


def check_setting(rows: int, c: float | None, kernel: Kernel | None) -> None:
    if c is not None and not (isinstance(c, Real) and 1 / MAX_MAGNITUDE <= c <= MAX_MAGNITUDE):
        raise InputError(
            f"C must be a positive number, from {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}, but it is {c}. "
            "Leave C out for the hard margin."
        )
    if kernel is not None and not isinstance(kernel, Kernel):
        raise InputError(f'kernel must be a Kernel, such as Kernel("rbf", gamma=1), but it is {kernel!r}.')
    if not is_linear(kernel) and rows > MAX_KERNEL_ROWS:
        raise TooLargeError(
            f"A kernel SVM takes at most {MAX_KERNEL_ROWS:,} rows, but there are {rows:,}. "
            "Use a sample of the rows, or the linear SVM.",
            MAX_KERNEL_ROWS,
        )


def check_spread(centred: Floats) -> None:
    spread = max(centred.max(), -centred.min())
    if not (spread == 0 or 1 / MAX_MAGNITUDE <= spread <= MAX_MAGNITUDE):
        size = f"{spread:.3g}" if np.isfinite(spread) else "more than 1e308"
        raise InputError(
            f"The SVM needs features that vary by between {1 / MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}, "
            f"but these vary by {size}. Standardise the features."
        )


def estimated_seconds(rows: int, features: int, kernel: Kernel | None) -> float:
    """A rough, slightly pessimistic cost of one two-class `fit` on two cores."""
    if is_linear(kernel):
        width = min(rows, features)
        return 0.01 + rows * features * (2e-7 + 4e-9 * width)
    return 0.01 + 5e-5 * rows + rows**2 * (1.2e-8 + 4e-10 * features)

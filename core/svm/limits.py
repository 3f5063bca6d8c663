"""What the SVM accepts, and how long it may take."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .. import parallel, progress
from ..errors import InputError, TimeLimitError, TooLargeError
from ..inputs import ColumnNames, Floats, Ints, Labels, as_labels, as_matrix, column_names, encode_classes
from .kernels import Kernel, is_linear, lengths, written_out_width

MAX_KERNEL_ROWS = 20_000
MAX_CLASSES = 50
MAX_SECONDS = 30.0
CVXPY_RANGE = 1e8  # cvxpy may run out of digits where C spread^2 is further from 1 than this factor
# Alpha goes with 1 / spread^2 and is squared in turn, which float64 must still hold.
MAX_MAGNITUDE = 1e50


@dataclass(frozen=True)
class TwoClasses:
    """Training rows. y is -1 for `classes[0]` and +1 for `classes[1]`; `numbers` index the caller's table."""

    x: Floats
    y: Floats
    classes: Labels
    numbers: Ints
    columns: ColumnNames


def two_classes(x: ArrayLike, y: ArrayLike) -> TwoClasses:
    points = as_matrix(x)
    classes, codes = encode_classes(as_labels(y, rows=len(points)))
    if len(classes) > 2:
        raise InputError(
            f"One SVM separates two classes, but y has {len(classes):,}. "
            "Choose two of them, or use svm.fit, which takes them one against one."
        )
    return TwoClasses(points, 2.0 * codes - 1, classes, np.arange(len(points)), column_names(x))


@contextmanager
def time_limit() -> Iterator[None]:
    """Raise from a report of progress once the work has taken MAX_SECONDS of CPU time.

    The progress passed on never falls, so a loop that cannot tell how far it is may report 0.
    """
    end, outer, done = parallel.work_seconds() + MAX_SECONDS, progress.listener(), 0.0

    def hear(fraction: float) -> None:
        nonlocal done
        if parallel.work_seconds() >= end:
            raise TimeLimitError(
                f"The SVM was not solved within {MAX_SECONDS:g} seconds. Try fewer rows, "
                "a smaller C or gamma, or standardised features."
            )
        outer(done := max(done, fraction))

    with progress.listening(hear):
        yield


def check_setting(rows: int, c: float | None, kernel: Kernel | None) -> None:
    is_number = isinstance(c, Real) and not isinstance(c, bool)
    if c is not None and not (is_number and 1 / MAX_MAGNITUDE <= c <= MAX_MAGNITUDE):
        raise InputError(
            f"C must be a positive number, from {1 / MAX_MAGNITUDE:g} to {MAX_MAGNITUDE:g}, but it is {c}. "
            "Leave C out for the hard margin."
        )
    if not is_linear(kernel) and rows > MAX_KERNEL_ROWS:
        raise TooLargeError(
            f"A kernel SVM takes at most {MAX_KERNEL_ROWS:,} rows, but there are {rows:,}. "
            "Use a sample of the rows, or the linear SVM.",
            MAX_KERNEL_ROWS,
        )


def small_enough_for_cvxpy(rows: int, features: int, kernel: Kernel | None) -> bool:
    """Whether cvxpy needs no more than about a second."""
    width = written_out_width(kernel, features)
    return rows <= 750 if width is None else rows <= 1000 and rows * min(rows, width) <= 250_000


def check_spread(centred: Floats) -> None:
    spread = max(centred.max(), -centred.min())
    if not (spread == 0 or 1 / MAX_MAGNITUDE <= spread <= MAX_MAGNITUDE):
        amount = f"{spread:.3g}" if np.isfinite(spread) else "more than 1e308"
        raise InputError(
            f"The SVM needs features that vary by between {1 / MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}, "
            f"but these vary by {amount}. Standardise the features."
        )


def check_kernel_values(kernel: Kernel, x: Floats) -> None:
    if kernel.name == "polynomial":
        check_spread(lengths(kernel, x))

"""Errors whose messages are plain text, fit to show on a page."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .reprs import Result


class InputError(ValueError):
    """The input breaks a rule. The message gives the rule and the actual numbers."""


class ReadError(InputError):
    """A file cannot be read as a table. If it is a workbook that opened, `sheets` has its sheets' names."""

    sheets: tuple[str, ...] = ()


class TooLargeError(InputError):
    """The job is past a limit on rows; a sample of `max_rows` rows would be accepted."""

    def __init__(self, message: str, max_rows: int) -> None:
        super().__init__(message)
        self.max_rows = max_rows

    def __reduce__(self) -> tuple[type, tuple[str, int]]:  # so that it can come back from another process
        return type(self), (str(self), self.max_rows)


class SolveError(InputError):
    """A solve ran out of time or failed its checks, so there is no answer to show."""


class TimeLimitError(SolveError):
    """A solve ran out of time. Another try may succeed, so this must never be kept as a result."""


@dataclass(frozen=True, repr=False, eq=False)
class Overlap(Result):
    """A point in both classes' convex hulls: each class's `rows`, mixed by its `weights`, give it."""

    point: NDArray[np.float64]
    rows: NDArray[np.intp]
    weights: NDArray[np.float64]


class NotSeparableError(InputError):
    """No hyperplane separates the classes. `overlap` is the proof, for the linear SVM."""

    def __init__(self, message: str, overlap: Overlap | None = None) -> None:
        super().__init__(message)
        self.overlap = overlap

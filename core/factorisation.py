"""What every least-squares fit shares: a QR factorisation by blocks of rows, and safe target units."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from .errors import InputError
from .inputs import Floats

# Below this, 1 - leverage has too few right digits to divide by.
SMALLEST_SLACK = 1e-6


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit in the processor's cache, each much taller than wide."""
    size = max(32_768 // columns, 8 * columns)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def triangularise(blocks: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """R and Q'T, where A = QR and `blocks` gives (rows of A, the same rows of T). Q is never stored.

    Householder reflections work through the columns in order, so the leading k x k corner of R and
    the first k rows of Q'T are those of A's first k columns: one factorisation serves every degree.
    """
    r = projected = None
    for a, t in blocks:
        if r is not None and projected is not None:
            a, t = np.concatenate([r.T, a.T], axis=1).T, np.concatenate([projected, t])
        size = min(a.shape)
        reflectors, factors, _ = lapack.dgeqrt(min(size, max(4, size // 8)), a)
        projected = lapack.dgemqrt(reflectors[:, :size], factors, t, trans="T")[0][:size]
        r = np.triu(reflectors[:size])
    return np.asarray(r), np.asarray(projected)


@dataclass(frozen=True)
class TargetUnits:
    """y = (centre + reduced) * 2^exponent with |reduced| < 2, so that sums of squares stay in range."""

    centre: float
    exponent: int

    @classmethod
    def of(cls, y: Floats) -> Self:
        exponent = int(np.frexp(np.abs(y).max())[1])
        scaled = np.ldexp(y, -exponent)
        # Measured from the first value, a constant y reduces to exact zeros.
        return cls(float(scaled[0] + (scaled - scaled[0]).sum() / len(y)), exponent)

    def reduce(self, y: Floats) -> Floats:
        return np.ldexp(y, -self.exponent) - self.centre

    def restore(self, reduced: Floats) -> Floats:
        return np.ldexp(reduced + self.centre, self.exponent)

    def restore_squared(self, squares: Floats) -> Floats:
        return np.ldexp(squares, 2 * self.exponent)


def overflow_as_inf(values: Floats) -> Floats:
    """From finite input, NaN can only come of an overflow (inf - inf or 0 * inf)."""
    return np.where(np.isnan(values), np.inf, values)


def as_test_rows(x_test: ArrayLike | None, y_test: ArrayLike | None) -> tuple[ArrayLike, ArrayLike] | None:
    if x_test is None and y_test is None:
        return None
    if x_test is None or y_test is None:
        raise InputError("x_test and y_test must both be given or both be None, but only one was given.")
    return x_test, y_test

"""What every least-squares fit shares: a QR factorisation by blocks of rows, and safe target units."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.linalg import blas, lapack

from .inputs import Bools, Floats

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
        r = reflectors[:size] * _upper_triangle(size, a.shape[1])
    return np.asarray(r), np.asarray(projected)


@lru_cache(maxsize=16)
def _upper_triangle(rows: int, columns: int) -> Bools:
    return ~np.tri(rows, columns, -1, dtype=bool)


def power_of_two_below(value: float) -> float:
    """Dividing by this is exact, and brings `value` to a size from 1 to 2."""
    return math.ldexp(0.5, math.frexp(value)[1])


@dataclass(frozen=True)
class TargetUnits:
    """y = (centre + reduced) * scale, where a power of two as `scale` keeps sums of squares in range."""

    centre: float
    scale: float

    @classmethod
    def of(cls, y: Floats) -> Self:
        scale = power_of_two_below(y.item(blas.idamax(y)))
        # A value of y itself, so that a constant y reduces to exact zeros.
        return cls(y.item(0) / scale, scale)

    def reduce(self, y: Floats) -> Floats:
        return y / self.scale - self.centre

    def restore(self, reduced: Floats) -> Floats:
        return (reduced + self.centre) * self.scale

    def restore_squared(self, squares: Floats) -> Floats:
        return squares * self.scale * self.scale


def overflow_as_inf(values: Floats) -> Floats:
    """From finite input, NaN can only come of an overflow (inf - inf or 0 * inf)."""
    return np.fmin(values, np.inf)

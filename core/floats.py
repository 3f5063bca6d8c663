"""Living with float64: what is only rounding, and how to keep sums of squares from overflowing."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import blas

from .inputs import Bools, Floats

EPSILON = math.ulp(1.0)
# Numbers this close, as a share of their size, agree in 15 digits.
ROUNDING = 8 * EPSILON


def same_to_rounding(a: Floats, b: Floats) -> Bools:
    """True for 0.3 and 0.1 + 0.2. Whole numbers below 2^53 are stored exactly, so they always differ."""
    gap, size = np.abs(a - b), np.abs(a)
    return (gap <= ROUNDING * size) & ((gap < 1) | (size > 2.0**53))


def power_of_two_below(value: float) -> float:
    """The largest power of two up to |value|. Dividing by it is exact."""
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
    """`values` with inf for NaN, which from finite input can only come of an overflow (inf - inf)."""
    return np.fmin(values, np.inf)

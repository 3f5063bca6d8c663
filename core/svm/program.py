"""The optimisation problem in the form that the solvers share.

With s_i = y_i alpha_i, the dual is: maximise <target, s> - 1/2 s'Ks over low <= s <= high, sum(s) = total.
For a whole SVM the target is y and the total is 0; a block of rows has the others folded into both.
At the optimum the residual, target - f, is <= 0 wherever s may still rise and >= 0 wherever it may fall.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import scipy

from ..inputs import Bools, Floats, Ints

EPSILON = float(np.finfo(np.float64).eps)


class Iterate(NamedTuple):
    """`weights` is w, or its coefficients over the rows for a kernel; f = <w, row> + bias."""

    signed: Floats
    weights: Floats
    bias: float
    residual: Floats


class Program(ABC):
    #: The proximal step beyond which `newton_goal` can no longer be computed.
    stiffest = np.inf
    #: Each row's length in feature space, and that of a typical row.
    lengths: Floats
    typical_length: float

    def __init__(self, target: Floats, low: Floats, high: Floats, total: float = 0.0) -> None:
        self.target, self.low, self.high, self.total = target, low, high, total

    @abstractmethod
    def newton_goal(self, point: Iterate, base: Floats, free: Ints, sigma: float) -> tuple[Iterate, float]:
        """The minimum if s = base, plus sigma * residual on the free rows; and |change in w|^2."""

    @abstractmethod
    def solve_face(self, point: Iterate, free: Ints) -> Iterate:
        """The optimum if the free rows lie exactly on the margin and the others keep their s."""

    @abstractmethod
    def squared_norm(self, point: Iterate) -> float:
        """|w|^2."""

    @abstractmethod
    def rounding(self, point: Iterate) -> Floats:
        """How far float64 may be off in each row's residual."""

    def refreshed(self, point: Iterate) -> Iterate:
        """`point` without the error that its residual has gathered from step to step."""
        return point

    def is_free(self, signed: Floats) -> Bools:
        return (self.low < signed) & (signed < self.high)

    def clip(self, signed: Floats) -> Floats:
        return np.minimum(np.maximum(signed, self.low), self.high)

    def relief(self, point: Iterate) -> float:
        """The range of f, up to 1. A small C leaves f nearly flat, which calls for finer tolerances."""
        values = self.target - point.residual
        return min(1.0, float(values.max() - values.min()))

    def tolerance(self, point: Iterate) -> Floats:
        """Residuals below this count as 0."""
        return 1e-10 * self.relief(point) + np.minimum(self.rounding(point), 2e-7)

    def violation(self, point: Iterate) -> Floats:
        """How far each row's residual is on the side that its s forbids."""
        rise, fall = point.signed < self.high, point.signed > self.low
        return np.maximum(point.residual * rise, -point.residual * fall)

    def snap(self, signed: Floats) -> Floats:
        """Put on its bound every s that is off it only by rounding. On a far row, even a tiny s counts."""
        free = self.is_free(signed)
        size, far = np.abs(signed), 30 * self.typical_length
        reach = 1e-12 * size[free].max(initial=0) + 2 * EPSILON * size.sum()
        reach += min(1e-10 * size.max(), 100 * EPSILON / self.typical_length**2)  # too little to move f
        rows = ((signed != self.low) & (signed != self.high)).nonzero()[0]
        reach, snapped = reach * far / np.maximum(self.lengths[rows], far), signed.copy()
        for bound in (self.low[rows], self.high[rows]):
            close = np.abs(signed[rows] - bound) <= reach
            snapped[rows[close]] = bound[close]
        return snapped


def solve_factored(lower: Floats, side: Floats) -> Floats:
    """Solve L L' v = side.

    NumPy and SciPy each have a pool of BLAS threads, and alternating between the two is ten times slower
    than either. So NumPy factorises, and SciPy does only this, which uses no threads.
    """
    substitute = scipy.linalg.blas.dtrsv
    return substitute(lower.T, substitute(lower.T, side, trans=1))


def box(signs: Floats, upper: Floats | float) -> tuple[Floats, Floats]:
    """The bounds on s = y alpha that say 0 <= alpha <= upper."""
    return np.where(signs > 0, 0.0, -upper), np.where(signs > 0, upper, 0.0)


def centred(point: Iterate, low: Floats, high: Floats) -> Iterate:
    """`point` with b in the middle of its range."""
    shift = sum(bias_shifts(point.signed, point.residual, low, high)) / 2
    if not np.isfinite(shift):  # a solve that failed, which its check will report
        return point
    return point._replace(bias=point.bias + shift, residual=point.residual - shift)


def bias_shifts(signed: Floats, residual: Floats, low: Floats, high: Floats) -> tuple[float, float]:
    """The least and the most that may be added to b; they meet if any row is free."""
    least = residual[signed < high].max(initial=-np.inf)
    return float(least), float(residual[signed > low].min(initial=np.inf))

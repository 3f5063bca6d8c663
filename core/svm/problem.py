"""The dual in terms of s_i = y_i alpha_i, called `signed`, which treats both classes alike.

Maximise y's - 1/2 s'Ks, subject to low <= s <= high and sum(s) = 0. A row is free if its s is strictly
between its bounds. At the optimum the residual y - f(x) is <= 0 where s may rise and >= 0 where it may fall.
"""

from typing import NamedTuple

import numpy as np

from ..floats import EPSILON
from ..inputs import Bools, Floats, Ints

HOPELESS_ROUNDING = 1e-4  # with this much in f, no answer could pass the KKT check


class Estimate(NamedTuple):
    """Values for all the unknowns. Over a kernel matrix, `w` holds w's coefficient for each row."""

    signed: Floats
    w: Floats
    b: float
    residual: Floats


class Problem:
    """The bounds and tolerances. `lengths` are the rows' lengths in feature space."""

    y: Floats
    low: Floats
    high: Floats
    lengths: Floats
    typical_length: float

    def rounding(self, estimate: Estimate) -> Floats:
        """How far float64 may be off in each row's residual."""
        raise NotImplementedError

    def is_free(self, signed: Floats) -> Bools:
        return (self.low < signed) & (signed < self.high)

    def clip(self, signed: Floats) -> Floats:
        return np.minimum(np.maximum(signed, self.low), self.high)

    def range_of_f(self, estimate: Estimate) -> float:
        """max f - min f, up to 1. A small C leaves f nearly flat, which calls for finer tolerances."""
        values = self.y - estimate.residual
        return min(1.0, float(values.max() - values.min()))

    def tolerance(self, estimate: Estimate) -> Floats:
        """Residuals below this count as 0."""
        return 1e-10 * self.range_of_f(estimate) + np.minimum(self.rounding(estimate), 2e-7)

    def violation(self, estimate: Estimate) -> Floats:
        """How far each row's residual is on the side that its s forbids."""
        may_rise, may_fall = estimate.signed < self.high, estimate.signed > self.low
        return np.maximum(estimate.residual * may_rise, -estimate.residual * may_fall)

    def round_to_bounds(self, signed: Floats) -> Floats:
        """Put on its bound every s that is off it only by rounding. On a far row, even a tiny s counts."""
        alpha, far = np.abs(signed), 30 * self.typical_length
        error = 1e-12 * alpha[self.is_free(signed)].max(initial=0) + 2 * EPSILON * alpha.sum()
        error += min(1e-10 * alpha.max(), 100 * EPSILON / self.typical_length**2)  # too little to move f
        rows = ((signed != self.low) & (signed != self.high)).nonzero()[0]
        error, rounded = error * far / np.maximum(self.lengths[rows], far), signed.copy()
        for bound in (self.low[rows], self.high[rows]):
            close = np.abs(signed[rows] - bound) <= error
            rounded[rows[close]] = bound[close]
        return rounded


class LinearProblem(Problem):
    """The problem on centred points `x`, (rows, features), with each row's `upper` bound on alpha."""

    def __init__(self, x: Floats, y: Floats, upper: Floats) -> None:
        self.x, self.y, self.upper, self.magnitudes = x, y, upper, np.abs(x)
        self.low, self.high = bounds(y, upper)
        self.lengths = self.magnitudes @ np.ones(x.shape[1])
        sample = np.sort(self.magnitudes[:: 1 + len(x) // 64], axis=0)
        self.typical_squares = sample[len(sample) // 2] ** 2
        self.typical_length = float(np.sqrt(self.typical_squares.sum()) or self.lengths.max() or 1.0)

    def at(self, signed: Floats, w: Floats, b: float) -> Estimate:
        return Estimate(signed, w, b, self.y - b - self.x @ w)

    def rounding(self, estimate: Estimate) -> Floats:
        return 8 * EPSILON * (1 + abs(estimate.b) + self.magnitudes @ np.abs(estimate.w))

    def solve_free_rows(self, estimate: Estimate, free: Ints) -> Estimate:
        """Solve the linear system w'x_i + b = y_i on the free rows, w = sum s_i x_i and sum(s) = 0.

        The other rows keep their s. Of several solutions, this is the nearest to `estimate`.
        """
        signed, w = estimate.signed.copy(), estimate.w
        if len(free) == 0:
            return self.at(signed, w + self._error_in_w(signed, w), estimate.b)
        # Subtracting one free row's equation from the others takes b, and the sum of s, out of the system.
        nearest = self.lengths[free].argmin()
        first, others = free[nearest], np.delete(free, nearest)
        differences = self.x[others] - self.x[first]
        left, values, right = np.linalg.svd(differences, full_matrices=False)
        rank = np.count_nonzero(values > 1e-14 * values.max(initial=0))
        left, right = left[:, :rank] / values[:rank], right[:rank]
        for _ in range(2):  # the second pass removes the rounding of the first
            signed[first] -= signed.sum()
            if rank < len(w):
                error = self._error_in_w(signed, w)
                w = w + (error - (right @ error) @ right)
            w = w + ((self.y[others] - self.y[first] - differences @ w) @ left) @ right
            correction = left @ (right @ (w - signed @ self.x))
            signed[others] += correction
            signed[first] -= correction.sum()
        return self.at(signed, w, self.y[first] - self.x[first] @ w)

    def _error_in_w(self, signed: Floats, w: Floats) -> Floats:
        """sum s_i x_i - w, or 0 if that is all rounding: under a huge C the sum cancels, and w is closer."""
        error = signed @ self.x - w
        return error * (np.abs(error) > 8 * EPSILON * (np.abs(signed) @ self.magnitudes)).any()


def bounds(y: Floats, upper: Floats | float) -> tuple[Floats, Floats]:
    """The bounds on s = y alpha that say 0 <= alpha <= upper."""
    return np.where(y > 0, 0.0, -upper), np.where(y > 0, upper, 0.0)


def b_shifts(signed: Floats, residual: Floats, low: Floats, high: Floats) -> tuple[float, float]:
    """The least and the most that may be added to b; they meet if any row is free."""
    least = residual[signed < high].max(initial=-np.inf)
    return float(least), float(residual[signed > low].min(initial=np.inf))

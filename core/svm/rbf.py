"""exp(-gamma |a - b|^2) in compiled loops, each of which the processor runs on several values at once."""

import math

import numpy as np

from ..compiled import compiled
from ..inputs import Floats

TILE = 512  # this many rows stay in the processor's cache
# exp(-200) is nothing beside 1, and smaller values lead to slow subnormal arithmetic.
LEAST_EXPONENT = -200.0
TAYLOR = tuple((1 / math.factorial(power), 1 / math.factorial(power + 1)) for power in range(12, -1, -2))
# ln 2 in two parts, the first so short that its whole multiples are exact.
LN2, LN2_REST = 0.6931471803691238, 1.9082149292705877e-10


@compiled
def gram(gamma: float, a: Floats, b: Floats, out: Floats) -> None:
    """Set out_ij to k(a_i, b_j)."""
    for left in range(0, len(b), TILE):
        columns = _transposed(b[left : left + TILE])
        for i in range(len(a)):
            _row(gamma, a[i], columns, out[i, left : left + TILE])


@compiled
def add_weighted_sum(gamma: float, x: Floats, points: Floats, coefficients: Floats, sums: Floats) -> None:
    """Add sum_j coefficients_j k(x_i, points_j) to sums_i."""
    for top in range(0, len(x), TILE):
        columns, part = _transposed(x[top : top + TILE]), sums[top : top + TILE]
        values = np.empty(len(part))
        for j in range(len(points)):
            _row(gamma, points[j], columns, values)
            coefficient = coefficients[j]
            for i in range(len(part)):
                part[i] += coefficient * values[i]


@compiled
def _row(gamma: float, point: Floats, columns: Floats, out: Floats) -> None:
    """Set out_i to k(point, columns[:, i])."""
    for i in range(len(out)):
        out[i] = 0.0
    for feature in range(len(point)):
        coordinate = point[feature]
        for i in range(len(out)):
            out[i] += (columns[feature, i] - coordinate) ** 2
    for i in range(len(out)):
        out[i] = _exp(max(-gamma * out[i], LEAST_EXPONENT))


@compiled
def _exp(x: float) -> float:
    """e^x = 2^k e^r for |r| <= ln(2) / 2, right to the last digit. `math.exp` takes one value at a time."""
    k = np.rint(x * (1 / LN2))
    r, even, odd = x - k * LN2 - k * LN2_REST, 0.0, 0.0
    for of_even, of_odd in TAYLOR:
        even, odd = even * (r * r) + of_even, odd * (r * r) + of_odd
    return float((even + r * odd) * np.int64((np.int32(k) + 1023) << 52).view(np.float64))


@compiled
def _transposed(x: Floats) -> Floats:
    columns = np.empty((x.shape[1], len(x)))
    for i in range(len(x)):
        for feature in range(x.shape[1]):
            columns[feature, i] = x[i, feature]
    return columns

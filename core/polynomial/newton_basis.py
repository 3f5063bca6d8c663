"""Polynomial bases of the form w_0 = 1, w_(j+1)(x) = w_j(x) (x - node_j) / divisor_j."""

import math
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from scipy.linalg.blas import dscal, idamax

from ..equations import Decimals, decimals
from ..factorisation import power_of_two_below
from ..inputs import Floats

_SMALLEST_DIVISOR = 1e-308  # its reciprocal must be finite


@dataclass(frozen=True)
class NewtonBasis:
    """`nodes` and `divisors` apply to x / unit, a power of two that keeps every product in range."""

    unit: float
    nodes: Floats
    divisors: Floats

    @property
    def degree(self) -> int:
        return len(self.nodes)

    def at(self, x: Floats) -> Floats:
        """(degree + 1, len(x)): row j holds w_j."""
        values = np.empty((self.degree + 1, len(x)), dtype=x.dtype)
        values[0] = 1.0
        np.subtract(x / self.unit, self.nodes[:, None], out=values[1:])
        values[1:] /= self.divisors[:, None]
        previous = values[0]
        for row in values[1:]:
            row *= previous
            previous = row
        return values

    def powers(self, weights: Floats) -> Floats:
        """The coefficients of sum(weights_j w_j) in powers of x, highest first."""
        coefficients = weights[-1:]
        for j in reversed(range(self.degree)):
            coefficients = np.convolve(coefficients, [1.0, -self.nodes[j]]) / self.divisors[j]
            coefficients[-1] += weights[j]
        return np.ldexp(coefficients, -round(math.log2(self.unit)) * np.arange(self.degree, -1, -1))

    def in_powers(self, centre: Decimal, scale: Decimal) -> Decimals:
        """(degree + 1, degree + 1): column j holds w_j in powers of (x - centre) / scale, lowest first."""
        unit = Decimal(self.unit)
        matrix = np.full((self.degree + 1,) * 2, Decimal(0))
        matrix[0, 0] = Decimal(1)
        for j, (node, divisor) in enumerate(zip(decimals(self.nodes), decimals(self.divisors), strict=True)):
            factor = [(centre / unit - node) / divisor, scale / unit / divisor]
            matrix[: j + 2, j + 1] = np.convolve(matrix[: j + 1, j], factor)
        return matrix


def leja(x: Floats, training: int, max_degree: int) -> tuple[NewtonBasis, Floats]:
    """A basis suited to the first `training` values of x, and `basis.at(x)`.

    Each node is the training point where the previous polynomial is largest (Leja's order). Every w_j
    then peaks at 1 on the data and is 0 at the earlier nodes, which keeps the basis well conditioned
    however x is spread. No sums are involved, so offsets and outliers cost no digits. The basis ends
    early when the distinct values of x run out.
    """
    largest = idamax(x, training)
    unit = power_of_two_below(x.item(largest))
    scaled = x / unit
    values = np.empty((max_degree + 1, len(x)))
    previous = values[0]
    previous[:] = 1.0
    nodes, divisors = [], []
    for row in values[1:]:
        node = scaled.item(largest)
        np.subtract(scaled, node, row)
        row *= previous
        largest = idamax(row, training)
        peak = row.item(largest)
        if abs(peak) < _SMALLEST_DIVISOR:
            break
        previous = dscal(1 / peak, row)
        nodes.append(node)
        divisors.append(peak)
    return NewtonBasis(unit, np.array(nodes), np.array(divisors)), values[: len(nodes) + 1]


def unit_powers(x: Floats, training: int, degree: int) -> tuple[NewtonBasis, Floats]:
    """1, u, u^2, ..., where u runs from -1 to 1 over the training range; only 1 if that is a point."""
    low, high = x[:training].min() / 4, x[:training].max() / 4
    count = degree if high > low else 0
    basis = NewtonBasis(2.0, np.full(count, low + high), np.full(count, high - low))
    return basis, basis.at(x)

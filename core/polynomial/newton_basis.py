"""Newton's basis: phi_0 = 1 and phi_(j+1)(x) = phi_j(x) (x - node_j) / divisor_j.

It spans the same polynomials as 1, x, x^2, ... Those powers are nearly parallel on data such as years, and
a fit to them loses most of its digits. Products of differences lose none to an offset or an outlier.
"""

from dataclasses import dataclass
from decimal import Decimal

import numpy as np
from scipy.linalg.blas import idamax

from ..equations import Decimals, decimals
from ..floats import ROUNDING, power_of_two_below, same_to_rounding
from ..inputs import Floats

_SMALLEST_DIVISOR = 1e-307  # its reciprocal must be finite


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
        """(degree + 1, len(x)): row j holds phi_j."""
        phi = np.empty((self.degree + 1, len(x)))
        previous = phi[0]
        previous[:] = 1.0
        np.subtract(x / self.unit, self.nodes[:, None], out=phi[1:])
        phi[1:] /= self.divisors[:, None]
        for row in phi[1:]:
            previous = np.multiply(row, previous, out=row)
        return phi

    def in_powers(self, centre: Decimal, scale: Decimal) -> Decimals:
        """(degree + 1, degree + 1): column j holds phi_j in powers of (x - centre) / scale, lowest first."""
        start, slope = centre / Decimal(self.unit), scale / Decimal(self.unit)
        matrix = np.zeros((self.degree + 1,) * 2, dtype=object)
        matrix[0, 0] = Decimal(1)
        for j, (node, divisor) in enumerate(zip(decimals(self.nodes), decimals(self.divisors), strict=True)):
            matrix[: j + 2, j + 1] = np.convolve(
                matrix[: j + 1, j], [(start - node) / divisor, slope / divisor]
            )
        return matrix


def leja(x: Floats, max_degree: int) -> NewtonBasis:
    """A basis suited to the training values x.

    Each node is the training point where the previous polynomial is largest (Leja's order). Every phi_j
    then peaks between 1 and 2 on the data and is 0 at the earlier nodes, which keeps Phi well conditioned.
    The basis ends early when the distinct values of x run out.
    """
    largest = idamax(x)
    unit = power_of_two_below(x.item(largest))
    scaled = x / unit
    phi, factor = np.ones(len(x)), np.empty(len(x))
    node = scaled.item(largest)
    nodes, divisors = [], []
    for _ in range(max_degree):
        phi *= np.subtract(scaled, node, factor)
        largest = idamax(phi)
        peak = phi.item(largest)
        if abs(peak) < _SMALLEST_DIVISOR:
            break
        divisor = power_of_two_below(peak)
        phi *= 1 / divisor
        nodes.append(node)
        divisors.append(divisor)
        node = scaled.item(largest)
    degree, rounding = len(nodes), ROUNDING * abs(node)
    if any(abs(node - earlier) <= rounding for earlier in nodes):
        # Values that differ only by rounding count as one, so they may have run out sooner.
        is_node = same_to_rounding(np.array(nodes)[:, None] * unit, x)
        degree -= int(np.logical_or.accumulate(is_node).all(axis=1).sum())
    return NewtonBasis(unit, np.array(nodes[:degree]), np.array(divisors[:degree]))


def unit_powers(x: Floats, degree: int) -> NewtonBasis:
    """The ridge's basis 1, u, u^2, ..., where u runs from -1 to 1 over the training range."""
    low, high = x.min(), x.max()
    count = 0 if same_to_rounding(low, high) else degree
    return NewtonBasis(2.0, np.full(count, low / 4 + high / 4), np.full(count, high / 4 - low / 4))

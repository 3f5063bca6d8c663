"""The two forms of a decision function f(x): a plane in feature space, or a sum of kernels."""

from dataclasses import dataclass

import numpy as np

from ..inputs import Floats
from .duplicates import distinct_rows
from .kernels import Kernel, gram, monomials, weighted_sum

BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Plane:
    """f(x) = <weights, phi(x) - phi(centre)> + bias, with phi x itself or a polynomial's monomials.

    Keeping the centre apart saves the digits that w'x + b loses on data with a large offset.
    """

    polynomial: Kernel | None
    centre: Floats
    weights: Floats
    bias: float

    @property
    def features(self) -> int:
        return len(self.centre)

    @property
    def intercept(self) -> float:
        return float(self.values(np.zeros((1, self.features)))[0])

    def coordinates(self, x: Floats) -> Floats:
        return coordinates(x, self.centre, self.polynomial)

    def values(self, x: Floats) -> Floats:
        tops = range(0, len(x), BLOCK_ROWS)
        blocks = [self.coordinates(x[top : top + BLOCK_ROWS]) @ self.weights for top in tops]
        return np.concatenate(blocks) + self.bias

    def surface(self, xs: Floats, ys: Floats) -> Floats:
        if self.polynomial is not None:
            return _on_grid(self, xs, ys)
        across, up = (xs - self.centre[0]) * self.weights[0], (ys - self.centre[1]) * self.weights[1]
        return np.add.outer(up + self.bias, across)


@dataclass(frozen=True)
class Expansion:
    """f(x) = sum_j coefficients_j k(points_j, x) + intercept."""

    kernel: Kernel
    points: Floats
    coefficients: Floats
    intercept: float

    @property
    def features(self) -> int:
        return self.points.shape[1]

    def values(self, x: Floats) -> Floats:
        return weighted_sum(self.kernel, x, self.points, self.coefficients) + self.intercept

    def surface(self, xs: Floats, ys: Floats) -> Floats:
        if self.kernel.name != "rbf" or len(self.points) == 0:
            return _on_grid(self, xs, ys)
        # exp(-gamma (dx^2 + dy^2)) is a product of one factor per axis.
        across = gram(self.kernel, xs[:, None], self.points[:, :1])
        up = gram(self.kernel, ys[:, None], self.points[:, 1:])
        return (up * self.coefficients) @ across.T + self.intercept


def coordinates(x: Floats, centre: Floats, polynomial: Kernel | None) -> Floats:
    """phi(x) - phi(centre), column by column in memory, which is faster for few features."""
    if polynomial is not None:
        return monomials(polynomial, x, centre)
    with np.errstate(over="ignore"):
        return np.subtract(x, centre, order="F")


def expansion(kernel: Kernel, x: Floats, signed: Floats, intercept: float) -> Expansion:
    """One term per distinct support vector, so that a point with both labels cancels exactly."""
    support = np.flatnonzero(signed)
    first, inverse = distinct_rows(x[support])
    coefficients = np.bincount(inverse, signed[support]).astype(np.float64)
    used = np.abs(coefficients) > 1e-13 * np.bincount(inverse, np.abs(signed[support]))
    return Expansion(kernel, x[support[first[used]]], coefficients[used], intercept)


def _on_grid(function: Plane | Expansion, xs: Floats, ys: Floats) -> Floats:
    nodes = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
    return function.values(nodes).reshape(len(ys), len(xs))

"""The program over a dense kernel matrix, where every linear system has one equation per free row."""

import numpy as np
from scipy.linalg.lapack import dposv

from ..inputs import Floats, Ints
from .program import EPSILON, Iterate, Program


class KernelProgram(Program):
    def __init__(self, matrix: Floats, target: Floats, low: Floats, high: Floats, total: float = 0.0) -> None:
        super().__init__(target, low, high, total)
        self.matrix = matrix
        self.lengths = np.sqrt(matrix.diagonal())
        self.stiffest = 1e13 / (matrix.diagonal().max() or 1.0)
        self._last, self._last_product = np.zeros(len(target)), np.zeros(len(target))

    def at(self, signed: Floats, bias: float) -> Iterate:
        return Iterate(signed, signed, bias, self.target - bias - self._product(signed))

    def rounding(self, point: Iterate) -> Floats:
        return 8 * EPSILON * (1 + abs(point.bias) + self.lengths * (self.lengths @ np.abs(point.signed)))

    def newton_goal(self, point: Iterate, base: Floats, free: Ints, sigma: float) -> tuple[Iterate, float]:
        goal = self._relax(self.at(base, point.bias), free, sigma)
        moved = point.residual - goal.residual - (goal.bias - point.bias)
        return goal, max(float((goal.weights - point.weights) @ moved), 0.0)

    def solve_face(self, point: Iterate, free: Ints) -> Iterate:
        return self._relax(self.at(point.signed, point.bias), free, self.stiffest)

    def _relax(self, point: Iterate, free: Ints, sigma: float) -> Iterate:
        """Solve (K_FF + I / sigma) ds + db = residual_F, where ds brings the sum of s to the total."""
        if len(free) == 0:
            return point
        rows = self.matrix.take(free, axis=0)
        system = rows.take(free, axis=1)
        system.reshape(-1)[:: len(free) + 1] += 1 / sigma
        sides = np.ones((2, len(free)))
        sides[0] = point.residual[free]
        by_residual, by_bias = dposv(system.T, sides.T, lower=True, overwrite_a=True)[1].T
        shift = (by_residual.sum() + point.signed.sum() - self.total) / by_bias.sum()
        change = by_residual - shift * by_bias
        signed = point.signed.copy()
        signed[free] += change
        return Iterate(signed, signed, point.bias + shift, point.residual - shift - change @ rows)

    def _product(self, signed: Floats) -> Floats:
        """K s, as an update of the last product when few entries of s have changed."""
        changed = (signed != self._last).nonzero()[0]
        if 3 * len(changed) > len(signed):
            product = self.matrix @ signed
        else:
            product = self._last_product + (signed - self._last)[changed] @ self.matrix.take(changed, axis=0)
        self._last, self._last_product = signed, product
        return product

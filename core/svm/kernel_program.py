"""The program over a dense kernel matrix, where every linear system has one equation per free row."""

import numpy as np

from ..inputs import Floats, Ints
from .program import EPSILON, Iterate, Program, solve_factored


class KernelProgram(Program):
    def __init__(self, matrix: Floats, target: Floats, low: Floats, high: Floats, total: float = 0.0) -> None:
        super().__init__(target, low, high, total)
        self.matrix = matrix
        self.lengths = np.sqrt(matrix.diagonal())
        self.typical_length = float(np.sort(self.lengths)[len(target) // 2]) or 1.0
        self.stiffest = 1e15 / max(matrix.trace(), 100 * matrix.diagonal().max(), 1e-100)
        self._last, self._last_product = np.zeros(len(target)), np.zeros(len(target))

    def at(self, signed: Floats, bias: float) -> Iterate:
        return Iterate(signed, signed, bias, self.target - bias - self._product(signed))

    def squared_norm(self, point: Iterate) -> float:
        return float(point.weights @ (self.target - point.residual - point.bias))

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
        lower = np.asarray(np.linalg.cholesky(system.T), np.float64)
        by_residual = solve_factored(lower, point.residual[free])
        by_bias = solve_factored(lower, np.ones(len(free)))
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

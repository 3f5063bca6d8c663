"""The linear algebra of a Newton step, over features or over a kernel matrix.

`newton_step` gives the minimum if s is `base`, plus sigma * residual on the free rows; and |change in w|^2.
"""

from contextlib import suppress

import numpy as np
import scipy

from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..problem import Estimate, LinearProblem, Problem


class OverFeatures(LinearProblem):
    """Every linear system is features x features."""

    max_sigma, total = np.inf, 0.0

    def squared_norm(self, estimate: Estimate) -> float:
        return float(estimate.w @ estimate.w)

    def newton_step(self, start: Estimate, base: Floats, free: Ints, sigma: float) -> tuple[Estimate, float]:
        width = len(start.w)
        design = np.ones((len(free), width + 1))
        design[:, :width] = self.x.take(free, axis=0)
        descent = sigma * (start.residual[free] @ design)
        descent[:width] += base @ self.x - start.w
        descent[width] += base.sum()
        # Where 1 / sigma is lost in rounding, this damping keeps the error in sum s_i x_i from moving w.
        ridge = np.zeros(width + 1)
        ridge[:width] = 1 / sigma + 1e-14 * len(free) * self.typical_squares
        if len(free) == 0:
            ridge[width], descent[width] = 1, 0
        step = _solve_factored(_factor(design, ridge), descent / sigma)
        dw, db = step[:width], step[width]
        residual = start.residual - db - self.x @ dw
        signed = base.copy()
        signed[free] += sigma * residual[free]
        return Estimate(signed, start.w + dw, start.b + db, residual), float(dw @ dw)


class OverKernel(Problem):
    """Every linear system has one equation per free row.

    For a block of a larger problem, the other rows' part of f is taken out of `y`, and sum(s) is `total`.
    """

    def __init__(self, matrix: Floats, y: Floats, low: Floats, high: Floats, total: float = 0.0) -> None:
        self.matrix, self.y, self.low, self.high, self.total = matrix, y, low, high, total
        self.lengths = np.sqrt(matrix.diagonal())
        self.typical_length = float(np.sort(self.lengths)[len(y) // 2]) or 1.0
        # Beyond this, K + I / sigma has no Cholesky factor in float64.
        self.max_sigma = 1e15 / max(matrix.trace(), 100 * matrix.diagonal().max(), 1e-100)
        self._last, self._product = np.zeros(len(y)), np.zeros(len(y))

    def at(self, signed: Floats, b: float) -> Estimate:
        changed = (signed != self._last).nonzero()[0]
        if 3 * len(changed) > len(signed):
            self._product = self.matrix @ signed
        else:  # K s as an update of the last one
            self._product += (signed - self._last)[changed] @ self.matrix.take(changed, axis=0)
        self._last = signed
        return Estimate(signed, signed, b, self.y - b - self._product)

    def squared_norm(self, estimate: Estimate) -> float:
        return float(estimate.w @ (self.y - estimate.residual - estimate.b))

    def rounding(self, estimate: Estimate) -> Floats:
        return 8 * EPSILON * (1 + abs(estimate.b) + self.lengths * (self.lengths @ np.abs(estimate.signed)))

    def newton_step(self, start: Estimate, base: Floats, free: Ints, sigma: float) -> tuple[Estimate, float]:
        end = self.solve_free_rows(start._replace(signed=base), free, sigma)
        change_in_f = start.residual - end.residual - (end.b - start.b)
        return end, max(float((end.w - start.w) @ change_in_f), 0.0)

    def solve_free_rows(self, estimate: Estimate, free: Ints, sigma: float = np.inf) -> Estimate:
        """Solve (K + I / sigma) ds + db = residual on the free rows, where ds brings sum(s) to the total."""
        signed, _, b, residual = estimate = self.at(estimate.signed, estimate.b)
        if len(free) == 0:
            return estimate
        rows = self.matrix.take(free, axis=0)
        system = rows.take(free, axis=1)
        system.reshape(-1)[:: len(free) + 1] += 1 / min(sigma, self.max_sigma)
        lower = np.asarray(np.linalg.cholesky(system.T), np.float64)
        by_residual, by_b = _solve_factored(lower, residual[free]), _solve_factored(lower, np.ones(len(free)))
        db = (by_residual.sum() + signed.sum() - self.total) / by_b.sum()
        ds, signed = by_residual - db * by_b, signed.copy()
        signed[free] += ds
        return Estimate(signed, signed, b + db, residual - db - ds @ rows)


def _factor(design: Floats, ridge: Floats) -> Floats:
    """L with L L' = design'design + diag(ridge); by QR where forming the product loses too many digits."""
    product = design.T @ design
    product.reshape(-1)[:: len(ridge) + 1] += ridge
    with suppress(np.linalg.LinAlgError):
        lower = np.asarray(np.linalg.cholesky(product), np.float64)
        if (lower.diagonal() ** 2 > 1e-9 * product.diagonal()).all():
            return lower
    longest_first = np.argsort(-np.abs(design).max(axis=1))
    stacked = np.vstack([design[longest_first], np.diag(np.sqrt(ridge))])
    return np.asarray(np.linalg.qr(stacked, mode="r")).T


def _solve_factored(lower: Floats, right_side: Floats) -> Floats:
    """Solve L L' v = right_side.

    NumPy and SciPy each have a pool of BLAS threads, and alternating between the two is ten times slower
    than either. So NumPy factorises, and SciPy does only this, which uses no threads.
    """
    substitute = scipy.linalg.blas.dtrsv
    return substitute(lower.T, substitute(lower.T, right_side, trans=1))

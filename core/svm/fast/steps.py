"""The linear algebra of a Newton step.

`newton_step` gives the minimum if s is `base`, plus sigma * residual on the free rows; and |change in w|^2.
"""

from contextlib import suppress

import numpy as np
import scipy

from ...inputs import Floats, Ints
from ..problem import Estimate, LinearProblem


class OverFeatures(LinearProblem):
    """Every linear system is features x features."""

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

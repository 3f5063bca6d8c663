"""Every degree from one QR factorisation, and leave-one-out error without refitting: both for speed.

The fit of degree d uses only the first d + 1 columns of Phi, and so only the leading corner of R.
`phi` is stored transposed, (degrees, points), so that each degree's values lie together in memory.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from .. import progress, qr
from ..floats import EPSILON, TargetUnits
from ..inputs import Floats
from . import newton_basis

MAX_DEGREE = 30
# Residuals under this share of the spread of y are the solver's own rounding.
SOLVER_ERROR = 32 * EPSILON
# Multiplying by a corner of this sums rows cumulatively, faster than np.cumsum does.
_CUMULATIVE_SUM = np.tri(MAX_DEGREE + 1)


@dataclass(frozen=True)
class Fits:
    """The fits of all degrees to x and y. Row d of `weights` is that of degree d, in `basis` and `units`."""

    x: Floats
    y: Floats
    ridge: float
    basis: newton_basis.NewtonBasis
    units: TargetUnits
    weights: Floats
    r_inverse: Floats

    def predict(self, phi: Floats) -> Floats:
        """(degrees, points): each degree's predictions, in `units`."""
        if math.isfinite(blas.dasum(phi[-1])):
            return self.weights @ phi
        # A high power has overflowed. It must not spoil the degrees that do not use it.
        finite = np.isfinite(phi)
        return np.where((self.weights != 0) @ ~finite, np.inf, self.weights @ np.where(finite, phi, 0.0))


def solve(x: Floats, y: Floats, max_degree: int, ridge: float) -> tuple[Fits, Floats]:
    """The fits to y on the first len(y) values of x, and `phi` at all of x, whose rest are queries."""
    basis, phi = (newton_basis.unit_powers if ridge else newton_basis.leja)(x, len(y), max_degree)
    size, units = len(phi), TargetUnits.of(y)
    targets = units.reduce(y)
    r, projected = qr.factorise((phi[:, rows].T, targets[rows, None]) for rows in qr.row_blocks(len(y), size))
    if ridge:
        # The penalty is least squares too: one more row, with target 0, for each power but the constant.
        penalty = np.sqrt(ridge) * np.eye(size)[1:], np.zeros((size - 1, 1))
        r, projected = qr.factorise([(r, projected), penalty])
    # Degree d lowers the squared error by projected[d]^2. Once a degree fits exactly, the rest is rounding.
    rounding, gain = SOLVER_ERROR**2 * np.vecdot(targets, targets), 0.0
    for degree in range(size - 1, 0, -1):
        gain += projected.item(degree) ** 2
        if gain > rounding:
            break
        projected[degree] = 0.0
    r_inverse = lapack.dtrtri(r)[0]
    weights = _CUMULATIVE_SUM[:size, :size] @ (projected * r_inverse.T)
    return Fits(x[: len(y)], y, ridge, basis, units, weights, r_inverse), phi


def predictions(x: Floats, y: Floats, query: Floats, max_degree: int, ridge: float) -> Floats:
    """(max_degree + 1, queries): each degree's predictions, in y's own units."""
    fits, phi = solve(np.concatenate([x, query]), y, max_degree, ridge)
    return padded(fits.units.restore(fits.predict(phi[:, len(x) :])), max_degree)


def padded(by_degree: Floats, max_degree: int) -> Floats:
    """`by_degree` with its last row repeated for the degrees that the data do not determine."""
    return by_degree.take(np.arange(max_degree + 1), axis=0, mode="clip")


def training_errors(fits: Fits, phi: Floats) -> Floats:
    """(2, degrees): training and leave-one-out error. Leaving a row out divides its residual by 1 - h."""
    x, y, size = fits.x, fits.y, len(phi)
    targets = fits.units.reduce(y)
    sums = np.zeros((2, size))
    train, left_out = sums
    refit = np.zeros(len(x), dtype=bool)
    if fits.ridge:
        # Leaving out an end of the range changes u, and so the penalty.
        refit[[x.argmin(), x.argmax()]] = True
    for rows in qr.row_blocks(len(x), size):
        progress.report(rows.start / len(x))
        residuals = fits.weights @ phi[:, rows]
        residuals -= targets[rows]
        train += np.vecdot(residuals, residuals)
        q = fits.r_inverse.T @ phi[:, rows]
        leverage = _CUMULATIVE_SUM[:size, :size] @ np.square(q, out=q)
        refit[rows] |= leverage[-1] > qr.HIGH_LEVERAGE
        residuals /= np.subtract(1.0, leverage, out=leverage)
        if np.count_nonzero(refit[rows]):
            residuals[:, refit[rows]] = 0.0
        left_out += np.vecdot(residuals, residuals)
    for row in refit.nonzero()[0] if len(x) > 1 else ():
        progress.report(1.0)
        predicted = predictions(np.delete(x, row), np.delete(y, row), x[row : row + 1], size - 1, fits.ridge)
        left_out += np.square(fits.units.reduce(predicted[:, 0]) - targets[row])
    if not fits.ridge:
        np.minimum.accumulate(train, out=train)
    sums[sums <= SOLVER_ERROR**2 * np.vecdot(targets, targets)] = 0.0
    return fits.units.restore_squared(sums / len(x))

"""Every degree from one QR factorisation, and leave-one-out error without refitting: both for speed.

The fit of degree d uses only the first d + 1 columns of Phi, and so only the leading corner of R.
`loops` does the work on the rows, which the cores share.
"""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from .. import parallel, progress
from ..floats import EPSILON, TargetUnits
from ..inputs import Floats
from . import newton_basis

MAX_DEGREE = 30
# Residuals under this share of the spread of y are the solver's own rounding.
SOLVER_ERROR = 32 * EPSILON
ROWS_PER_PART = 20_000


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

    def predict(self, x: Floats) -> Floats:
        """(degrees, points): each degree's predictions, in `units`."""
        phi = self.basis.at(x)
        if np.isfinite(phi[-1]).all():
            return self.weights @ phi
        # A high power has overflowed. It must not spoil the degrees that do not use it.
        finite = np.isfinite(phi)
        return np.where((self.weights != 0) @ ~finite, np.inf, self.weights @ np.where(finite, phi, 0.0))


def solve(x: Floats, y: Floats, max_degree: int, ridge: float) -> Fits:
    from . import loops  # Numba is slow to import

    basis = (newton_basis.unit_powers if ridge else newton_basis.leja)(x, max_degree)
    size, units = basis.degree + 1, TargetUnits.of(y)
    u, targets = x / basis.unit, units.reduce(y)
    r, *others = parallel.map(
        lambda rows: loops.factorise(u[rows], targets[rows], basis.nodes, basis.divisors), _parts(len(x))
    )
    if ridge:
        # The penalty is least squares too: one more row, with target 0, for each power but the constant.
        others.append(np.sqrt(ridge) * np.eye(size, size + 1)[1:])
    for rows in others:
        loops.add_rows(r, rows)
    projected = r[:, -1]
    # Degree d lowers the squared error by projected[d]^2. Once a degree fits exactly, the rest is rounding.
    rounding, gain = _rounding(targets), 0.0
    for degree in range(size - 1, 0, -1):
        gain += projected.item(degree) ** 2
        if gain > rounding:
            break
        projected[degree] = 0.0
    r_inverse = lapack.dtrtri(r[:, :-1])[0]
    return Fits(x, y, ridge, basis, units, (projected * r_inverse).T.cumsum(axis=0), r_inverse)


def predictions(x: Floats, y: Floats, query: Floats, max_degree: int, ridge: float) -> Floats:
    """(max_degree + 1, queries): each degree's predictions, in y's own units."""
    fits = solve(x, y, max_degree, ridge)
    return padded(fits.units.restore(fits.predict(query)), max_degree)


def padded(by_degree: Floats, max_degree: int) -> Floats:
    """`by_degree` with its last row repeated for the degrees that the data do not determine."""
    return by_degree.take(np.arange(max_degree + 1), axis=0, mode="clip")


def training_errors(fits: Fits) -> Floats:
    """(2, degrees): training and leave-one-out error. Leaving a row out divides its residual by 1 - h."""
    from . import loops

    x, y, basis = fits.x, fits.y, fits.basis
    u, targets = x / basis.unit, fits.units.reduce(y)
    refit = np.zeros(len(x), dtype=bool)
    if fits.ridge:
        # Leaving out an end of the range changes u, and so the penalty.
        refit[[x.argmin(), x.argmax()]] = True
    model = basis.nodes, basis.divisors, fits.weights, fits.r_inverse

    def left_out_squares(row: int) -> Floats:
        predicted = predictions(np.delete(x, row), np.delete(y, row), x[[row]], basis.degree, fits.ridge)
        return np.square(fits.units.reduce(predicted[:, 0]) - targets[row])

    with progress.step(0, 2):
        parts = parallel.map(
            lambda rows: loops.squared_errors(u[rows], targets[rows], *model, refit[rows]), _parts(len(x))
        )
    train, left_out = sums = np.sum(parts, axis=0)
    if len(x) > 1 and refit.any():
        with progress.step(1, 2):
            left_out += sum(parallel.map(left_out_squares, np.flatnonzero(refit).tolist()))
    if not fits.ridge:
        np.minimum.accumulate(train, out=train)
    sums[sums <= _rounding(targets)] = 0.0
    return fits.units.restore_squared(sums / len(x))


def _rounding(targets: Floats) -> float:
    """The sum of squared residuals that the solver's own rounding may leave."""
    return SOLVER_ERROR**2 * np.einsum("n,n", targets, targets)  # BLAS would leave its threads spinning


def _parts(rows: int) -> list[slice]:
    """Runs of rows for the cores to share."""
    return [slice(start, start + ROWS_PER_PART) for start in range(0, rows, ROWS_PER_PART)]

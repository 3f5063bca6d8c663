"""Polynomial regression: the p(x) = w_0 + w_1 x + ... + w_d x^d with the least sum_n (y_n - p(x_n))^2.

Put the powers of the N values of x in the design matrix Phi. Then w solves the normal equations
Phi'Phi w = Phi'y, and with Phi = QR these become the triangular system R w = Q'y:

>>> x, y, d = np.array([0, 1, 2, 3]), np.array([1, 2, 5, 11]), 2
>>> phi = np.vander(x, d + 1)        # (N, d + 1), highest power first
>>> q, r = np.linalg.qr(phi)         # (N, d + 1) and (d + 1, d + 1)
>>> w = np.linalg.solve(r, q.T @ y)  # (d + 1,)
>>> np.allclose(w, fit(x, y, d).coefficients)
True

A ridge adds ridge * (a_1^2 + ... + a_d^2) to the error, where p = a_0 + a_1 u + ... and u is x mapped to
[-1, 1]. With m distinct values of x and no ridge, every degree above m - 1 gives the fit of degree m - 1.

`solver` takes those steps for all degrees at once, in the better-conditioned basis of `newton_basis`.
`coefficients` converts the result back to powers of x, and `equation` rounds it for printing.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from .. import progress
from ..curves import Curve
from ..equations import Rounded
from ..errors import InputError
from ..floats import overflow_as_inf
from ..inputs import ColumnNames, Floats, as_count, as_test_rows, as_vector, column_names, in_training_order
from ..qr import row_blocks
from ..reprs import Result
from . import coefficients, equation, solver
from .solver import MAX_DEGREE

SMALLEST_RIDGE = 1e-12


@dataclass(frozen=True, repr=False, eq=False)
class Polynomial(Result):
    """A fitted polynomial. `degree` is the one asked for; the data may determine only a lower one."""

    degree: int
    _fits: solver.Fits
    _columns: ColumnNames
    _shown = "degree coefficients ridge"

    @property
    def ridge(self) -> float:
        return self._fits.ridge

    @property
    def determined_degree(self) -> int:
        return self._fits.basis.degree

    @cached_property
    def coefficients(self) -> Floats:
        """(degree + 1,), highest power first. They are for reading: `predict` does not use them."""
        return np.append(np.zeros(self.degree - self.determined_degree), coefficients.of_powers(self._fits))

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        query, fits = _as_x(x, "x", self._columns), self._fits
        predictions = np.empty(len(query))
        for rows in row_blocks(len(query), self.determined_degree + 1):
            predictions[rows] = fits.predict(query[rows])[-1]
        return overflow_as_inf(fits.units.restore(predictions))

    def equation(self, x_train: ArrayLike) -> Rounded:
        """The coefficients to print, lowest power first, which give the fit over the range of `x_train`."""
        x = _as_x(x_train, "x_train", self._columns)
        return equation.of(self._fits, x, self.predict(x))


@np.errstate(all="ignore")
def fit(x: ArrayLike, y: ArrayLike, degree: int, *, ridge: float = 0.0) -> Polynomial:
    """The polynomial of at most `degree` with the least (penalised) squared error."""
    inputs, targets = _as_rows(x, y, "")
    degree = as_count(degree, "degree", 0, MAX_DEGREE)
    fits = solver.solve(inputs.copy(), targets.copy(), degree, _as_ridge(ridge))
    return Polynomial(degree, fits, column_names(x))


@np.errstate(all="ignore")
def prediction_path(
    x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, max_degree: int, *, ridge: float = 0.0
) -> Floats:
    """(max_degree + 1, queries): row d holds the predictions of the fit of degree d."""
    x, y = _as_rows(x_train, y_train, "_train")
    query = _as_x(x_query, "x_query", column_names(x_train))
    max_degree = as_count(max_degree, "max_degree", 0, MAX_DEGREE)
    return overflow_as_inf(solver.predictions(x, y, query, max_degree, _as_ridge(ridge)))


@np.errstate(all="ignore")
def error_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    max_degree: int,
    *,
    ridge: float = 0.0,
) -> Curve:
    """Mean squared errors for degrees 0..max_degree; inf where they overflow."""
    x, y = _as_rows(x_train, y_train, "_train")
    max_degree = as_count(max_degree, "max_degree", 0, MAX_DEGREE)
    test_rows = as_test_rows(x_test, y_test)
    query, actual = _as_rows(*test_rows, "_test", column_names(x_train)) if test_rows else (x[:0], y[:0])
    steps = 3 if test_rows else 2
    with progress.step(0, steps):
        fits = solver.solve(x, y, max_degree, _as_ridge(ridge))
    errors = np.zeros((3, len(fits.weights)))
    with progress.step(1, steps):
        errors[:2] = solver.training_errors(fits)
    for rows in row_blocks(len(query), len(fits.weights)):
        progress.report((2 + rows.stop / len(query)) / steps)
        residuals = fits.predict(query[rows])
        residuals -= fits.units.reduce(actual[rows])
        residuals *= fits.units.scale / math.sqrt(len(query))
        errors[2] += np.vecdot(residuals, residuals)
    train, leave_one_out, test = solver.padded(overflow_as_inf(errors).T, max_degree).T
    if len(x) == 1:
        leave_one_out[:] = np.nan
    return Curve(np.arange(max_degree + 1), train, test if test_rows else None, leave_one_out, "degree")


def warm_up() -> None:
    """Compile or load the loops now, so that no later call waits for them."""
    error_curve([0, 1, 2], [0, 1, 0], None, None, 1, ridge=1)


def _as_x(x: ArrayLike, name: str, columns: ColumnNames) -> Floats:
    return as_vector(in_training_order(x, columns, name), name)


def _as_rows(x: ArrayLike, y: ArrayLike, suffix: str, columns: ColumnNames = None) -> tuple[Floats, Floats]:
    inputs = _as_x(x, "x" + suffix, columns)
    return inputs, as_vector(y, "y" + suffix, rows=len(inputs))


def _as_ridge(ridge: float) -> float:
    if not isinstance(ridge, float | Real) or not (ridge == 0 or SMALLEST_RIDGE <= ridge < np.inf):
        raise InputError(f"ridge must be 0 or a finite number from {SMALLEST_RIDGE:g} up, but it is {ridge}.")
    return float(ridge)

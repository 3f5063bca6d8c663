"""Least-squares polynomials in one raw x. One factorisation gives every degree.

The fit minimises sum (y - p(x))^2 + ridge * (a_1^2 + ... + a_degree^2), where p = a_0 + a_1 u + ...
and u is x mapped to [-1, 1] by the training range. With d distinct values of x and no ridge, every
degree above d - 1 gives the fit of degree d - 1: the lowest-degree polynomial with the least error.
"""

from dataclasses import dataclass, field
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import lapack

from . import newton_basis, progress
from .curves import Curve
from .errors import InputError
from .factorisation import (
    SMALLEST_SLACK,
    TargetUnits,
    as_test_rows,
    overflow_as_inf,
    row_blocks,
    triangularise,
)
from .inputs import Floats, as_count, as_vector

MAX_DEGREE = 30
SMALLEST_RIDGE = 1e-12
_MOST_REFINED_ROWS = 10_000
# A mean squared error under this share of y's variance is the arithmetic's own rounding.
_ROUNDING = (32 * np.finfo(float).eps) ** 2


@dataclass(frozen=True)
class _Path:
    """Row k of `weights` is the fit of degree k, in `basis` and `units`. `whitener` is the inverse of R'."""

    basis: newton_basis.NewtonBasis
    units: TargetUnits
    weights: Floats
    whitener: Floats

    def predict(self, x: Floats) -> Floats:
        """(basis.degree + 1, len(x))."""
        values = self.basis.at(x)
        finite = np.isfinite(values)
        if finite.all():
            return self.units.restore(self.weights @ values)
        # An overflow in a high power must not spoil the degrees that do not use it.
        predictions = self.units.restore(self.weights @ np.where(finite, values, 0.0))
        return np.where((self.weights != 0) @ ~finite, np.inf, predictions)

    def up_to(self, max_degree: int, by_degree: Floats) -> Floats:
        """Repeat the last determined degree's entry for the degrees above it."""
        return by_degree[np.minimum(np.arange(max_degree + 1), self.basis.degree)]


@dataclass(frozen=True)
class Polynomial:
    """`coefficients` (degree + 1, highest power first) are for reading; `predict` does not use them."""

    coefficients: Floats
    degree: int
    determined_degree: int
    _path: _Path = field(repr=False)

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        query = as_vector(x, "x")
        blocks = row_blocks(len(query), self.degree + 1)
        return overflow_as_inf(
            np.concatenate([self._path.predict(query[rows])[-1].copy() for rows in blocks])
        )


@np.errstate(all="ignore")
def fit(x: ArrayLike, y: ArrayLike, degree: int, *, ridge: float = 0.0) -> Polynomial:
    """The polynomial of at most `degree` with the least (penalised) squared error."""
    x, y = _as_pairs(x, y, "x", "y")
    degree = as_count(degree, "degree", 0, MAX_DEGREE)
    path = _fit_path(x, y, degree, _as_ridge(ridge))
    weights = path.weights[-1].astype(np.longdouble)
    weights[0] += path.units.centre
    if not ridge and len(x) <= _MOST_REFINED_ROWS:
        # Powers of raw x cancel heavily. One correction in extended precision pays for that in advance.
        values = path.basis.at(x.astype(np.longdouble))
        gradient = values @ (np.ldexp(y, -path.units.exponent) - weights @ values)
        weights += (path.whitener.T @ (path.whitener @ gradient)) * (path.weights[-1] != 0)
    powers = overflow_as_inf(np.ldexp(path.basis.powers(weights), path.units.exponent).astype(float))
    coefficients = np.concatenate([np.zeros(degree - path.basis.degree), powers + 0.0])
    return Polynomial(coefficients, degree, path.basis.degree, path)


@np.errstate(all="ignore")
def prediction_path(
    x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, max_degree: int, *, ridge: float = 0.0
) -> Floats:
    """(max_degree + 1, queries): row k holds the predictions of the fit of degree k."""
    x, y = _as_pairs(x_train, y_train, "x_train", "y_train")
    max_degree = as_count(max_degree, "max_degree", 0, MAX_DEGREE)
    path = _fit_path(x, y, max_degree, _as_ridge(ridge))
    return overflow_as_inf(path.up_to(max_degree, path.predict(as_vector(x_query, "x_query"))))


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
    x, y = _as_pairs(x_train, y_train, "x_train", "y_train")
    max_degree = as_count(max_degree, "max_degree", 0, MAX_DEGREE)
    ridge = _as_ridge(ridge)
    test_rows = as_test_rows(x_test, y_test)
    path = _fit_path(x, y, max_degree, ridge)
    train, leave_one_out = _training_errors(path, x, y, ridge)
    test = None
    if test_rows:
        test = path.up_to(max_degree, _test_errors(path, *_as_pairs(*test_rows, "x_test", "y_test")))
    return Curve(
        np.arange(max_degree + 1), path.up_to(max_degree, train), test, path.up_to(max_degree, leave_one_out)
    )


def _fit_path(x: Floats, y: Floats, max_degree: int, ridge: float) -> _Path:
    basis = (newton_basis.unit_powers if ridge else newton_basis.leja)(x, max_degree)
    size = basis.degree + 1
    units = TargetUnits.of(y)
    reduced = units.reduce(y)
    r, projected = triangularise(
        (basis.at(x[rows]).T, reduced[rows, None]) for rows in row_blocks(len(x), size)
    )
    if ridge:
        # The penalty is least squares too: one more row, asking for 0, per power but the constant.
        penalty = np.sqrt(ridge) * np.eye(size)[1:], np.zeros((size - 1, 1))
        r, projected = triangularise([(r, projected), penalty])
    whitener = lapack.dtrtri(r)[0].T
    gains = projected[:, 0]
    # Once a degree fits exactly, what higher ones would add is rounding.
    gains[np.cumsum(gains[::-1] ** 2)[::-1] <= _ROUNDING * np.square(reduced).sum()] = 0.0
    return _Path(basis, units, np.cumsum(gains[:, None] * whitener, axis=0), whitener)


def _training_errors(path: _Path, x: Floats, y: Floats, ridge: float) -> tuple[Floats, Floats]:
    """Training and leave-one-out error. Leaving a row out divides its residual by 1 - leverage."""
    size, count = path.basis.degree + 1, len(x)
    reduced = path.units.reduce(y)
    running_sum = np.tri(size)
    train, left_out = np.zeros(size), np.zeros(size)
    # With a ridge, leaving out an end of the range changes u, and so the penalty.
    refit = np.zeros(count, dtype=bool)
    if ridge:
        refit[[x.argmin(), x.argmax()]] = True
    for rows in row_blocks(count, size):
        progress.report(rows.start / count)
        values = path.basis.at(x[rows])
        residuals = path.weights @ values
        residuals -= reduced[rows]
        train += np.einsum("ij,ij->i", residuals, residuals)
        slack = 1.0 - running_sum @ np.square(path.whitener @ values)
        refit[rows] |= slack[-1] < SMALLEST_SLACK
        residuals /= slack
        residuals[:, refit[rows]] = 0.0
        left_out += np.einsum("ij,ij->i", residuals, residuals)

    floor = _ROUNDING * train[0]
    if not ridge:
        train = np.minimum.accumulate(train)
    train[train <= floor] = 0.0
    if count == 1:
        return train, np.full(size, np.nan)
    for row in np.flatnonzero(refit):
        progress.report(1.0)
        rest = _fit_path(np.delete(x, row), np.delete(y, row), size - 1, ridge)
        predictions = rest.up_to(size - 1, rest.predict(x[row : row + 1])[:, 0])
        left_out += np.square(path.units.reduce(predictions) - reduced[row])
    left_out[left_out <= floor] = 0.0
    in_own_units = path.units.restore_squared
    return in_own_units(train / count), overflow_as_inf(in_own_units(left_out / count))


def _test_errors(path: _Path, x: Floats, y: Floats) -> Floats:
    errors = np.zeros(path.basis.degree + 1)
    for rows in row_blocks(len(x), len(errors)):
        residuals = path.predict(x[rows]) - y[rows]
        errors += np.einsum("ij,ij->i", residuals / len(x), residuals)
    return overflow_as_inf(errors)


def _as_pairs(x: ArrayLike, y: ArrayLike, x_name: str, y_name: str) -> tuple[Floats, Floats]:
    inputs = as_vector(x, x_name)
    return inputs, as_vector(y, y_name, rows=len(inputs))


def _as_ridge(ridge: float) -> float:
    if not isinstance(ridge, Real) or not (ridge == 0 or SMALLEST_RIDGE <= ridge < np.inf):
        raise InputError(f"ridge must be 0 or a finite number from {SMALLEST_RIDGE:g} up, but it is {ridge}.")
    return float(ridge)

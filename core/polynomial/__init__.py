"""Least-squares polynomials in one raw x. One factorisation gives every degree.

The fit minimises sum (y - p(x))^2 + ridge * (a_1^2 + ... + a_degree^2), where p = a_0 + a_1 u + ...
and u is x mapped to [-1, 1] by the training range. With d distinct values of x and no ridge, every
degree above d - 1 gives the fit of degree d - 1: the lowest-degree polynomial with the least error.
"""

import math
from dataclasses import dataclass, field
from decimal import Decimal
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import blas, lapack

from .. import progress
from ..curves import Curve
from ..equations import Rounded, decimals
from ..errors import InputError
from ..factorisation import (
    SMALLEST_SLACK,
    TargetUnits,
    overflow_as_inf,
    row_blocks,
    triangularise,
)
from ..inputs import Floats, as_count, as_test_rows, as_vector
from . import equation, newton_basis

MAX_DEGREE = 30
SMALLEST_RIDGE = 1e-12
_MOST_REFINED_ROWS = 10_000
_RUNNING_SUM = np.tri(MAX_DEGREE + 1)
# A mean squared error under this share of y's squared spread is the arithmetic's own rounding.
_ROUNDING = (32 * np.finfo(float).eps) ** 2


@dataclass(frozen=True)
class _Path:
    """Row k of `weights` is the fit of degree k, in `basis` and `units`. `whitener` is the inverse of R'."""

    basis: newton_basis.NewtonBasis
    units: TargetUnits
    weights: Floats
    whitener: Floats

    def combine(self, values: Floats) -> Floats:
        """Each degree's predictions in reduced units, from the basis's `values` at some points."""
        # An overflow carries on to the last row. It must not spoil the degrees that do not reach it.
        if math.isfinite(blas.dasum(values[-1])):
            return self.weights @ values
        finite = np.isfinite(values)
        predictions = self.weights @ np.where(finite, values, 0.0)
        return np.where((self.weights != 0) @ ~finite, np.inf, predictions)

    def up_to(self, max_degree: int, by_degree: Floats) -> Floats:
        """Repeat the last determined degree's entry for the degrees above it."""
        return by_degree.take(np.arange(max_degree + 1), axis=0, mode="clip")


@dataclass(frozen=True)
class Polynomial:
    """`coefficients` (degree + 1, highest power first) are for reading; `predict` does not use them."""

    coefficients: Floats
    degree: int
    determined_degree: int
    _path: _Path = field(repr=False)
    _y_range: Floats = field(repr=False)

    @np.errstate(all="ignore")
    def predict(self, x: ArrayLike) -> Floats:
        query = as_vector(x, "x")
        predictions = np.empty(len(query))
        for rows in row_blocks(len(query), self.determined_degree + 1):
            predictions[rows] = self._path.combine(self._path.basis.at(query[rows]))[-1]
        return overflow_as_inf(self._path.units.restore(predictions))

    @np.errstate(all="ignore")
    def equation(self, x_train: ArrayLike) -> Rounded:
        """The coefficients to print, lowest power first, which give the fit over the range of `x_train`."""
        x, path = as_vector(x_train, "x_train"), self._path
        weights = decimals(path.weights[-1]) * Decimal(path.units.scale)
        weights[0] += Decimal(path.units.centre * path.units.scale)
        return equation.of(path.basis, weights, path.whitener.T, x, self.predict(x), self._y_range)


@np.errstate(all="ignore")
def fit(x: ArrayLike, y: ArrayLike, degree: int, *, ridge: float = 0.0) -> Polynomial:
    """The polynomial of at most `degree` with the least (penalised) squared error."""
    x, y = _as_pairs(x, y, "x", "y")
    degree = as_count(degree, "degree", 0, MAX_DEGREE)
    path, _ = _fit_path(x, y, degree, _as_ridge(ridge))
    weights = path.weights[-1].astype(np.longdouble)
    weights[0] += path.units.centre
    if not ridge and len(x) <= _MOST_REFINED_ROWS:
        # Powers of raw x cancel heavily. One correction in extended precision pays for that in advance.
        values = path.basis.at(x.astype(np.longdouble))
        gradient = values @ (y / path.units.scale - weights @ values)
        weights += (path.whitener.T @ (path.whitener @ gradient)) * (path.weights[-1] != 0)
    powers = overflow_as_inf((path.basis.powers(weights) * path.units.scale).astype(float))
    coefficients = np.concatenate([np.zeros(degree - path.basis.degree), powers + 0.0])
    return Polynomial(coefficients, degree, path.basis.degree, path, np.array([y.min(), y.max()]))


@np.errstate(all="ignore")
def prediction_path(
    x_train: ArrayLike, y_train: ArrayLike, x_query: ArrayLike, max_degree: int, *, ridge: float = 0.0
) -> Floats:
    """(max_degree + 1, queries): row k holds the predictions of the fit of degree k."""
    x, y = _as_pairs(x_train, y_train, "x_train", "y_train")
    max_degree = as_count(max_degree, "max_degree", 0, MAX_DEGREE)
    path, values = _fit_path(
        np.concatenate([x, as_vector(x_query, "x_query")]), y, max_degree, _as_ridge(ridge)
    )
    return overflow_as_inf(path.up_to(max_degree, path.units.restore(path.combine(values[:, len(x) :]))))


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
    query, actual = _as_pairs(*test_rows, "x_test", "y_test") if test_rows else (x[:0], y[:0])
    path, values = _fit_path(np.concatenate([x, query]), y, max_degree, ridge)
    errors = np.zeros((3, path.basis.degree + 1))
    errors[:2] = _training_errors(path, values, x, y, ridge)
    for rows in row_blocks(len(query), len(values)):
        residuals = path.combine(values[:, len(x) :][:, rows])
        residuals -= path.units.reduce(actual[rows])
        residuals *= path.units.scale / math.sqrt(len(query))
        errors[2] += np.vecdot(residuals, residuals)
    train, leave_one_out, test = path.up_to(max_degree, overflow_as_inf(errors).T).T
    if len(x) == 1:
        leave_one_out[:] = np.nan
    return Curve(np.arange(max_degree + 1), train, test if test_rows else None, leave_one_out)


def _fit_path(x: Floats, y: Floats, max_degree: int, ridge: float) -> tuple[_Path, Floats]:
    """The fits to y on the first len(y) values of x, and the basis at all of x."""
    basis, values = (newton_basis.unit_powers if ridge else newton_basis.leja)(x, len(y), max_degree)
    size = len(values)
    units = TargetUnits.of(y)
    reduced = units.reduce(y)
    r, projected = triangularise(
        (values[:, rows].T, reduced[rows, None]) for rows in row_blocks(len(y), size)
    )
    if ridge:
        # The penalty is least squares too: one more row, asking for 0, per power but the constant.
        penalty = np.sqrt(ridge) * np.eye(size)[1:], np.zeros((size - 1, 1))
        r, projected = triangularise([(r, projected), penalty])
    whitener = lapack.dtrtri(r)[0].T
    gains = projected[:, 0]
    # Once a degree fits exactly, what higher ones would add is rounding.
    floor, tail = _ROUNDING * np.vecdot(reduced, reduced), 0.0
    for degree in range(size - 1, 0, -1):
        tail += gains.item(degree) ** 2
        if tail > floor:
            break
        gains[degree] = 0.0
    return _Path(basis, units, _RUNNING_SUM[:size, :size] @ (projected * whitener), whitener), values


def _training_errors(path: _Path, values: Floats, x: Floats, y: Floats, ridge: float) -> Floats:
    """Training and leave-one-out error. Leaving a row out divides its residual by 1 - leverage."""
    size, count = len(values), len(x)
    reduced = path.units.reduce(y)
    sums = np.zeros((2, size))
    train, left_out = sums
    # With a ridge, leaving out an end of the range changes u, and so the penalty.
    refit = np.zeros(count, dtype=bool)
    if ridge:
        refit[[x.argmin(), x.argmax()]] = True
    for rows in row_blocks(count, size):
        progress.report(rows.start / count)
        residuals = path.weights @ values[:, rows]
        residuals -= reduced[rows]
        train += np.vecdot(residuals, residuals)
        whitened = path.whitener @ values[:, rows]
        whitened *= whitened
        slack = _RUNNING_SUM[:size, :size] @ whitened
        np.subtract(1.0, slack, slack)
        residuals /= slack
        refit[rows] |= slack[-1] < SMALLEST_SLACK
        if np.count_nonzero(refit[rows]):
            residuals[:, refit[rows]] = 0.0
        left_out += np.vecdot(residuals, residuals)
    for row in refit.nonzero()[0] if count > 1 else ():
        progress.report(1.0)
        rest, moved = _fit_path(np.append(np.delete(x, row), x[row]), np.delete(y, row), size - 1, ridge)
        predictions = rest.units.restore(rest.up_to(size - 1, rest.combine(moved[:, -1:])[:, 0]))
        left_out += np.square(path.units.reduce(predictions) - reduced[row])
    if not ridge:
        np.minimum.accumulate(train, out=train)
    sums[sums <= _ROUNDING * np.vecdot(reduced, reduced)] = 0.0
    return path.units.restore_squared(sums / count)


def _as_pairs(x: ArrayLike, y: ArrayLike, x_name: str, y_name: str) -> tuple[Floats, Floats]:
    inputs = as_vector(x, x_name)
    return inputs, as_vector(y, y_name, rows=len(inputs))


def _as_ridge(ridge: float) -> float:
    if not isinstance(ridge, float | Real) or not (ridge == 0 or SMALLEST_RIDGE <= ridge < np.inf):
        raise InputError(f"ridge must be 0 or a finite number from {SMALLEST_RIDGE:g} up, but it is {ridge}.")
    return float(ridge)

"""Distances between the numbers that the user wrote, and how far rounding may have moved them.

On paper 0.1 and 0.3 are equally far from 0.2, but in float64 they are not. So decimals are turned into whole
numbers where they can be, and each distance comes with an uncertainty that the tie rule allows for.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..floats import EPSILON
from ..inputs import Bools, Floats, Ints, as_count, as_matrix, check_choice, check_flag, column_names

# The p of the distance (sum_j |x_j - q_j|^p)^(1/p).
POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
METRICS = tuple(POWERS)
DIGITS = 15  # float64 tells apart all decimals of this many digits
MAX_DISTANCE = 1e308


class TrainingPoints:
    """The checked training rows `x`, and how distances to them are to be measured."""

    def __init__(self, x_train: ArrayLike, metric: str, scale: ArrayLike | None, exact_ties: bool) -> None:
        check_choice(metric, "metric", METRICS)
        check_flag(exact_ties, "exact_ties")
        self.x, self.columns = as_matrix(x_train, "x_train"), column_names(x_train)
        self.power, self.exact_ties = POWERS[metric], exact_ties
        self.scale = np.ones(self.x.shape[1]) if scale is None else self._checked_scale(scale)

    def checked_queries(self, x: ArrayLike, name: str) -> Floats:
        return as_matrix(x, name, features=self.x.shape[1], columns=self.columns)

    def checked_k(self, k: int, name: str, *, leave_one_out: bool) -> int:
        if not leave_one_out:
            return as_count(k, name, 1, len(self.x), "the number of training rows")
        if len(self.x) < 2:
            raise InputError("Leave-one-out needs at least 2 training rows, but there is 1.")
        return as_count(k, name, 1, len(self.x) - 1, "the training rows less the one left out")

    def _checked_scale(self, scale: ArrayLike) -> Floats:
        divisors, features = as_matrix(scale, "scale", columns=self.columns).ravel(), self.x.shape[1]
        if len(divisors) != features:
            raise InputError(
                f"scale must hold one value per feature ({features}), but it holds {len(divisors)}."
            )
        if divisors.min() <= 0:
            raise InputError(
                f"scale must be positive, but it is {divisors.min():g} for feature {divisors.argmin() + 1}."
            )
        return divisors


def norm(gaps: Floats, power: float, *, squares_fit: bool = False) -> Floats:
    """The length of non-negative `gaps` along their first axis."""
    if power == 1 or len(gaps) == 1:
        return gaps.sum(axis=0)
    if power == np.inf:
        return gaps.max(axis=0)
    if squares_fit:
        return np.sqrt(np.einsum("i...,i...->...", gaps, gaps))
    return np.hypot.reduce(gaps, axis=0)


class Distances:
    """Measures from queries to training rows. `train` is (features, rows), and `query` (features, queries).

    A feature of short decimals is held as whole numbers of its last place, so differences are exact at any
    offset. Any other value may be off by its own rounding, which `query_error` holds for each query.
    A difference over `unit` is in scaled units, and arithmetic adds a relative error of `rounding`.
    """

    def __init__(self, points: TrainingPoints, x_query: Floats) -> None:
        self.power, self.unit = points.power, points.scale[:, None]
        self.train = np.ascontiguousarray(points.x.T)
        self.query = self.train if x_query is points.x else np.ascontiguousarray(x_query.T)
        self.squares_fit = _squares_fit(self.train, self.query, self.unit)
        self.query_error = np.zeros(self.query.shape)
        self.rounding = 0.0
        if points.exact_ties:
            self._use_exact_decimals()
        self._by_row = np.ascontiguousarray(self.train.T)

    def measure(self, queries: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """Distances from `queries` to their `rows` (queries, candidates), and the uncertainty of each."""
        gaps = self._by_row.take(rows, axis=0).transpose(2, 0, 1)
        if len(gaps) < 20:  # NumPy is fastest when the innermost axis is a long one.
            gaps = np.ascontiguousarray(gaps)
        gaps -= self.query[:, queries, None]
        np.abs(gaps, out=gaps)
        gaps /= self.unit[:, :, None]
        distances = norm(gaps, self.power, squares_fit=self.squares_fit)
        uncertainty = distances * self.rounding
        query_error = self.query_error[:, queries, None]
        if not query_error.any():
            return distances, uncertainty
        # Only features that differ add uncertainty: equal floats were written alike.
        if self.power == 2 and self.squares_fit:
            return distances, uncertainty + np.einsum("iqr,iqr->qr", gaps, query_error) / (
                distances + (distances == 0)
            )
        gaps += query_error * (gaps > 0)
        return distances, uncertainty + (norm(gaps, self.power) - distances)

    def _use_exact_decimals(self) -> None:
        """Turn decimal features into whole numbers, and work out what rounding is left."""
        train, query, scale = self.train, self.query, self.unit
        low, high = train.min(axis=1, keepdims=True), train.max(axis=1, keepdims=True)
        digits = np.floor(np.log10(np.maximum(np.maximum(-low, high), 1e-8))) + 1
        shift = 10.0 ** np.maximum(DIGITS - digits, 0)  # at most 1e22, the last exact power of ten
        # Checking a few rows first rules out most features that are not decimal.
        decimal = np.flatnonzero(_as_whole_numbers(train[:, :16], shift)[1].all(axis=1))
        decimal = decimal[_as_whole_numbers(train[decimal], shift[decimal])[1].all(axis=1)]
        exact = np.zeros(query.shape, bool)
        self.unit = scale.copy()
        self.unit[decimal] *= _multiplier(shift[decimal])
        if len(decimal):
            self.train, self.query = train.copy(), query.copy()
            self.train[decimal], _ = _as_whole_numbers(train[decimal], shift[decimal])
            self.query[decimal], exact[decimal] = _as_whole_numbers(query[decimal], shift[decimal])
        scaled = bool((scale != 1).any())
        if scaled:
            # A range or standard deviation inherits the rounding of a large offset, so compute it again.
            for spread in (np.ptp, _deviation):
                learned = np.abs(spread(train, axis=1) - scale[:, 0]) <= 1e-11 * scale[:, 0]
                self.unit[learned, 0] = spread(self.train[learned], axis=1)
        inexact = ~exact & (low < high)  # a constant feature favours no row
        self.query_error = np.abs(self.query) * (inexact * EPSILON) / self.unit
        self.rounding = EPSILON * (len(train) / 2 + (3 if scaled else 1))


def _multiplier(shift: Floats) -> Floats:
    """`shift` divided by a power of two into (1/2, 1]. It makes decimals as exact, but cannot overflow."""
    return shift / 2 ** np.ceil(np.log2(shift))


def _as_whole_numbers(values: Floats, shift: Floats) -> tuple[Floats, Bools]:
    """`values * _multiplier(shift)`, and where that is exact: where `values * shift` is whole on paper."""
    with np.errstate(over="ignore"):
        whole = np.rint(values * shift)
    exact = (whole / shift == values) & (np.abs(whole) <= 2**53)
    multiplier = _multiplier(shift)
    return np.where(exact, whole * (multiplier / shift), values * multiplier), exact


def _deviation(values: Floats, axis: int) -> Floats:
    """The standard deviation, safe from overflow and from a large offset."""
    above = values - values.min(axis=axis, keepdims=True)
    span = above.max(axis=axis, keepdims=True)
    return (above / np.where(span > 0, span, 1.0)).std(axis=axis) * span.squeeze(axis)


def _squares_fit(train: Floats, query: Floats, scale: Floats) -> bool:
    """Whether scaled differences can be squared in float64. Refuses data whose distances overflow."""
    values = train if query is train else np.hstack([train, query])
    sizes = np.abs(values)
    with np.errstate(over="ignore"):
        spans = np.ptp(values, axis=1) / scale[:, 0]
        if not spans.sum() < MAX_DISTANCE:
            widest = values[spans.argmax()]
            raise InputError(
                f"Distances must stay below {MAX_DISTANCE:g}, but feature {spans.argmax() + 1} runs from "
                f"{widest.min():g} to {widest.max():g}. Divide it by a large number first."
            )
        return bool(spans.max() < 1e100 and not ((sizes < 1e-100 * scale) & (sizes > 0)).any())

"""Distances between the numbers that the user wrote, and how far rounding may have moved them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Bools, Floats, Ints, as_vector, check_choice

POWERS = {"euclidean": 2.0, "manhattan": 1.0, "chebyshev": np.inf}
METRICS = tuple(POWERS)
EPS = float(np.finfo(np.float64).eps)
DIGITS = 15  # float64 tells apart all decimals of this many digits
FARTHEST = 1e308


@dataclass(frozen=True)
class Ruler:
    """How the caller wants distance measured."""

    metric: str
    scale: ArrayLike | None
    exact_ties: bool


def norm(gaps: Floats, power: float, *, squares_fit: bool = False) -> Floats:
    """The length of non-negative `gaps` along their first axis."""
    if power == 1 or len(gaps) == 1:
        return gaps.sum(axis=0)
    if power == np.inf:
        return gaps.max(axis=0)
    if squares_fit:
        return np.sqrt(np.einsum("i...,i...->...", gaps, gaps))
    return np.hypot.reduce(gaps, axis=0)


class Space:
    """Training and query points, one per column: `train` is (features, rows), `query` (features, queries).

    A feature of short decimals is held as whole numbers of its last place, so differences are exact at
    any offset. Any other value may be off by its own rounding; `blur` holds that doubt for each query.
    Dividing a difference by `unit` gives scaled units, and arithmetic adds a relative error of `rounding`.
    """

    def __init__(self, ruler: Ruler, x_train: Floats, x_query: Floats) -> None:
        check_choice(ruler.metric, "metric", METRICS)
        self.power = POWERS[ruler.metric]
        self.train = np.ascontiguousarray(x_train.T)
        self.query = self.train if x_query is x_train else np.ascontiguousarray(x_query.T)
        self.unit = _checked_scale(ruler.scale, len(self.train))
        self.squares_fit = _squares_fit(self.train, self.query, self.unit)
        self.blur = np.zeros(self.query.shape)
        self.rounding = 0.0
        if ruler.exact_ties:
            self._read_as_written()
        self._by_row = np.ascontiguousarray(self.train.T)

    def measure(self, queries: Ints, rows: Ints) -> tuple[Floats, Floats]:
        """Distances from `queries` to their `rows` (queries, candidates), and the slack of each."""
        gaps = self._by_row.take(rows, axis=0).transpose(2, 0, 1)
        if len(gaps) < 20:  # NumPy is fastest when the innermost axis is a long one.
            gaps = np.ascontiguousarray(gaps)
        gaps -= self.query[:, queries, None]
        np.abs(gaps, out=gaps)
        gaps /= self.unit[:, :, None]
        distances = norm(gaps, self.power, squares_fit=self.squares_fit)
        slack = distances * self.rounding
        blur = self.blur[:, queries, None]
        if not blur.any():
            return distances, slack
        # Only features that differ add doubt: equal floats were written alike.
        if self.power == 2 and self.squares_fit:
            return distances, slack + np.einsum("iqr,iqr->qr", gaps, blur) / (distances + (distances == 0))
        gaps += blur * (gaps > 0)
        return distances, slack + (norm(gaps, self.power) - distances)

    def _read_as_written(self) -> None:
        train, query, scale = self.train, self.query, self.unit
        low, high = train.min(axis=1, keepdims=True), train.max(axis=1, keepdims=True)
        digits = np.floor(np.log10(np.maximum(np.maximum(-low, high), 1e-8))) + 1
        shift = 10.0 ** np.maximum(DIGITS - digits, 0)  # at most 1e22, the last exact power of ten
        # A glance at a few rows rules out most features that are not decimal.
        decimal = np.flatnonzero(_in_last_places(train[:, :16], shift)[1].all(axis=1))
        decimal = decimal[_in_last_places(train[decimal], shift[decimal])[1].all(axis=1)]
        exact = np.zeros(query.shape, bool)
        self.unit = scale.copy()
        self.unit[decimal] *= _stretch(shift[decimal])
        if len(decimal):
            self.train, self.query = train.copy(), query.copy()
            self.train[decimal], _ = _in_last_places(train[decimal], shift[decimal])
            self.query[decimal], exact[decimal] = _in_last_places(query[decimal], shift[decimal])
        scaled = bool((scale != 1).any())
        if scaled:
            # A range or standard deviation inherits the rounding of a large offset, so take it afresh.
            for spread in (np.ptp, _deviation):
                learned = np.abs(spread(train, axis=1) - scale[:, 0]) <= 1e-11 * scale[:, 0]
                self.unit[learned, 0] = spread(self.train[learned], axis=1)
        doubtful = ~exact & (low < high)  # a constant feature favours no row
        self.blur = np.abs(self.query) * (doubtful * EPS) / self.unit
        self.rounding = EPS * (len(train) / 2 + (3 if scaled else 1))


def _stretch(shift: Floats) -> Floats:
    """`shift` over the power of two that brings it into (1/2, 1]; that is exact, and avoids overflow."""
    return shift / 2 ** np.ceil(np.log2(shift))


def _in_last_places(values: Floats, shift: Floats) -> tuple[Floats, Bools]:
    """`values * _stretch(shift)`, and where that is exact because `values * shift` is whole on paper."""
    with np.errstate(over="ignore"):
        whole = np.rint(values * shift)
    exact = (whole / shift == values) & (np.abs(whole) <= 2**53)
    stretch = _stretch(shift)
    return np.where(exact, whole * (stretch / shift), values * stretch), exact


def _deviation(values: Floats, axis: int) -> Floats:
    above = values - values.min(axis=axis, keepdims=True)
    span = above.max(axis=axis, keepdims=True)
    return (above / np.where(span > 0, span, 1.0)).std(axis=axis) * span.squeeze(axis)


def _checked_scale(scale: ArrayLike | None, features: int) -> Floats:
    divisors = np.ones(features) if scale is None else as_vector(scale, "scale")
    if len(divisors) != features:
        raise InputError(f"scale must hold one value per feature ({features}), but it holds {len(divisors)}.")
    if divisors.min() <= 0:
        raise InputError(
            f"scale must be positive, but it is {divisors.min():g} for feature {divisors.argmin() + 1}."
        )
    return divisors[:, None]


def _squares_fit(train: Floats, query: Floats, scale: Floats) -> bool:
    """Whether scaled differences can be squared in float64. Refuses data whose distances overflow."""
    values = train if query is train else np.hstack([train, query])
    sizes = np.abs(values)
    with np.errstate(over="ignore"):
        spans = np.ptp(values, axis=1) / scale[:, 0]
        if not spans.sum() < FARTHEST:
            widest = values[spans.argmax()]
            raise InputError(
                f"Distances must stay below {FARTHEST:g}, but feature {spans.argmax() + 1} runs from "
                f"{widest.min():g} to {widest.max():g}. Divide it by a large number first."
            )
        return bool(spans.max() < 1e100 and not ((sizes < 1e-100 * scale) & (sizes > 0)).any())

"""How many digits a fit's coefficients need, so that its printed equation gives the fit.

A fit is f(x) = sum_t c_t term_t(x). Changing c_t by e moves f by at most e max|term_t(x)|, so a term that
is large on the training rows needs many digits. Coefficients are decimals, which can have as many as that.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .floats import EPSILON, same_to_rounding
from .inputs import Floats
from .reprs import Result

Decimals = NDArray[Any]
PRECISE = Context(prec=80)
# Rounding the coefficients moves the fit by at most this share of its spread.
TOLERANCE = Decimal("5e-5")
FULL_DIGITS = 15
# Terms this many times larger than the fit's spread cancel so heavily that they need over a dozen digits.
_MOST_CANCELLATION = Decimal("1e8")
_SMALLEST_TERM, _LARGEST_TERM = Decimal("1e-290"), Decimal("1e290")


@dataclass(frozen=True, repr=False, eq=False)
class Form(Result):
    """One way to write a fit: in powers of x, of (x - centre) / scale, or in Newton's products of those.

    `coefficients` is (terms, outputs). `sizes` and `noise` are (terms,): each term's largest absolute
    value on the training rows, and how far float64's rounding may have moved its coefficients.
    """

    kind: Literal["plain", "centred", "newton"]
    coefficients: Decimals
    sizes: Decimals
    noise: Decimals
    centres: Sequence[Decimal] = ()
    scale: Decimal = Decimal(1)
    _shown = "kind coefficients centres scale"


@dataclass(frozen=True, repr=False, eq=False)
class Rounded(Result):
    """The chosen form's coefficients, with as few digits as give the fit and in full. Noise is 0 in both."""

    form: Form
    short: Decimals
    full: Decimals
    _shown = "form short"


def decimals(values: ArrayLike) -> Decimals:
    """The exact values of floats."""
    return np.frompyfunc(Decimal, 1, 1)(np.asarray(values, dtype=float))


def round_centre(low: float, high: float) -> Decimal:
    """A number with few digits, near the middle of the range from `low` to `high`."""
    if same_to_rounding(np.array(low), np.array(high)):
        return Decimal(str(low))
    start, end = Decimal(low), Decimal(high)
    return round((start + end) / 2, 1 - (end - start).adjusted())


def spread_and_noise(x: Floats, y: Floats, fitted: Floats, solver_error: float) -> tuple[Decimal, Decimal]:
    """The range of the `fitted` values, or of y if they are flat; and how far rounding may have moved one.

    Rounding comes from storing y, from storing x, and from the solver, whose error is a share of y's range.
    """
    low, high = x.min(axis=0), x.max(axis=0)
    offset = np.max(np.abs(high) / (high - low), where=~same_to_rounding(low, high), initial=0.0)
    error = min(solver_error + EPSILON * offset, 1e-9)
    y_spread, spread = (Decimal(values.max()) - Decimal(values.min()) for values in (y, fitted))
    noise = Decimal(EPSILON * np.abs(y).max()) + y_spread * Decimal(error)
    return spread if spread > 10 * noise else y_spread, noise


def rounded(forms: Sequence[Form], spread: Decimal, noise: Decimal, fewest_digits: int) -> Rounded:
    """The first of `forms` that is fit to print, rounded. Failing that, the last if it cancels far less."""
    with localcontext(PRECISE):
        allowance = TOLERANCE * spread / len(forms[0].sizes) if spread else noise
        form = next((form for form in forms if _is_printable(form, spread, allowance)), None)
        if form is None:
            form = forms[0] if _largest_term(forms[0]) <= 100 * _largest_term(forms[-1]) else forms[-1]
        terms = form.coefficients, form.sizes[:, None], form.noise[:, None]
        short, full = np.vectorize(_round, otypes=[object, object])(*terms, allowance, fewest_digits)
        return Rounded(form, short, full)


def _largest_term(form: Form) -> Decimal:
    """The constant, which comes first, is left out: no choice of form makes a large y small."""
    return max((abs(form.coefficients[1:]) * form.sizes[1:, None]).flat, default=Decimal(0))


def _is_printable(form: Form, spread: Decimal, allowance: Decimal) -> bool:
    """Whether float64 can evaluate the form, and its noise can be left out without changing the fit."""
    magnitudes = abs(form.coefficients)
    needs_noise = (magnitudes <= form.noise[:, None]) & (magnitudes * form.sizes[:, None] > allowance)
    in_range = all(_SMALLEST_TERM < size < _LARGEST_TERM for size in form.sizes if size)
    return in_range and not needs_noise.any() and _largest_term(form) <= _MOST_CANCELLATION * spread


def _round(
    value: Decimal, size: Decimal, noise: Decimal, allowance: Decimal, digits: int
) -> tuple[Decimal, Decimal]:
    """`value` to `digits` digits, or as many more as keep its term within `allowance`; and in full."""
    if abs(value) <= noise and abs(value) * size <= allowance:
        return Decimal(0), Decimal(0)
    while abs((short := Context(prec=digits).normalize(value)) - value) * size > allowance:
        digits += 1
    if abs(short - value) <= noise:
        return short, short
    return short, Context(prec=max(digits, FULL_DIGITS)).normalize(value)

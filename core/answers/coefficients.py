"""Checking the coefficients of a polynomial, or of a linear regression on several features."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import linprog

from .. import least_squares, polynomial
from ..errors import InputError
from ..inputs import Floats, as_matrix, as_vector
from .column_names import plain_with_names
from .formulas import read_fit
from .parsing import numbers_in
from .remarks import past_remark
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import FROM_X_UP, leaves_order_open, orders

RELATIVE_ALLOWANCE = 1e-6
# A coefficient that moves the fit by less than this share of y is as good as zero.
NEGLIGIBLE = 1e-9

REVERSED = Slip(
    "reversed", "the coefficients are the other way round, with the constant in the first one's place"
)
FLIPPED = Slip("flipped_sign", "every sign is flipped")
NOT_UNIQUE = (
    "Some features repeat others, so the coefficients are not unique. Any that give the best fit pass."
)

# The numbers in the check's order, their tolerances, and a note on how they were read.
_Given = tuple[Floats, Floats, str]


def check_coefficients(text: str, x: ArrayLike, y: ArrayLike, *, features: Sequence[str] = ()) -> Verdict:
    """Highest power first, as many as the degree needs; with several features, w and then b.

    Named coefficients may come in any order, and may be named after `features`, the columns of x. The
    fit may also be written out, as in y = 5x^2 + 3x + 2.
    """
    inputs = as_matrix(x)
    text, names = plain_with_names(text, list(features) or [""] * inputs.shape[1])
    return past_remark(text, partial(_judged, inputs, as_vector(y, rows=len(inputs)), names))


def _judged(x: Floats, y: Floats, features: Sequence[str], text: str) -> Verdict:
    choices, is_order_open = _read(text, features)
    slips = [[replace(REVERSED, excusable=is_order_open)], [FLIPPED]]
    return judge([_reading(x, y, *choice) for choice in choices], slips)


def _read(text: str, features: Sequence[str]) -> tuple[list[_Given], bool]:
    """Each way to read the text, and whether it leaves open at which end the constant is."""
    one_feature = len(features) == 1
    if (terms := read_fit(text, features)) is not None:
        values, tolerances = terms[:, ::-1] if one_feature else np.roll(terms, -1, axis=1)
        return [(values, tolerances, "")], False
    numbers = numbers_in(text)
    choices = orders(numbers, constant=True, polynomial=one_feature, features=features)
    order, note = choices[-1]
    if note == FROM_X_UP and abs(numbers.values[order[-2]]) <= NEGLIGIBLE * np.abs(numbers.values).max():
        choices.append((np.delete(order, -2), "The list's first 0 was read as that of a column of ones."))
    given = [(numbers.values[order], numbers.tolerances[order], note) for order, note in choices]
    return given, leaves_order_open(numbers, features)


def _reading(x: Floats, y: Floats, given: Floats, tolerances: Floats, note: str) -> Reading:
    one_feature, count = x.shape[1] == 1, len(given)
    right, term_sizes, names, free = (_polynomial if one_feature else _linear)(x, y, count)
    with np.errstate(all="ignore"):
        negligible = np.nan_to_num(NEGLIGIBLE * np.abs(y).max() / term_sizes, posinf=0.0)
    if len(free):
        # A 0 stands for a feature that was dropped.
        tolerances, note = np.where(given == 0, 0, tolerances), f"{note} {NOT_UNIQUE}".strip()
    constant_first = np.arange(count)[::-1] if one_feature else np.roll(np.arange(count), 1)

    @cache
    def slipped(is_reversed: bool, sign: int) -> Floats:
        order = constant_first if is_reversed else np.arange(count)
        room = np.maximum(tolerances, (RELATIVE_ALLOWANCE * np.abs(given) + negligible[order]) / 2)
        return _nearest(sign * right[order], free[:, order], given, np.where(given == 0, 0, room))

    def answer(slips: Sequence[Slip]) -> Floats:
        return slipped(any(slip.id == REVERSED.id for slip in slips), -1 if FLIPPED in slips else 1)

    def allowance(values: Floats) -> Floats:
        in_order = np.array_equal(np.abs(values), np.abs(answer(())))
        return RELATIVE_ALLOWANCE * np.abs(values) + (negligible if in_order else negligible[constant_first])

    return Reading(given, tolerances, names.__getitem__, answer, allowance, note)


@np.errstate(all="ignore")
def _nearest(right: Floats, free: Floats, given: Floats, tolerances: Floats) -> Floats:
    """`right` plus the sum of multiples of `free`'s rows that strays least beyond the `tolerances`."""
    if not len(free):
        return right
    moves, gaps, excess = free.T, given - right, -np.eye(len(given))
    scale = tolerances.max() or 1.0
    result = linprog(
        np.append(np.zeros(len(free)), np.ones(len(given))),
        A_ub=np.block([[moves, excess], [-moves, excess]]),
        b_ub=np.clip(np.append(tolerances + gaps, tolerances - gaps) / scale, -1e15, 1e15),
        bounds=[(None, None)] * len(free) + [(0, None)] * len(given),
    )
    return right + scale * moves @ result.x[: len(free)] if result.success else right


def _polynomial(x: Floats, y: Floats, count: int) -> tuple[Floats, Floats, list[str], Floats]:
    """The coefficients, the largest size of each one's term, their names, and changes that keep the fit."""
    if count > polynomial.MAX_DEGREE + 1:
        raise InputError(
            f"A polynomial has at most {polynomial.MAX_DEGREE + 1} coefficients, but {count:,} were given."
        )
    model = polynomial.fit(x, y, count - 1)
    if model.determined_degree < model.degree:
        raise InputError(
            f"{count} coefficients need {count} different values of x, but there are "
            f"{model.determined_degree + 1}, so many polynomials fit equally well. Check a lower degree."
        )
    powers = np.arange(count)[::-1]
    names = [f"the coefficient of x^{power}" if power else "the constant" for power in powers]
    with np.errstate(over="ignore"):
        return model.coefficients, np.abs(x).max() ** powers, names, np.empty((0, count))


def _linear(x: Floats, y: Floats, count: int) -> tuple[Floats, Floats, list[str], Floats]:
    features = x.shape[1]
    if count != features + 1:
        raise InputError(
            f"{features:,} features need {features + 1:,} numbers, w and then b, but {count:,} were given."
        )
    model = least_squares.fit_regression(x, y)
    names = [*(f"w{feature + 1}" for feature in range(features)), "b"]
    free = _directions_of_no_effect(x, model.rank) if model.rank < count else np.empty((0, count))
    return np.append(model.w, model.b), np.append(np.abs(x).max(axis=0), 1.0), names, free


def _directions_of_no_effect(x: Floats, rank: int) -> Floats:
    """Rows of w and b with w'x + b = 0 on all of x, whose rank with a column of ones is `rank`."""
    offsets = x - x[0]
    spans = np.where(offsets.any(axis=0), np.ptp(x, axis=0), 1)
    directions = np.linalg.svd(np.linalg.qr(offsets / spans, mode="r")).Vh[rank - 1 :]
    w = np.where(np.abs(directions) < 1e-12, 0, directions) / spans
    free = np.column_stack([w, -w @ x[0]])
    return free / np.abs(free).max(axis=1, keepdims=True)

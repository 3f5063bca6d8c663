"""Checking the coefficients of a polynomial, or of a linear regression on several features."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .. import least_squares, polynomial
from ..errors import InputError
from ..inputs import Floats, as_matrix, as_vector
from .formulas import read_fit
from .notation import plain
from .parsing import numbers_in
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import orders

RELATIVE_ALLOWANCE = 1e-6
# A coefficient that moves the fit by less than this share of y is as good as zero.
NEGLIGIBLE = 1e-9

REVERSED = Slip(
    "reversed", "the coefficients are the other way round, with the constant in the first one's place"
)
FLIPPED = Slip("flipped_sign", "every sign is flipped")


def check_coefficients(text: str, x: ArrayLike, y: ArrayLike, *, features: Sequence[str] = ()) -> Verdict:
    """Highest power first, as many as the degree needs; with several features, w and then b.

    Named coefficients may come in any order, and may be named after `features`, the columns of x. The
    fit may also be written out, as in y = 5x^2 + 3x + 2.
    """
    text, inputs = plain(text), as_matrix(x)
    targets = as_vector(y, rows=len(inputs))
    one_feature = inputs.shape[1] == 1
    choices = _read(text, list(features) or [""] * inputs.shape[1])
    right, term_sizes, names = (_polynomial if one_feature else _linear)(inputs, targets, len(choices[0][0]))
    with np.errstate(all="ignore"):
        negligible = np.nan_to_num(NEGLIGIBLE * np.abs(targets).max() / term_sizes, posinf=0.0)

    def constant_first(values: Floats) -> Floats:
        return values[::-1] if one_feature else np.roll(values, 1)

    def answer(slips: Sequence[Slip]) -> Floats:
        return (constant_first(right) if REVERSED in slips else right) * (-1 if FLIPPED in slips else 1)

    def allowance(values: Floats) -> Floats:
        in_order = np.array_equal(np.abs(values), np.abs(right))
        return RELATIVE_ALLOWANCE * np.abs(values) + (negligible if in_order else constant_first(negligible))

    readings = [
        Reading(values, tolerances, names.__getitem__, answer, allowance, note)
        for values, tolerances, note in choices
    ]
    return judge(readings, [[REVERSED], [FLIPPED]])


def _read(text: str, features: Sequence[str]) -> list[tuple[Floats, Floats, str]]:
    """Each way to read the text: the numbers in the check's order, their tolerances, and a note."""
    one_feature = len(features) == 1
    if (terms := read_fit(text, features)) is not None:
        values, tolerances = terms[:, ::-1] if one_feature else np.roll(terms, -1, axis=1)
        return [(values, tolerances, "")]
    numbers = numbers_in(text)
    choices = orders(numbers, constant=True, polynomial=one_feature, features=features)
    return [(numbers.values[order], numbers.tolerances[order], note) for order, note in choices]


def _polynomial(x: Floats, y: Floats, count: int) -> tuple[Floats, Floats, list[str]]:
    """The coefficients, the largest size of the term that each multiplies, and their names."""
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
        return model.coefficients, np.abs(x).max() ** powers, names


def _linear(x: Floats, y: Floats, count: int) -> tuple[Floats, Floats, list[str]]:
    features = x.shape[1]
    if count != features + 1:
        raise InputError(
            f"{features:,} features need {features + 1:,} numbers, w and then b, but {count:,} were given."
        )
    model = least_squares.fit_regression(x, y)
    if model.rank < count:
        raise InputError(
            f"{count:,} coefficients need data of rank {count:,}, but its rank is {model.rank:,}, so many "
            "answers fit equally well. Drop the features that repeat others."
        )
    names = [f"w{feature + 1}" for feature in range(features)]
    return np.append(model.w, model.b), np.append(np.abs(x).max(axis=0), 1.0), [*names, "b"]

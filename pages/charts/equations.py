"""Fitted models as equations which, evaluated as printed, give the fit."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

import pandas as pd
from numpy.typing import ArrayLike

from fitscope.core.equations import PRECISE, Form, Rounded
from fitscope.core.least_squares import Classifier, Regression
from fitscope.core.polynomial import Polynomial
from fitscope.core.rational import simple_fraction
from fitscope.pages.charts import words

SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Equation:
    """`text` is the right-hand side, and `table` its terms in full. `remark` may define those terms."""

    text: str
    remark: str
    table: pd.DataFrame


def polynomial(model: Polynomial, x_train: ArrayLike) -> Equation:
    """The polynomial, highest power first: in x, or in the variables that the remark defines."""
    rounded = model.equation(x_train)
    form, degrees = rounded.form, range(len(rounded.short) - 1, 0, -1)
    divided = "" if form.scale == 1 else f" / {_number(form.scale)}"
    if form.kind == "newton":
        terms = [f"p{degree}".translate(SUBSCRIPTS) for degree in degrees]
        remark = (
            "Powers of x would need too many digits, so this is Newton's form: p₀ = 1 and "
            f"pₖ = pₖ₋₁ (x − aₖ){divided}, where a₁, a₂, … are {'; '.join(map(_number, form.centres))}."
        )
    elif form.kind == "centred":
        terms = [words.power("u", degree) for degree in degrees]
        u = _minus("x", form.centres[0]) + divided
        remark = f"Powers of x would need too many digits, so this uses u = {u}."
    else:
        terms, remark = [words.power("x", degree) for degree in degrees], ""
    return _equation(rounded, [*degrees, 0], [*terms, "1"], remark)


def linear(model: Regression, x_train: ArrayLike, feature_names: Sequence[str]) -> Equation:
    """w'x + b. A name that could be read as arithmetic is put in square brackets."""
    rounded = model.equation(x_train)
    names = [name if name.isidentifier() else f"[{name}]" for name in feature_names]
    remark = ""
    if rounded.form.kind == "centred":
        remark = (
            "Features are measured from the middle of their range: from 0, they would need too many digits."
        )
    return _equation(rounded, [*range(1, len(names) + 1), 0], [*_variables(rounded.form, names), "1"], remark)


def weights(model: Classifier, x_train: ArrayLike, feature_names: Sequence[str]) -> pd.DataFrame:
    """W̃ as text: a row per term and a column per class. A term shows any centring in its name."""
    rounded = model.equation(x_train)
    cells = [list(map(_with_fraction, *row)) for row in zip(rounded.short, rounded.full, strict=True)]
    table = pd.DataFrame(cells, columns=[str(label) for label in model.classes])
    table.insert(0, "Term", model.term_names(_variables(rounded.form, feature_names)), allow_duplicates=True)
    return table


def _equation(rounded: Rounded, order: list[int], terms: list[str], remark: str) -> Equation:
    """`order` lists the rows of the coefficients that belong to `terms`."""
    text = ""
    for value, term in zip(rounded.short[order, 0], terms, strict=True):
        if value == 0:
            continue
        factors = [factor for factor in (_number(value.copy_abs()), term) if factor != "1"]
        if text:
            text += " − " if value < 0 else " + "
        elif value < 0:
            text = "−"
        text += " ".join(factors) or "1"
    table = pd.DataFrame({"Term": terms, "Coefficient": [_number(value) for value in rounded.full[order, 0]]})
    return Equation(text or "0", remark, table)


def _number(value: Decimal) -> str:
    """Every digit of `value`, with a power of ten where that saves a run of zeros."""
    value = value.normalize(PRECISE)
    mantissa, exponent = f"{value:e}".split("e")
    if -5 < int(exponent) < max(6, len(mantissa)):
        return f"{value:f}".replace("-", "−")
    power = "10" + str(int(exponent)).translate(words.SUPERSCRIPTS)
    return power if mantissa == "1" else f"{mantissa} × {power}".replace("-", "−")


def _with_fraction(short: Decimal, full: Decimal) -> str:
    """1.13333 = 17/15, where the weight is a simple fraction that its decimal does not spell out."""
    fraction = simple_fraction(float(full))
    if fraction is None or fraction == short or abs(float(full) / fraction - 1) > 1e-12:
        return _number(short)
    return f"{_number(short)} = {fraction}".replace("-", "−")


def _minus(variable: str, centre: Decimal) -> str:
    return f"({variable} {'+' if centre < 0 else '−'} {_number(centre.copy_abs())})" if centre else variable


def _variables(form: Form, names: Sequence[str]) -> list[str]:
    return list(names) if form.kind == "plain" else list(map(_minus, names, form.centres))

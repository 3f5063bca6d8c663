"""Numbers and lists as every page writes them."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from fitscope.core.inputs import Floats
from fitscope.core.rational import simple_fraction

SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
UNDEFINED = "–"


def number(value: float, digits: int = 4) -> str:
    if math.isnan(value):
        return UNDEFINED
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if 10**digits <= abs(value) < 1e6:
        return f"{value:,.0f}".replace("-", "−")
    mantissa, _, exponent = f"{value + 0.0:.{digits}g}".replace("-", "−", bool(value < 0)).partition("e")
    return f"{mantissa} × 10{str(int(exponent)).translate(SUPERSCRIPTS)}" if exponent else mantissa


def percent(rate: float) -> str:
    if math.isnan(rate):
        return UNDEFINED
    # A few wrong rows among many must not read as none.
    return "<0.1%" if 0 < rate < 0.0005 else f"{rate:.1%}"


def error(value: float, task: str) -> str:
    return percent(value) if task == "classification" else number(value)


def count(amount: int, noun: str, plural: str = "") -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def series(items: Iterable[object], most: int = 12) -> str:
    """1, 2 and 3."""
    names = [str(item) for item in items]
    if len(names) > most:
        names = [*names[:most], f"{len(names) - most:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def runs(values: Iterable[int]) -> str:
    """Every one of some whole numbers, with long runs shortened: 1, 3 to 7 and 9."""
    groups: list[list[int]] = []
    for value in values:
        if groups and value == groups[-1][-1] + 1:
            groups[-1].append(value)
        else:
            groups.append([value])
    parts = [part for g in groups for part in ([f"{g[0]} to {g[-1]}"] if len(g) > 2 else g)]
    return series(parts, len(parts))


def short(label: object, most: int = 28) -> str:
    text = str(label)
    return text if len(text) <= most else text[: most - 1] + "…"


def distinct(labels: Sequence[object], most: int) -> list[str]:
    """Short names that still tell the labels apart. Where they begin alike, the middle is left out."""
    texts = [str(label) for label in labels]
    names = [short(text, most) for text in texts]
    while len(set(names)) < len(set(texts)):
        start, end = most // 3, most - most // 3 - 1
        names = [text if len(text) <= most else f"{text[:start]}…{text[-end:]}" for text in texts]
        most += 4
    return names


def exact(value: float, digits: int = 6) -> str:
    """A decimal, with its fraction where it is a simple one that the decimal cannot spell out."""
    text, fraction = number(value, digits), simple_fraction(value)
    if fraction is None or abs(float(f"{value:.{digits}g}") - value) <= 1e-9 * abs(value):
        return text
    return f"{text} = {fraction}".replace("-", "−")


def denoised(weights: ArrayLike, reach: ArrayLike) -> Floats:
    """Zero for a weight that moves a score of about 1 only by rounding, over its feature's `reach`."""
    with np.errstate(all="ignore"):
        return np.where(np.abs(np.multiply(weights, reach)) < 1e-12, 0.0, weights)


def vector(values: Iterable[float], digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def power(variable: str, exponent: int) -> str:
    """1, x, x², and so on."""
    return {0: "1", 1: variable}.get(exponent) or variable + str(exponent).translate(SUPERSCRIPTS)


def sum_of_terms(coefficients: Iterable[float], terms: Iterable[str], digits: int = 6) -> str:
    """2 x² − 3 x + 1. An empty term is the constant."""
    parts = [
        f"{'−' if value < 0 else '+'} {number(abs(value), digits)} {term}".strip()
        for value, term in zip(coefficients, terms, strict=True)
        if value != 0
    ]
    return " ".join(parts).removeprefix("+ ").replace("− ", "−", parts[0][0] == "−") if parts else "0"

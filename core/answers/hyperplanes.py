"""Checking a linear SVM's w and b."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import svm
from ..errors import InputError
from ..inputs import Floats, as_labels, as_matrix
from .parsing import parse_numbers
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import ALPHAS, orders

# Solvers stop short of the optimum; this is about what cvxpy's do by default.
SOLVER_ALLOWANCE = 1e-4
SOLVER_HINT = "If the difference is small, tighten your solver's tolerance."

FLIPPED = Slip("flipped_sign", "the sign is flipped, as when the other class is taken for +1")
MINUS_B = Slip("flipped_sign", "the sign of b is flipped, as when the hyperplane is written w'x - b")
B_FIRST = Slip("reversed", "b comes before w")
_BOUND = "b is averaged over rows whose alpha is at the bound C, which need not lie on the margin"
ALL_SUPPORT, ALL_ACTIVE, ONLY_BOUND = (
    Slip("b_over_bound_alphas", f"{_BOUND} ({rows})")
    for rows in ("all support vectors", "all rows on or inside the margin", "those rows alone")
)


@dataclass(frozen=True)
class Optimum:
    """The right answer on the student's rows. `signs` is y as -1 and +1."""

    x: Floats
    signs: Floats
    dual: svm.DualSolution
    certificate: svm.Certificate

    @classmethod
    def of(cls, x: ArrayLike, y: ArrayLike, c: float | None) -> Self:
        dual = svm.solve_dual(x, y, c)
        return cls(
            as_matrix(x), np.where(as_labels(y) == dual.classes[1], 1.0, -1.0), dual, svm.certify(x, y, dual)
        )


def check_hyperplane(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    """w and then b, with +1 the label that sorts last. Where b is not unique, any optimal b is right.

    Named numbers may come in any order.
    """
    return _check(text, x, y, c, "w and then b", slice(None))


def check_w(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    return _check(text, x, y, c, "w", slice(-1))


def check_b(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    return _check(text, x, y, c, "b", slice(-1, None))


def _check(text: str, x: ArrayLike, y: ArrayLike, c: float | None, what: str, part: slice) -> Verdict:
    numbers = parse_numbers(text)
    if any(name.words & ALPHAS for name in numbers.names):
        raise InputError(f"This answer names alphas, but the check is of {what}. Choose the check of alphas.")
    names = [*(f"w{feature + 1}" for feature in range(as_matrix(x).shape[1])), "b"][part]
    if len(numbers.values) != len(names):
        raise InputError(
            f"The answer must be {what}: {len(names):,} in all, but {len(numbers.values):,} were given."
        )
    has_b, has_both = names[-1] == "b", part == slice(None)
    choices = orders(numbers, constant=has_b)
    optimum = Optimum.of(x, y, c)
    w, (low, high) = np.asarray(optimum.dual.w), optimum.certificate.b_range
    averages = _averaged_biases(optimum)
    spans = np.ptp(optimum.x, axis=0)
    with np.errstate(divide="ignore", over="ignore"):
        # A weight near 0 is measured against 1 / span, which changes f by 1 across the data.
        w_size = np.maximum(np.abs(w), np.minimum(np.abs(w).max() or 0.01 / (spans.max() or 1), 1 / spans))
    allowance = SOLVER_ALLOWANCE * np.append(w_size, max(1.0, abs(low), abs(high)))[part]

    def answer(given: Floats, slips: Sequence[Slip]) -> Floats:
        sign = -1 if FLIPPED in slips else 1
        b_sign = -1 if MINUS_B in slips else sign
        given_b = b_sign * given[0 if B_FIRST in slips else -1]
        b = next((averages[slip] for slip in slips if slip in averages), np.clip(given_b, low, high))
        return np.roll(np.append(sign * w, b_sign * b)[part], B_FIRST in slips)

    any_b = "b is not unique here, and any optimal b passes." if has_b and low < high else ""
    groups = [list(averages) if has_b else []]
    groups += [[FLIPPED, MINUS_B], [B_FIRST]] if has_both else [[FLIPPED]]
    readings = [
        Reading(
            numbers.values[order],
            numbers.tolerances[order],
            names.__getitem__,
            partial(answer, numbers.values[order]),
            lambda _: allowance,
            f"{note} {any_b}".strip(),
        )
        for order, note in choices
    ]
    verdict = judge(readings, groups, advice=lambda _: SOLVER_HINT)
    if not any_b:
        return verdict
    return replace(verdict, message=f"{verdict.message} Any b from {low:.6g} to {high:.6g} is optimal.")


def _averaged_biases(optimum: Optimum) -> dict[Slip, float]:
    """The mean of y - w'x, over each set of rows that wrongly includes alphas at the bound."""
    dual, certificate = optimum.dual, optimum.certificate
    bound = dual.alpha == dual.c
    if not bound.any():
        return {}
    estimates = dual.b + optimum.signs * (1 - certificate.margins)
    rows = {ALL_SUPPORT: dual.alpha > 0, ALL_ACTIVE: certificate.roles != "outside", ONLY_BOUND: bound}
    return {slip: float(estimates[chosen].mean()) for slip, chosen in rows.items()}

"""Checking a linear SVM's w and b, given as numbers or as the boundary's equation."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import InputError
from ..inputs import Floats
from .formulas import read_boundary
from .optimum import SOLVER_ADVICE, Optimum
from .parsing import numbers_in
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import SLOPES, leaves_order_open, orders

# Which of w1, w2, ..., b each check asks for.
ASKED = {"w and then b": slice(None), "w": slice(-1), "b": slice(-1, None)}
BOTH = "w and then b"

OTHER_SCALE = Slip("other_scale", "the right boundary is given at another scale", excusable=True)
FLIPPED = Slip("flipped_sign", "the sign is flipped, as when the other class is taken for +1")
MINUS_B = Slip("flipped_sign", "the sign of b is flipped, as when the hyperplane is written w'x - b")
B_FIRST = Slip("reversed", "b comes before w")
_BOUND = "b is averaged over rows whose alpha is at the bound C, which need not lie on the margin"
ALL_SUPPORT, ALL_ACTIVE, ONLY_BOUND = (
    Slip("b_over_bound_alphas", f"{_BOUND} ({rows})")
    for rows in ("all support vectors", "all rows on or inside the margin", "those rows alone")
)


# The numbers in the check's order, their tolerances, and a note on how they were read.
_Given = tuple[Floats, Floats, str]


def judge_hyperplane(text: str, optimum: Optimum, features: Sequence[str], what: str = BOTH) -> Verdict:
    """`text` is plain notation, and `what` is one of ASKED."""
    choices, is_equation = _read(text, optimum, features, what)
    readings, groups = _readings(choices, optimum, what)
    if is_equation:  # f = 0 and -f = 0 say the same
        values, tolerances, note = choices[0]
        sign = np.sign(_scale(readings[0], optimum))
        readings, groups = _readings([(sign * values, tolerances, note)], optimum, what)
    verdict = judge(readings, groups, advice=partial(_advice, optimum, what))
    if not verdict.right and not (verdict.slip and verdict.conclusive) and len(verdict.given) > 1:
        verdict = _at_another_scale(readings, optimum, what) or verdict
    if verdict.slip == B_FIRST.id and _may_start_with_b(text, features):
        verdict = replace(verdict, conclusive=False)
    low, high = optimum.certificate.b_range
    if what == "w" or low == high:
        return verdict
    verdict = verdict.adding("b is not unique here, and any optimal b passes.")
    return replace(verdict, message=f"{verdict.message} Any b from {low:.6g} to {high:.6g} is optimal.")


def judge_boundary(text: str, optimum: Optimum, features: Sequence[str]) -> Verdict:
    """The same, where the scale and the sign do not matter."""
    choices = _read(text, optimum, features, BOTH)[0]
    if _may_start_with_b(text, features):
        values, tolerances = choices[0][:2]
        choices.append((np.roll(values, -1), np.roll(tolerances, -1), "The first number was read as b."))
    readings, _ = _readings(choices, optimum, BOTH)
    verdict = judge(
        _rescaled(readings, optimum, BOTH), [], advice=partial(_advice, optimum, BOTH), says_where=False
    )
    return replace(verdict, message=f"{verdict.message} Your w and b were brought to the SVM's scale.")


def judge_margin(text: str, optimum: Optimum) -> Verdict:
    """The distance from the boundary to the margin, or from one margin to the other."""
    numbers, half = numbers_in(text), optimum.dual.margin
    share = np.linalg.norm(optimum.allowance[:-1]) * half

    def reading(width: float, note: str) -> Reading:
        right = np.array([width])
        return Reading(
            numbers.values,
            numbers.tolerances,
            lambda _: "the margin",
            lambda _: right,
            lambda _: share * right,
            note,
        )

    return judge([reading(half, "It was read as 1/‖w‖."), reading(2 * half, "It was read as 2/‖w‖.")], [])


def _may_start_with_b(text: str, features: Sequence[str]) -> bool:
    return not read_boundary(text, features) and leaves_order_open(numbers_in(text), features)


def _read(text: str, optimum: Optimum, features: Sequence[str], what: str) -> tuple[list[_Given], bool]:
    """Each way to read the text, and whether it is an equation, which leaves the sign open."""
    if formula := read_boundary(text, features):
        values, tolerances = np.roll(formula[0], -1, axis=1)[:, ASKED[what]]
        return [(values, tolerances, "")], formula[1]
    numbers, count = numbers_in(text), len(_names(optimum, what))
    has_slope = any(name.words & SLOPES for name in numbers.names)
    if what == BOTH and count == 3 and len(numbers.values) == 2 and has_slope:  # x2 = slope x1 + intercept
        order, _ = orders(numbers, constant=True)[0]
        return [
            (np.insert(-numbers.values[order], 1, 1), np.insert(numbers.tolerances[order], 1, 0), "")
        ], True
    if len(numbers.values) != count:
        raise InputError(
            f"The answer must be {what}: {count:,} in all, but {len(numbers.values):,} were given."
        )
    choices = orders(numbers, constant=what != "w", features=features)
    return [(numbers.values[order], numbers.tolerances[order], note) for order, note in choices], False


def _names(optimum: Optimum, what: str) -> list[str]:
    return [*(f"w{feature + 1}" for feature in range(optimum.x.shape[1])), "b"][ASKED[what]]


def _readings(choices: list[_Given], optimum: Optimum, what: str) -> tuple[list[Reading], list[list[Slip]]]:
    """A reading for each choice, and the slips to try."""
    part, names = ASKED[what], _names(optimum, what)
    w, (low, high) = np.asarray(optimum.dual.w), optimum.certificate.b_range
    averages = _averaged_biases(optimum)
    allowance = optimum.allowance[part]

    def answer(given: Floats, slips: Sequence[Slip]) -> Floats:
        sign = -1 if FLIPPED in slips else 1
        b_sign = -1 if MINUS_B in slips else sign
        given_b = b_sign * given[0 if B_FIRST in slips else -1]
        b = next((averages[slip] for slip in slips if slip in averages), np.clip(given_b, low, high))
        return np.roll(np.append(sign * w, b_sign * b)[part], B_FIRST in slips)

    groups = [list(averages) if what != "w" else []]
    groups += [[FLIPPED, MINUS_B], [B_FIRST]] if what == BOTH else [[FLIPPED]]
    readings = [
        Reading(values, tolerances, names.__getitem__, partial(answer, values), lambda _: allowance, note)
        for values, tolerances, note in choices
    ]
    return readings, groups


def _exact_if_whole(reading: Reading) -> Floats:
    """The tolerances. Taken as rounded, whole numbers would fit almost any boundary at some scale."""
    return np.where(reading.tolerances == 0.5, 0.0, reading.tolerances)


@np.errstate(all="ignore")
def _scale(reading: Reading, optimum: Optimum) -> float:
    """The factor by which the right answer comes nearest to the given one, or 1 if that is 0."""
    expected, (low, high) = reading.answer(()), optimum.certificate.b_range
    allowance = reading.allowance(expected)
    telling = np.abs(expected) > allowance
    telling[optimum.x.shape[1] :] &= low == high
    given, right = reading.given[telling], expected[telling]
    # Each number allows a range of factors.
    ratios = given / right
    slack = (_exact_if_whole(reading)[telling] + np.abs(ratios) * allowance[telling] / 2) / np.abs(right)
    least, most = (ratios - slack).max(initial=-np.inf), (ratios + slack).min(initial=np.inf)
    scale = (least + most) / 2 if least <= most else given @ right / (right @ right)
    return float(scale) if 1e-100 < abs(scale) < 1e100 else 1.0


@np.errstate(over="ignore")
def _rescaled(readings: list[Reading], optimum: Optimum, what: str) -> list[Reading]:
    """The readings at the SVM's own scale."""
    scales = [_scale(reading, optimum) for reading in readings]
    choices = [
        (reading.given / scale, _exact_if_whole(reading) / abs(scale), reading.note)
        for reading, scale in zip(readings, scales, strict=True)
    ]
    return _readings(choices, optimum, what)[0]


def _at_another_scale(readings: list[Reading], optimum: Optimum, what: str) -> Verdict | None:
    """The verdict on a multiple of the right answer. None for other numbers, or a factor of about 1."""
    for reading, rescaled in zip(readings, _rescaled(readings, optimum, what), strict=True):
        scale = _scale(reading, optimum)
        if abs(scale - 1) < 0.01 or not (scaled := judge([rescaled], [])).right:
            continue
        subject = (
            "The boundary is right, but w and b are" if what == BOTH else "w points the right way, but is"
        )
        if scale < 0:
            subject = subject.replace("points the right way", "lies along the right line")
        hint = (
            f"{subject} at another scale{', and with the other sign' if scale < 0 else ''}. The SVM's "
            "scale is the one at which y (w·x + b) = 1 for the rows on the margin."
        )
        verdict = Verdict(
            False,
            None,
            f"{hint} Your numbers are {scale:.3g} times the SVM's.",
            reading.given,
            scaled.expected,
            0,
            False,
            hint,
            scaled.names,
        )
        return verdict.with_slip(OTHER_SCALE).adding(reading.note)
    return None


def _advice(optimum: Optimum, what: str, reading: Reading) -> str:
    """What can be said of a wrong answer without the right one."""
    expected = reading.answer(())
    if np.abs(reading.given - expected).max() < 0.05 * np.abs(expected).max():
        return SOLVER_ADVICE
    if what != BOTH or optimum.c is not None:
        return ""
    if not reading.given[:-1].any():
        return "With w = 0 there is no boundary."
    margins = optimum.signs * (optimum.x @ reading.given[:-1] + reading.given[-1])
    if (margins > 0).all() or (margins < 0).all():
        return "This boundary separates the classes, but another has a wider margin."
    return "This boundary does not separate the classes."


def _averaged_biases(optimum: Optimum) -> dict[Slip, float]:
    """The mean of y - w'x, over each set of rows that wrongly includes alphas at the bound."""
    dual, certificate = optimum.dual, optimum.certificate
    bound = dual.alpha == dual.c
    if not bound.any():
        return {}
    estimates = dual.b + optimum.signs * (1 - certificate.margins)
    rows = {ALL_SUPPORT: dual.alpha > 0, ALL_ACTIVE: certificate.roles != "outside", ONLY_BOUND: bound}
    return {slip: float(estimates[chosen].mean()) for slip, chosen in rows.items()}

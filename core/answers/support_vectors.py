"""Checking which rows are a linear SVM's support vectors."""

import re
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..inputs import Ints
from .members import listed, whole_numbers
from .optimum import SOLVER_ALLOWANCE, Optimum
from .parsing import numbers_in
from .verdict import Slip, Verdict, caused_by, on_members

EXAMPLE = "rows 3 and 8, or (1.5, 2), (0, -1)"
MOST_POINTS = 1_000
AS_LINES = "But that is so only if the rows count from 2, as under a spreadsheet's header. Count them from 1."

ONLY_MARGIN = Slip(
    "only_on_margin", "the rows inside the margin or beyond it, whose alpha is C, are left out"
)

_COUNT = re.compile(
    r"(?<![\w.])[0-9]{1,9} (?:support|SVs)|(?:number of|#) ?support vectors\W{1,4}(?:is )?[0-9]{1,9}"
    r"|\([0-9]{1,9} (?:rows|points|in total|in all|total|altogether)[a-z ]{0,20}\)",
    re.I,
)
_TUPLE = re.compile(r"[\[(]([-+0-9.e/,;\s]{1,2000}+)[\])]")
_FROM_ZERO = re.compile(r"\[|ind(?:ex|ices)|support_|from 0|0-based", re.I)


def judge_support_vectors(text: str, optimum: Optimum, rows: Ints | None) -> Verdict:
    """`text` is plain notation. `rows` has each row's number in the file that it was drawn from."""
    text, total = _COUNT.sub(" ", text), len(optimum.x)
    numbering = np.arange(1, total + 1)
    if (points := _rows_at_points(text, optimum)) is not None:
        return _verdict(points, optimum, numbering)
    given = whole_numbers(re.sub(r"from 0|0-based", "", text), r"rows?|points?|samples?|x|c", EXAMPLE)
    numberings = [numbering] if rows is None else [rows, numbering]
    verdicts = [
        _verdict(np.flatnonzero(np.isin(numbers, given)), optimum, numbers)
        for numbers in numberings
        if np.isin(given, numbers).all()
    ]
    if given[-1] < total:
        from_zero = _verdict(np.array(given), optimum, numbering - 1).adding("The rows were counted from 0.")
        if verdicts and from_zero.right and not _FROM_ZERO.search(text):
            from_zero = replace(from_zero, conclusive=False).adding("Counted from 1, they are not right.")
        verdicts.append(from_zero)
    if given[0] > 1 and given[-1] <= total + 1:
        below_header = _verdict(np.array(given) - 2, optimum, numbering + 1)
        if below_header.right and not any(verdict.right for verdict in verdicts):
            return replace(below_header, conclusive=False).adding(AS_LINES)
    if not verdicts:
        raise InputError(f"Row numbers run from 1 to {total:,}, but these run to {given[-1]:,}.")
    return max(verdicts, key=lambda verdict: (verdict.right, verdict.slip is not None))


def _rows_at_points(text: str, optimum: Optimum) -> Ints | None:
    """The rows whose coordinates the text gives. None if it gives row numbers instead."""
    features, tuples = optimum.x.shape[1], _TUPLE.findall(text)
    has_coordinates = re.search(
        r"\.[0-9]*[1-9]|(?<![0-9 ]) *-[0-9]|\A *-[0-9]", " ".join(tuples)[:5000] or text[:5000]
    )
    if not has_coordinates and (len(tuples) < 2 or features == 1):
        return None
    numbers = numbers_in(" ".join(f"[{each}]" for each in tuples) or text, may_have_index=False)
    if len(numbers.values) % features or len(numbers.values) > MOST_POINTS * features:
        raise InputError(
            f"Give up to {MOST_POINTS:,} points with {features:,} coordinates each, or the rows' "
            f"numbers, as in: {EXAMPLE}."
        )
    found = []
    for point, tolerance in zip(
        numbers.values.reshape(-1, features), numbers.tolerances.reshape(-1, features), strict=True
    ):
        gaps = np.abs(optimum.x - point)
        near = np.flatnonzero((gaps <= tolerance + 1e-6 * np.abs(point)).all(axis=1))
        if not len(near):
            raise InputError(f"No row is at ({', '.join(f'{value:g}' for value in point[:6])}).")
        distances = gaps[near].sum(axis=1)
        found += near[distances == distances.min()].tolist()
    return np.unique(found)


def _verdict(given: Ints, optimum: Optimum, numbering: Ints) -> Verdict:
    """Right are the rows with a non-zero alpha in some optimum, and with them any others on the margin."""
    possible = np.union1d(optimum.free, optimum.bound)
    right = np.intersect1d(given, possible)
    is_enough = _is_enough(right, optimum)
    if not is_enough:
        right = np.union1d(right, optimum.dual.support)
    extra, slip = len(np.setdiff1d(given, possible)), None
    if is_enough and not extra:
        hint = "Right."
        if not optimum.certificate.alpha_unique:
            hint += " The alphas are not unique here, so another solver may rightly give other rows."
    elif (
        not extra
        and len(optimum.bound)
        and _is_enough(np.union1d(given, optimum.bound), optimum)
        and not np.isin(given, optimum.bound).any()
    ):
        hint, slip = f"Not right. {caused_by([ONLY_MARGIN])}", ONLY_MARGIN
    elif not extra:
        hint = "Not right. These are support vectors, but there are more."
    else:
        verb = "lie" if extra > 1 else "lies"
        hint = f"Not right. Of these rows, {extra:,} {verb} outside the margin, where y (w·x + b) > 1."
        if is_enough:
            hint += " A solver leaves tiny alphas where the exact ones are 0."
    yours, expected = numbering[given].tolist(), numbering[right].tolist()
    verdict = on_members(
        set(yours), set(expected), "row {}", hint, f"The support vectors are rows {listed(expected)}."
    )
    return verdict.with_slip(slip) if slip else verdict


def _is_enough(rows: Ints, optimum: Optimum) -> bool:
    """Whether a correct solver may give all other rows an alpha of 0."""
    alpha, is_given = optimum.dual.alpha, np.isin(np.arange(len(optimum.x)), rows)
    if alpha[~is_given].any():
        alpha = optimum.nearest_solver_alphas(np.zeros(len(alpha)), is_given * 2 * alpha.sum())
    return bool((alpha[~is_given] <= SOLVER_ALLOWANCE * alpha.max()).all())

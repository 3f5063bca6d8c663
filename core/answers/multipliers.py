"""Checking a linear SVM's alphas, which need not be unique."""

from collections.abc import Sequence
from itertools import combinations, islice
from math import comb

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import orth
from scipy.optimize import linprog

from ..errors import InputError, SolveError
from ..inputs import Floats, Ints
from .hyperplanes import SOLVER_ALLOWANCE, SOLVER_HINT, Optimum
from .names import Numbers, check_once, subscripts, unknown_names
from .parsing import parse_numbers
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import ALPHAS, CONSTANTS

MOST_PLACEMENTS = 100
EXAMPLE = "alpha_2 = 0.1, alpha_4 = 0.3"
FROM_ONE = "A subscript counts the rows from 1; write alpha[i] to count from 0."

NEGATED = Slip("flipped_sign", "every sign is flipped")
TIMES_LABEL = Slip("times_label", "each alpha is multiplied by its label, as in scikit-learn's dual_coef_")


def check_alphas(text: str, x: ArrayLike, y: ArrayLike, c: float | None = None) -> Verdict:
    """One alpha per row, or only the non-zero ones: in row order, or each with its row number.

    The verdict's arrays have one entry per row, and `expected` is the valid answer nearest the given one.
    """
    numbers = parse_numbers(text)
    places, names = subscripts(numbers, "row", EXAMPLE)
    foreign = [name for name in names if not (name.words & {*ALPHAS, "a", "mu", "μ", "x"})]
    if not any(name.words & ALPHAS for name in numbers.names):
        foreign += [name for name in numbers.names if name.words & {"w", "b", *CONSTANTS}]
    if foreign:
        raise unknown_names((name.text for name in foreign), f"Give the alphas alone, as in {EXAMPLE}.")
    optimum = Optimum.of(x, y, c)
    count, total = len(numbers.values), len(optimum.x)
    if count > total:
        raise InputError(f"There is one alpha per row ({total:,}), but {count:,} numbers were given.")
    allowance = SOLVER_ALLOWANCE * optimum.dual.alpha.max()
    # A solver's 1e-9 is a zero, which a short list may or may not have kept.
    everything, nonzero = np.arange(count), np.flatnonzero(np.abs(numbers.values) > allowance)
    if names:
        index = np.array([name.subscript for name in names])
        from_one = index.min() > 0 and not names[0].text.endswith("]")
        placed = [
            (np.array(places), rows, FROM_ONE if from_one else note)
            for rows, note in _numbered_rows(index, total, (1,) if from_one else (1, 0))
        ]
    elif numbers.index is not None:
        # A full list may carry the row numbers of a larger table, from which these rows were drawn.
        index = np.unique(numbers.index, return_inverse=True)[1] + 1 if count == total else numbers.index
        placed = [(everything, rows, note) for rows, note in _numbered_rows(index, total, (1, 0))]
    elif count == total:
        placed = [(everything, everything, "")]
    else:
        lists = [everything] if len(nonzero) in (0, count) else [nonzero, everything]
        placed = [(kept, rows, "") for kept in lists for rows in _placements(optimum, len(kept))]
    readings = [_reading(optimum, numbers, kept, rows, allowance, note) for kept, rows, note in placed]
    signed = (numbers.values < -allowance).any()
    verdict = judge(
        readings, [[NEGATED], [TIMES_LABEL]] if signed else [], advice=lambda _: SOLVER_HINT, says_where=False
    )
    unplaced = not names and numbers.index is None and count < total
    if (
        unplaced
        and not verdict.right
        and not verdict.slip
        and _choices(optimum, len(nonzero)) > MOST_PLACEMENTS
    ):
        raise InputError(
            f"The alphas are not unique here, and these {count:,} could belong to too many sets of rows to "
            f"try. Give all {total:,} alphas, or put each one's row number before it."
        )
    return verdict


def _numbered_rows(index: Ints, total: int, firsts: tuple[int, ...]) -> list[tuple[Ints, str]]:
    """The rows, with a note, for each number in `firsts` that the first row could have."""
    check_once(index, "row")
    options = [
        (index - first, "" if first else "The rows were counted from 0.")
        for first in firsts
        if first <= index.min() and index.max() - first < total
    ]
    if not options:
        raise InputError(
            f"Row numbers run from 1 to {total:,}, but these run from {index.min():,} to {index.max():,}."
        )
    return options


def _free_and_bound(optimum: Optimum) -> tuple[Ints, Ints]:
    """The rows whose alpha may vary among optima, and the rows whose alpha is C in all of them."""
    roles = optimum.certificate.roles
    return np.flatnonzero(roles == "on the margin"), np.flatnonzero(
        np.isin(roles, ["inside", "misclassified"])
    )


def _choices(optimum: Optimum, count: int) -> int:
    free, bound = _free_and_bound(optimum)
    return (
        0 if optimum.certificate.alpha_unique or count < len(bound) else comb(len(free), count - len(bound))
    )


def _placements(optimum: Optimum, count: int) -> list[Ints]:
    """Sets of rows that `count` alphas could belong to: in row order, and by class as LIBSVM lists them."""
    sets = [np.lexsort((optimum.certificate.margins, -optimum.dual.alpha))[:count]]
    if _choices(optimum, count):
        free, bound = _free_and_bound(optimum)
        chosen = islice(combinations(free, count - len(bound)), MOST_PLACEMENTS)
        sets += [np.append(bound, rows).astype(np.intp) for rows in chosen]
    orders = [*map(np.sort, sets), *(rows[np.lexsort((rows, optimum.signs[rows]))] for rows in sets)]
    return list({rows.tobytes(): rows for rows in orders}.values())


def _reading(
    optimum: Optimum, numbers: Numbers, kept: Ints, rows: Ints, allowance: float, note: str
) -> Reading:
    given, tolerances = np.zeros((2, len(optimum.x)))
    given[rows], tolerances[rows] = numbers.values[kept], numbers.tolerances[kept]

    def answer(slips: Sequence[Slip]) -> Floats:
        signs = (optimum.signs if TIMES_LABEL in slips else 1) * (-1 if NEGATED in slips else 1)
        return signs * _nearest_valid(optimum, signs * given, tolerances + 0.9 * allowance)

    if not optimum.certificate.alpha_unique:
        note = f"{note} The alphas are not unique here, and any valid set passes.".strip()
    return Reading(
        given, tolerances, lambda row: f"row {row + 1:,}", answer, lambda _: np.array(allowance), note
    )


def _nearest_valid(optimum: Optimum, wanted: Floats, tolerances: Floats) -> Floats:
    """Optimal alphas within `tolerances` of `wanted` if there are any, and else as near as can be.

    Optima differ only on the margin, where any alphas in [0, C] with the same sum(alpha y x) and
    sum(alpha y) will do. That is a linear program, in moves up and down from `wanted`.
    """
    alpha = optimum.dual.alpha.copy()
    if optimum.certificate.alpha_unique:
        return alpha
    free, _ = _free_and_bound(optimum)
    size = alpha.max()
    top = min((optimum.dual.c or np.inf) / size, 2 * alpha.sum() / size)
    start, above, below = (
        np.clip((wanted[free] + side * tolerances[free]) / size, 0, top) for side in (0, 1, -1)
    )
    points = optimum.x[free] - optimum.x[free[0]]
    spans = np.ptp(points, axis=0)
    terms = np.column_stack([points / np.where(spans > 0, spans, 1), np.ones(len(free))])
    sums = orth(terms * optimum.signs[free, None], rcond=1e-9).T
    # Moves within the tolerances are cheap; moves beyond them are the last resort.
    limits = np.concatenate([above - start, start - below, top - above, below])
    result = linprog(
        np.repeat([1.0, 1.0, 1e5, 1e5], len(free)),
        A_eq=np.hstack([sums, -sums] * 2),
        b_eq=sums @ (alpha[free] / size - start),
        bounds=np.column_stack([np.zeros(len(limits)), limits]),
        options={"time_limit": 5.0},
    )
    if not result.success:
        raise SolveError(
            f"The alphas are not unique, and the search among those of the {len(free):,} rows on the margin "
            "failed. Check w and b instead."
        )
    alpha[free] = size * np.clip(start + [1, -1, 1, -1] @ result.x.reshape(4, -1), 0, top)
    return alpha

"""Checking a linear SVM's alphas, which need not be unique."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations, islice
from math import comb

import numpy as np

from ..errors import InputError
from ..inputs import Floats, Ints
from .names import Numbers, check_once, subscripts, unknown_names
from .optimum import SOLVER_ADVICE, SOLVER_ALLOWANCE, Optimum
from .parsing import numbers_in
from .verdict import Reading, Slip, Verdict, judge
from .weight_names import ALPHAS, CONSTANTS

MOST_PLACEMENTS = 100
EXAMPLE = "alpha_2 = 0.1, alpha_4 = 0.3"
FROM_ONE = "A subscript counts the rows from 1; write alpha[i] to count from 0."

NEGATED = Slip("flipped_sign", "every sign is flipped")
TIMES_LABEL = Slip("times_label", "each alpha is multiplied by its label, as in scikit-learn's dual_coef_")


def judge_alphas(text: str, optimum: Optimum) -> Verdict:
    """`text` is plain notation. The hint names no row, as that would give a support vector away."""
    numbers = numbers_in(text)
    places, names = subscripts(numbers, "row", EXAMPLE)
    foreign = [name for name in names if not (name.words & {*ALPHAS, "a", "mu", "μ", "x"})]
    if not any(name.words & ALPHAS for name in numbers.names):
        foreign += [name for name in numbers.names if name.words & {"w", "b", *CONSTANTS}]
    if foreign:
        raise unknown_names((name.text for name in foreign), f"Give the alphas alone, as in {EXAMPLE}.")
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
    elif count == total > len(nonzero):
        placed = [(everything, everything, "")]
    else:
        lists = [everything] if len(nonzero) in (0, count) else [nonzero, everything]
        placed = [(kept, rows, "") for kept in lists for rows in _placements(optimum, len(kept))]
    readings = [_reading(optimum, numbers, kept, rows, allowance, note) for kept, rows, note in placed]
    signed = (numbers.values < -allowance).any()
    verdict = judge(
        readings,
        [[NEGATED], [TIMES_LABEL]] if signed else [],
        advice=lambda _: SOLVER_ADVICE,
        says_where=False,
    )
    unplaced = not names and numbers.index is None and count < total
    if (
        unplaced
        and not verdict.right
        and not verdict.slip
        and _choices(optimum, len(nonzero)) > MOST_PLACEMENTS
    ):
        raise InputError(
            f"These {count:,} alphas could belong to too many sets of rows to "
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


def _choices(optimum: Optimum, count: int) -> int:
    free, bound = optimum.free, optimum.bound
    is_unique = optimum.certificate.alpha_unique and len(free) == len(optimum.on_margin)
    return 0 if is_unique or count < len(bound) else comb(len(free), count - len(bound))


def _placements(optimum: Optimum, count: int) -> list[Ints]:
    """Sets of rows that `count` alphas could belong to: in row order, and by class as LIBSVM lists them."""
    sets = [np.lexsort((optimum.certificate.margins, -optimum.dual.alpha))[:count]]
    if _choices(optimum, count):
        free, bound = optimum.free, optimum.bound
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
        return signs * optimum.nearest_alphas(signs * given, tolerances + 0.9 * allowance)

    @cache
    def is_a_solvers() -> bool:
        """Whether a correct solver may stop at these alphas, apart from their signs."""
        nearest = optimum.nearest_solver_alphas(np.abs(given), tolerances + 0.9 * allowance)
        return bool((np.abs(nearest - np.abs(given)) <= tolerances + allowance).all())

    def solver_allowance(alphas: Floats) -> Floats:
        gaps = np.maximum(np.abs(np.abs(given) - np.abs(alphas)) - tolerances, 0)
        return allowance + gaps * ((gaps > allowance).any() and is_a_solvers())

    if not optimum.certificate.alpha_unique:
        note = f"{note} The alphas are not unique here, and any valid set passes.".strip()
    return Reading(given, tolerances, lambda row: f"row {row + 1:,}", answer, solver_allowance, note)

"""Masking: a class that lies between others is seldom predicted, until the basis is rich enough.

A class that merely overlaps the others is seldom predicted too, and no basis helps it. A high degree fits any
labels, so the two are told apart by leave-one-out predictions.
"""

import numpy as np
from scipy.special import bdtr

from ..inputs import Bools, Ints
from . import leave_one_out
from .degrees import max_degree, reliable_degree
from .solver import Fit, Problem

_MOST_ROWS = 3_000
_SIGNIFICANCE = 0.005


def curing_degrees(problem: Problem, codes: Ints, solution: Fit) -> dict[int, int]:
    """The lowest degree that cures each class of which `solution` finds at most a third, if any does."""
    predicted, sizes = solution.classify(problem.x), np.bincount(codes)
    found = np.bincount(codes[predicted == codes], minlength=len(sizes))
    suspects = np.flatnonzero(3 * found <= sizes).tolist()
    # Masking needs a class on either side.
    if len(sizes) < 3 or not suspects:
        return {}
    limit = max_degree(*problem.x.shape)
    # An even sample of each class is evidence enough, and keeps large tables quick.
    sample = np.argsort(codes, kind="stable")[:: 1 + len(codes) // _MOST_ROWS]
    problem, codes, predicted = problem.subset(sample), codes[sample], predicted[sample]
    higher = range(solution.basis.monomials.degree + 1, reliable_degree(problem.x, limit) + 1)
    cures: dict[int, int] = {}
    for richer in problem.solve_each(higher) if higher else ():
        fitted, left_out = leave_one_out.classes(problem, richer)
        for code in set(suspects) - set(cures):
            if _is_cured(codes == code, predicted == code, fitted == code, left_out == code, richer.rank):
                cures[code] = richer.basis.monomials.degree
        if len(cures) == len(suspects):
            break
    return cures


def _is_cured(actual: Bools, before: Bools, fitted: Bools, left_out: Bools, rank: int) -> bool:
    """Whether the richer basis, of this `rank`, finds most of the class by more than luck.

    The masks say which rows are in the class, and which are put there: before, by the richer fit, and by
    the richer fit without that row.
    """
    if 2 * np.count_nonzero(left_out & actual) <= np.count_nonzero(actual):
        return False
    # The sign test: does the richer basis win more of the rows on which the two disagree than luck would?
    changed = left_out != before
    if bdtr(np.count_nonzero(changed & (before == actual)), np.count_nonzero(changed), 0.5) <= _SIGNIFICANCE:
        return True
    # A handful of rows can pass no test. They count if a small basis separates the class and misses none.
    return 2 * rank <= len(actual) and np.array_equal(fitted, actual) and bool(left_out[actual].all())

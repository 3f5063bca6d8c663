"""The SVM's optimum in fractions, proved by the KKT conditions."""

from fractions import Fraction

import numpy as np

from tests.oracles.exact_least_squares import minimum_norm, solve


def optimum(features, y, free, at_c=(), c=None):
    """w, b and alpha, given which rows have 0 < alpha < C and which have alpha = C. A wrong guess fails.

    `features` are fractions. Of several optimal alphas, it gives those with the least sum of squares.
    """
    y, free = np.array([Fraction(int(sign)) for sign in y]), list(free)
    alpha = np.full(len(y), Fraction(0))
    alpha[list(at_c)] = c
    signed = features * y[:, None]
    # y f(x) = 1 on the free rows, and sum alpha y = 0.
    system = np.vstack([np.column_stack([signed[free] @ signed[free].T, y[free]]), [*y[free], Fraction(0)]])
    right = np.append(1 - signed[free] @ (alpha @ signed), -alpha @ y)
    *some, b = solve(system, right)[:, 0]
    sums = np.column_stack([signed[free], y[free]]).T
    alpha[free] = minimum_norm(sums, sums @ some)[:, 0]
    w = alpha @ signed
    margins = y * (features @ w + b)
    assert alpha @ y == 0
    assert (alpha[free] > 0).all() and (margins[free] == 1).all()
    assert (margins[alpha == 0] >= 1).all()
    assert c is None or ((alpha[free] < c).all() and (margins[alpha == c] <= 1).all())
    return w, b, alpha

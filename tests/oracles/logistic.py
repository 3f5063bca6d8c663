"""Two-class logistic regression by plain Newton steps, with so many digits that rounding plays no part."""

from decimal import Decimal, localcontext

import numpy as np

from tests.oracles.exact_least_squares import solve


def weights(x, y, c):
    """b and then w."""
    with localcontext(prec=150):
        rows = np.array([[Decimal(value) for value in (1, *row)] for row in x.tolist()])
        signs, w = np.where(y, 1, -1).astype(object), 0 * rows[0]
        penalty = np.diag([Decimal(0), *[1 / Decimal(c)] * x.shape[1]])
        for _ in range(400):
            wrong = 1 / (1 + np.exp(signs * (rows @ w)))
            gradient = penalty @ w - (signs * wrong) @ rows
            hessian = penalty + (wrong * (1 - wrong) * rows.T) @ rows
            step = np.ravel(solve(hessian, gradient[:, None]))
            w = w - step
            if (abs(step) < abs(w) / 10**20).all():
                return w.astype(float)
    raise AssertionError("the oracle did not converge")

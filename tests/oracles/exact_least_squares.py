"""Least squares by the normal equations, in fractions: slow, and free of rounding."""

from fractions import Fraction

import numpy as np

from tests.oracles.knn import written


def exact(values):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(values, dtype=float))


def solve(matrix, right):
    """One solution of matrix @ w = right, which must have one, by Gauss-Jordan elimination."""
    table = np.column_stack([matrix, right])
    pivots = []
    for column in range(matrix.shape[1]):
        top = len(pivots)
        row = next((row for row in range(top, len(table)) if table[row, column] != 0), None)
        if row is None:
            continue
        table[[top, row]] = table[[row, top]]
        table[top] = table[top] / table[top, column]
        for other in range(len(table)):
            if other != top:
                table[other] = table[other] - table[other, column] * table[top]
        pivots.append(column)
    solution = np.full((matrix.shape[1], table.shape[1] - matrix.shape[1]), Fraction(0))
    solution[pivots] = table[: len(pivots), matrix.shape[1] :]
    return solution


def minimum_norm(design, targets):
    """The least-squares weights that lie in the row space of `design`."""
    gram = design.T @ design
    return gram @ solve(gram @ gram, design.T @ targets)


def powers(x, degree):
    return np.array([[value**power for power in range(degree, -1, -1)] for value in exact(x)])


def polynomial_coefficients(x, y, degree):
    """Highest power first, for the lowest-degree polynomial with the least error."""
    design = powers(x, min(degree, len(set(x)) - 1))
    return solve(design.T @ design, design.T @ exact(y))[:, 0]


def polynomial_predictions(x, y, degree, query):
    coefficients = polynomial_coefficients(x, y, degree)
    return powers(query, len(coefficients) - 1) @ coefficients


def polynomial_error(x, y, degree, x_test, y_test):
    residuals = polynomial_predictions(x, y, degree, x_test) - exact(y_test)
    return float(residuals @ residuals / len(residuals))


def polynomial_leave_one_out(x, y, degree):
    return np.mean(
        [polynomial_error(np.delete(x, i), np.delete(y, i), degree, x[[i]], y[[i]]) for i in range(len(x))]
    )


def as_written(values):
    """The decimals that a file would hold for these floats."""
    return np.vectorize(written, otypes=[object])(values)

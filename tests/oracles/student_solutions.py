"""The exercises solved the plain way, with switches for the mistakes that students make."""

from fractions import Fraction

import numpy as np


def on_paper(x):
    """Whole numbers, in units of the last decimal place that the data uses."""
    values = np.vectorize(lambda value: Fraction(repr(float(value))), otypes=[object])(x)
    unit = np.lcm.reduce([value.denominator for value in values.flat], dtype=object)
    return np.vectorize(int, otypes=[object])(values * unit)


def neighbours(x, queries, *, later_row=False, floats=False, skip_own_row=False):
    points = np.vstack([x, queries])
    points = points if floats else on_paper(points)
    lists = []
    for own, query in enumerate(points[len(x) :]):
        squares = ((points[: len(x)] - query) ** 2).sum(axis=1)
        distances = np.sqrt(squares) if floats else squares
        order = sorted(range(len(x)), key=lambda row: (distances[row], -row if later_row else row))
        lists.append([row for row in order if not (skip_own_row and row == own)])
    return np.array(lists)


def knn_mistakes(x, y, queries, truth, ks, y_tie, **switches):
    """Misclassified rows for each k, with labels 0 and 1."""
    labels = y[neighbours(x, queries, **switches)]
    counts = []
    for k in ks:
        ones = labels[:, :k].sum(axis=1)
        counts.append(int((np.where(2 * ones == k, y_tie, 2 * ones > k) != truth).sum()))
    return np.array(counts)


def knn_residuals(x, y, queries, truth, ks, **switches):
    targets = y[neighbours(x, queries, **switches)]
    return np.array([targets[:, :k].mean(axis=1) - truth for k in ks])


def polynomial_residuals(x, y, queries, truth, degrees):
    return np.array([np.polyval(np.polyfit(x, y, degree), queries) - truth for degree in degrees])

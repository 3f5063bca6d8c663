"""k-NN by the book: exact fractions, a stable sort, and one query at a time."""

from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np


def written(value):
    """The decimal that a user would have typed to get this float."""
    return value if isinstance(value, Fraction) else Fraction(repr(float(value)))


def table(x):
    return [[written(value) for value in row] for row in np.asarray(x, object).reshape(len(x), -1)]


def squared_distance(a, b, metric, squared_scale):
    if metric == "euclidean":
        return sum((p - q) ** 2 / s for p, q, s in zip(a, b, squared_scale, strict=True))
    gaps = [abs(p - q) / root(s) for p, q, s in zip(a, b, squared_scale, strict=True)]
    return (sum(gaps) if metric == "manhattan" else max(gaps)) ** 2


def root(square):
    """Exact for a short decimal's square; otherwise right to 80 digits."""
    with localcontext(prec=80):
        return Fraction(Decimal(square.numerator).sqrt()) / Fraction(Decimal(square.denominator).sqrt())


def ranking(x_train, x_query, metric="euclidean", scale=None, squared_scale=None):
    """For each query, every (row, squared distance) in order. `x_query=None` is leave-one-out."""
    train = table(x_train)
    if squared_scale is None:
        squared_scale = [1 if scale is None else written(scale[j]) ** 2 for j in range(len(train[0]))]
    squared_scale = [Fraction(s) for s in squared_scale]
    ranked = []
    for number, query in enumerate(train if x_query is None else table(x_query)):
        rows = [row for row in range(len(train)) if x_query is not None or row != number]
        pairs = [(row, squared_distance(train[row], query, metric, squared_scale)) for row in rows]
        ranked.append(sorted(pairs, key=lambda pair: pair[1]))
    return ranked


def indices(ranked, k):
    return [[row for row, _ in pairs[:k]] for pairs in ranked]


def weights_of(pairs, weights):
    if weights == "uniform":
        return [Fraction(1)] * len(pairs)
    if pairs[0][1] == 0:
        return [Fraction(square == 0) for _, square in pairs]
    return [root(pairs[0][1] / square) for _, square in pairs]


def level(a, b):
    return abs(a - b) < Fraction(1, 10**60)


def leaders(pairs, labels, weights="uniform"):
    """The classes with the most votes, the one with the nearest member first."""
    tally = {}
    for (row, _), weight in zip(pairs, weights_of(pairs, weights), strict=True):
        tally[labels[row]] = tally.get(labels[row], 0) + weight
    return [label for label, total in tally.items() if level(total, max(tally.values()))]


def winner(pairs, labels, y_tie=None, weights="uniform"):
    best = leaders(pairs, labels, weights)
    return y_tie if y_tie in best else best[0]


def prediction(pairs, targets, aggregate="mean", weights="uniform"):
    values = [written(targets[row]) for row, _ in pairs]
    shares = weights_of(pairs, weights)
    if aggregate == "mean":
        return float(sum(w * v for w, v in zip(shares, values, strict=True)) / sum(shares))
    # The median minimises the weighted absolute error; take the middle of the minimisers.
    cost = {m: sum(w * abs(v - m) for w, v in zip(shares, values, strict=True)) for m in values}
    best = [m for m in cost if level(cost[m], min(cost.values()))]
    return float((min(best) + max(best)) / 2)

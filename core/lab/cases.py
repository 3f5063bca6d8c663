"""The calls that the test files make, each with its right result and the results of likely slips.

Cases run from plain to special, and a test file stops at a function's first failure. So a case's `hint` can
take for granted that the cases before it passed.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from .. import lab

# Small x keeps the normal equations accurate. No two distances to a query are equal, unless a case says so.
X = np.array([[0.5, -1.5, 2.0, -0.25, 3.0, 1.25, -2.0]])
Y = np.array([[1.5, 4.25, -2.0, 0.5, 6.0, -3.5, 9.0]])
QUERY = np.array([[0.3, -1.1, 2.7, 1.7, -2.4]])
PLANE = np.array([[3.0, 2, 0, -4, 6, -1, 5], [0, 2, 5, -1, 4, -7, -3]])
PLANE_QUERY = np.array([[0.1, 4.2, -2.3, 1.4], [0.2, 2.1, 3.4, -4.5]])
# Whole numbers tie exactly. NumPy's default sort can be stable by luck on 16 values or fewer.
TIED = np.array([[2.0, -2, 1, 3, -1, 2, 1, -1, -3, 1, -2, -1, 2, 1, 3, -1, -2, 1, -1, 2]])
TIED_Y = (np.arange(20.0)[None] ** 2) % 23
TIED_QUERY = np.array([[0.0, 2]])

TIE = "A tie is mishandled. Of points equally far away, the smaller index comes first: use a stable sort."
FEATURES = "It works with one feature, but not with two. Each column is one sample; distance is Euclidean."
ONE_NEIGHBOUR = "It fails for k = 1. Say along which dimension to work, since a single row is a special case."
ONE_POINT = "It fails for a single test point. Check the shape of each step when there is only one column."
EVERY_POINT = "It fails when k is the number of training points."


@dataclass(frozen=True)
class Slip:
    """What a function with this fault gives. `in_training`: the fault lies in the model, not in its use."""

    result: NDArray
    message: str
    in_training: bool = False


@dataclass(frozen=True)
class Case:
    """One call. With a `query`, `inputs` train a model, and `right` is what it predicts there.

    Any model that predicts rightly passes. `stored` is what a model in the sheet's form holds, and serves
    only to tell which of the two functions is at fault.
    """

    inputs: dict[str, NDArray | int]
    right: NDArray
    hint: str
    slips: list[Slip] = field(default_factory=list)
    query: NDArray | None = None
    stored: dict[str, NDArray | int] = field(default_factory=dict)


def all_cases(first_index: int) -> dict[str, list[Case]]:
    """The cases by the function that is called first, for a language that counts from `first_index`."""
    cases = {
        "mapForPolynom": [
            _powers(np.array([[2.0, -3, 0.5, 5, 0]]), 3, "The rows must be x^k, ..., x, 1."),
            _powers(X, 1, "It works for k = 3, but not for k = 1."),
            _powers(X, 0, "For k = 0 the result is one row of ones."),
            _powers(np.array([[3.0]]), 2, "For a single x the result is one column."),
            _powers(np.array([[100, 2]]), 10, "Powers of integers overflow. Convert x to floats first."),
        ],
        "trainRegrPolynom": [
            _polynomial(2, QUERY, "The predictions are not those of the least-squares polynomial."),
            _polynomial(5, QUERY, "It works for k = 2, but not for k = 5."),
            _polynomial(1, X, "It fails for a straight line, k = 1."),
            _polynomial(0, QUERY, "For k = 0 every prediction is the mean of y."),
            _polynomial(2, QUERY[:, :1], ONE_POINT),
        ],
        "findkNN": [
            _neighbours(*case, first_index)
            for case in _searches("Column j must list the k nearest to test point j, nearest first.")
        ],
        "trainRegrKNN": [
            _means(*case) for case in _searches("A prediction must be the mean y of the k nearest points.")
        ],
    }
    # A slip shows in a function's first case, or else with two features. Later, a match would be chance.
    return {
        name: [first, *(case if case.hint == FEATURES else replace(case, slips=[]) for case in rest)]
        for name, (first, *rest) in cases.items()
    }


def _searches(plain_hint: str) -> list[tuple[NDArray, NDArray, int, str]]:
    return [
        (X, QUERY, 3, plain_hint),
        (X, QUERY, 2, "It works for k = 3, but not for k = 2."),
        (PLANE, PLANE_QUERY, 3, FEATURES),
        (X, QUERY, 1, ONE_NEIGHBOUR),
        (PLANE, PLANE_QUERY[:, :1], 3, ONE_POINT),
        (X, QUERY, X.size, EVERY_POINT),
        (X, X, 1, "A training point that is also a test point is its own nearest neighbour, at distance 0."),
        (TIED, TIED_QUERY, 4, TIE),
    ]


def _powers(x: NDArray, k: int, hint: str) -> Case:
    right = lab.map_for_polynom(x, k)
    order = "The powers are in the wrong order: the first row must be x^k, and the last row 1."
    no_ones = "The row of ones, x^0, is missing."
    too_few = "The powers stop at x^(k-1). Degree k needs k + 1 rows."
    slips = [
        Slip(right[::-1], order),
        Slip(right[:-1], no_ones),
        Slip(right[:-1][::-1], f"{no_ones} {order}"),
        Slip(right[1:], too_few),
        Slip(right[1:][::-1], f"{too_few} {order}"),
        Slip(lab.map_for_polynom(x, k + 1), "The powers start at x^(k+1). They must start at x^k."),
    ]
    return Case({"x": x, "k": k}, right, hint, _telling(slips, right))


def _polynomial(k: int, query: NDArray, hint: str) -> Case:
    def fitted(x: NDArray, y: NDArray, degree: int, at: NDArray = query) -> NDArray:
        return lab.pred_regr_polynom(lab.train_regr_polynom(x, y, degree), at)[None]

    right, w = fitted(X, Y, k), lab.train_regr_polynom(X, Y, k).coefficients[None]
    powers = lab.map_for_polynom(query, k)
    slips = [
        Slip(w[:, ::-1] @ powers, "The coefficients meet the powers in the wrong order."),
        Slip(right - w[0, -1], "The constant term is left out of the prediction."),
        Slip(fitted(X, Y, k, X), "The predictions are for the training x, not for the x that was given."),
        Slip(fitted(X, Y, k + 1), "The fit has degree k + 1. It must have degree k.", True),
        Slip(fitted(Y, X, k), "x and y are swapped in the fit.", True),
    ]
    if k > 0:
        through_zero = np.linalg.lstsq(lab.map_for_polynom(X, k)[:-1].T, Y.T, rcond=None)[0].T
        slips += [
            Slip(fitted(X, Y, k - 1), "The fit has degree k - 1. Degree k has k + 1 coefficients.", True),
            Slip(through_zero @ powers[:-1], "The fit has no constant term.", True),
        ]
    return Case({"x": X, "y": Y, "k": k}, right, hint, _telling(slips, right), query, {"coefficients": w})


def _mistaken_searches(x: NDArray, query: NDArray, k: int) -> list[Slip]:
    """Indices from 0, as faulty searches find them."""
    ranked = lab.find_knn(x, query, x.shape[1])
    gaps = x[:, :, None] - query[:, None, :]
    slips = [
        Slip(ranked[::-1][:k], "It takes the farthest points, not the nearest."),
        Slip(ranked[1 : k + 1], "The nearest point is skipped."),
        Slip(ranked[: k + 1], "It takes k + 1 neighbours, not k."),
        Slip(ranked[: k - 1], "It takes k - 1 neighbours, not k."),
        Slip(ranked, "It takes all the training points, not the k nearest."),
        Slip(lab.find_knn(x[:1], query[:1], k), "The distance uses only the first feature."),
    ]
    for distances, message in (
        (np.abs(gaps).sum(axis=0), "The distance adds absolute differences. It must be Euclidean."),
        (gaps.sum(axis=0), "The differences keep their signs. Square them."),
        (-gaps.sum(axis=0), "The differences keep their signs. Square them."),
        (gaps.sum(axis=0) ** 2, "The differences are added and then squared. Square them first."),
    ):
        slips.append(Slip(np.argsort(distances, axis=0, kind="stable")[:k], message))
    return _telling(slips, ranked[:k])


def _neighbours(x: NDArray, query: NDArray, k: int, hint: str, first_index: int) -> Case:
    found = lab.find_knn(x, query, k)
    right = found + first_index
    counting = (
        "The indices count from 1, but Python counts from 0.",
        "The indices count from 0, but MATLAB counts from 1.",
    )
    distances = _distances(x, query, found)
    slips = [
        Slip(found + 1 - first_index, counting[first_index]),
        Slip(right[::-1], "The neighbours are right, but the nearest must come first, not last."),
        Slip(np.sort(right, axis=0), "The neighbours are right, but in order of index, not of distance."),
        Slip(distances, "It gives the distances, not the indices."),
        Slip(distances**2, "It gives the squared distances, not the indices."),
        Slip(x[0, found], "It gives the neighbours themselves, not their indices."),
    ]
    slips += [Slip(slip.result + first_index, slip.message) for slip in _mistaken_searches(x, query, k)]
    return Case({"xtr": x, "xtst": query, "k": k}, right, hint, _telling(slips, right))


def _means(x: NDArray, query: NDArray, k: int, hint: str) -> Case:
    y = TIED_Y if x is TIED else Y
    right = lab.pred_regr_knn(lab.train_regr_knn(x, y, k), query)[None]
    found = lab.find_knn(x, query, k)
    near = y[0, found]
    plain = "This test expects the plain mean."
    results = [
        (near.sum(axis=0), "It adds the neighbours' y, but does not divide by k."),
        (np.median(near, axis=0), f"It takes the median of the neighbours' y. {plain}"),
        (x[0, found].mean(axis=0), "It averages the neighbours' x, not their y."),
        (near[0], "It uses only the nearest neighbour, whatever k is."),
        (near[-1], "It uses only the k-th neighbour, not all k."),
        (np.trunc(right), "The means are cut to whole numbers."),
        (near.mean(axis=1), "The mean runs over the test points. It must run over each one's k neighbours."),
        (near.mean(), "It gives one mean for all the test points. Each needs its own."),
    ]
    if (distances := _distances(x, query, found)).all():
        results += [
            (np.average(near, 0, distances**-power), f"It weights the neighbours by distance. {plain}")
            for power in (1, 2)
        ]
    results += [(y[0, slip.result].mean(axis=0), slip.message) for slip in _mistaken_searches(x, query, k)]
    slips = [Slip(np.atleast_2d(result), message) for result, message in results]
    inputs: dict[str, NDArray | int] = {"x": x, "y": y, "k": k}
    return Case(inputs, right, hint, _telling(slips, right), query, inputs)


def _distances(x: NDArray, query: NDArray, found: NDArray) -> NDArray:
    return np.linalg.norm(x[:, found] - query[:, None, :], axis=0)


def _telling(slips: list[Slip], right: NDArray) -> list[Slip]:
    """The slips that show in this case. Of those with the same result, the first."""
    kept, seen = [], [right]
    for slip in slips:
        result = slip.result
        if result.size and not any(result.shape == old.shape and np.allclose(result, old) for old in seen):
            kept.append(slip)
            seen.append(result)
    return kept

"""The exercise sheets' k-NN answers, and the small inputs that other tools get wrong."""

import numpy as np
import pytest

from core import curves, knn, neighbors

A1_ERRORS = {
    1: (
        [16, 99, 90, 102, 96, 104, 99, 111, 106, 113, 111, 112, 118, 118, 119],
        [42, 53, 37, 41, 36, 39, 35, 39, 39, 39, 37, 40, 38, 37, 38],
    ),
    0: (
        [16, 84, 90, 92, 96, 93, 99, 98, 106, 110, 111, 115, 118, 120, 119],
        [42, 36, 37, 36, 36, 31, 35, 36, 39, 35, 37, 35, 38, 38, 38],
    ),
}
A2_SET_1 = (
    [(0.1, 0.5), (0.2, 0.4), (0.3, 0.3), (0.4, 0.2), (0.5, 0.1), (0.7, 0.8), (0.8, 0.7)],
    [(0.2, 0.3), (0.3, 0.2), (0.5, 0.9), (0.6, 0.8), (0.7, 0.7), (0.8, 0.6), (0.9, 0.5)],
)
A2_SET_2 = (
    [(x, 2) for x in (0, 0.75, 1.5, 2.5, 3.25, 4)],
    [(2, y) for y in (0, 0.5, 1, 1.5, 2.5, 3, 3.5, 4)],
)


@pytest.fixture(scope="module")
def titanic(reference):
    names = ("Training_X", "Training_Y", "Testing_X", "Testing_Y")
    return [np.loadtxt(reference / "course" / f"data{name}.csv", delimiter=",") for name in names]


def counts(curve):
    return np.rint(curve.train * 710).tolist(), np.rint(curve.test * 177).tolist()


@pytest.mark.parametrize("y_tie", [0, 1])
def test_a1_table(titanic, y_tie):
    assert counts(knn.classification_curve(*titanic, 15, y_tie)) == A1_ERRORS[y_tie]
    assert counts(knn.vote_split(*titanic, 15).curve(y_tie)) == A1_ERRORS[y_tie]


def test_a1_in_plain_floats_differs_in_one_cell(titanic):
    train, test = A1_ERRORS[1]
    split = knn.vote_split(*titanic, 15, exact_ties=False)
    assert counts(split.curve(1)) == ([*train[:7], 110, *train[8:]], test)
    assert counts(split.curve(0)) == A1_ERRORS[0]


def test_a1_row_321_explains_that_cell(titanic):
    x, y = titanic[:2]
    exact = knn.explain(x, y, x[320], 8, y_tie=1)
    assert (exact.indices[-1] + 1, (exact.lost + 1).tolist()) == (441, [647])
    assert (exact.decided_by, exact.winner != y[320]) == ("y_tie", True)
    plain = knn.explain(x, y, x[320], 8, y_tie=1, exact_ties=False)
    assert (plain.indices[-1] + 1, plain.lost.size, plain.winner) == (647, 0, y[320])


def test_a1_distance_tie_example():
    x = [2, 5, -2, 2, 7, 8, 9, 6, 1]
    assert (neighbors.nearest(x, [0], 3).indices + 1).tolist() == [[9, 1, 3]]


@pytest.mark.parametrize(
    ("points", "errors", "best"), [(A2_SET_1, [10, 6, 4, 4, 14], [5, 7]), (A2_SET_2, [2, 4, 6, 12, 6], [1])]
)
def test_a2_leave_one_out(points, errors, best):
    plus, minus = points
    curve = knn.classification_curve(plus + minus, [1] * len(plus) + [-1] * len(minus), None, None, 13)
    assert np.rint(curve.leave_one_out[[0, 2, 4, 6, 12]] * 14).tolist() == errors
    assert curves.minimisers(curve.values[:7:2], curve.leave_one_out[:7:2]).tolist() == best


@pytest.mark.parametrize("y_tie", [0, 1])
def test_level_vote_goes_to_y_tie(y_tie):
    assert knn.classify([-1, 1], [0, 1], [0], 2, y_tie).tolist() == [y_tie]


def test_tie_at_the_kth_place():
    assert (neighbors.nearest([1, 1, 0, 0], [0], 3).indices + 1).tolist() == [[3, 4, 1]]


def test_tie_in_decimal_but_not_in_binary():
    assert neighbors.nearest([0.1, 0.3], [0.2], 1).indices.item() == 0
    assert neighbors.nearest([0.1, 0.3], [0.2], 1, exact_ties=False).indices.item() == 1


def test_column_order_does_not_break_a_tie():
    assert neighbors.nearest([(0.1, 0.5, 0.2), (0.1, 0.2, 0.5)], [(0, 0, 0)], 1).indices.item() == 0


def test_large_offset():
    found = neighbors.nearest([1.7e9, 1.7e9 + 1], [1.7e9 + 0.9], 1)
    assert (found.indices.item(), found.distances.item()) == (1, 0.1)


def test_leave_one_out_among_duplicates():
    assert neighbors.nearest([0, 0, 5], None, 1).indices.tolist() == [[1], [0], [0]]

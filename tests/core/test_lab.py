import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from core import lab
from core.errors import InputError


def test_powers_run_down_the_rows():
    assert_array_equal(lab.map_for_polynom([[2, 3]], 2), [[4, 9], [2, 3], [1, 1]])


def test_integers_do_not_overflow():
    assert lab.map_for_polynom(np.array([100]), 10)[0, 0] == 1e20


def test_coefficients_follow_the_rows_of_the_map():
    x = np.array([[0, 1, 2, 3]])
    model = lab.train_regr_polynom(x, 2 * x**2 - 1, 2)
    assert_allclose(model.coefficients @ lab.map_for_polynom([5], 2), [49])
    assert_allclose(lab.pred_regr_polynom(model, [[5, 6]]), [49, 71])


def test_neighbours_are_listed_one_test_point_per_column():
    train, test = [[0, 1, 5], [0, 0, 5]], [[0.9, 4], [0, 4]]
    assert_array_equal(lab.find_knn(train, test, 3), [[1, 2], [0, 1], [2, 0]])
    assert_allclose(lab.pred_regr_knn(lab.train_regr_knn(train, [10, 20, 60], 2), test), [15, 40])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lab.find_knn([[0, 1, 5], [0, 0, 5]], [[1, 2]], 1), "must be 2 x N"),
        (lambda: lab.train_regr_polynom([[1], [2]], [1, 2], 1), "must be 1 x N"),
        (lambda: lab.train_regr_knn([1, 2], [1, 2, 3], 1), "per column of x"),
        (lambda: lab.train_regr_knn([1, 2], [1, 2], 3), "from 1 to 2"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()

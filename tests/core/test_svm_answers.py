"""Problems whose answers are known exactly."""

from functools import partial

import numpy as np
import pytest

from core import svm
from core.errors import NotSeparableError

SIX = np.array([(-3, 9), (-2.5, 6.25), (3, 9), (-1.5, 2.25), (0, 0), (1, 1)])
SIX_Y = [1, 1, 1, -1, -1, -1]
SQUARE = [(0, 0), (0, 1), (2, 0), (2, 1)]
XOR = [(0, 0), (1, 1), (0, 1), (1, 0)]
HALVES = [-1, -1, 1, 1]

exactly = partial(pytest.approx, rel=1e-12, abs=1e-14)


def by_fit(x, y, c=None, kernel=None):
    return svm.fit(x, y, c, kernel).pairs[0, 1].solution


duals = pytest.mark.parametrize("solve", [svm.solve_dual, by_fit])
solvers = pytest.mark.parametrize("solve", [svm.solve_primal, svm.solve_dual, by_fit])


@solvers
@pytest.mark.parametrize("scale", [1, 100, 1e4, 1e-6, 1e40])
def test_six_points_give_the_same_line_at_any_scale(solve, scale):
    solution = solve(SIX * scale, SIX_Y)
    assert solution.w * scale == exactly([-2 / 17, 8 / 17])
    assert solution.b == exactly(-38 / 17)
    assert solution.objective * scale**2 == exactly(2 / 17)
    assert solution.margin / scale == exactly(17**0.5 / 2)
    assert solution.predict(SIX * scale).tolist() == SIX_Y


@duals
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (100, 0), (1e4, 0), (1, 1e9)])
def test_six_points_rest_on_rows_two_and_four(solve, scale, offset):
    x = SIX * scale + offset
    dual = solve(x, SIX_Y)
    assert dual.support.tolist() == [1, 3]
    assert dual.alpha * scale**2 == exactly([0, 2 / 17, 0, 2 / 17, 0, 0])
    assert dual.decision_function(x)[[1, 3]] == exactly([1, -1])
    assert svm.certify(x, SIX_Y, dual).alpha_unique


@duals
def test_the_course_file_has_four_support_vectors(solve, reference):
    table = np.loadtxt(reference / "course" / "Data.csv", delimiter=",")
    x, y = table[:, :2], table[:, 2]
    dual, primal = solve(x, y), svm.solve_primal(x, y)
    for solution in (dual, primal):
        assert [*solution.w, solution.b, solution.objective] == exactly([-0.5, 1.5, -2, 1.25])
    assert dual.support.tolist() == [27, 28, 29, 30]
    t = 0.175  # of all t in [0, 1/3], the one with the least sum of squares
    assert dual.alpha[27:] == exactly([0.25 + 3 * t, 1 - 3 * t, t, 1.25 - t])
    assert not svm.certify(x, y, dual).alpha_unique


@duals
def test_a_square_shares_its_alphas_and_says_they_are_not_unique(solve):
    dual = solve(SQUARE, HALVES)
    assert [*dual.w, dual.b, *dual.alpha] == exactly([1, 0, -1, 0.25, 0.25, 0.25, 0.25])
    assert not svm.certify(SQUARE, HALVES, dual).alpha_unique


@duals
def test_a_row_on_the_margin_need_not_be_a_support_vector(solve):
    x, y = SQUARE[:3], HALVES[:3]
    dual = solve(x, y)
    proof = svm.certify(x, y, dual)
    assert dual.support.tolist() == [0, 2]
    assert proof.roles.tolist() == ["on the margin"] * 3
    assert proof.alpha_unique


@solvers
@pytest.mark.parametrize(
    ("x", "y", "c", "w", "b"),
    [
        ([0, 2, 3, 10], [-1, 1, 1, -1], 1, -0.25, 1.5),
        ([0, 1, 4], [-1, 1, 1], 0.1, 0.1, 0.75),
        ([0, 1e4, 2e4, 3e4], [-1, 1, -1, 1], 1, 1 / 15000, -1),
    ],
)
def test_soft_margins_in_one_dimension(solve, x, y, c, w, b):
    solution = solve(x, y, c)
    assert [*solution.w, solution.b] == exactly([w, b])


@duals
def test_without_a_free_support_vector_b_has_a_range(solve):
    dual = solve([0, 1, 4], [-1, 1, 1], 0.1)
    assert dual.alpha.tolist() == [0.1, 0.1, 0]
    assert svm.certify([0, 1, 4], [-1, 1, 1], dual).b_range == exactly((0.6, 0.9))


@solvers
def test_xor_is_not_separable_because_the_diagonals_cross(solve):
    with pytest.raises(
        NotSeparableError, match=r"not separable.*hulls meet.*rows 1 and 2.*rows 3 and 4"
    ) as info:
        solve(XOR, HALVES)
    assert info.value.overlap.point == exactly([0.5, 0.5])


@solvers
def test_xor_with_a_soft_margin_has_no_direction(solve):
    solution = solve(XOR, HALVES, 1)
    assert solution.w.tolist() == [0, 0]
    assert solution.margin == np.inf
    assert [solution.b, solution.objective] == exactly([0, 4])


def test_xor_under_the_quadratic_kernel_is_minus_the_product():
    x = 2 * np.array(XOR) - 1
    dual = svm.solve_dual(x, HALVES, kernel=svm.Kernel("polynomial", degree=2))
    assert dual.w is None
    assert [*dual.alpha, dual.b, dual.margin] == exactly([1 / 8] * 4 + [0, 2**0.5])
    assert dual.decision_function([(2, 3)]) == exactly([-6])


def test_xor_under_the_rbf_kernel_has_equal_alphas():
    dual = svm.solve_dual(XOR, HALVES, kernel=svm.Kernel("rbf"))
    assert dual.alpha == exactly([1 / (1 - np.exp(-1)) ** 2] * 4)


@pytest.mark.parametrize("kernel", [None, svm.Kernel("polynomial"), svm.Kernel("rbf")])
def test_one_point_with_both_labels(kernel):
    with pytest.raises(NotSeparableError, match="rows 2 and 4 are the same point") as info:
        svm.solve_dual([0, 1, 2, 1], HALVES, kernel=kernel)
    assert (info.value.overlap is None) == (kernel is not None)
    dual = svm.solve_dual([1, 1], [-1, 1], 3, kernel)
    assert dual.alpha.tolist() == [3, 3]
    assert dual.margin == np.inf
    assert svm.certify([1, 1], [-1, 1], dual).b_range == exactly((-1, 1))


@solvers
def test_the_label_that_sorts_last_is_plus_one(solve):
    solution = solve([0, 2], ["yes", "no"])
    assert solution.classes.tolist() == ["no", "yes"]
    assert solution.decision_function([0, 2]) == exactly([1, -1])
    assert solution.predict([-5, 5]).tolist() == ["yes", "no"]


@solvers
@pytest.mark.parametrize("start", [0.1, 0.7, 1.3, 2.9])
def test_a_point_on_the_boundary_gets_the_first_label_however_it_rounds(solve, start):
    assert solve([start, start + 0.2], ["a", "b"]).predict([start + 0.1]).tolist() == ["a"]

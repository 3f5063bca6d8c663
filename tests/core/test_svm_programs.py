"""At classroom sizes the answer is cvxpy's own, and `.solver` says when it is not."""

from functools import partial

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_moons

from core import datasets, svm
from core.errors import SolveError
from core.svm import fast, programs, solve
from tests.oracles import svm as oracle

SIX = np.array([(-3, 9), (-2.5, 6.25), (3, 9), (-1.5, 2.25), (0, 0), (1, 1)])
SIX_Y = np.array([1.0, 1, 1, -1, -1, -1])
MOONS, MOON_CODES = make_moons(60, noise=0.3, random_state=1)
NEWTON = "Newton's method"
RBF = svm.Kernel("rbf")
both_programs = pytest.mark.parametrize("program", [programs.primal, programs.dual])


@pytest.fixture
def only_cvxpy(monkeypatch):
    monkeypatch.delattr(fast.Solver, "solve")


@both_programs
def test_each_program_alone_answers_the_six_points(program):
    w, b, alpha = program(SIX, SIX_Y, None)
    assert [*w, b, *alpha] == pytest.approx(np.array([-2, 8, -38, 0, 2, 0, 2, 0, 0]) / 17, abs=1e-9)


@both_programs
@pytest.mark.parametrize(("c", "spread"), [(None, 0.5), (0.5, 4)])
def test_each_program_alone_agrees_with_libsvm(program, c, spread):
    x, codes = make_blobs(80, 3, centers=2, cluster_std=spread, random_state=0)
    y = 2.0 * codes - 1
    (w, b, alpha), model = program(x, y, c), oracle.libsvm(x, y, c or 1e6)
    assert [*w, b] == pytest.approx([*model.coef_[0], *model.intercept_], abs=1e-4)
    assert (y * alpha)[model.support_] == pytest.approx(model.dual_coef_[0], abs=1e-4)


def zeros(program, x, y, c):
    return np.zeros(x.shape[1]), 0.0, np.zeros(len(y))


def margin_of_two(program, x, y, c):
    """y f(x) >= 2. Its hard margin has the right support vectors, which a linear solve could exploit."""
    w, b, alpha = program(x, y, c and c / 2)
    return 2 * w, 2 * b, 2 * alpha


def labels_swapped(program, x, y, c):
    return program(x, -y, c)


def b_left_out(program, x, y, c):
    w, _, alpha = program(x, y, c)
    return w, 0.0, alpha


@pytest.mark.parametrize("fault", [zeros, margin_of_two, labels_swapped, b_left_out])
@pytest.mark.parametrize(
    ("name", "call"),
    [
        ("primal", partial(svm.solve_primal, SIX, SIX_Y)),
        ("primal", partial(svm.solve_primal, MOONS, MOON_CODES, 1)),
        ("dual", partial(svm.solve_dual, SIX, SIX_Y)),
        ("dual", partial(svm.solve_dual, MOONS, MOON_CODES, 1)),
        ("dual", partial(svm.solve_dual, MOONS, MOON_CODES, 1, RBF)),
    ],
)
def test_a_broken_program_gives_no_answer(monkeypatch, name, call, fault):
    monkeypatch.setattr(programs, name, partial(fault, getattr(programs, name)))
    with pytest.raises(SolveError, match="failed the check"):
        call()


def test_a_wrong_answer_is_never_returned(monkeypatch):
    sharpen = solve._sharpen
    monkeypatch.setattr(solve, "_sharpen", lambda *a: (exact := sharpen(*a))._replace(b=exact.b + 1e-4))
    with pytest.raises(SolveError, match="failed the check"):
        svm.solve_dual(MOONS, MOON_CODES, 1)


@pytest.mark.parametrize(
    ("x", "y", "c"),
    [
        *((SIX * scale, SIX_Y, None) for scale in (1e-6, 1, 100, 1e4, 1e40)),
        ([0, 2, 3, 10], [-1, 1, 1, -1], 1),
        ([0, 1, 4], [-1, 1, 1], 0.1),
        ([0, 1e4, 2e4, 3e4], [-1, 1, -1, 1], 1),
        ([(0, 0), (1, 1), (0, 1), (1, 0)], [-1, -1, 1, 1], 1),
        ([(0, 0), (0, 1), (2, 0), (2, 1)], [-1, -1, 1, 1], None),
    ],
)
def test_the_exercises_need_no_other_solver(only_cvxpy, x, y, c):
    assert svm.solve_primal(x, y, c).solver == svm.solve_dual(x, y, c).solver == "cvxpy"


def test_the_course_files_need_no_other_solver(only_cvxpy, reference):
    table, x, y = (
        np.loadtxt(reference / "course" / f"{name}.csv", delimiter=",")
        for name in ("Data", "dataTraining_X", "dataTraining_Y")
    )
    for problem in ((table[:, :2], table[:, 2]), (x, y, 1)):
        assert svm.solve_primal(*problem).solver == svm.solve_dual(*problem).solver == "cvxpy"


@pytest.mark.parametrize("c", [1e-3, 1, 1e3])
@pytest.mark.parametrize("name", ["iris", "penguins"])
def test_unscaled_tables_need_no_other_solver(only_cvxpy, name, c):
    frame = datasets.load(name).dropna()
    x = frame.select_dtypes("number").to_numpy(float)
    y = np.where(frame["species"] == np.unique(frame["species"])[1], 1.0, -1.0)
    kernel = svm.Kernel("rbf", gamma=svm.default_gamma(x))
    for solution in (svm.solve_primal(x, y, c), svm.solve_dual(x, y, c)):
        assert solution.objective <= oracle.libsvm_objective(x, y, c) * (1 + 1e-9)
    assert svm.solve_dual(x, y, c, kernel).objective <= oracle.libsvm_objective(x, y, c, kernel) * (1 + 1e-9)


def test_another_solver_is_named():
    x, y = make_moons(1001, noise=0.3, random_state=0)
    assert svm.solve_dual(x[:1000], y[:1000], 1).solver == "cvxpy"
    others = [
        svm.solve_primal(x, y, 1),
        svm.solve_dual(x[:751], y[:751], 1, RBF),
        svm.solve_dual(SIX, SIX_Y, 1e-12),
        svm.fit(SIX, SIX_Y).pairs[0, 1].solution,
    ]
    assert [solution.solver for solution in others] == [NEWTON, "SMO and active sets", NEWTON, NEWTON]


def test_a_failure_beyond_the_digits_of_cvxpy_goes_to_the_other_solver(monkeypatch):
    monkeypatch.setattr(programs, "primal", partial(zeros, None))
    solution = svm.solve_primal(SIX, SIX_Y, 1e9)
    assert (solution.solver, solution.b) == (NEWTON, pytest.approx(-38 / 17))

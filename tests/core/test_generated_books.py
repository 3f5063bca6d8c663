"""Generated problems of the kinds that textbooks print, read from text and held to exact arithmetic."""

from fractions import Fraction

import cvxpy as cp
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.svm import SVC

from core import knn, polynomial, prepare, svm, tables, truth
from tests.oracles import exact_least_squares, exact_svm
from tests.oracles import student_solutions as student
from tests.oracles.exact_least_squares import as_written
from tests.oracles.svm import libsvm

NOISE = np.sqrt(1 / 5)


def through_a_file(columns, task, **options):
    """The features and target that a visitor gets from these columns, with no test rows."""
    text = pd.DataFrame(columns).to_csv(index=False, **options)
    return prepare.prepare(tables.read_table(text.encode()).frame, task, split="none").arrays()[:2]


@pytest.fixture(scope="module")
def mixture():
    """200 rows by the recipe in The Elements of Statistical Learning, and the means of each class."""
    random = np.random.default_rng(3)
    means, y = np.eye(2)[:, None] + random.normal(size=(2, 10, 2)), np.repeat([0, 1], 100)
    x = random.normal(means[y, random.integers(10, size=200)], NOISE).round(6)
    return *through_a_file({"x1": x[:, 0], "x2": x[:, 1], "y": y}, "classification"), means


@pytest.mark.parametrize("c", [Fraction(1, 100), Fraction(10_000)])
def test_a_soft_margin_through_overlapping_classes_and_its_true_error(mixture, c):
    x, y, means = mixture
    machine = svm.fit(x, y, float(c))
    found = machine.pairs[0, 1].solution.alpha
    free, at_c = np.flatnonzero((found > 0) & (found < float(c))), np.flatnonzero(found == float(c))
    w, b, _ = exact_svm.optimum(as_written(x), 2 * y - 1, free, at_c, c)
    assert machine.predict(x).tolist() == (as_written(x) @ w + b > 0).tolist()
    w, b = w.astype(float), float(b)
    assert_allclose([*machine.w, machine.b], [*w, b], rtol=1e-8)
    usual = SVC(C=float(c), kernel="linear").fit(x, y)
    assert not np.allclose([*usual.coef_[0], *usual.intercept_], [*w, b], rtol=1e-8, atol=0)

    # A normal cloud's share beyond a line has a closed form.
    true_error = norm.cdf([[1], [-1]] * (means @ w + b) / (NOISE * np.linalg.norm(w))).mean()
    known = truth.mixture(dict(enumerate(means)), NOISE)
    assert known.error(machine.predict(known.points)) == pytest.approx(true_error, abs=0.002)
    assert np.mean(machine.predict(x) != y) != pytest.approx(true_error, abs=0.002)


def test_the_bayes_error_and_the_errors_of_curved_boundaries(mixture):
    x, y, means = mixture
    known, step = truth.mixture(dict(enumerate(means)), NOISE), 0.05
    lattice = np.mgrid[-5:6:step, -5:6:step].reshape(2, -1).T
    mass = np.array([norm.pdf(lattice[:, None], own, NOISE).prod(axis=2).mean(axis=1) for own in means])
    mass *= step**2 / 2
    assert known.bayes_error == pytest.approx(mass.min(axis=0).sum(), abs=0.001)
    kernel = svm.Kernel("rbf", gamma=1)
    rbf = svm.fit(x, y, 1, kernel)
    assert rbf.predict(x).tolist() == libsvm(x, y, 1, kernel).predict(x).tolist()
    assert [(knn.classify(x, y, x, 7) != y).sum()] == student.knn_mistakes(x, y, x, y, [7], 0).tolist()
    for predict in rbf.predict, lambda new: knn.classify(x, y, new, 7):
        true_error = np.where(predict(lattice) == 1, *mass).sum()
        assert known.error(predict(known.points)) == pytest.approx(true_error, abs=0.003)


def test_a_table_of_coefficients_up_to_the_curve_through_all_ten_points():
    x = np.linspace(0, 1, 10).round(6)
    y = np.random.default_rng(0).normal(np.sin(2 * np.pi * x), 0.3).round(6)
    read = through_a_file({"x": x, "y": y}, "regression", sep=" ", header=False)
    for degree in (1, 3, 9):
        exact = exact_least_squares.polynomial_coefficients(x, y, degree).astype(float)
        assert_allclose(polynomial.fit(*read, degree).coefficients, exact, rtol=1e-12)
    phi = np.vander(x, 10)
    assert not np.allclose(np.linalg.solve(phi.T @ phi, phi.T @ y), exact, rtol=0, atol=0.005)


def test_a_numbered_table_of_seven_rows_gives_the_exact_margin():
    x = np.array([(1, 5), (2, 3), (5, 6), (6, 8), (3, 1), (6, 4), (7, 2)])
    colours = ["Teal"] * 4 + ["Plum"] * 3
    rows, labels = through_a_file(
        {"Obs": range(1, 8), "X1": x[:, 0], "X2": x[:, 1], "Y": colours}, "classification"
    )
    w, b, _ = exact_svm.optimum(as_written(x), [1] * 4 + [-1] * 3, free=[1, 2, 4, 5])
    for solve in svm.solve_primal, svm.solve_dual:
        line = solve(rows, labels)
        assert_allclose([*line.w, line.b], np.array([*w, b], float), rtol=1e-12)
    # Taken for a feature, the rows' numbers would give the answer away and widen the margin.
    assert svm.solve_primal(np.column_stack([range(1, 8), x]), labels).margin > 1.01 * line.margin
    assert [knn.classify(rows, labels, [[3.5, 2.6]], k).item() for k in (1, 3)] == ["Teal", "Plum"]


def test_a_quadratic_kernels_support_vectors_are_counted_without_a_threshold():
    x = np.array([(0, 0), (1, 1), (-1, 0), (0, -1), (3, 0), (0, 2), (-2, -2), (-3, 1), (4, 4)])
    y = np.array([-1] * 4 + [1] * 5)
    dual = svm.solve_dual(x, y, kernel=svm.Kernel("polynomial", gamma=1, degree=2, coef0=1))
    # (1 + a'b)^2 is the inner product of all products of two entries of (1, a).
    extended = as_written(np.column_stack([np.ones(len(x)), x]))
    features = np.array([np.outer(row, row).ravel() for row in extended])
    _, b, alpha = exact_svm.optimum(features, y, free=dual.support)
    assert_allclose([dual.b, *dual.alpha], np.array([b, *alpha], float), rtol=1e-11)
    plain = cp.Variable(len(y), nonneg=True)
    objective = cp.sum(plain) - cp.sum_squares(cp.multiply(plain, y) @ features.astype(float)) / 2
    cp.Problem(cp.Maximize(objective), [plain @ y == 0]).solve(cp.CLARABEL)
    assert np.count_nonzero(plain.value) > np.count_nonzero(alpha)

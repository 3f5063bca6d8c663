"""The values that textbooks print, from the books' own data."""

import numpy as np
import pandas as pd
import pytest

from core import datasets, knn, polynomial, prepare, svm, tables, truth

# The Elements of Statistical Learning integrates over a finite lattice.
LATTICE = 0.005


def rows_of(path, task):
    """The features and target that a visitor gets from this file, with no test rows."""
    return prepare.prepare(tables.read_table(path).frame, task, split="none").arrays()[:2]


@pytest.fixture(scope="module")
def esl(reference):
    means = pd.read_csv(reference / "books/esl_mixture_means.csv")
    return truth.mixture(dict(list(means.groupby("y"))), noise=np.sqrt(1 / 5))


def test_esl_bayes_error(esl):
    assert esl.bayes_error == pytest.approx(0.210, abs=LATTICE)


@pytest.mark.parametrize(
    ("predict", "training_error", "true_error"),
    [
        (lambda x, y, new: knn.classify(x, y, new, k=7), 0.145, 0.225),
        (lambda x, y, new: svm.fit(x, y, c=10_000).predict(new), 0.270, 0.288),
        (lambda x, y, new: svm.fit(x, y, c=0.01).predict(new), 0.26, 0.30),
        (lambda x, y, new: svm.fit(x, y, c=1, kernel=svm.Kernel("rbf", gamma=1)).predict(new), 0.160, 0.218),
    ],
    ids=["7-NN", "linear, C = 10,000", "linear, C = 0.01", "RBF"],
)
def test_esl_figures_12_2_12_3_and_13_4(reference, esl, predict, training_error, true_error):
    x, y = rows_of(reference / "books/esl_mixture.csv", "classification")
    assert np.mean(predict(x, y, x) != y) == pytest.approx(training_error)
    assert esl.error(predict(x, y, esl.points)) == pytest.approx(true_error, abs=LATTICE)


@pytest.mark.parametrize("constant_first", [[0.82, -1.27], [0.31, 7.99, -25.43, 17.37]])
def test_bishop_table_1_1(reference, constant_first):
    x, y = rows_of(reference / "books/curvefitting.txt", "regression")
    model = polynomial.fit(x, y, degree=len(constant_first) - 1)
    assert model.coefficients[::-1].round(2).tolist() == constant_first


@pytest.mark.parametrize(("k", "label"), [(1, "Green"), (3, "Red")])
def test_islr_exercise_2_7(reference, k, label):
    table = tables.read_table(reference / "books/islr2_7.csv").frame
    assert knn.classify(table[["X1", "X2", "X3"]], table["Y"], [[0, 0, 0]], k=k).tolist() == [label]


@pytest.mark.parametrize("solve", [svm.solve_primal, svm.solve_dual])
def test_islr_exercise_9_3(reference, solve):
    table = tables.read_table(reference / "books/islr9_3.csv").frame
    line = solve(table[["X1", "X2"]], table["Y"])
    assert [*line.w, line.b] == pytest.approx([-2, 2, 1])
    assert round(line.margin, 4) == 0.3536


def test_islr_figure_5_4():
    auto = datasets.load("auto")
    curve = polynomial.error_curve(auto["horsepower"], auto["mpg"], None, None, max_degree=3)
    assert curve.leave_one_out[1:].round(4).tolist() == [24.2315, 19.2482, 19.3350]


def test_learning_from_data_final_problem_12(reference):
    x, y = rows_of(reference / "books/lfd_final_11.csv", "classification")
    dual = svm.solve_dual(x, y, kernel=svm.Kernel("polynomial", gamma=1, degree=2, coef0=1))
    assert len(dual.support) == 5

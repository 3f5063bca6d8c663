"""Generated data with the traps of sheet A's files, against exact arithmetic. These need no files."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsClassifier

from core import answers, assemble, knn, prepare, svm
from fitscope.estimators import KNNClassifier, SVMClassifier
from tests.oracles import exact_svm
from tests.oracles import student_solutions as student
from tests.oracles.exact_least_squares import as_written
from tests.oracles.svm import libsvm
from tests.pages.visitor import Visitor

KS = range(1, 16)


def csv(values):
    return pd.DataFrame(values).to_csv(header=False, index=False).encode()


@pytest.fixture(scope="module")
def passengers():
    """Like A1's: six features in short decimals, few values each, and many copies. 355 rows train."""
    random, rows = np.random.default_rng(0), 444
    deck, female = random.choice(3, rows, p=[0.25, 0.2, 0.55]), random.random(rows) < 0.35
    age, fare = random.binomial(50, 0.4, rows) / 50, (0.3 - 0.1 * deck + random.poisson(1, rows) / 100)
    family = random.poisson(0.3, (rows, 2)) / 10
    x = np.column_stack([deck / 2, female, age, family, fare]).round(2)
    y = (random.random(rows) < 0.35 + 0.5 * female - 0.12 * deck).astype(int)
    return x[:355], y[:355], x[355:], y[355:]


@pytest.fixture(scope="module")
def on_paper(passengers):
    """The training and test rows that are wrong at each k, for each y_tie."""
    x, y, x_test, y_test = passengers
    return {
        y_tie: [student.knn_mistakes(x, y, *rows, KS, y_tie).tolist() for rows in ((x, y), (x_test, y_test))]
        for y_tie in (0, 1)
    }


@pytest.mark.parametrize("y_tie", [0, 1])
def test_a1_table_is_the_one_on_paper(passengers, on_paper, y_tie):
    x, y, _, y_test = passengers
    for curve in (
        knn.classification_curve(*passengers, 15, y_tie),
        knn.vote_split(*passengers, 15).curve(y_tie),
    ):
        assert np.rint([curve.train * len(y), curve.test * len(y_test)]).tolist() == on_paper[y_tie]
    assert [(KNNClassifier(k, y_tie).fit(x, y).predict(x) != y).sum() for k in KS] == on_paper[y_tie][0]


def test_a1_float64_hides_ties_and_the_check_says_so(passengers, on_paper):
    x, y = passengers[:2]
    exact, in_floats = np.array(on_paper[1][0]), student.knn_mistakes(x, y, x, y, KS, 1, floats=True)
    assert (in_floats != exact).any()
    odd = [(KNeighborsClassifier(k).fit(x, y).predict(x) != y).sum() for k in KS[::2]]
    assert odd != exact[::2].tolist()
    assert answers.check_knn_curve(str(exact), *passengers, y_tie=1).right
    verdict = answers.check_knn_curve(str(in_floats), *passengers, y_tie=1)
    assert (verdict.slip, verdict.first_difference) == ("float_rounding", np.argmax(in_floats != exact))


def test_a1_each_hidden_tie_is_explained(passengers):
    x, y = passengers[:2]
    exact, in_floats = (student.neighbours(x, x, floats=floats)[:, :9] for floats in (False, True))
    hidden = np.flatnonzero((exact[:, 7] == in_floats[:, 8]) & (exact[:, 8] == in_floats[:, 7]))
    assert len(hidden)
    for row in hidden:
        why = knn.explain(x, y, x[row], 8)
        assert why.indices.tolist() == exact[row, :8].tolist()
        assert in_floats[row, 7] in why.lost


def test_a1_four_files_pair_without_their_names(passengers):
    files = dict(zip("cdab", map(csv, passengers), strict=True))
    assert assemble.group(files) == [files]
    found = assemble.read_files(files)
    data = prepare.prepare(found.frame, test=found.test, target=found.target)
    assert [part.tolist() for part in data.arrays()] == [part.tolist() for part in passengers]
    assert data.warnings == ()


def test_a1_on_the_exercises_page(passengers, on_paper):
    names = ("train_x.csv", "train_y.csv", "test_x.csv", "test_y.csv")
    visitor = Visitor("exercises?question=A1&answer=A1").upload(
        dict(zip(names, map(csv, passengers), strict=True))
    )
    assert [list(map(int, row[1:])) for row in visitor.tables[0][1:]] == on_paper[1] + on_paper[0]
    assert "hides an exact tie" in visitor.text


@pytest.fixture(scope="module")
def four_on_the_margin():
    """Like A5's: 31 rows, of which the last four lie on the margins of 0.5 x1 + 2 x2 = 9, two a side."""
    x = np.random.default_rng(0).uniform(0, 8, (80, 2)).round(1)
    x = x[np.abs(x @ [0.5, 2] - 9) > 1.01][:27]
    x = np.vstack([x, [(1.2, 4.7), (6.4, 3.4), (2.4, 3.4), (4.4, 2.9)]])
    y = np.sign(x @ [0.5, 2] - 9)
    return x, y, *exact_svm.optimum(as_written(x), y, free=range(27, 31))


def test_a5_every_solver_gives_the_alphas_with_the_least_sum_of_squares(four_on_the_margin):
    x, y, w, b, alpha = four_on_the_margin
    assert [*w, b] == [Fraction(1, 2), 2, -9]
    primal, dual = svm.solve_primal(x, y), svm.solve_dual(x, y)
    assert primal.solver == dual.solver == "cvxpy"
    assert_allclose([*primal.w, primal.b], [0.5, 2, -9], rtol=1e-12)
    for found in dual, svm.fit(x, y).pairs[0, 1].solution:
        assert_allclose([*found.w, found.b, *found.alpha], np.array([*w, b, *alpha], float), rtol=1e-12)
        assert not svm.certify(x, y, found).alpha_unique
    assert_allclose(SVMClassifier(None).fit(x, y).alpha_, alpha.astype(float), rtol=1e-12)


def test_a5_libsvms_alphas_differ_and_the_check_accepts_them(four_on_the_margin):
    x, y, _, _, alpha = four_on_the_margin
    model, theirs = libsvm(x, y, 1e6), np.zeros(31)
    theirs[model.support_] = np.abs(model.dual_coef_[0])
    assert_allclose(model.coef_[0], [0.5, 2], rtol=1e-3)
    assert np.abs(theirs - alpha).max() > 0.05
    for alphas, right in (alpha, True), (theirs, True), (alpha[[*range(27), 28, 27, 29, 30]], False):
        assert answers.check_alphas(" ".join(f"{float(a):.3f}" for a in alphas), x, y).right == right


def test_a5_on_the_exercises_page(four_on_the_margin):
    table = csv(np.column_stack(four_on_the_margin[:2]))
    visitor = Visitor("exercises?question=A5&answer=A5").upload({"plane.csv": table})
    assert "w = (0.5, 2) and b = −9" in visitor.text
    assert [row[0] for row in visitor.tables[0][1:]] == ["28", "29", "30", "31"]
    assert "not unique" in visitor.text


def test_cvxpy_solves_the_soft_margin_among_many_copies(passengers):
    x, y = passengers[:2]
    primal, dual = svm.solve_primal(x, y, 1), svm.solve_dual(x, y, 1)
    assert primal.solver == dual.solver == "cvxpy"
    # Any w and b bound the optimum from above, and any feasible alpha from below.
    signs, rows, alpha, w = 2 * y - 1, as_written(x), as_written(dual.alpha), as_written(primal.w)
    above = w @ w / 2 + np.maximum(1 - signs * (rows @ w + Fraction(primal.b)), 0).sum()
    below = alpha.sum() - (((alpha * signs) @ rows) ** 2).sum() / 2
    assert 0 <= alpha.min() <= alpha.max() <= 1
    assert abs(alpha @ signs) < 1e-10
    assert abs(above - below) < 1e-10 * above

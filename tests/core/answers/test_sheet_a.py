"""The checks of A1's tie slips, A2's best k, A3's matrix, and the support vectors."""

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from core import answers
from core.errors import InputError

A2 = (
    np.array([[1, 5], [2, 4], [3, 3], [4, 2], [5, 1], [7, 8], [8, 7],
              [2, 3], [3, 2], [5, 9], [6, 8], [7, 7], [8, 6], [9, 5]]) / 10,
    [1] * 7 + [-1] * 7,
)  # fmt: skip
A3 = np.arange(1.0, 7), list("AABBCC")
W = np.array([[17 / 15, 1 / 3, -7 / 15], [-8 / 35, 0, 8 / 35]])
A4 = [[-3, 9], [-2.5, 6.25], [3, 9], [-1.5, 2.25], [0, 0], [1, 1]], [1, 1, 1, -1, -1, -1]
# Valid alphas: (t, 1/2 - t, t, 1/2 - t, 0) for t from 0 to 1/2.
SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1], [5, 5]], [-1, -1, 1, 1, 1]
RANDOM = np.random.default_rng(0)
GRID = RANDOM.integers(0, 12, (260, 2)).astype(float)  # with many distance ties
SCORES = GRID.sum(axis=1) + RANDOM.normal(0, 4, 260)
KS = range(1, 13)


def split(edges):
    y = np.digitize(SCORES, edges)
    return GRID[:200], y[:200], GRID[200:], y[200:]


@pytest.mark.parametrize("algorithm", ["kd_tree", "ball_tree"])
@pytest.mark.parametrize(("which", "part"), [("train", slice(2)), ("test", slice(2, 4))])
@pytest.mark.parametrize("edges", [[11], [8, 14]])
def test_scikit_learns_classifier_is_named(algorithm, which, part, edges):
    data = split(edges)
    errors = [1 - KNeighborsClassifier(k, algorithm=algorithm).fit(*data[:2]).score(*data[part]) for k in KS]
    verdict = answers.check_knn_curve(str(errors), *data, which=which, y_tie=len(edges))
    assert not verdict.right and "scikit-learn" in verdict.hint
    scores = answers.check_knn_curve(str(1 - np.array(errors)), *data, which=which, y_tie=len(edges))
    assert "scikit-learn" in scores.hint and "accuracy" in scores.hint


def test_an_unstable_sort_is_named_and_other_wrong_numbers_are_not():
    data = x, y, _, _ = split([11])
    order = np.argsort(np.square(x[:, None] - x).sum(axis=2), axis=1, kind="heapsort")
    counts = np.array([((y[order[:, :k]].mean(axis=1) >= 0.5) != y).sum() for k in KS])
    assert answers.check_knn_curve(str(counts), *data, y_tie=1).slip == "unstable_sort"
    assert answers.check_knn_curve(str(counts + 30), *data, y_tie=1).slip is None


def test_a_curve_that_stops_early_is_right_but_not_complete():
    short, whole = (
        answers.check_knn_curve(text, *A2, None, None, which="leave_one_out", step=2, last=7)
        for text in ("10 6", "10 6 4 4")
    )
    assert (short.right, short.complete, whole.right, whole.complete) == (True, False, True, True)
    assert "k = 5 and 7" in short.hint


def best_k(text):
    return answers.check_best_k(text, *A2, None, None, last=7, step=2)


@pytest.mark.parametrize(
    "text",
    [
        "5 and 7",
        "5,7",
        "k = 7 or k = 5.",
        r"$k \in \{5, 7\}$",
        "Set 1: the best k are 5 and 7, with 4 errors each",
        "k=5, k=7 (error = 4/14)",
        "k = 5 and 7 (28.6%)",
        "[np.int64(5), np.int64(7)]",
        "[1] 5 7",
    ],
)
def test_the_best_k_may_be_given_in_a_sentence(text):
    verdict = best_k(text)
    assert verdict.right and verdict.complete


def test_one_of_two_best_k_is_not_complete_and_a_slip_is_named():
    one = best_k("k = 5")
    assert (one.right, one.complete) == (True, False) and "7" not in one.hint
    assert best_k("1").slip == "own_row_left_in"
    assert not best_k("3, 5, 7").right and "5" not in best_k("3").hint
    assert "among k = 1, 3, 5 and 7" in best_k("4").hint


@pytest.mark.parametrize(
    "text",
    [
        "5, not 7",
        "set 1: 5, set 2: 1",
        "k=1: 10, k=3: 6, k=5: 4",
        "k = 1 error 10, k = 5 error 4",
        "5 is better, then 3",
        "1-999999999",
        "five",
    ],
)
def test_what_is_not_one_list_of_k_is_refused(text):
    with pytest.raises(InputError):
        best_k(text)


@pytest.mark.parametrize(
    "text",
    [
        "[[17/15, 1/3, -7/15], [-8/35, 0, 8/35]]",
        "W = (1/105) * [119 35 -49; -24 0 24]",
        r"\tilde{W} = \begin{bmatrix} \frac{17}{15} & \frac13 & -\frac{7}{15} \\ "
        r"-\frac{8}{35} & 0 & \frac{8}{35}\end{bmatrix}",
        str(np.linalg.lstsq(np.column_stack([np.ones(6), A3[0]]), np.eye(3).repeat(2, axis=0))[0]),
        str(pd.DataFrame(W)),
        str(pd.DataFrame(W[::-1], ["x", "bias"], list("ABC"))),
        str(pd.DataFrame(W.T, list("ABC"), ["bias", "x"])),
        "       [,1]   [,2]    [,3]\n[1,]  1.1333 0.3333 -0.4667\n[2,] -0.2286 0.0000  0.2286",
        "w_C = (-7/15, 8/35), w_A = (17/15, -8/35), w_B = (1/3, 0)",
    ],
)
def test_the_matrix_is_right_however_it_is_written(text):
    verdict = answers.check_weight_matrix(text, *A3)
    assert verdict.right and verdict.conclusive, verdict.message


@pytest.mark.parametrize(
    ("slip", "matrix"),
    [
        ("transposed", W.T),
        ("bias_last", W[::-1]),
        ("plus_minus_targets", np.polyfit(A3[0], 2 * np.eye(3).repeat(2, axis=0) - 1, 1)[::-1]),
        ("centred", np.polyfit(A3[0] - 3.5, np.eye(3).repeat(2, axis=0), 1)[::-1]),
        (None, W + 0.1),
    ],
)
def test_a_wrong_matrix_has_its_slip_named(slip, matrix):
    verdict = answers.check_weight_matrix(str(matrix), *A3)
    assert (verdict.right, verdict.slip) == (False, slip)
    assert verdict.conclusive == (slip not in ("transposed", "bias_last"))


@pytest.mark.parametrize(
    "text",
    [
        "rows 2 and 4",
        "4,2",
        "x₂, x₄",
        "There are 2 support vectors: rows 2 and 4.",
        "(-2.5, 6.25) and (-1.5, 2.25)",
        "row 2 (-2.5, 6.25), row 4 (-1.5, 2.25)",
        "   -2.5000    6.2500\n   -1.5000    2.2500",
        repr(SVC(kernel="linear", C=1e6).fit(*A4).support_),
        repr(SVC(kernel="linear", C=1e6).fit(*A4).support_vectors_),
    ],
)
def test_support_vectors_are_rows_or_points(text):
    verdict = answers.check_support_vectors(text, *A4)
    assert verdict.right and verdict.conclusive, verdict.message


def test_wrong_support_vectors_get_a_hint_that_names_no_row():
    for text, words in (
        ("2", "there are more"),
        ("2, 3, 4", "tiny alphas"),
        ("5 and 6", "outside the margin"),
    ):
        verdict = answers.check_support_vectors(text, *A4)
        assert not verdict.right and words in verdict.hint
        assert "4" not in verdict.hint and "rows 2 and 4" in verdict.message
    assert not answers.check_support_vectors("rows 1 and 3", *A4).conclusive  # right only if counted from 0
    assert answers.check_support_vectors("20, 40", *A4, rows=range(10, 70, 10)).right


@pytest.mark.parametrize(
    ("text", "right"), [("1 to 4", True), ("1, 3", True), ("2, 4", True), ("1, 4", False), ("1-5", False)]
)
def test_any_optimums_support_vectors_are_right(text, right):
    assert answers.check_support_vectors(text, *SQUARE).right == right


def test_a_soft_margin_has_support_vectors_inside_it():
    x = np.random.default_rng(1).normal(size=(40, 2))
    y = x[:, 0] + np.random.default_rng(2).normal(0, 0.5, 40) > 0
    model = SVC(kernel="linear", tol=1e-9).fit(x, y)
    assert answers.check_support_vectors(str(model.support_ + 1), x, y, 1.0).right
    on_margin = model.support_[np.abs(model.dual_coef_[0]) < 1] + 1
    assert answers.check_support_vectors(str(on_margin), x, y, 1.0).slip == "only_on_margin"

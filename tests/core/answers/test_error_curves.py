import numpy as np
import pytest

from core import answers
from core.errors import InputError
from tests.oracles import student_solutions as student

RANDOM = np.random.default_rng(5)
POINTS = RANDOM.integers(0, 14, (110, 2)) / 10
LABELS = (POINTS.sum(axis=1) + RANDOM.normal(0, 0.4, 110) > 1.3).astype(int)
TARGETS = np.sin(3 * POINTS[:, 0]) + RANDOM.normal(0, 0.3, 110)
X, X_TEST, Y, Y_TEST, T, T_TEST = (
    POINTS[:70],
    POINTS[70:],
    LABELS[:70],
    LABELS[70:],
    TARGETS[:70],
    TARGETS[70:],
)
LINE, LINE_TEST = X[:, :1], X_TEST[:, :1]
KS = range(1, 13)


def written(values, digits=4):
    return ", ".join(f"{value:.{digits}f}" for value in values)


def on_train(y_tie=1, **switches):
    return student.knn_mistakes(X, Y, X, Y, KS, y_tie, **switches)


def on_test(y_tie=1, **switches):
    return student.knn_mistakes(X, Y, X_TEST, Y_TEST, KS, y_tie, **switches)


def check(text, which="train", **options):
    return answers.check_knn_curve(text, X, Y, X_TEST, Y_TEST, which=which, y_tie=1, **options)


@pytest.mark.parametrize(
    "style",
    [
        str,
        lambda counts: str(counts / 70),
        lambda counts: written(counts / 70, 3),
        lambda counts: written(counts / 0.7, 1),
        lambda counts: " ".join(f"{count / 70:.1%}" for count in counts),
        lambda counts: " ".join(f"{count}/70" for count in counts),
    ],
)
def test_counts_rates_and_percentages_are_all_right(style):
    verdict = check(style(on_train()))
    assert (verdict.right, verdict.conclusive, verdict.slip, verdict.first_difference) == (
        True,
        True,
        None,
        None,
    )


def test_k_comes_from_the_options_or_from_the_text():
    counts = on_test()
    assert check(str(counts[2::2]), "test", first=3, step=2).right
    assert check(str({k: int(counts[k - 1]) for k in (2, 7, 9)}), "test").right
    assert check("\n".join(f"{line} {count}" for line, count in enumerate(counts)), "test").right
    assert not check(str(counts[2::2]), "test").right


def test_scaled_features_are_judged_with_their_scale():
    counts = student.knn_mistakes(X * [1, 4], Y, X_TEST * [1, 4], Y_TEST, KS, 1)
    assert check(str(counts), "test", scale=[1, 0.25]).right
    assert not check(str(counts), "test").right


@pytest.mark.parametrize(
    ("slip", "which", "solution"),
    [
        ("other_y_tie", "train", lambda: on_train(y_tie=0) / 70),
        ("later_row", "train", lambda: on_train(later_row=True) / 70),
        ("later_row", "test", lambda: on_test(later_row=True)),
        ("float_rounding", "train", lambda: on_train(floats=True)),
        ("own_row_left_out", "train", lambda: on_train(skip_own_row=True) / 70),
        ("own_row_left_in", "leave_one_out", lambda: on_train() / 70),
        ("accuracy", "test", lambda: 100 - on_test() / 0.4),
        ("train_test_swapped", "train", on_test),
        ("train_test_swapped", "test", lambda: on_train() / 70),
    ],
)
def test_each_knn_slip_is_named(slip, which, solution):
    verdict = check(written(solution()), which)
    assert (verdict.right, verdict.slip) == (False, slip)
    assert f"k = {verdict.first_difference + 1} " in verdict.message


def test_two_slips_at_once_are_both_named():
    verdict = check(written(1 - on_train(y_tie=0) / 70))
    assert "class 0 (as in scikit-learn's classifier) and you report the accuracy" in verdict.message


def test_an_unknown_mistake_shows_the_first_difference():
    counts = on_train()
    verdict = check(str(counts + 5 * (np.arange(12) >= 4)))
    assert (verdict.right, verdict.slip, verdict.first_difference) == (False, None, 4)
    assert f"For k = 5 you have {counts[4] + 5} and the right value is {counts[4]}." in verdict.message
    assert verdict.expected.tolist() == counts.tolist()


def test_one_digit_is_too_few():
    verdict = check(written(on_train() / 70, 1))
    assert (verdict.right, verdict.slip) == (False, "too_few_digits")


def test_sheet_a1s_published_110_is_put_down_to_float_rounding(reference):
    names = ("Training_X", "Training_Y", "Testing_X", "Testing_Y")
    data = [np.loadtxt(reference / "course" / f"data{name}.csv", delimiter=",") for name in names]
    counts = np.array([16, 99, 90, 102, 96, 104, 99, 111, 106, 113, 111, 112, 118, 118, 119])
    assert answers.check_knn_curve(str(counts), *data, y_tie=1).right
    counts[7] = 110
    verdict = answers.check_knn_curve(written(counts / 710), *data, y_tie=1)
    assert (verdict.slip, verdict.first_difference) == ("float_rounding", 7)
    rounded = answers.check_knn_curve(written(counts / 710, 2), *data, y_tie=1)
    assert (rounded.right, rounded.slip) == (False, "float_rounding")


def test_digits_that_could_hide_a_row_are_announced():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(400, 2)), rng.integers(0, 2, 400)
    rates = student.knn_mistakes(x, y, x, y, [3, 5, 7], 1, floats=True) / 400
    verdict = answers.check_knn_curve(written(rates, 2), x, y, None, None, y_tie=1, first=3, step=2)
    assert (verdict.right, verdict.conclusive) == (True, False)
    assert "more digits" in verdict.message


def squares(residuals):
    return np.square(residuals).mean(axis=1)


def knn_on_train(**switches):
    return student.knn_residuals(LINE, T, LINE, T, KS, **switches)


@pytest.mark.parametrize(
    ("slip", "which", "solution"),
    [
        (None, "train", lambda: squares(knn_on_train())),
        (None, "leave_one_out", lambda: squares(knn_on_train(skip_own_row=True))),
        ("later_row", "train", lambda: squares(knn_on_train(later_row=True))),
        ("float_rounding", "train", lambda: squares(knn_on_train(floats=True))),
        ("own_row_left_out", "train", lambda: squares(knn_on_train(skip_own_row=True))),
        ("own_row_left_in", "leave_one_out", lambda: squares(knn_on_train())),
        ("train_test_swapped", "test", lambda: squares(knn_on_train())),
        ("rmse", "train", lambda: np.sqrt(squares(knn_on_train()))),
        ("sum", "test", lambda: np.square(student.knn_residuals(LINE, T, LINE_TEST, T_TEST, KS)).sum(axis=1)),
    ],
)
def test_each_knn_regression_slip_is_named(slip, which, solution):
    verdict = answers.check_knn_regression_curve(written(solution()), LINE, T, LINE_TEST, T_TEST, which=which)
    assert (verdict.right, verdict.slip) == (slip is None, slip)


@pytest.mark.parametrize(
    ("slip", "which", "summary"),
    [
        (None, "test", squares),
        ("train_test_swapped", "train", squares),
        ("rmse", "test", lambda residuals: np.sqrt(squares(residuals))),
        ("sum", "test", lambda residuals: np.square(residuals).sum(axis=1)),
    ],
)
def test_each_polynomial_slip_is_named(slip, which, summary):
    errors = summary(student.polynomial_residuals(LINE[:, 0], T, LINE_TEST[:, 0], T_TEST, range(11)))
    verdict = answers.check_polynomial_curve(str(errors.tolist()), LINE, T, LINE_TEST, T_TEST, which=which)
    assert (verdict.right, verdict.slip) == (slip is None, slip)


def test_a_programs_near_zero_is_right_for_an_exact_fit():
    assert answers.check_polynomial_curve("8.25 3.1e-30 7e-29", range(10), range(10), None, None).right


def test_errors_that_overflow_match_nothing():
    verdict = answers.check_polynomial_curve("1.00 2.00", [0, 1, 2], [1e300, -1e300, 1e300], None, None)
    assert (verdict.right, verdict.first_difference) == (False, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: check("0.1 " * 71), "at most 70"),
        (lambda: check("0.1 " * 70, "leave_one_out"), "at most 69"),
        (lambda: check("0.1", "validation"), "which must be"),
        (lambda: answers.check_knn_curve("0.1", X, Y, None, None, which="test"), "needs test rows"),
        (lambda: answers.check_knn_curve("0.1", X, Y, None, None, y_tie=7), "y_tie must be"),
        (lambda: answers.check_polynomial_curve("1 " * 32, LINE, T, None, None), "at most 30"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()

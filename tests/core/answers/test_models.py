import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression
from sklearn.svm import SVC

from core import answers
from core.errors import InputError, NotSeparableError

A4 = [[-3, 9], [-2.5, 6.25], [3, 9], [-1.5, 2.25], [0, 0], [1, 1]], [1, 1, 1, -1, -1, -1]
# Valid alphas: (t, 1/2 - t, t, 1/2 - t, 0) for t from 0 to 1/2.
SQUARE = [[0, 0], [0, 1], [2, 0], [2, 1], [5, 5]], [-1, -1, 1, 1, 1]
RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-2, 3, 30)
Y = X**3 - 2 * X + RANDOM.normal(size=30)
CLOUD = RANDOM.normal(size=(60, 2))
SIDES = np.where(CLOUD @ [1, 2] + RANDOM.normal(1, 1, 60) > 0, 1, -1)


@pytest.mark.parametrize(
    ("slip", "solution"),
    [
        (None, lambda: np.polyfit(X, Y, 4)),
        ("reversed", lambda: np.linalg.lstsq(np.column_stack([X**p for p in range(5)]), Y)[0]),
        (
            "flipped_sign",
            lambda: np.linalg.solve(np.vander(X, 5).T @ np.vander(X, 5), -np.vander(X, 5).T @ Y),
        ),
    ],
)
@pytest.mark.parametrize(
    "style", [str, lambda values: str(values.tolist()), lambda values: str(values.round(3))]
)
def test_coefficient_slips_are_named(slip, solution, style):
    verdict = answers.check_coefficients(style(solution()), X, Y)
    assert (verdict.right, verdict.slip) == (slip is None, slip)


def test_a_wrong_last_digit_is_wrong():
    assert answers.check_coefficients("0.500 0.667", [0, 1, 2], [1, 0.5, 2]).right
    assert answers.check_coefficients("0.500 0.668", [0, 1, 2], [1, 0.5, 2]).first_difference == 1


def test_rounding_noise_is_right_for_a_zero_coefficient():
    assert answers.check_coefficients(str(np.polyfit(X, 2 * X + 1, 3).tolist()), X, 2 * X + 1).right


def test_several_features_take_w_and_then_b():
    peer = LinearRegression().fit(CLOUD, SIDES)
    assert answers.check_coefficients(f"{peer.coef_} {peer.intercept_}", CLOUD, SIDES).right
    assert answers.check_coefficients(f"{peer.intercept_} {peer.coef_}", CLOUD, SIDES).slip == "reversed"


@pytest.mark.parametrize(
    ("text", "right", "slip"),
    [
        ("w = (-2/17, 8/17), b = -38/17", True, None),
        ("-0.118 0.471 -2.24", True, None),
        ("[-0.11764712  0.47058819] -2.2352938", True, None),
        ("-0.118 0.471 2.24", False, "flipped_sign"),
        ("-2.24 -0.118 0.471", False, "reversed"),
        ("-0.119 0.471 -2.24", False, None),
        ("0 0 -2", False, "too_few_digits"),
    ],
)
def test_sheet_a4s_hyperplane(text, right, slip):
    verdict = answers.check_hyperplane(text, *A4)
    assert (verdict.right, verdict.slip) == (right, slip)


def test_taking_the_other_class_for_positive_is_named():
    peer = SVC(kernel="linear", tol=1e-9).fit(CLOUD, -SIDES)
    w, b = str(peer.coef_), str(peer.intercept_)
    for check, text in (answers.check_w, w), (answers.check_b, b), (answers.check_hyperplane, w + b):
        assert check(text, CLOUD, SIDES, 1).slip == "flipped_sign"
        assert check(text, CLOUD, -SIDES, 1).right


@pytest.mark.parametrize("seed", range(12))
def test_scikit_learns_default_tolerance_passes_and_another_c_does_not(seed):
    random, y = np.random.default_rng(seed), np.tile([-1, 1], 20)
    x = random.normal(size=(40, 2)) + 0.6 * y[:, None]
    x = x * [1, 8] + [10, 50] if seed % 2 else x
    peer, other = (SVC(kernel="linear", C=c).fit(x, y) for c in (1, 0.05))
    for check, text in (
        (answers.check_hyperplane, f"{peer.coef_} {peer.intercept_}"),
        (answers.check_boundary, f"{peer.coef_} {peer.intercept_}"),
        (answers.check_alphas, str(np.abs(peer.dual_coef_))),
        (answers.check_support_vectors, str(peer.support_)),
    ):
        verdict = check(text, x, y, 1)
        assert verdict.right and verdict.conclusive
    assert answers.check_w(str(-peer.coef_), x, y, 1).slip == "flipped_sign"
    assert not answers.check_hyperplane(f"{other.coef_} {other.intercept_}", x, y, 1).right


def test_a_near_miss_that_a_solver_may_have_caused_is_not_conclusive():
    near, far = (answers.check_b(b, *A4) for b in ("-2.2400", "-2.2600"))
    assert (near.right, near.conclusive, far.right, far.conclusive) == (False, False, False, True)


def test_b_averaged_over_bound_alphas_is_named():
    peer = SVC(kernel="linear", tol=1e-9).fit(CLOUD, SIDES)
    b = np.mean(SIDES[peer.support_] - peer.support_vectors_ @ peer.coef_[0])
    assert answers.check_b(f"{b:.4f}", CLOUD, SIDES, 1).slip == "b_over_bound_alphas"
    assert answers.check_hyperplane(f"{peer.coef_} {b}", CLOUD, SIDES, 1).slip == "b_over_bound_alphas"


@pytest.mark.parametrize(("b", "right"), [("0.600", True), ("0.81", True), ("0.9", True), ("0.92", False)])
def test_any_optimal_b_is_right(b, right):
    verdict = answers.check_hyperplane(f"0.1 {b}", [0, 1, 4], [-1, 1, 1], 0.1)
    assert verdict.right == right
    assert "from 0.6 to 0.9" in verdict.message


@pytest.mark.parametrize(
    ("data", "text", "right"),
    [
        (A4, "0 2/17 0 2/17 0 0", True),
        (A4, "0.1176 0.1176", True),
        (A4, "[1.2e-9 0.11764706 0.11764706]", True),
        (A4, "2: 0.118\n4: 0.118", True),
        (A4, "1: 0.118\n3: 0.118", True),
        (A4, "2: 0.118\n5: 0.118", False),
        (A4, "0.118 0 0 0.118 0 0", False),
        (A4, "0.118", False),
        (A4, "0.118 0.118 0.050", False),
        (SQUARE, "0.25 0.25 0.25 0.25 0", True),
        (SQUARE, "0.123 0.377 0.123 0.377 0", True),
        (SQUARE, "0.00 0.50 0.00 0.50 0.00", True),
        (SQUARE, "0.50 0.50", True),
        (SQUARE, "0.123 0.377 0.129 0.371 0", False),
        (SQUARE, "0.50 0.00 0.00 0.50 0.00", False),
        (SQUARE, "0.60 -0.10 0.60 -0.10 0.00", False),
        (SQUARE, "0.25 0.25 0.25 0.25 0.01", False),
    ],
)
def test_any_valid_alphas_pass_and_no_others(data, text, right):
    verdict = answers.check_alphas(text, *data)
    assert verdict.right == right
    x, signed = np.array(data[0]), verdict.expected * data[1]
    assert_allclose(signed @ x, [-2 / 17, 8 / 17] if data is A4 else [1, 0], atol=1e-6)
    assert signed.sum() == pytest.approx(0, abs=1e-6)


def test_alphas_above_c_are_not_valid():
    assert answers.check_alphas("0.30 0.20 0.30 0.20 0.00", *SQUARE, 0.3).right
    assert not answers.check_alphas("0.35 0.15 0.35 0.15 0.00", *SQUARE, 0.3).right


def test_scikit_learns_alphas_pass_once_their_signs_are_dropped():
    signed = SVC(kernel="linear", tol=1e-9).fit(CLOUD, SIDES).dual_coef_[0]
    assert answers.check_alphas(str(np.abs(signed)), CLOUD, SIDES, 1).right
    assert answers.check_alphas(str(signed), CLOUD, SIDES, 1).slip == "times_label"
    assert answers.check_alphas(str(-np.abs(signed)), CLOUD, SIDES, 1).slip == "flipped_sign"


@pytest.mark.parametrize("t", [0, 0.1, 0.2345, 1 / 3, 0.35])
def test_sheet_a5s_whole_family_of_alphas_passes(reference, t):
    data = np.loadtxt(reference / "course" / "Data.csv", delimiter=",")
    alphas = np.array([0.25 + 3 * t, 1 - 3 * t, t, 1.25 - t])
    for listed in alphas[alphas != 0], np.append(np.zeros(27), alphas):
        text = " ".join(f"{alpha:.3f}" for alpha in listed)
        assert answers.check_alphas(text, data[:, :2], data[:, 2]).right == (t <= 1 / 3)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: answers.check_hyperplane("1 2", *A4), "3 in all, but 2"),
        (lambda: answers.check_alphas("1 " * 7, *A4), r"one alpha per row \(6\)"),
        (lambda: answers.check_alphas("2: 0.1\n9: 0.1", *A4), "from 1 to 6"),
        (
            lambda: answers.check_alphas("0.31 0.32 0.33", [0] * 9 + [1] * 9, [0] * 9 + [1] * 9),
            "too many sets",
        ),
        (lambda: answers.check_coefficients("1 2 3", [1, 1, 2], [1, 2, 3]), "many polynomials"),
        (lambda: answers.check_coefficients("1 2", CLOUD, SIDES), "need 3 numbers"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_hard_margin_that_cannot_be_had_is_said_so():
    with pytest.raises(NotSeparableError):
        answers.check_w("1 1", CLOUD, SIDES)

"""A conclusive verdict must be just: remarks, extra numbers, conventions and rounding are no mistakes."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import PolynomialFeatures

from core import answers
from core.errors import InputError

from .test_error_curves import check as check_curve
from .test_error_curves import on_train
from .test_models import A4, CLOUD, SIDES, X, Y

HYPERPLANE = "w = [-0.1176, 0.4706], b = -2.235"


def outcome(check, *arguments, **options):
    """True or False where that is conclusive, and else None."""
    try:
        verdict = check(*arguments, **options)
    except InputError:
        return None
    return verdict.right if verdict.conclusive else None


@pytest.mark.parametrize("remark", ["(18 test rows)", "out of 18", "(MSE = 8123.4)", "\nR² = 0.93"])
def test_a_remark_is_passed_over_and_leaves_a_wrong_answer_in_doubt(remark):
    for check, values, data in (
        (check_curve, np.array(on_train()), ()),
        (answers.check_coefficients, np.polyfit(X, Y, 2), (X, Y)),
        (answers.check_hyperplane, np.array([-2, 8, -38]) / 17, A4),
    ):
        assert outcome(check, f"{values} {remark}", *data) is True
        assert outcome(check, f"{values + 1}", *data) is False
        assert outcome(check, f"{values + 1} {remark}", *data) is None


def test_a_remark_that_may_change_the_answer_leaves_a_doubt():
    assert outcome(answers.check_hyperplane, f"{HYPERPLANE} (small = +1)", *A4) is None
    assert outcome(check_curve, f"{on_train()[:3]} (for k = 3, 2, 1)") is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2, 4 (2 in total)", True),
        ("2, 4, 5 (3 in total)", False),
        ("rows 2 and 4 are the support vectors", True),
        ("2, 4 (3)", None),
        ("2 (row 4 is not needed)", None),
        ("2; row 4 only nearly", None),
        ("3 and 5", None),  # as in a spreadsheet
    ],
)
def test_a_number_in_a_remark_is_no_member_of_a_set(text, expected):
    assert outcome(answers.check_support_vectors, text, *A4) is expected


@pytest.mark.parametrize("text", ["11, 13, 15 (k=1 overfits)", "k = 11, k = 1 overfits"])
def test_a_k_in_a_remark_is_not_taken_for_a_best_k(text):
    assert outcome(answers.check_best_k, text, CLOUD, SIDES, None, None) is None


def test_a_number_too_many_is_not_conclusive():
    assert outcome(check_curve, str([*on_train()[:3], 99]), last=3) is None
    assert outcome(check_curve, str([*on_train()[:2], 99]), last=3) is False
    assert outcome(check_curve, f"{on_train()[:3]}, rows = 99") is None
    assert outcome(answers.check_coefficients, f"{np.polyfit(X, Y, 2)}, score = 0.93", X, Y) is None


def test_scikit_learns_weight_for_the_column_of_ones_is_no_coefficient():
    peer = LinearRegression().fit(PolynomialFeatures(2).fit_transform(X[:, None]), Y)
    text = f"coef_ = {peer.coef_}, intercept_ = {peer.intercept_}"
    assert len(answers.check_coefficients(text, X, Y).given) == 3
    assert outcome(answers.check_coefficients, text, X, Y) is True


def test_scikit_learns_level_votes_among_three_classes_are_not_blamed_on_a_sort():
    random = np.random.default_rng(0)
    x, y, x_test, y_test = (random.normal(size=(60, 2)), random.integers(3, size=60)) * 2
    x_test = x_test[::-1] + 0.1
    wrong = [int(np.sum(KNeighborsClassifier(k).fit(x, y).predict(x_test) != y_test)) for k in range(1, 9)]
    verdict = answers.check_knn_curve(str(wrong), x, y, x_test, y_test, which="test", y_tie=0)
    assert verdict.slip == "scikit_learn"


def test_the_constant_first_is_excusable_unless_names_say_otherwise():
    peer = LinearRegression().fit(CLOUD, SIDES)
    b, (u, v) = peer.intercept_, peer.coef_
    for check, data, bare, named in (
        (answers.check_coefficients, (CLOUD, SIDES), f"beta = [{b}, {u}, {v}]", f"w = [{b}, {u}], b = {v}"),
        (answers.check_hyperplane, A4, "-2.235 -0.1176 0.4706", "w = [-2.235, -0.1176], b = 0.4706"),
    ):
        verdicts = check(bare, *data), check(named, *data)
        assert [(each.slip, each.conclusive) for each in verdicts] == [
            ("reversed", False),
            ("reversed", True),
        ]
    assert answers.check_boundary("-38 -2 8", *A4).right


@pytest.mark.parametrize("form", ["0.0132 Year^2 - 50.8 Year + {}", "0.0132, -50.8, {}"])
@pytest.mark.parametrize(
    ("constant", "right"), [(49300, True), (49290, True), (49200, False), (49310, False), (50000, False)]
)
def test_a_whole_numbers_zeros_may_be_rounding_after_three_digits(form, constant, right):
    year = np.arange(1975.0, 2020)
    y = np.polyval([0.01321, -50.79, 49290.8], year)
    assert answers.check_coefficients(form.format(constant), year, y, features=["Year"]).right == right


def test_a_large_mean_squared_error_may_be_rounded_but_a_ratio_is_exact():
    assert np.var([0, 222]) == 12321
    assert answers.check_polynomial_curve("12300", [0, 1], [0, 222], None, None).right
    assert not answers.parse_numbers("[1200, 5]/17").tolerances.any()


def test_any_best_fit_passes_where_features_repeat_others():
    x = np.column_stack([CLOUD[:, 0], np.eye(3)[np.arange(60) % 3]])
    y = x @ [2, 10, 20, 40] + CLOUD[:, 1]
    whole, dropped = LinearRegression().fit(x, y), LinearRegression().fit(x[:, :3], y)
    names = ["size", "side = East", "side = West", "side = North"]
    formula = "y = {:.3f} size + {:.2f} [side = East] + {:.2f} side = West + {:.2f}"
    for shift, right in (0, True), (0.1, False):
        for text in (
            f"{whole.coef_} {whole.intercept_ + shift}",
            f"{(whole.coef_ + np.array([0, 7, 7, 7])).round(3)} {whole.intercept_ - 7 + shift:.3f}",
            formula.format(*dropped.coef_, dropped.intercept_ + shift),
        ):
            assert outcome(answers.check_coefficients, text, x, y, features=names) is right
    assert answers.check_coefficients(f"{-whole.coef_} {-whole.intercept_}", x, y).slip == "flipped_sign"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{HYPERPLANE}, margin = 2.06", True),
        (f"With C = 100 I get {HYPERPLANE}. The margin is 2/||w|| = 4.123.", True),
        (f"{HYPERPLANE}, margin = 3.00", None),
        ("w* ≈ (-0.1176, 0.4706)ᵀ, b* ≈ -2.235", True),
    ],
)
def test_an_svms_answer_may_give_its_margin_and_its_c(text, expected):
    assert outcome(answers.check_hyperplane, text, *A4, 100) is expected


@pytest.mark.parametrize(
    "written",
    [
        lambda rows: pd.DataFrame(rows, columns=["k", "error"]).to_string(),
        lambda rows: "\n".join(f"{k}-NN: {error}" for k, error in rows),
        lambda rows: ", ".join(f"k={k} -> {error}" for k, error in rows),
        lambda rows: "| k | error |\n|:--|--:|\n" + "\n".join(f"| {k} | {error} |" for k, error in rows),
    ],
)
def test_a_curve_as_a_table(written):
    errors = on_train()
    assert check_curve(written([(k, errors[k - 1]) for k in (1, 3, 8)])).right
    assert not check_curve(written([(k, errors[k - 1] + 1) for k in (1, 3, 8)])).right


@pytest.mark.parametrize("text", ["2 rent = 6x + 4", "y-2 = 3x", "intercept 2.00 and slope = 3.00 x"])
def test_a_number_before_the_equals_sign_is_not_taken_for_the_targets_name(text):
    assert outcome(answers.check_coefficients, text, [0, 1, 2], [2, 5, 8]) is not False


def test_a_spreadsheets_trend_line():
    assert answers.check_coefficients(
        "y = {:.4f}x2 {:+.4f}x {:+.2f}".format(*np.polyfit(X, Y, 2)), X, Y
    ).right

"""Answers as students write them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import answers
from core.errors import InputError

A4 = [[-3, 9], [-2.5, 6.25], [3, 9], [-1.5, 2.25], [0, 0], [1, 1]], [1, 1, 1, -1, -1, -1]
X = np.arange(-3.0, 5)
PARABOLA = X, 2.5 * X**2 - 3 * X + 0.75

RIGHT = [
    "-2/17 8/17 -38/17",
    "w = (-2/17, 8/17), b = -38/17",
    "b = -38/17, w = (-2/17, 8/17).",
    "w2 = 0.4706; b = -2.2353; w1 = -0.1176",
    "w₁ = −2/17, w₂ = 8/17, b = −38/17",
    "(b) w* = [-0.118, 0.471]^T and b* = -2.235",
    "w = (1/17)*[-2, 8], b = -38/17",
    "(1/17)*[-2, 8, -38]",
    "w = -[2, -8]/17, b = -38/17",
    "-[0.1176, -0.4706, 2.235]",
    "w = 1/17 (-2, 8), b = -38/17",
    "w = 2/17 * [-1; 4], b = -38/17",
    "w = <-2/17, 8/17>, b = -38/17",
    "x2 = 0.25x1 + 4.75\nw = (-2/17, 8/17), b = -38/17",
    "w = [-2, 8]/17, b = -38/17",
    "w = np.array([-2, 8]) / 17; b = -38 / 17",
    "w = (-2/17, 8/17) = (-0.118, 0.471), b = -38/17 ≈ -2.235",
    "w = (-0,1176; 0,4706), b = -2,2353",
    "w = (-1.176 × 10^-1, 4.706 × 10⁻¹), b = -2.235",
    r"w = (-\frac{2}{17}, \frac{8}{17}), b = -\frac{38}{17}",
    r"$\mathbf{w} = \begin{bmatrix} -\dfrac{2}{17} \\ \dfrac{8}{17} \end{bmatrix},\quad b = \frac{-38}{17}$",
    r"\(\vec w = \frac{1}{17}\begin{pmatrix}-2\\8\end{pmatrix}\), \(b \approx -2.235\)",
    r"w_{1} = -\frac{2}{17},\ w_{2} = \frac{8}{17},\ b = -\frac{38}{17}",
    r"w^* = \left(-\frac{2}{17}, \frac{8}{17}\right)^\top, b^* = -\frac{38}{17}",
    "<p>w<sub>1</sub> = -0.1176, w<sub>2</sub>&nbsp;= 0.4706</p><p>b = -2.2353</p>",
    "[1] -0.1176471  0.4705882 -2.2352941",
    "> w\n[1] -0.1176471  0.4705882\n> b\n[1] -2.235294",
    "$w\n           [,1]\n[1,] -0.1176471\n[2,]  0.4705882\n\n$b\n[1] -2.235294",
    "(Intercept)          x1          x2 \n -2.2352941  -0.1176471   0.4705882 ",
    "w <- c(-2/17, 8/17); b <- -38/17",
    ">> w\n\nw =\n\n   -0.1176\n    0.4706\n\n>> b\n\nb =\n\n   -2.2353\n",
    "w = 2×1\n   -0.1176\n    0.4706\nb = -2.2353",
    "w =\n\n      -2/17\n       8/17\n\nb =\n\n     -38/17",
    "w =\n   1.0e-01 *\n   -1.1765\n    4.7059\nb =\n   -2.2353",
    "coef_ = array([[-0.11764706,  0.47058824]]), intercept_ = array([-2.23529412])",
    "{'b': -2.2353, 'w': [-0.1176, 0.4706]}",
    "-2/17 x1 + 8/17 x2 - 38/17 = 0",
    "0.1176 x1 - 0.4706 x2 + 2.2353 = 0",
    "-0.1176*x[0] + 0.4706*x[1] = 2.2353",
    "f(x) = (-2x1 + 8x2 - 38) / 17",
    "y = sign(-0.1176x₁ + 0.4706x₂ − 2.2353)",
    "-0.1176 x1 + 0.4706 x2 - 2.2353 >= 0",
    r"-\frac{2}{17}x_1 + \frac{8}{17}x_2 - \frac{38}{17} = 0",
    "[-2/17, 8/17]·x - 38/17 = 0",
    "w·x + b = 0 with w = (-2/17, 8/17) and b = -38/17",
    "w = (-2/17, 8/17), b = -38/17, so the line is x2 = x1/4 + 19/4",
    "alpha_2 = alpha_4 = 2/17, w = (-2/17, 8/17), b = -38/17",
    "Support vectors: rows 2 and 4\nα = (0, 2/17, 0, 2/17, 0, 0)\n"
    "w = (-2/17, 8/17)\nb = -38/17\nx2 = x1/4 + 19/4",
]
AT_ANOTHER_SCALE = [
    "x2 = 0.25 x1 + 4.75",
    "-2x1 + 8x2 - 38 = 0",
    "y = x/4 + 19/4",
    "The line is y = 0,25x + 4,75.",
    "x_2 = (x_1 + 19) / 4",
    "4*x2 - x1 = 19",
    r"x_2 = \frac{1}{4}x_1 + \frac{19}{4}",
    "x2 - 4.25 = 0.25(x1 + 2)",
    "slope = 0.25, intercept = 4.75",
    "w = (-1, 4), b = -19",
    "w = (1, -4), b = 19",
    "w = (-0.2425, 0.9701), b = -4.608",
]


@pytest.mark.parametrize("text", RIGHT)
def test_the_classifier_is_right_however_it_is_written(text):
    verdict = answers.check_hyperplane(text, *A4)
    assert verdict.right and verdict.conclusive and verdict.complete, verdict.message


@pytest.mark.parametrize("text", RIGHT)
def test_the_same_text_is_wrong_on_other_rows(text):
    verdict = answers.check_hyperplane(text, np.add(A4[0], [0, 1]), A4[1])
    assert not verdict.right and verdict.slip is None


@pytest.mark.parametrize("text", AT_ANOTHER_SCALE)
def test_the_right_boundary_at_another_scale_is_told_just_that(text):
    verdict = answers.check_hyperplane(text, *A4)
    assert (verdict.right, verdict.conclusive, verdict.slip) == (False, False, "other_scale")
    assert verdict.hint.startswith("The boundary is right")
    assert answers.check_boundary(text, *A4).right


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("0 0 0", "no boundary"),
        ("-2 8 -40", "another has a wider margin"),
        ("x2 = 0.25 x1 + 5", "another has a wider margin"),
        ("x2 = 4", "another has a wider margin"),
        ("x1 + x2 = 0", "does not separate"),
    ],
)
def test_a_wrong_boundary_gets_a_hint_without_the_right_values(text, advice):
    verdict = answers.check_hyperplane(text, *A4)
    assert (verdict.right, verdict.conclusive, verdict.slip) == (False, True, None)
    assert advice in verdict.hint and not any(digits in verdict.hint for digits in ("117", "470", "2.23"))
    assert "the right value is" in verdict.message
    assert not answers.check_boundary(text, *A4).right


def test_zeros_do_not_agree_with_small_weights():
    assert "3 of 3 numbers differ" in answers.check_hyperplane("0 0 0", *A4).hint


def test_a_function_has_a_sign_and_may_use_the_columns_names():
    verdict = answers.check_hyperplane("f = 2/17 age - 8/17 fare + 38/17", *A4, features=["age", "fare"])
    assert verdict.slip == "flipped_sign" and "sign" in verdict.slip_description


def test_digits_that_are_cut_off_are_left_for_a_person():
    verdict = answers.check_hyperplane("-0.117 0.470 -2.235", *A4)
    assert (verdict.right, verdict.conclusive, verdict.slip) == (False, False, "truncated")


def test_other_parts_of_an_answer_are_checked_too():
    alone = answers.check_hyperplane("alpha_2 = alpha_4 = 2/17", *A4)
    assert (alone.right, alone.complete, alone.conclusive) == (True, False, False)
    assert "also asks for w and b" in alone.hint
    both = answers.check_hyperplane("alpha_2 = alpha_4 = 3/17, w = (-2/17, 8/17), b = -38/17", *A4)
    assert (both.right, both.conclusive) == (False, False)
    assert "For w and b: Right" in both.hint and "For the alphas: Not right" in both.hint


@pytest.mark.parametrize(
    "text",
    [
        "y = 2.5x^2 - 3.0x + 0.75",
        "f(x) = 0.75 − 3·x + 2.5·x²",
        "2.5*x**2 - 3*x + 3/4",
        "p(x) = 2.5*x.^2 - 3*x + 0.75;",
        r"\hat{y} = \frac{5}{2}x^{2} - 3x + \frac{3}{4}",
        "y = (10x^2 - 12x + 3) / 4",
        "y = 2.5 (x - 0.6)^2 - 0.15",
        str(np.poly1d([2.5, -3, 0.75])),
        str(np.polynomial.Polynomial([0.75, -3, 2.5])),
        "Call:\nlm(formula = y ~ x + I(x^2))\n\nCoefficients:\n(Intercept)   x   I(x^2)\n  0.75  -3.00  2.50",
    ],
)
def test_a_polynomial_may_be_written_out(text):
    assert answers.check_coefficients(text, *PARABOLA).right
    assert not answers.check_coefficients(text, X, PARABOLA[1] + 2).right


def test_a_fit_of_several_features_may_be_written_out():
    x = np.array([[0, 0], [1, 0], [0, 1], [2, 3]])
    y = x @ [1.5, -0.25] + 4.5
    assert answers.check_coefficients(
        "price = 4.5 - 0.25 age + 1.5 size", x, y, features=["size", "age"]
    ).right
    assert not answers.check_coefficients("y = 4.5 - 0.25 x1 + 1.5 x2", x, y).right


def test_r_starts_each_line_of_a_long_list_with_a_place():
    assert answers.parse_numbers(" [1] 16 99 90\n [4] 102 96").values.tolist() == [16, 99, 90, 102, 96]


@pytest.mark.parametrize(
    "text",
    [
        "x2 = 9^9^9^9 x1",
        "x2 = x1^999999999",
        "x2 = x1 / 0",
        "x2 = x1 * x2",
        "x2 = " + "(" * 1000 + "x1" + ")" * 1000,
        "x2 = " + "x1 + " * 10_000 + "1",
        "(1/0)*[1, 2, 3]",
        "w = (1/2)*[1] " * 200,
    ],
    ids=lambda text: text[:20],
)
def test_formulas_past_the_limits_are_refused(text):
    with pytest.raises(InputError):
        answers.check_hyperplane(text, *A4)


def test_nothing_is_run(tmp_path):
    with pytest.raises(InputError):
        answers.check_hyperplane(f"x2 = x1 + open({str(tmp_path / 'ran')!r}, 'w').write('1')", *A4)
    assert not list(tmp_path.iterdir())


PIECES = [
    *"0124.,;:-+/*^=()[]{} \n",
    "x",
    "x1",
    "x2",
    "w",
    "b",
    "k",
    "alpha",
    "support ",
    r"\frac",
    "1e300",
    " to ",
]
CHECKS = [
    lambda text: answers.check_hyperplane(text, *A4),
    lambda text: answers.check_boundary(text, *A4),
    lambda text: answers.check_support_vectors(text, *A4),
    lambda text: answers.check_weight_matrix(text, *A4),
    lambda text: answers.check_best_k(text, *A4, None, None),
    lambda text: answers.check_coefficients(text, *PARABOLA),
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join), st.sampled_from(CHECKS))
def test_any_text_gives_a_verdict_or_a_message(text, check):
    try:
        verdict = check(text)
    except InputError as error:
        assert len(str(error)) < 300
    else:
        assert verdict.hint and len(verdict.names) == len(verdict.given) == len(verdict.expected)

"""Named numbers mean what their names say, in any order."""

import contextlib
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import answers, tables
from core.errors import InputError

from .test_error_curves import check as check_curve
from .test_error_curves import on_train
from .test_models import A4

# y = 2 + 3x + 5x² exactly, y = 2 + 3x exactly, and y = 2 + 3 age + 5 size exactly.
PARABOLA = [0, 1, 2, 3], [2, 10, 28, 56]
LINE = [0, 1, 2], [2, 5, 8]
PLANE = [[0, 0], [1, 0], [0, 1], [2, 3]], [2, 5, 7, 23]
W1, W2, B = "-0.1176", "0.4706", "-2.2353"


@pytest.mark.parametrize(
    "form",
    [
        "b = {b}, w = [{u}, {v}]",
        "w2 = {v}, b = {b}, w1 = {u}",
        "w[1] = {v}\nw[0] = {u}\nbias: {b}",
        "w0 = {b}, w1 = {u}, w2 = {v}",
        "w₂ = {v}; w₀ = {b}; w₁ = {u}",
        "w0 = {b}, w = ({u}, {v})",
        "b,w2,w1\n{b},{v},{u}",
        "b, w = {b}, [{u}, {v}]",
        "A4: optimal b* = {b} and optimal w* = [{u} {v}]",
        "clf.intercept_ array([{b}])\nclf.coef_ array([[{u}, {v}]])",
        "{{'b': np.float64({b}), 'w': array([{u}, {v}])}}",
        "b =\n\n  {b}\n\nw =\n\n  {u}\n  {v}\n",
        "b    {b}\nw1   {u}\nw2   {v}\ndtype: float64",
        "w and b: {u} {v} {b}",
        "my answer: {u} {v} {b}",
    ],
)
def test_a_hyperplane(form):
    assert answers.check_hyperplane(form.format(u=W1, v=W2, b=B), *A4).right
    assert not answers.check_hyperplane(form.format(u=W2, v=W1, b=B), *A4).right
    assert not answers.check_hyperplane(form.format(u=B, v=W2, b=W1), *A4).right


def test_w_or_b_alone():
    assert answers.check_w(f"w2 = {W2}, w1 = {W1}", *A4).right
    assert not answers.check_w(f"w2 = {W1}, w1 = {W2}", *A4).right
    assert answers.check_b(f"w0 = {B}", *A4).right


def test_sheet_b1_on_the_cars():
    cars = tables.read_table(Path(__file__).parents[3] / "data" / "auto.csv").frame
    x, y = cars["horsepower"], cars["mpg"]
    slope = np.cov(x, y)[0, 1] / np.var(x, ddof=1)
    constant = y.mean() - slope * x.mean()
    assert answers.check_coefficients(f"w0 = {constant:.4f}, w1 = {slope:.6f}", x, y).right
    assert answers.check_coefficients(f"w0 = {slope:.6f}, w1 = {constant:.4f}", x, y).slip == "reversed"


@pytest.mark.parametrize(
    ("data", "form"),
    [
        (LINE, "intercept = {0}, slope = {1}"),
        (LINE, "intercept b = {0}, slope a = {1}"),
        (LINE, "slope b = {1}, intercept a = {0}"),
        (LINE, "b = {0}, w = {1}"),
        (LINE, "c = {0}, m = {1}"),
        (LINE, "b0 = {0}, b1 = {1}"),
        (LINE, "$\\theta_{{0}} = {0}$, $\\theta_{{1}} = {1}$"),
        (LINE, "(Intercept)  horsepower\n {0}  {1}"),
        (LINE, "intercept: {0} horsepower {1}"),
        (LINE, "const {0}\nhorsepower {1}"),
        (PARABOLA, "c0 = {0}, c2 = {2}, c1 = {1}"),
        (PARABOLA, "a0, a1, a2 = {0}, {1}, {2}"),
        (PARABOLA, "constant: {0}, x: {1}, x^2: {2}"),
        (PARABOLA, "power 0: {0}\npower 2: {2}\npower 1: {1}"),
        (PARABOLA, "b = {0}, w1 = {1}, w2 = {2}"),
        (PLANE, "β0 = {0}, β2 = {2}, β1 = {1}"),
        (PLANE, "intercept_ = {0}, coef_ = [{1} {2}]"),
        (PLANE, "body size {2}\nconst {0}\nAge {1}"),
    ],
)
def test_coefficients(data, form):
    features = ["age", "body size"] if data is PLANE else []
    right, swapped = ("2.00", "3.00", "5.00"), ("3.00", "2.00", "5.00")
    assert answers.check_coefficients(form.format(*right), *data, features=features).right
    assert not answers.check_coefficients(form.format(*swapped), *data, features=features).right


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("a = 5, b = 3, c = 2", "“c” was read as the constant"),
        ("c = 5, a = 2, b = 3", "“a” was read as the constant"),
        ("p(1) = 5, p(2) = 3, p(3) = 2", "“p(3)” was read as the constant"),
        ("intercept = 2, coef = [3, 5]", "from x up"),
    ],
)
def test_where_conventions_differ_the_verdict_says_which_it_took(text, note):
    verdict = answers.check_coefficients(text, *PARABOLA)
    assert verdict.right
    assert note in verdict.message


@pytest.mark.parametrize(
    "form",
    [
        "alpha_{0} = 2/17, alpha_{1} = 2/17",
        "alpha[{1}] = 2/17, alpha[{0}] = 2/17",
        "a{0} = 0.1176\na{1} = 0.1176",
        "alpha({0}) = 2/17; alpha({1}) = 2/17",
        "alpha {0} = 2/17, alpha {1} = 2/17, the rest = 0",
        "\\alpha_{{{0}}} = \\alpha_{{{1}}} = 2/17",
        "row {1}: 0.1176\nrow {0}: 0.1176",
        "row {1}: alpha = 0.1176\nrow {0}: alpha = 0.1176",
        "row={0}, alpha=0.1176\nrow={1}, alpha=0.1176",
        "rows = [{0}, {1}], alphas = [0.1176, 0.1176]",
        "alpha,row\n0.1176,{1}\n0.1176,{0}",
    ],
)
def test_alphas(form):
    assert answers.check_alphas(form.format(2, 4), *A4).right
    assert not answers.check_alphas(form.format(1, 6), *A4).right


def test_subscripts_count_rows_from_one_and_brackets_may_count_from_zero():
    assert answers.check_alphas("α₄ = 2/17, α₂ = 2/17", *A4).right
    assert answers.check_alphas("a2=2/17 a4=2/17 a1=0 a3=0 a5=0 a6=0", *A4).right
    assert not answers.check_alphas("α₁ = 2/17, α₃ = 2/17", *A4).right
    verdict = answers.check_alphas("alpha[1] = 2/17, alpha[3] = 2/17", *A4)
    assert verdict.right
    assert "counted from 0" in verdict.message


@pytest.mark.parametrize(
    ("header", "form"),
    [
        ("", "k = {k}: {error}"),
        ("Training errors\n", "k={k}, error={error}"),
        ("", "error = {error} at k = {k}"),
        ("", "{k}: {error}"),
        ("y_tie = 1\n", "k = {k}: error {error}"),
        ("", "k{k} = {error}"),
        ("", "error[{k}] = {error}"),
        ("k,error\n", "{k},{error}"),
        ("training error;k\n", "{error};{k}"),
    ],
)
def test_a_curve(header, form):
    errors = on_train()

    def text(ks):
        return header + "\n".join(
            form.format(k=k, error=errors[at - 1]) for k, at in zip(ks, (5, 1, 8), strict=True)
        )

    assert check_curve(text([5, 1, 8])).right
    assert not check_curve(text([1, 5, 8])).right


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: answers.check_hyperplane(f"u = {W1}, v = {W2}, b = {B}", *A4), "“u”, “v”"),
        (lambda: answers.check_hyperplane(f"w_y = {W1}, w_x = {W2}, b = {B}", *A4), "“w_y”, “w_x”"),
        (lambda: answers.check_hyperplane(f"w1 = {W1}, w1 = {W2}, b = {B}", *A4), "same number"),
        (lambda: answers.check_hyperplane(f"w1 = {W1}, w5 = {W2}, b = {B}", *A4), "“w5”"),
        (lambda: answers.check_hyperplane(f"{W1} (w2), {W2} (w1), {B} (b)", *A4), "before its number"),
        (lambda: answers.check_w(f"w1 = {W1}, b = {W2}", *A4), "“b”"),
        (lambda: answers.check_b(f"w = {B}", *A4), "“w”"),
        (lambda: answers.check_coefficients("c0 = 2, c2 = 3", *LINE), "“c2”"),
        (lambda: answers.check_coefficients("foo,bar\n3.0,2.0", *LINE), "“foo”, “bar”"),
        (lambda: answers.check_alphas("sv1 = 2/17, sv2 = 2/17", *A4), "“sv1”"),
        (lambda: answers.check_alphas("w = [2/17, 2/17]", *A4), "w and then b"),
        (lambda: answers.check_alphas("alpha_2 = 2/17, alpha_2 = 2/17", *A4), "2 numbers for row 2"),
        (lambda: answers.check_alphas("alpha_2 = 2/17, other = 2/17", *A4), "no row of their own"),
        (lambda: check_curve(f"test_errors = {on_train()}"), "“test_errors”.*training error"),
        (lambda: check_curve(f"accuracy = {on_train()}"), "“accuracy”"),
        (lambda: check_curve("train = [1, 2]\ntest = [3, 4]"), "one list"),
        (lambda: check_curve("k=1 train=2 test=3\nk=2 train=4 test=5"), "One list"),
        (lambda: check_curve("degree 1: 2\ndegree 2: 3"), "by degree"),
        (lambda: check_curve(f"y_tie=0: {on_train()}"), "y_tie=0"),
        (lambda: answers.check_coefficients("k = 3, q = 2", *LINE), "“k”"),
        (lambda: check_curve("k = 0: 2\nk = 1: 3"), "k starts at 1"),
    ],
)
def test_names_that_could_change_the_verdict_are_never_passed_over(call, message):
    with pytest.raises(InputError, match=message):
        call()


PIECES = re.findall(
    r"\S+", "w w0 w1 w2 b a c p1 k row degree slope bias alpha_2 a4 x^2 foo 0 1 2 3: 0.5 = , : [ ]"
)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, "\n"]), max_size=9).map(" ".join))
def test_any_names_give_a_verdict_or_a_message(text):
    for check in (answers.check_coefficients, answers.check_b, answers.check_alphas):
        with contextlib.suppress(InputError):
            verdict = check(text, [0, 1, 2, 3], [-1, -1, 1, 1])
            assert len(verdict.given) == len(verdict.expected)

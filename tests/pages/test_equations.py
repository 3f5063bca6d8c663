"""Printed equations are parsed, evaluated in fractions, and compared with the fit."""

import itertools
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.preprocessing import PolynomialFeatures

from fitscope.core import least_squares, polynomial
from fitscope.pages.charts import equations
from tests.oracles import exact_least_squares as oracle

PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉−·×", "0123456789-0123456789-**")


def parse(text):
    """A function of a dictionary of variables, which evaluates `text` as a reader would."""
    code = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", r"**(\g<0>)", text).translate(PLAIN)
    code = re.sub(r"(?<=[\d)]) (?=[a-z(])", " * ", code)
    code = compile(re.sub(r"(?<![a-z\d])\d+\.?\d*", r"F('\g<0>')", code), "equation", "eval")
    return lambda variables=None: eval(code, {"F": Fraction}, variables)


def as_sum(table, column="Coefficient"):
    return " + ".join(f"({c}) · {term}" for term, c in zip(table["Term"], table[column], strict=True))


def variables(remark, x):
    found = {"x": Fraction(x), "p0": 1}
    if centred := re.search(r"u = (.*)\.$", remark):
        found["u"] = parse(centred[1])(found)
    if newton := re.search(r"pₖ₋₁ (\(x − aₖ\).*), where .* are (.*)\.$", remark):
        factor = parse(newton[1].replace("aₖ", "a"))
        for k, node in enumerate(newton[2].split("; ")):
            found[f"p{k + 1}"] = found[f"p{k}"] * factor({**found, "a": parse(node)()})
    return found


def printed_values(equation, points):
    """(2, points): the values of the text, and of the table."""
    at = [variables(equation.remark, x) for x in points]
    return np.array([[float(f(v)) for v in at] for f in map(parse, (equation.text, as_sum(equation.table)))])


def printed(x, y, degree):
    return equations.polynomial(polynomial.fit(x, y, degree), x)


@pytest.mark.parametrize("degree", [3, 4, 9, 30])
@pytest.mark.parametrize(
    "x", [np.arange(-3.0, 8), np.linspace(-0.7, 1.9, 53), np.arange(1000.0, 1011), np.linspace(0, 9, 12_000)]
)
def test_rounding_noise_is_not_a_term(x, degree):
    equation = printed(x, x**3 - 2 * x, degree)
    assert (equation.text, equation.remark) == ("x³ − 2 x", "")
    assert equation.table.to_numpy().tolist() == [["x³", "1"], ["x²", "0"], ["x", "−2"], ["1", "0"]]


@pytest.mark.parametrize(
    ("x", "y", "degree", "text"),
    [
        ([-1, 0, 1], [1, 0, 1], 1, "0.6667"),
        ([1, 2, 3], [0, 0, 0], 2, "0"),
        ([5], [1234.5678], 3, "1234.5678"),
        (range(30), 1e6 + 0.1 * np.arange(30), 20, "0.1 x + 10⁶"),
        ([2000.1, 2000.2, 2000.3, 2000.4], [0.3, 0.6, 0.9, 1.2], 3, "3 x − 6000"),
        (range(9), 1e-9 * np.arange(9) ** 2 - np.arange(9), 2, "10⁻⁹ x² − x"),
    ],
)
def test_simple_fits_print_simply_and_small_real_terms_stay(x, y, degree, text):
    assert printed(x, y, degree).text == text


def test_the_cubic_through_years_gives_the_fit():
    x, y = pd.read_csv(Path(__file__).parents[1] / "cases" / "years.csv").to_numpy().T
    equation = printed(x, y, 3)
    assert equation.remark == ""
    exact = oracle.polynomial_predictions(x, y, 3, x).astype(float)
    assert np.abs(printed_values(equation, x) - exact).max() <= 1e-4 * np.ptp(exact)
    assert max(map(len, re.findall(r"[1-9]\d*", equation.text.replace(".", "")))) <= 12


STEPS = np.random.default_rng(0).permutation(400)[:40] / 8
SHAPES = {
    "plain": STEPS - 20,
    "years": np.arange(1980.0, 2020),
    "timestamps": 1.7e9 + STEPS,
    "negative": -1e5 - STEPS,
    "clusters": STEPS / 2**10 + np.arange(40) % 2,
    "outlier": np.append(STEPS[1:], 1e6),
    "huge": STEPS * 1e200,
    "tiny": STEPS * 1e-200,
}


@pytest.mark.parametrize(("degree", "ridge"), [(1, 0), (3, 0), (8, 0), (16, 0), (30, 0), (30, 1e-9)])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_printed_polynomial_gives_the_fit_on_the_rows_and_between_them(shape, degree, ridge):
    x, y = SHAPES[shape], 500 + np.random.default_rng(1).normal(size=40)
    model = polynomial.fit(x, y, degree, ridge=ridge)
    equation = equations.polynomial(model, x)
    for points in (x[::3], np.linspace(x.min(), x.max(), 12)):
        spread = np.ptp(model.predict(np.append(x, points)))
        assert np.abs(printed_values(equation, points) - model.predict(points)).max() <= 1e-4 * spread
    assert max(map(len, re.findall(r"[1-9]\d*", equation.text.replace(".", "")))) <= 15


def test_a_slope_in_the_thirteenth_digit_of_y_is_a_term():
    x, y = np.array([0.0, 1]), np.array([1, 1 + 2**-41])
    equation = equations.polynomial(polynomial.fit(x, y, 5, ridge=1e-12), x)
    assert np.abs(printed_values(equation, x) - y).max() <= 2**-50


@pytest.mark.parametrize("offset", [0, 2000, -1.7e9, 1e13])
def test_a_printed_plane_gives_the_fit(offset):
    rng = np.random.default_rng(2)
    x = rng.normal(size=(60, 20)) * 10.0 ** rng.integers(-2, 4, 20) + offset * (np.arange(20) % 2)
    x[:, 2] = x[:, 0] + 1e-7 * rng.normal(size=60)
    names = [f"f{i}" for i in range(20)]
    model = least_squares.fit_regression(x, rng.normal(size=60))
    equation, fitted = equations.linear(model, x, names), model.predict(x)
    for f in map(parse, (equation.text, as_sum(equation.table))):
        values = [float(f(dict(zip(names, row, strict=True)))) for row in oracle.exact(x)]
        assert np.abs(values - fitted).max() <= 1e-4 * np.ptp(fitted)


def test_a_feature_that_plays_no_part_is_not_a_term():
    x = np.random.default_rng(3).normal(50, 3, (30, 4)).round(2)
    x[:, 3] = 7
    model = least_squares.fit_regression(x, 2 * x[:, 0] - 0.5 * x[:, 2])
    equation = equations.linear(model, x, ["a", "b", "top speed", "d"])
    assert equation.text == "2 a − 0.5 [top speed]"
    assert equation.table["Coefficient"].tolist() == ["2", "0", "−0.5", "0", "0"]


def test_sheet_a3_has_its_fractions():
    x = np.arange(1, 7)
    table = equations.weights(least_squares.fit_classifier(x, list("AABBCC")), x, ["x"])
    assert table.to_dict("list") == {
        "Term": ["1", "x"],
        "A": ["1.13333 = 17/15", "−0.228571 = −8/35"],
        "B": ["0.333333 = 1/3", "0"],
        "C": ["−0.466667 = −7/15", "0.228571 = 8/35"],
    }


@pytest.mark.parametrize(("degree", "shift"), [(2, 0), (4, 0), (2, 100), (3, 7)])
def test_a_weight_prints_as_zero_exactly_where_it_is_zero(degree, shift):
    x = np.array(list(itertools.product(range(shift - 3, shift + 4), [-3, -1, 1, 3])))
    y = (x[:, 0] - shift) ** 2 // 4 + (np.abs(x[:, 1]) > 1)
    model = least_squares.fit_classifier(x, y, degree=degree)
    design = oracle.exact(PolynomialFeatures(degree).fit_transform(x))
    exact = oracle.minimum_norm(design, oracle.exact(model.targets(y)))
    assert (exact == 0).any()
    assert ((equations.weights(model, x, ["a", "b"]).iloc[:, 1:] == "0") == (exact == 0)).all(axis=None)


@pytest.mark.parametrize(("offset", "degree"), [(0, 1), (0, 6), (2000, 2), (2000, 5), (1.7e9, 3)])
def test_printed_weights_give_the_scores(offset, degree):
    rng = np.random.default_rng(4)
    x = rng.normal(size=(40, 2)) * [10, 0.01] + [offset, 0]
    model = least_squares.fit_classifier(x, rng.choice(list("ABC"), 40), degree=degree)
    table = equations.weights(model, x, ["a", "b"]).map(lambda cell: cell.split(" = ")[0])
    scores = [parse(as_sum(table, label)) for label in "ABC"]
    values = [[float(f({"a": a, "b": b})) for f in scores] for a, b in oracle.exact(x)]
    assert np.abs(values - model.scores(x)).max() <= 1e-4

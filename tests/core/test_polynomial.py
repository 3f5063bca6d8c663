import doctest
import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge

from core import least_squares, polynomial, progress
from core.curves import minimisers
from core.errors import InputError
from tests.oracles import exact_least_squares as oracle


def awkward(kind, rows=14):
    rng = np.random.default_rng(1)
    steps = rng.permutation(200)[:rows] / 8
    x = {
        "plain": steps,
        "timestamps": 1.7e9 + steps,
        "clusters": steps / 2**20 + np.arange(rows) % 2,
        "outlier": np.append(steps[1:], 1e12),
        "geometric": 4.0 ** np.arange(rows),
        "few values": np.append(np.arange(rows - 1) % 4, 7.0),
        "huge": steps * 2.0**990,
        "tiny": steps * 2.0**-990,
    }[kind]
    return x, rng.integers(-20, 20, rows) / 4


def read_nist(reference, name):
    lines = (reference / "nist" / f"{name}.dat").read_text().splitlines()
    certified = [float(line.split()[1]) for line in lines[:60] if re.match(r"\s*B\d+\s", line)]
    return np.array(certified), np.loadtxt(lines[60:])


@pytest.mark.parametrize("name", ["Filip", "Norris", "Pontius", *(f"Wampler{i}" for i in range(1, 6))])
def test_nist_polynomials_have_twelve_right_digits(reference, name):
    certified, data = read_nist(reference, name)
    model = polynomial.fit(data[:, 1], data[:, 0], len(certified) - 1)
    assert_allclose(model.coefficients[::-1], certified, rtol=1e-12)


def test_nist_longley_has_twelve_right_digits(reference):
    certified, data = read_nist(reference, "Longley")
    model = least_squares.fit_regression(data[:, 1:], data[:, 0])
    assert_allclose([model.b, *model.w], certified, rtol=1e-12)


@pytest.mark.parametrize("step", [1, 0.37])
def test_large_residuals_cost_the_coefficients_no_digits(step):
    x = np.arange(21) * step
    # Sixth differences are orthogonal to every quintic, so they are pure residual.
    residuals = np.convolve(np.random.default_rng(5).integers(-99, 99, 15), [1, -6, 15, -20, 15, -6, 1])
    y = np.polyval(np.ones(6), x) + 1e4 * residuals
    expected = oracle.polynomial_coefficients(x, y, 5).astype(float)
    assert_allclose(polynomial.fit(x, y, 5).coefficients, expected, rtol=1e-11)


def test_the_plain_algorithm_in_the_docstring_gives_the_fit():
    failed, attempted = doctest.testmod(polynomial)
    assert attempted
    assert not failed


@pytest.mark.parametrize("ridge", [0, 1e-6])
@pytest.mark.parametrize("x", [[0.3, 0.3, 0.1 + 0.2, 0.1 + 0.2], [3e20, 3e20, 3e20 + 65536, 3e20 + 65536]])
def test_an_x_that_varies_only_by_rounding_is_constant(x, ridge):
    assert_allclose(polynomial.fit(x, [0, 1, 2, 3], 2, ridge=ridge).coefficients, [0, 0, 1.5])
    assert_allclose(polynomial.error_curve(x, [0, 1, 2, 3], None, None, 2, ridge=ridge).train, 1.25)


def test_values_that_differ_only_by_rounding_count_as_one():
    x, y = [0.3, 0.1 + 0.2, 1, 2, 0.3], np.array([0, 1, 5, 3, 2])
    merged = np.array([0.3, 0.3, 1, 2, 0.3])
    expected = oracle.polynomial_coefficients(merged, y, 2).astype(float)
    assert_allclose(polynomial.fit(x, y, 4).coefficients, [0, 0, *expected])
    left_out = polynomial.error_curve(x, y, None, None, 4).leave_one_out[4]
    assert left_out == pytest.approx(oracle.polynomial_leave_one_out(merged, y, 4))


@pytest.mark.parametrize(("start", "step"), [(1.7e9, 1), (1.7e9, 2**-10), (4e15, 1), (0, 1e-300)])
def test_close_values_that_really_differ_stay_apart(start, step):
    x = [start, start + step]
    assert polynomial.fit(x, [0, 1], 1).coefficients[0] == pytest.approx(1 / step)
    assert least_squares.fit_regression(x, [0, 1]).w[0] == pytest.approx(1 / step)


def test_a_data_frame_is_matched_by_column_name():
    train, y = pd.DataFrame({"x": [0, 1, 2]}), [1, 3, 5]
    new = pd.DataFrame({"id": [7, 8], "x": [3, 4]})
    assert_allclose(polynomial.fit(train, y, 1).predict(new), [7, 9])
    assert_allclose(polynomial.prediction_path(train, y, new, 1)[1], [7, 9])
    assert polynomial.error_curve(train, y, new, [8, 8], 1).test[1] == pytest.approx(1)
    with pytest.raises(InputError, match="no column 'x'"):
        polynomial.fit(train, y, 1).predict(new[["id"]])


def test_a_model_does_not_change_with_the_arrays_it_was_fitted_to():
    x, y = np.arange(4.0), np.array([1.0, 3, 5, 7])
    model = polynomial.fit(x, y, 1)
    x[0] = y[1] = 99
    assert_allclose(model.coefficients, [2, 1])
    assert repr(model) == "Polynomial(degree=1, coefficients=[2, 1], ridge=0)"


@pytest.mark.parametrize(
    "kind", ["plain", "timestamps", "clusters", "outlier", "geometric", "few values", "huge", "tiny"]
)
def test_every_curve_equals_exact_refits(kind):
    x, y = awkward(kind)
    x_test, y_test = np.append(x[-2:], x[:3] / 2 + x[1:4] / 2), y[:5]
    curve = polynomial.error_curve(x, y, x_test, y_test, 7)
    for degree in (0, 1, 4) if kind in ("huge", "tiny") else (0, 1, 4, 7):
        assert curve.train[degree] == pytest.approx(oracle.polynomial_error(x, y, degree, x, y), rel=1e-11)
        assert curve.test[degree] == pytest.approx(
            oracle.polynomial_error(x, y, degree, x_test, y_test), rel=1e-9
        )
        assert curve.leave_one_out[degree] == pytest.approx(
            oracle.polynomial_leave_one_out(x, y, degree), rel=1e-7
        )


@pytest.mark.parametrize("kind", ["plain", "timestamps", "outlier"])
def test_coefficients_are_in_the_units_of_x(kind):
    x, y = awkward(kind)
    expected = oracle.polynomial_coefficients(x, y, 5).astype(float)
    assert_allclose(polynomial.fit(x, y, 5).coefficients, expected, rtol=1e-9)


def test_degree_thirty_matches_exact_arithmetic():
    x, y = np.arange(1980.0, 2020), np.random.default_rng(0).integers(0, 9, 40)
    query = x[:-1] + 0.5
    expected = oracle.polynomial_predictions(x, y, 30, query).astype(float)
    assert_allclose(polynomial.fit(x, y, 30).predict(query), expected, rtol=1e-9)


def test_many_rows_match_numpy():
    rng = np.random.default_rng(2)
    x = np.sort(rng.uniform(0, 5, 12_000))
    y = np.sin(x) + rng.normal(size=len(x))
    curve = polynomial.error_curve(x, y, x + 0.01, y, 9)
    peer = np.polynomial.Polynomial.fit(x, y, 9)
    leverage = np.square(np.linalg.qr(np.vander(x - 2.5, 10))[0]).sum(axis=1)
    assert_allclose(polynomial.fit(x, y, 9).predict(x), peer(x), atol=1e-10)
    assert_allclose(polynomial.fit(x, y, 9).coefficients, peer.convert().coef[::-1], rtol=1e-7)
    assert curve.train[9] == pytest.approx(np.mean((peer(x) - y) ** 2), rel=1e-11)
    assert curve.test[9] == pytest.approx(np.mean((peer(x + 0.01) - y) ** 2), rel=1e-11)
    assert curve.leave_one_out[9] == pytest.approx(np.mean(((peer(x) - y) / (1 - leverage)) ** 2), rel=1e-11)


def test_an_exact_line_has_no_error_from_degree_one_on():
    curve = polynomial.error_curve(np.arange(1, 11) * 100, np.arange(1, 11), None, None, 30)
    assert_array_equal(curve.train, [8.25] + [0] * 30)
    assert minimisers(curve.values, curve.leave_one_out)[0] == 1
    assert curve.test is None


def test_years_are_interpolated():
    assert polynomial.error_curve(range(2000, 2006), [0, 1] * 3, None, None, 5).train[5] == 0


def test_training_error_never_rises():
    rng = np.random.default_rng(3)
    x = rng.standard_cauchy(60)
    assert (np.diff(polynomial.error_curve(x, np.tanh(x), None, None, 30).train) <= 0).all()


def test_an_undetermined_degree_gives_the_lowest_degree_with_the_least_error():
    model = polynomial.fit([1, 1, 3, 3], [0, 2, 4, 6], 4)
    assert (model.degree, model.determined_degree) == (4, 1)
    assert_allclose(model.coefficients, [0, 0, 0, 2, -1])


def test_one_row_gives_a_constant_and_no_leave_one_out():
    curve = polynomial.error_curve([2], [5], [3], [7], 2)
    assert_array_equal([curve.train, curve.test, curve.leave_one_out], [[0] * 3, [4] * 3, [np.nan] * 3])


@pytest.mark.parametrize("ridge", [0.0, 0.1])
def test_the_prediction_path_holds_each_degrees_fit(ridge):
    x, y = awkward("few values")
    path = polynomial.prediction_path(x, y, [0.5, 9], 8, ridge=ridge)
    assert_allclose(path, [polynomial.fit(x, y, d, ridge=ridge).predict([0.5, 9]) for d in range(9)])


def ridge_predictions(x, y, degree, ridge, query):
    def powers(values):
        return np.vander((2 * values - x.min() - x.max()) / np.ptp(x), degree + 1)[:, :-1]

    return Ridge(alpha=ridge, solver="svd").fit(powers(x), y).predict(powers(query))


@pytest.mark.parametrize("ridge", [1e-12, 1e-6, 0.5, 1e9])
@pytest.mark.parametrize("degree", [1, 20])
def test_ridge_equals_scikit_learn_on_powers_of_x_mapped_to_unit_range(ridge, degree):
    x, y = awkward("plain")
    left_out = [
        ridge_predictions(np.delete(x, i), np.delete(y, i), degree, ridge, x[[i]])[0] for i in range(len(x))
    ]
    model = polynomial.fit(x, y, degree, ridge=ridge)
    curve = polynomial.error_curve(x, y, None, None, 20, ridge=ridge)
    assert_allclose(model.predict(x + 0.1), ridge_predictions(x, y, degree, ridge, x + 0.1), rtol=1e-6)
    assert curve.leave_one_out[degree] == pytest.approx(np.mean((y - left_out) ** 2), rel=1e-5)


def test_ridge_coefficients_give_the_predictions():
    x, y = awkward("plain")
    model = polynomial.fit(x, y, 4, ridge=0.3)
    assert_allclose(np.polyval(model.coefficients, x), model.predict(x))


def test_ridge_ignores_the_units_of_x_and_the_level_of_y():
    x, y = awkward("plain")
    moved = polynomial.fit(x * 1e6 + 1e9, y + 100, 9, ridge=0.01).predict(x * 1e6 + 1e9)
    assert_allclose(moved - 100, polynomial.fit(x, y, 9, ridge=0.01).predict(x), atol=1e-9)


def test_ridge_tames_degree_twenty():
    rng = np.random.default_rng(4)
    x = rng.uniform(0, 1, 25)
    grid = np.linspace(x.min(), x.max(), 200)
    y = np.sin(6 * x) + rng.normal(0, 0.2, 25)
    free, tamed = (
        polynomial.error_curve(x, y, grid, np.sin(6 * grid), 20, ridge=r).test[20] for r in (0, 1e-3)
    )
    assert tamed < 0.05 < 10 < free


def test_overflow_is_inf_and_spares_lower_degrees():
    x, y = awkward("plain")
    curve = polynomial.error_curve(x, y, [1e100], [0], 8)
    assert np.isfinite(curve.test[:2]).all()
    assert np.isposinf(curve.test[2:]).all()
    assert np.isposinf(polynomial.error_curve(x, y * 1e300, x, y, 3).leave_one_out).all()


@pytest.mark.parametrize("scale", [2.0**1000, 2.0**-1000])
def test_the_units_of_x_change_no_error(scale):
    x, y = awkward("clusters")
    plain, scaled = (polynomial.error_curve(x * s, y, (x + 3) * s, y, 12) for s in (1, scale))
    assert_allclose(
        [scaled.train, scaled.test, scaled.leave_one_out], [plain.train, plain.test, plain.leave_one_out]
    )


def test_the_whole_range_of_float64_can_be_fitted():
    ends = np.array([-1.7e308, 0, 1.7e308])
    model = polynomial.fit(ends, ends, 2)
    assert_allclose(model.predict([1e308]), [1e308])
    assert model.coefficients[1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: polynomial.fit([1, 2], [1, 2], 31), "from 0 to 30, but it is 31"),
        (lambda: polynomial.fit([1, 2], [1], 1), r"one value per row \(2\)"),
        (lambda: polynomial.fit([[1, 2], [3, 4]], [1, 2], 1), "shape is"),
        (lambda: polynomial.fit([1, np.nan], [1, 2], 1), "row 2"),
        (lambda: polynomial.fit([1, 2], [1, 2], 1, ridge=-1), "ridge must be"),
        (lambda: polynomial.fit([1, 2], [1, 2], 1, ridge=np.nan), "ridge must be"),
        (lambda: polynomial.error_curve([1, 2], [1, 2], [1], None, 1), "both"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_rows_shared_among_the_cores_give_the_curve_of_one_fit_per_degree():
    random = np.random.default_rng(0)
    x = random.lognormal(size=45_001)
    y, seen = np.sin(x) + random.normal(0, 0.3, len(x)), []
    with progress.listening(seen.append):
        curve = polynomial.error_curve(x, y, None, None, 4)
    assert seen == sorted(seen) and seen[-1] == 1
    for degree in range(5):
        q = np.linalg.qr(np.vander(x / x.max(), degree + 1))[0]
        residuals, leverage = y - q @ (q.T @ y), np.square(q).sum(axis=1)
        assert curve.train[degree] == pytest.approx(np.mean(residuals**2), rel=1e-10)
        assert curve.leave_one_out[degree] == pytest.approx(np.mean((residuals / (1 - leverage)) ** 2))


@pytest.mark.parametrize("seed", range(12))
def test_an_exact_fit_to_many_rows_has_no_error(seed):
    x = np.random.default_rng(seed).integers(50, size=30_000) / 8
    assert not polynomial.error_curve(x, 3 + 2 * x, None, None, 6).train[1:].any()

"""Generated sets with the difficulties of NIST's, against fractions. These need no files.

As with NIST's certified values, the right answer is that for the decimals, not for their floats.
"""

import numpy as np
import pytest

from core import least_squares, polynomial
from tests.oracles import exact_least_squares as oracle


def degree_ten_away_from_zero(random):
    """Like Filip: the powers of x are nearly dependent."""
    x = random.uniform(4, 9.5, 82).round(9)
    return x, (np.tanh(2 * (x - 6)) + random.normal(0, 0.01, 82)).round(4), 10


def calibration_line(random):
    """Like Norris: the intercept is a tiny difference of large means."""
    x = random.uniform(0, 2000, 36).round(1)
    return x, (x + random.normal(0, 0.5, 36)).round(1), 1


def parabola_in_millions(random):
    """Like Pontius: the coefficients span a dozen powers of ten."""
    x = np.tile(np.arange(1, 21) * 200_000.0, 2)
    return x, (1e-3 + 5e-7 * x - 2e-15 * x**2 + random.normal(0, 2e-4, 40)).round(5), 2


def quintic(noise):
    """Like Wampler's five: the same fit under ever larger residuals."""

    def make(random):
        x = np.arange(3.0, 26)
        # Sixth differences are orthogonal to every quintic, so they are pure residual.
        residuals = np.convolve(random.integers(-99, 99, 17), [1, -6, 15, -20, 15, -6, 1])
        return x, np.polyval([2, -1, 3, 1, -2, 1], x) + noise * residuals, 5

    return make


def digits(found, exact):
    """How many digits are right in the worst coefficient."""
    return -np.log10(float(np.abs(oracle.exact(found) / exact - 1).max()) + 1e-17)


def exact_and_plain(design, y):
    """The exact weights, and the digits that the normal equations and a plain QR keep in float64."""
    exact = oracle.solve(design.T @ design, design.T @ oracle.as_written(y))[:, 0]
    phi = design.astype(float)
    q, r = np.linalg.qr(phi)
    normal, by_qr = np.linalg.solve(phi.T @ phi, phi.T @ y), np.linalg.solve(r, q.T @ y)
    return exact, digits(normal, exact), digits(by_qr, exact)


# The bounds leave room for another BLAS. Plain code nearly copes with the two easy kinds, as with NIST's own.
@pytest.mark.parametrize(
    ("make", "normal_below", "qr_below"),
    [
        pytest.param(degree_ten_away_from_zero, 1, 9, id="Filip"),
        pytest.param(calibration_line, np.inf, np.inf, id="Norris"),
        pytest.param(parabola_in_millions, np.inf, np.inf, id="Pontius"),
        pytest.param(quintic(0), 7, 10, id="Wampler1"),
        pytest.param(quintic(10_000), 7, 9, id="Wampler4"),
        pytest.param(quintic(100_000), 7, 7, id="Wampler5"),
    ],
)
def test_polynomials_have_twelve_right_digits(make, normal_below, qr_below):
    x, y, degree = make(np.random.default_rng(0))
    exact, normal, by_qr = exact_and_plain(oracle.as_written(x)[:, None] ** np.arange(degree, -1, -1), y)
    assert digits(polynomial.fit(x, y, degree).coefficients, exact) >= 12
    assert normal < normal_below
    assert by_qr < qr_below


def test_six_series_that_rise_together_have_twelve_right_digits():
    """Like Longley: sixteen years of figures, in very different units."""
    random, years = np.random.default_rng(0), np.arange(16)
    starts, growth = np.array([90, 250_000, 3000, 2000, 110_000]), np.array([2, 20_000, 100, 60, 1500])
    series = starts + growth * (years[:, None] + random.normal(size=(16, 5)) * [0.4, 0.3, 5, 6, 0.2])
    x = np.column_stack([series.round(1), 2001 + years])
    y = (x @ [20, -0.03, -2, -1, -0.1, 1800] - 3.5e6 + random.normal(0, 300, 16)).round()
    design = oracle.as_written(np.column_stack([np.ones(16), x]))
    exact, normal, _ = exact_and_plain(design, y)
    model = least_squares.fit_regression(x, y)
    assert digits([model.b, *model.w], exact) >= 12
    assert np.linalg.cond(design.astype(float)) > 5e9
    assert normal < 9

import numpy as np
import pytest
from numpy.testing import assert_allclose

from core import bias_variance, methods
from core.errors import InputError

POLYNOMIAL, KNN, MEAN = (methods.named("regression", name) for name in ("polynomial", "knn", "baseline"))
X = np.linspace(0, 1, 40)
GRID = np.linspace(0, 1, 101)


def wave(x):
    return np.sin(2 * np.pi * x)


@pytest.mark.parametrize("method", [POLYNOMIAL, KNN], ids=["polynomial", "knn"])
def test_the_three_terms_add_up_to_the_measured_error(method):
    result = bias_variance.simulate(method, X, wave, 0.3, GRID, resamples=300, seed=0)
    total = result.bias_squared + result.variance + result.noise
    assert_allclose(result.error, total, rtol=0.03)
    assert (result.error != total).all()
    assert result.fits.shape == (len(result.values), 20, len(GRID))


def test_a_polynomials_terms_follow_theory():
    result = bias_variance.simulate(POLYNOMIAL, X, wave, 0.3, X, resamples=1000, seed=1)
    assert_allclose(result.variance, 0.09 * (result.values + 1) / len(X), rtol=0.12)
    best = np.array([np.polynomial.Polynomial.fit(X, wave(X), degree)(X) for degree in result.values])
    assert_allclose(result.mean_fit, best, atol=1e-9)
    assert_allclose(result.bias_squared, np.square(best - wave(X)).mean(axis=1), atol=1e-12)


def test_knn_variance_is_noise_over_k():
    result = bias_variance.simulate(KNN, X[::4], wave, 2.0, GRID, resamples=600, seed=2)
    assert_allclose(result.variance, 4 / result.values, rtol=0.15)


def test_grid_points_outside_the_data_are_drawn_but_not_scored():
    wide = bias_variance.simulate(POLYNOMIAL, X, wave, 0.3, np.append(GRID, 5), resamples=5, seed=0)
    assert_allclose(
        wide.error, bias_variance.simulate(POLYNOMIAL, X, wave, 0.3, GRID, resamples=5, seed=0).error
    )


def test_the_bootstrap_equals_a_plain_loop_over_the_same_draws():
    y = wave(X) + np.random.default_rng(3).normal(0, 0.3, len(X))
    random = np.random.RandomState(7)
    random.permutation(len(X))
    draws = [random.randint(len(X), size=len(X)) for _ in range(30)]
    fits = [np.polynomial.Polynomial.fit(X[rows], y[rows], 3) for rows in draws]
    left_out = np.array([fit(X) for fit in fits])
    for predictions, rows in zip(left_out, draws, strict=True):
        predictions[rows] = np.nan
    result = bias_variance.bootstrap(POLYNOMIAL, X, y, GRID, resamples=30, seed=7)
    assert result.noise is None
    assert_allclose(result.fits[3], [fit(GRID) for fit in fits[:20]], atol=1e-10)
    assert_allclose(result.mean_fit[3], np.mean([fit(GRID) for fit in fits], axis=0), atol=1e-10)
    assert result.variance[3] == pytest.approx(np.nanvar(left_out, axis=0).mean())
    assert result.bias_squared[3] == pytest.approx(np.square(np.nanmean(left_out, axis=0) - y).mean())
    assert result.error[3] == pytest.approx(np.nanmean(np.square(left_out - y), axis=0).mean())


def test_the_bootstrap_variance_of_a_mean_follows_theory():
    y = np.random.default_rng(4).normal(size=200)
    result = bias_variance.bootstrap(MEAN, y, y, [0], resamples=1000, seed=0)
    assert result.variance[0] == pytest.approx(y.var() / 200, rel=0.15)


def test_huge_targets_give_inf_without_warnings():
    result = bias_variance.bootstrap(POLYNOMIAL, X, wave(X) * 1e300, GRID, resamples=5, seed=0)
    assert np.isposinf(result.error[:3]).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bias_variance.bootstrap(KNN, [1], [1], GRID), "left out none"),
        (lambda: bias_variance.bootstrap(KNN, np.eye(3), [1, 2, 3], GRID), "one feature"),
        (lambda: bias_variance.bootstrap(methods.METHODS[0], X, X > 0.5, GRID), "regression method"),
        (lambda: bias_variance.simulate(KNN, X, wave, -1, GRID), "noise must be"),
        (lambda: bias_variance.simulate(KNN, X, wave, 1, [7]), "range of x"),
        (lambda: bias_variance.simulate(KNN, X, wave, 1, GRID, resamples=1), "resamples must be"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()

"""The degree curve and the other least-squares fits, beside NumPy and scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.polynomial import Polynomial
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import roc_curve
from sklearn.preprocessing import PolynomialFeatures

from core import least_squares, metrics, polynomial
from core.inputs import Floats, Ints

from .harness import Case

SHAPES = ("clustered", "heavy-tailed", "identical", "one outlier", "large offset")


def features(rows: int, columns: int, shape: str = "uniform") -> Floats:
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, (rows, columns))
    if shape == "clustered":
        return x / 20 + rng.normal(size=(8, columns))[rng.integers(0, 8, rows)]
    if shape == "heavy-tailed":
        return rng.standard_t(2, (rows, columns))
    if shape == "one outlier":
        x[0] = 1e6
    return {"identical": np.ones_like(x), "large offset": x + 1.7e9}.get(shape, x)


def targets(x: Floats) -> Floats:
    return np.sin(3 * (x - np.median(x, axis=0)).sum(axis=1)) + np.random.default_rng(1).normal(
        0, 0.3, len(x)
    )


def split(rows: int, shape: str = "uniform") -> tuple[Floats, Floats, Floats, Floats]:
    x = features(rows, 1, shape)
    y, cut = targets(x), rows * 4 // 5
    return x[:cut, 0], y[:cut], x[cut:, 0], y[cut:]


def numpy_loop(x: Floats, y: Floats, x_test: Floats, y_test: Floats) -> Floats:
    errors = []
    for degree in range(16):
        model, _ = Polynomial.fit(x, y, degree, full=True)
        errors.append([np.mean((model(x) - y) ** 2), np.mean((model(x_test) - y_test) ** 2)])
    return np.array(errors).T


def ridge_loop(x: Floats, y: Floats, x_test: Floats, y_test: Floats) -> Floats:
    train, test = (
        np.vander((2 * v - x.min() - x.max()) / np.ptp(x), 16, increasing=True) for v in (x, x_test)
    )
    errors = []
    for size in range(1, 17):
        model = Ridge(alpha=0.01).fit(train[:, :size], y)
        pairs = (train, y), (test, y_test)
        errors.append([np.mean((model.predict(rows[:, :size]) - actual) ** 2) for rows, actual in pairs])
    return np.array(errors).T


def same_curves(ours: Any, theirs: Floats) -> None:
    assert_allclose([ours.train, ours.test], theirs, rtol=1e-6)


def no_worse_a_fit(ours: Any, theirs: Floats) -> None:
    """On awkward x NumPy drops the high powers as rank-deficient, so only low degrees can be equal."""
    assert_allclose([ours.train[:2], ours.test[:2]], theirs[:, :2], rtol=1e-6)
    np.testing.assert_array_less(ours.train, theirs[0] * (1 + 1e-6))


def same_values(ours: Floats, theirs: Floats) -> None:
    assert_allclose(ours, theirs, atol=1e-5)


def skewed_case(x: Floats, shape: str) -> Case:
    y = np.sin(x) + np.random.default_rng(1).normal(0, 0.3, len(x))

    def loop() -> Floats:
        return np.array([np.mean((Polynomial.fit(x, y, degree)(x) - y) ** 2) for degree in range(15)])

    return Case(
        "degree curve, 0..14, no test rows",
        f"{len(x):,}, {shape}",
        partial(polynomial.error_curve, x, y, None, None, 14),
        {"`Polynomial.fit` loop": loop},
        lambda ours, theirs: assert_allclose(ours.train, theirs, rtol=1e-6),
        10,
    )


def cases() -> Iterator[Case]:
    random = np.random.default_rng(0)
    yield skewed_case(random.exponential(size=150_000), "exponential")
    # Its farthest row has a leverage of nearly 1, so leave-one-out needs a second fit.
    yield skewed_case(random.lognormal(size=150_000), "log-normal")
    for rows in (400, 100_000):
        data = split(rows)
        ours = partial(polynomial.error_curve, *data, 15)
        peers = {"`Polynomial.fit` loop": partial(numpy_loop, *data)}
        yield Case("degree curve, 0..15", f"{rows:,}", ours, peers, same_curves, 10)


def regression_case(x: Floats, size: str) -> Case:
    y = targets(x)

    def lstsq() -> Floats:
        centred = x - x.mean(axis=0)
        return centred @ np.linalg.lstsq(centred, y - y.mean(), rcond=1e-12)[0] + y.mean()

    peers = {"`lstsq`": lstsq, "`LinearRegression`": lambda: LinearRegression(tol=1e-12).fit(x, y).predict(x)}
    return Case(
        "linear regression",
        size,
        lambda: least_squares.fit_regression(x, y).predict(x),
        peers,
        same_values,
        2,
    )


def classifier_case(x: Floats, classes: int, top: int, size: str) -> Case:
    y: Ints = np.argsort(np.argsort(targets(x))) * classes // len(x)

    def loop() -> Floats:
        """Training and leave-one-out error, from one QR per degree."""
        one_hot, errors = np.eye(classes)[y], []
        for degree in range(1, top + 1):
            q = np.linalg.qr(PolynomialFeatures(degree).fit_transform(x - np.median(x, axis=0)))[0]
            scores = q @ (q.T @ one_hot)
            left_out = one_hot - (one_hot - scores) / (1 - np.square(q).sum(axis=1))[:, None]
            errors.append([np.mean(scores.argmax(axis=1) != y), np.mean(left_out.argmax(axis=1) != y)])
        return np.array(errors).T

    return Case(
        f"least-squares curve, degrees 1..{top}, {classes} classes",
        size,
        lambda: least_squares.classification_curve(x, y, None, None, top),
        {"NumPy QR loop": loop},
        lambda ours, theirs: assert_allclose([ours.train, ours.leave_one_out], theirs, atol=2 / len(x)),
        2,
    )


def wide_cases() -> Iterator[Case]:
    for shape in SHAPES:
        data = split(100_000, shape)
        ours = partial(polynomial.error_curve, *data, 15)
        peers = {"`Polynomial.fit` loop": partial(numpy_loop, *data)}
        yield Case("degree curve, 0..15", f"100,000, {shape}", ours, peers, no_worse_a_fit, 2)
    for rows in (400, 100_000):
        data = split(rows)
        ours = partial(polynomial.error_curve, *data, 15, ridge=0.01)
        yield Case(
            "ridge curve, 0..15",
            f"{rows:,}",
            ours,
            {"`Ridge` loop": partial(ridge_loop, *data)},
            same_curves,
            2,
        )
        yield classifier_case(features(rows, 2), 3, 8, f"{rows:,} x 2")
        yield classifier_case(features(rows, 6, "clustered"), 20, 2, f"{rows:,} x 6, clustered")
    yield regression_case(features(400, 6), "400 x 6")
    for shape in "heavy-tailed", "identical", "large offset":
        yield regression_case(features(200_000, 10, shape), f"200,000 x 10, {shape}")
    scores = targets(features(1_000_000, 1))
    labels = np.random.default_rng(2).normal(scores) > 0
    yield Case(
        "ROC curve",
        "1,000,000",
        lambda: metrics.roc(labels, scores, True).true_positive_rate,
        {"`roc_curve`": lambda: roc_curve(labels, scores, drop_intermediate=False)[1]},
        same_values,
        2,
    )

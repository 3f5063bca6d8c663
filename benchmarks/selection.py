"""Choosing a setting by cross-validation, beside scikit-learn's grid search on the same folds."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, PredefinedSplit, learning_curve
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from core import bias_variance, methods, validation
from core.inputs import Floats, Ints

from .harness import Case
from .polynomial import SHAPES, features, targets
from .svm import noisy


def classes(x: Floats) -> Ints:
    return (targets(x / x.shape[1]) > 0).astype(int)


def ten_folds(y: Any) -> Ints:
    return validation.assign_folds(y, 10, stratified=y.dtype.kind == "i", seed=0)


def grid_search(model: Any, parameter: str, values: Any, x: Floats, y: Any, jobs: int) -> Floats:
    """Mean error at each value."""
    classify = y.dtype.kind == "i"
    scoring = "accuracy" if classify else "neg_mean_squared_error"
    search = GridSearchCV(
        model, {parameter: values.tolist()}, scoring=scoring, cv=PredefinedSplit(ten_folds(y)), n_jobs=jobs
    )
    return classify - search.fit(x, y).cv_results_["mean_test_score"]


def selection_case(
    name: str,
    model: Any,
    parameter: str,
    x: Floats,
    y: Any,
    size: str,
    *,
    scaling: str = "none",
    target: float = 2,
) -> Case:
    method = methods.named("classification" if y.dtype.kind == "i" else "regression", name)
    values = method.values(len(x) * 9 // 10, x.shape[1])

    def check(ours: validation.CrossValidation, theirs: Floats) -> None:
        """scikit-learn has other tie rules: for level votes, so even k, and for identical rows."""
        if name == "knn" and np.ptp(x) == 0:
            assert_allclose(ours.mean[0], theirs[0], rtol=0.2)
        elif name == "knn" and method.task == "classification":
            assert_allclose(ours.mean[values % 2 == 1], theirs[values % 2 == 1], atol=1 / len(x))
        elif name == "knn":  # at a large offset, rows within float64's rounding of each other tie
            assert_allclose(ours.mean, theirs, rtol=1e-3)
        else:  # scikit-learn's solvers stop at a looser tolerance, which can move a row or two
            assert_allclose(
                ours.mean, theirs, rtol=1e-5, atol=3 / len(x) if method.task == "classification" else 0
            )

    span = f"{values.min():g}..{values.max():g}"
    search = partial(grid_search, model, parameter, values, x, y)
    peers = {"`GridSearchCV`, 2 jobs": partial(search, 2)}
    if len(x) <= 1_000:
        peers["`GridSearchCV`"] = partial(search, 1)
    return Case(
        f"10-fold choice of {method.setting and method.setting.name} in {span}, {method.title} {method.task}",
        size,
        lambda: validation.cross_validate(method, x, y, ten_folds(y), scaling=scaling),
        peers,
        check,
        target,
    )


@cache
def start_workers() -> None:
    """scikit-learn's processes take seconds to start, and then serve every later search."""
    x, y = noisy(100, 2)
    GridSearchCV(SVC(), {"C": [1, 10]}, n_jobs=2).fit(x, y)


def rbf_case(x: Floats, signs: Floats, factors: tuple[float, ...]) -> Case:
    """Every C at each multiple of the usual gamma, as Compare tries them."""
    y, gammas = (signs > 0).astype(int), [factor / x.shape[1] for factor in factors]
    each = [methods.named("classification", "rbf_svm", gamma=gamma) for gamma in gammas]
    costs = each[0].values(len(x) * 9 // 10, x.shape[1])

    def ours() -> Floats:
        start_workers()  # this falls in the harness's untimed first call
        return np.array([validation.cross_validate(method, x, y, ten_folds(y)).mean for method in each])

    def search() -> Floats:
        grid = {"C": costs.tolist(), "gamma": gammas}
        found = GridSearchCV(SVC(), grid, cv=PredefinedSplit(ten_folds(y)), n_jobs=2).fit(x, y)
        return 1 - found.cv_results_["mean_test_score"].reshape(len(costs), -1).T

    return Case(
        f"10-fold choice of {len(costs)} C x {len(gammas)} gamma, RBF SVM, noisy labels",
        f"{len(x):,} x {x.shape[1]}",
        ours,
        {"`GridSearchCV`, 2 jobs": search},
        partial(assert_allclose, atol=3 / len(x)),  # LIBSVM's looser tolerance can move a row or two
        5,
    )


def cases() -> Iterator[Case]:
    for rows in (1_000, 20_000):
        x = features(rows, 6)
        yield selection_case(
            "knn", KNeighborsClassifier(), "n_neighbors", x, classes(x), f"{rows:,} x 6", target=20
        )
    for rows, columns in (300, 2), (1_000, 2), (1_000, 10), (3_000, 6):
        for factors in (1.0,), (0.3, 1.0, 3.0, 10.0, 30.0):
            yield rbf_case(*noisy(rows, columns), factors)


def learning_case(rows: int) -> Case:
    x = features(rows, 6)
    y = classes(x)
    ours = partial(validation.learning_curve, methods.named("classification", "knn"), 7, x, y, ten_folds(y))
    options = {
        "train_sizes": ours().sizes,
        "cv": PredefinedSplit(ten_folds(y)),
        "shuffle": True,
        "random_state": 0,
    }

    def peer(jobs: int) -> Floats:
        return learning_curve(KNeighborsClassifier(7), x, y, n_jobs=jobs, **options)[2]

    return Case(
        "learning curve, k = 7",
        f"{rows:,} x 6",
        ours,
        {"`learning_curve`": partial(peer, 1), "`learning_curve`, 2 jobs": partial(peer, 2)},
        # The subsets are random, so only the last, which is every row, is the same.
        lambda curve, scores: assert_allclose(curve.validation[-1], 1 - scores[-1].mean()),
        2,
    )


def simulation_case(rows: int) -> Case:
    x, grid = features(rows, 1)[:, 0], np.linspace(-0.9, 0.9, 200)

    def loop() -> Floats:
        """All resamples at once, as columns of one least-squares problem per degree."""
        y = np.sin(x)[:, None] + np.random.default_rng(0).normal(0, 0.3, (rows, 100))
        chebyshev = np.polynomial.chebyshev
        return np.array(
            [chebyshev.chebval(grid, chebyshev.chebfit(x, y, d)).var(axis=0).mean() for d in range(16)]
        )

    method = methods.named("regression", "polynomial")
    return Case(
        "bias and variance, degrees 0..15, 100 resamples",
        f"{rows:,}",
        lambda: bias_variance.simulate(method, x, np.sin, 0.3, grid, resamples=100, seed=0),
        {"`chebfit` loop": loop},
        lambda ours, theirs: assert_allclose(ours.variance.sum(), theirs.sum(), rtol=0.3),
        2,
    )


def wide_cases() -> Iterator[Case]:
    for shape in SHAPES:
        x = features(3_000, 3, shape)
        size = f"3,000 x 3, {shape}"
        yield selection_case("knn", KNeighborsRegressor(), "n_neighbors", x, targets(x), size)
    x = features(1_000, 6, "clustered")
    for name, kernel in ("linear_svm", "linear"), ("rbf_svm", "rbf"):
        model = Pipeline([("scale", StandardScaler()), ("svm", SVC(kernel=kernel))])
        yield selection_case(name, model, "svm__C", x, classes(x), "1,000 x 6, clustered", scaling="standard")
    for rows, columns in (1_000, 6), (20_000, 30):
        x, size = features(rows, columns), f"{rows:,} x {columns}"
        yield selection_case("logistic", LogisticRegression(), "C", x, classes(x), size)
        yield selection_case("ridge", Ridge(), "alpha", x, targets(x), size)
    for rows in (400, 50_000):
        x = features(rows, 1)
        steps = (
            ("scale", MinMaxScaler((-1, 1))),
            ("powers", PolynomialFeatures()),
            ("fit", LinearRegression(tol=1e-14)),
        )
        yield selection_case(
            "polynomial", Pipeline(list(steps)), "powers__degree", x, targets(x), f"{rows:,}"
        )
        yield simulation_case(rows)
    yield learning_case(1_000)
    yield learning_case(20_000)

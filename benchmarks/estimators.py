"""Each estimator's `fit` and `predict`, beside its nearest twin in scikit-learn."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from fitscope.core.inputs import Floats, Labels
from fitscope.estimators import (
    KNNClassifier,
    KNNRegressor,
    LeastSquaresClassifier,
    PolynomialRegressor,
    SVMClassifier,
)

from .harness import Case
from .polynomial import features, same_values, targets


def on_monomials(degree: int, model: Any) -> Any:
    return make_pipeline(PolynomialFeatures(degree, include_bias=False), model)


def same_labels(ours: Labels, theirs: Labels) -> None:
    """`SVC` stops at a tolerance, so a row next to the boundary may go the other way."""
    assert np.mean(ours != theirs) < 0.005


def case(ours: Any, twin: Any, rows: int, columns: int, queries: int | None = None) -> Case:
    """Fit and predict a quarter as many new rows. Given a number of `queries`, only predict those."""
    x = features(rows + (queries or rows // 4), columns)
    y = targets(x) > 0 if is_classifier(ours) else targets(x)

    def run(model: Any) -> Floats:
        return (model if queries else model.fit(x[:rows], y[:rows])).predict(x[rows:])

    if queries:
        ours.fit(x[:rows], y[:rows])
        twin.fit(x[:rows], y[:rows])
    peer = type(twin[-1] if hasattr(twin, "steps") else twin).__name__
    return Case(
        f"`{ours!r}`, " + (f"predict {queries} row" if queries else "fit and predict"),
        f"{rows:,} x {columns}",
        partial(run, ours),
        {f"`{peer}`": partial(run, twin)},
        same_labels if is_classifier(ours) else same_values,
    )


def cases() -> Iterator[Case]:
    for rows, svm_rows in (200, 200), (100_000, 5_000):
        yield case(KNNClassifier(), KNeighborsClassifier(), rows, 4)
        yield case(KNNRegressor(), KNeighborsRegressor(), rows, 4)
        yield case(PolynomialRegressor(10), on_monomials(10, LinearRegression()), rows, 1)
        yield case(PolynomialRegressor(), on_monomials(3, LinearRegression()), rows, 4)
        yield case(LeastSquaresClassifier(2), on_monomials(2, RidgeClassifier(0)), rows, 4)
        yield case(SVMClassifier(), SVC(kernel="linear"), svm_rows, 4)
        yield case(SVMClassifier(kernel="rbf"), SVC(), svm_rows, 4)
    yield case(KNNClassifier(), KNeighborsClassifier(), 100_000, 4, queries=1)

import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge, RidgeClassifier
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

from core import first_alone, knn, methods, polynomial, validation
from core.errors import InputError, SolveError, TimeLimitError

SCALERS = {"none": "passthrough", "minmax": MinMaxScaler(), "standard": StandardScaler()}
EVERY_METHOD = pytest.mark.parametrize("method", methods.METHODS, ids=lambda m: f"{m.task}-{m.name}")


def sample(method, rows=83, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 1 if method.name == "polynomial" else 2))
    y = np.sin(2 * x[:, 0]) + x[:, -1] + rng.normal(0, 0.5, rows)
    x = x * [1, 3][: x.shape[1]]
    if method.task == "classification":
        y = np.where(y > 0.5, "yes", "no")
    return x, y, validation.assign_folds(y, 4, stratified=method.task == "classification", seed=seed)


def peer(method, value, scaling):
    classify = method.task == "classification"
    steps = {
        "baseline": lambda: [DummyClassifier() if classify else DummyRegressor()],
        "knn": lambda: [(KNeighborsClassifier if classify else KNeighborsRegressor)(value)],
        "least_squares": lambda: [PolynomialFeatures(value), RidgeClassifier(alpha=1e-13, solver="svd")],
        "linear_svm": lambda: [SVC(kernel="linear", C=value, tol=1e-6)],
        "rbf_svm": lambda: [SVC(C=value, tol=1e-6)],
        "polynomial": lambda: [PolynomialFeatures(value), LinearRegression(tol=1e-14)],
        "linear_regression": lambda: [LinearRegression()],
        "logistic": lambda: [LogisticRegression(C=value, solver="newton-cholesky", tol=1e-10)],
        "ridge": lambda: [Ridge(value)],
    }[method.name]()
    return make_pipeline(SimpleImputer(strategy="median"), SCALERS[scaling], *steps)


def loss(method, model, x, y):
    predicted = model.predict(x)
    return np.mean(predicted != y if method.task == "classification" else (predicted - y) ** 2)


@EVERY_METHOD
@pytest.mark.parametrize("scaling", SCALERS)
def test_errors_equal_scikit_learns_on_the_same_folds(method, scaling):
    x, y, folds = sample(method)
    x[[3, 20, 41], 0] = np.nan
    result = validation.cross_validate(method, x, y, folds, scaling=scaling)
    # Odd k cannot tie the vote, and scikit-learn's raw powers lose digits at high degrees.
    chosen = {"k": [1, 7, 49], "degree": [1, 2, 4], "C": [0.1, 10], "alpha": [0.1, 10]}
    for value in chosen[method.setting.name] if method.setting else [0]:
        place, model = result.values.tolist().index(value), peer(method, value, scaling)
        errors = cross_val_score(model, x, y, cv=PredefinedSplit(folds), scoring=lambda *a: loss(method, *a))
        assert_allclose(result.fold_errors[:, place], errors)
        assert result.mean[place] == pytest.approx(errors.mean())
        assert result.standard_error[place] == pytest.approx(errors.std(ddof=1) / 2)
        assert result.train[place] == pytest.approx(loss(method, model.fit(x, y), x, y))


@pytest.mark.parametrize("name", ["knn", "polynomial"])
def test_one_fold_per_row_equals_the_leave_one_out_shortcut(name):
    method = methods.named("regression", name)
    x, y, _ = sample(method, rows=30)
    result = validation.cross_validate(method, x, y, np.arange(30))
    if name == "knn":
        assert_allclose(result.mean[::-1], knn.regression_curve(x, y, None, None, 29).leave_one_out)
    else:
        assert_allclose(result.mean, polynomial.error_curve(x, y, None, None, 15).leave_one_out, rtol=1e-6)


@EVERY_METHOD
def test_changing_the_test_rows_changes_no_choice(method):
    x, y, folds = sample(method)
    x_test, y_test, _ = sample(method, seed=1)
    tests = [(x_test, y_test), (x_test * 50 + 9, y_test[::-1]), (None, None)]
    first, second, none = (
        validation.assess(method, x, y, *test, folds, scaling="standard") for test in tests
    )
    assert first.value == second.value == none.value
    assert_array_equal(first.validation.fold_errors, second.validation.fold_errors)
    assert none.test is None
    model = peer(method, first.value, "standard").fit(x, y)
    if not (method.task == "classification" and method.name == "knn" and first.value % 2 == 0):
        assert first.test == pytest.approx(loss(method, model, x_test, y_test), rel=1e-5)


def test_a_frame_with_gaps_and_mixed_columns_is_read_as_numbers():
    frame = pd.DataFrame({"size": [1, np.nan, 5], "flag": [True, False, True]})
    path = methods.named("regression", "knn").predict_path(frame, [10, 20, 30], frame, [1])
    assert_array_equal(path, [[10, 20, 30]])


def scripted(errors):
    """A method whose squared error at value v, on fold f of two, is errors[v][f]; None is a failed solve."""

    def solve(job):
        fold = int(job.query[0, 0])
        outcomes = [errors[value][fold] for value in job.values]
        return [
            SolveError("It failed.") if e is None else np.full(len(job.query), np.sqrt(e)) for e in outcomes
        ]

    values = np.arange(len(errors))
    return replace(
        methods.named("regression", "polynomial"), solve=solve, values=lambda rows, features: values
    )


TWO_FOLDS = [0, 1], [0, 0], [0, 1]


def test_the_minimum_and_the_one_standard_error_rule_take_the_simplest():
    method = scripted([(9, 9), (4, 4), (3, 3), (1, 3), (3, 1)])
    result = validation.cross_validate(method, *TWO_FOLDS)
    assert (result.best, result.one_standard_error) == (3, 2)
    chosen = validation.assess(method, [0, 1], [0, 0], None, None, [0, 1], rule="one_standard_error")
    assert (chosen.value, chosen.cross_validated) == (2, pytest.approx(3))


def test_a_setting_that_failed_anywhere_is_never_chosen_or_shown():
    method = scripted([(4, 4), (0, None)])
    result = validation.cross_validate(method, *TWO_FOLDS)
    assert result.best == result.one_standard_error == 0
    assert np.isnan([*result.fold_errors[:, 1], result.mean[1], result.train[1]]).all()
    assert np.isnan(validation.learning_curve(scripted([(None, None)]), 0, *TWO_FOLDS).validation).all()
    with pytest.raises(SolveError, match="It failed"):
        method.predict_path([0], [0], [1], [0, 1])
    with pytest.raises(SolveError, match="at any degree"):
        validation.cross_validate(scripted([(None, 1)]), *TWO_FOLDS)


def test_running_out_of_time_is_raised_and_never_recorded_as_a_result():
    method = replace(
        scripted([(1, 1), (1, 1)]), solve=lambda job: [np.zeros(len(job.query)), TimeLimitError("Too slow.")]
    )
    with pytest.raises(TimeLimitError):
        validation.cross_validate(method, *TWO_FOLDS)
    with pytest.raises(TimeLimitError):
        validation.learning_curve(replace(method, solve=lambda job: [TimeLimitError()]), 0, *TWO_FOLDS)


def test_folds_are_even_stratified_and_seeded():
    y = np.repeat(["a", "b", "c"], [50, 23, 4])
    folds = validation.assign_folds(y, 10, stratified=True, seed=3)
    for rows in (y != "", y == "a", y == "b", y == "c"):
        assert np.ptp(np.bincount(folds[rows], minlength=10)) <= 1
    assert_array_equal(folds, validation.assign_folds(y, 10, stratified=True, seed=3))
    assert (folds != validation.assign_folds(y, 10, stratified=True, seed=4)).any()


def test_a_learning_curve_ends_at_the_cross_validated_error():
    method = methods.named("classification", "knn")
    x, y, folds = sample(method, rows=80)
    curve = validation.learning_curve(method, 7, x, y, folds, scaling="standard", seed=0)
    model = peer(method, 7, "standard")
    fits = [
        [
            loss(method, model.fit(x[folds != f], y[folds != f]), x[rows], y[rows])
            for rows in (folds != f, folds == f)
        ]
        for f in range(4)
    ]
    assert (curve.sizes[0], curve.sizes[-1]) == (7, 60)
    assert_allclose([curve.train[-1], curve.validation[-1]], np.mean(fits, axis=0))
    assert curve.standard_error[-1] == pytest.approx(np.std(fits, axis=0, ddof=1)[1] / 2)


def test_the_means_learning_curve_follows_theory():
    y = np.random.default_rng(0).normal(size=300)
    curve = validation.learning_curve(methods.named("regression", "baseline"), 0, y * 0, y, np.arange(300))
    assert_allclose(curve.train, y.var(ddof=1) * (1 - 1 / curve.sizes), rtol=0.06)
    assert_allclose(curve.validation, y.var(ddof=1) * (1 + 1 / curve.sizes), rtol=0.08)


def test_small_subsets_keep_the_classes_in_proportion():
    y, folds = np.arange(120) % 2, np.arange(120) // 30
    curve = validation.learning_curve(methods.named("classification", "baseline"), 0, y, y, folds)
    assert_allclose(curve.train, curve.sizes // 2 / curve.sizes)


def awkward(kind):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(12, 1)), np.arange(12) % 3
    return {
        "two rows": (x[:2], y[:2]),
        "one class": (x, y * 0),
        "constant": (x * 0, y),
        "empty": (x * np.nan, y),
        "200 classes": (rng.normal(size=(220, 1)), np.arange(220) % 200),
        "huge x": (x * 1e300, y),
        "huge y": (x, y * 1e300),
        "wide": (rng.normal(size=(12, 40)), y),
    }[kind]


@pytest.mark.parametrize(
    "kind", ["two rows", "one class", "constant", "empty", "200 classes", "huge x", "huge y", "wide"]
)
@pytest.mark.parametrize("task", ["classification", "regression"])
@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_awkward_tables_get_numbers_or_a_message(kind, task, scaling):
    x, y = awkward(kind)
    folds = validation.assign_folds(y, 2, stratified=True, seed=0)
    for method in methods.suitable(task, *x.shape, len(set(y))):
        with suppress(*[InputError] * kind.startswith("huge")):
            result = validation.assess(method, x, y, x, y, folds, scaling=scaling)
            curve = validation.learning_curve(method, result.value, x, y, folds, scaling=scaling)
            assert np.isfinite([result.train, result.cross_validated, result.test, *curve.validation]).all()


def test_only_methods_that_accept_the_table_are_suitable():
    def names(*size):
        return [method.name for method in methods.suitable(*size)]

    assert names("regression", 50, 1, 0) == ["baseline", "knn", "polynomial", "linear_regression", "ridge"]
    assert "polynomial" not in names("regression", 50, 2, 0)
    assert names("classification", 10**5, 2, 2) == [
        "baseline",
        "knn",
        "least_squares",
        "linear_svm",
        "logistic",
    ]
    assert names("classification", 500, 2, 200) == ["baseline", "knn", "least_squares", "logistic"]


def test_selection_does_not_import_cvxpy(pytestconfig):
    script = "import sys; from core import first_alone, validation; sys.exit('cvxpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], cwd=pytestconfig.rootpath).returncode == 0


KNN = methods.named("regression", "knn")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: validation.assign_folds([1, 2, 3], 4, stratified=False, seed=0), "from 2 to 3"),
        (lambda: validation.assign_folds([1], 2, stratified=False, seed=0), "at least 2 training rows"),
        (lambda: validation.assign_folds([1, 2], 2, stratified=False, seed=-1), "seed must be"),
        (lambda: validation.cross_validate(KNN, [1, 2], [1, 2], [0, 0]), "at least 2 folds"),
        (lambda: validation.cross_validate(KNN, [1, np.inf], [1, 2], [0, 1]), "row 2"),
        (lambda: validation.cross_validate(KNN, [1, 2], [1, 2], [0, 1], scaling="unit"), "scaling must be"),
        (lambda: validation.learning_curve(KNN, 2, *TWO_FOLDS), "the folds leave 1"),
        (lambda: KNN.predict_path([1, 2], [1, 2], [1], [0, 1]), "whole number from 1"),
        (lambda: validation.assign_folds([1, 2], 2, stratified="no", seed=0), "True or False"),
        (lambda: methods.suitable("clustering", 5, 1), "task must be"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_folds_on_several_threads_give_the_same_errors(monkeypatch):
    x = np.random.default_rng(0).normal(size=(120, 2))
    y, method = (x[:, 0] * x[:, 1] > 0.1).astype(int), methods.named("classification", "rbf_svm")
    folds = validation.assign_folds(y, 5, stratified=True, seed=0)

    def errors(seconds_worth_a_thread):
        monkeypatch.setattr(first_alone, "SECONDS_WORTH_A_THREAD", seconds_worth_a_thread)
        curve = validation.learning_curve(method, 1, x, y, folds)
        return validation.cross_validate(method, x, y, folds).fold_errors.tolist(), curve.validation.tolist()

    assert errors(0) == errors(np.inf)

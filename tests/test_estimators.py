"""The scikit-learn estimators: its own checks, its tools, its numbers, and the exercise sheets' answers."""

import doctest
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.datasets import load_iris, make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression, RidgeClassifier
from sklearn.model_selection import GridSearchCV, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from fitscope.core.errors import InputError, NotSeparableError, TooLargeError
from fitscope.estimators import (
    KNNClassifier,
    KNNRegressor,
    LeastSquaresClassifier,
    PolynomialRegressor,
    SVMClassifier,
)
from tests.core.test_knn_exercises import A1_ERRORS, A2_SET_1

ROOT = Path(__file__).parent.parent
ALL = [KNNClassifier(), KNNRegressor(), PolynomialRegressor(), LeastSquaresClassifier(), SVMClassifier()]
SIX_X = np.array([[-3, 9], [-2.5, 6.25], [3, 9], [-1.5, 2.25], [0, 0], [1, 1]])
SIX_Y = [1, 1, 1, -1, -1, -1]
each_estimator = pytest.mark.parametrize("estimator", ALL, ids=repr)


def expected_failures(estimator):
    if isinstance(estimator, KNNClassifier) and estimator.weights == "uniform":
        return {
            "check_classifiers_train": "It wants a level vote to go to the first class, as the argmax of "
            "predict_proba does. Here it goes to y_tie, or to the leader with the nearest member."
        }
    return {}


# Votes by distance are never level on the checks' data, so that classifier passes the one check too.
@parametrize_with_checks([*ALL, KNNClassifier(weights="distance")], expected_failed_checks=expected_failures)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def blobs(classes):
    """Overlapping classes with text labels, and queries. No two distances are equal."""
    x, y = make_blobs(130, 3, centers=classes, cluster_std=4, random_state=1)
    return x[:90] / 4, np.array(list("dbca"))[y[:90]], x[90:] / 4


def rows_for(estimator):
    x, labels, query = blobs(3)
    return x, labels if is_classifier(estimator) else np.sin(x).sum(axis=1), query


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "chebyshev"])
@pytest.mark.parametrize("weights", ["uniform", "distance"])
def test_knn_agrees_with_scikit_learn_where_nothing_ties(weights, metric):
    (x, y, query), options = blobs(2), {"weights": weights, "metric": metric}
    ours, theirs = KNNClassifier(7, **options).fit(x, y), KNeighborsClassifier(7, **options).fit(x, y)
    assert_array_equal(ours.predict(query), theirs.predict(query))
    assert_allclose(ours.predict_proba(query), theirs.predict_proba(query))
    assert_allclose(ours.kneighbors(query, 3), theirs.kneighbors(query, 3))
    assert_allclose(ours.kneighbors()[0], theirs.kneighbors()[0])
    ours, theirs = (kind(7, **options).fit(x, x[:, 0] ** 2) for kind in (KNNRegressor, KNeighborsRegressor))
    assert_allclose(ours.predict(query), theirs.predict(query))


def test_knn_takes_a_scale_and_a_median():
    x, y, query = rows_for(KNNRegressor())
    scale = np.array([1, 10, 0.1])
    rows = KNeighborsRegressor(5).fit(x / scale, y).kneighbors(query / scale, return_distance=False)
    model = KNNRegressor(aggregate="median", scale=scale).fit(x, y)
    assert_allclose(model.predict(query), np.median(y[rows], axis=1))


def test_a_scale_is_matched_to_the_columns_by_name():
    x, y, _ = rows_for(KNNRegressor())
    frame = pd.DataFrame(x * [1, 10, 100], columns=list("abc"))
    by_name, by_position = KNNRegressor(scale=frame.std()[::-1]), KNNRegressor(scale=frame.std().to_numpy())
    assert_array_equal(by_name.fit(frame, y).predict(frame), by_position.fit(frame, y).predict(frame))


def test_the_tie_rules():
    for y_tie in "no", "yes":
        assert KNNClassifier(2, y_tie).fit([[-1], [1]], ["no", "yes"]).predict([[0]]) == [y_tie]
    model = KNNRegressor(3).fit([[1], [1], [0], [0]], [0, 0, 0, 0])
    assert model.kneighbors([[0]], return_distance=False).tolist() == [[2, 3, 0]]
    for exact_ties, winner in (True, "first"), (False, "second"):
        model = KNNClassifier(1, exact_ties=exact_ties).fit([[0.1], [0.3]], ["first", "second"])
        assert model.predict([[0.2]]) == [winner]


@pytest.mark.parametrize("y_tie", [0, 1])
def test_sheet_a1(reference, y_tie):
    names = ("Training_X", "Training_Y", "Testing_X", "Testing_Y")
    x, y, x_test, y_test = (np.loadtxt(reference / "course" / f"data{n}.csv", delimiter=",") for n in names)
    models = [KNNClassifier(k, y_tie).fit(x, y) for k in range(1, 16)]
    wrong = [[(model.predict(a) != b).sum() for model in models] for a, b in ((x, y), (x_test, y_test))]
    assert tuple(wrong) == A1_ERRORS[y_tie]


@pytest.mark.parametrize("jobs", [1, 2])
def test_sheet_a2_by_grid_search(jobs):
    search = GridSearchCV(KNNClassifier(), {"k": [1, 3, 5, 7, 13]}, cv=LeaveOneOut(), n_jobs=jobs)
    search.fit(np.vstack(A2_SET_1), [1] * 7 + [-1] * 7)
    assert_allclose(14 * (1 - search.cv_results_["mean_test_score"]), [10, 6, 4, 4, 14])


def test_sheet_a3():
    x, y = np.arange(1, 7)[:, None], list("AABBCC")
    model = LeastSquaresClassifier().fit(x, y)
    assert_allclose(model.intercept_, [17 / 15, 1 / 3, -7 / 15])
    assert_allclose(model.coef_, [[-8 / 35], [0], [8 / 35]], atol=1e-14)
    assert "".join(model.predict(x)) == "AAACCC"
    assert list(LeastSquaresClassifier(2).fit(x, y).predict(x)) == y


@pytest.mark.parametrize("factor", [1, 1e4])
@pytest.mark.parametrize("c", [None, np.inf])
def test_sheet_a4(c, factor):
    model = SVMClassifier(c).fit(SIX_X * factor, SIX_Y)
    assert_allclose(model.coef_ * factor, [[-2 / 17, 8 / 17]])
    assert_allclose(model.intercept_, [-38 / 17])
    assert_allclose(model.alpha_ * factor**2, [0, 2 / 17, 0, 2 / 17, 0, 0])
    assert model.support_.tolist() == [3, 1]
    assert model.certify().holds and model.certify().alpha_unique


def test_sheet_a5(reference):
    table = np.loadtxt(reference / "course" / "Data.csv", delimiter=",")
    model = SVMClassifier(None).fit(table[:, :2], table[:, 2])
    assert_allclose([*model.coef_[0], *model.intercept_, model.alpha_.sum()], [-0.5, 1.5, -2, 2.5])
    assert_allclose(model.certify().primal_objective, 1.25)
    assert not model.certify().alpha_unique


@pytest.mark.parametrize(("features", "degree"), [(1, 1), (1, 5), (3, 1), (3, 3)])
def test_polynomials_agree_with_scikit_learn(features, degree):
    x, y, query = rows_for(PolynomialRegressor())
    x, query = x[:, :features], query[:, :features]
    ours = PolynomialRegressor(degree).fit(x, y)
    theirs = make_pipeline(PolynomialFeatures(degree, include_bias=False), LinearRegression()).fit(x, y)
    assert_allclose(ours.predict(query), theirs.predict(query), atol=1e-9)
    assert_allclose([ours.intercept_, *ours.coef_], [theirs[-1].intercept_, *theirs[-1].coef_], atol=1e-9)


def test_degree_0_is_the_mean_and_a_large_ridge_comes_to_it():
    x, y, query = rows_for(PolynomialRegressor())
    assert_allclose(PolynomialRegressor(0).fit(x, y).predict(query), y.mean())
    assert_allclose(PolynomialRegressor(ridge=1e12).fit(x[:, :1], y).predict(query[:, :1]), y.mean())


def test_high_degrees_on_raw_years():
    years = np.arange(1900.0, 2021)[:, None]
    y = np.polynomial.Chebyshev.basis(30, [1900, 2020])(years[:, 0])
    assert_allclose(PolynomialRegressor(30).fit(years, y).predict(years), y, atol=1e-8)
    x = 2000 + np.random.default_rng(0).integers(0, 20, (200, 2))
    y = np.prod(x - 2010, axis=1) ** 3
    assert_allclose(PolynomialRegressor(6).fit(x, y).predict(x), y, atol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_least_squares_agrees_with_a_ridge_classifier_without_ridge(classes):
    x, y, query = blobs(classes)
    ours = LeastSquaresClassifier(2).fit(x, y)
    theirs = make_pipeline(PolynomialFeatures(2, include_bias=False), RidgeClassifier(0)).fit(x, y)
    assert_array_equal(ours.predict(query), theirs.predict(query))
    # Its targets are -1 and 1 where ours are 0 and 1.
    factor, shift = (1, 0) if classes == 2 else (2, -1)
    assert_allclose(factor * ours.decision_function(query) + shift, theirs.decision_function(query))
    assert_allclose(factor * ours.coef_, np.atleast_2d(theirs[-1].coef_))
    assert_allclose(factor * ours.intercept_ + shift, theirs[-1].intercept_)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "options",
    [
        {"kernel": "linear"},
        {"kernel": "rbf", "C": 3},
        {"kernel": "poly"},
        {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": "auto"},
    ],
    ids=str,
)
def test_the_svm_has_the_attributes_of_svc(options, classes):
    x, y, query = blobs(classes)
    ours, theirs = SVMClassifier(**options).fit(x, y), SVC(**options, tol=1e-9, break_ties=True).fit(x, y)
    for name in "classes_", "support_", "n_support_", "support_vectors_":
        assert_array_equal(getattr(ours, name), getattr(theirs, name))
    assert hasattr(ours, "coef_") == hasattr(theirs, "coef_")
    for name in "dual_coef_", "intercept_", "coef_":
        assert_allclose(getattr(ours, name, 0), getattr(theirs, name, 0), atol=1e-3)
    assert_allclose(ours.decision_function(query), theirs.decision_function(query), atol=1e-3)
    assert_array_equal(ours.predict(query), theirs.predict(query))


def test_each_pair_of_classes_has_its_alphas_and_certificate():
    x, y, _ = blobs(3)
    model, rows = SVMClassifier().fit(x, y), y != "c"
    alone = SVMClassifier().fit(x[rows], y[rows])
    assert_allclose(model.alpha_[1, rows], alone.alpha_)
    assert not model.alpha_[1, ~rows].any()
    assert_allclose(model.certify("d", "b").dual_objective, alone.certify().dual_objective)
    for classes in (), ("b",), ("b", "b"):
        with pytest.raises(InputError, match=r"as in certify\('b', 'c'\)"):
            model.certify(*classes)


@each_estimator
def test_a_pipeline_on_a_data_frame(estimator):
    iris = load_iris(as_frame=True)
    x = iris.data.iloc[:, :3]
    y = (
        iris.target.map(dict(enumerate(iris.target_names)))
        if is_classifier(estimator)
        else iris.data.iloc[:, 3]
    )
    shuffled = np.random.default_rng(0).permutation(len(x))
    pipeline = make_pipeline(StandardScaler(), clone(estimator)).set_output(transform="pandas")
    assert cross_val_score(pipeline, x.iloc[shuffled], y.iloc[shuffled], cv=3).mean() > 0.75
    model = clone(estimator).fit(x, y)
    assert list(model.feature_names_in_) == list(x.columns)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict(x), model.predict(x))
    with pytest.raises(ValueError, match="feature names should match"):
        model.predict(x.iloc[:, ::-1])


@each_estimator
@pytest.mark.parametrize("features", [1, 3])
def test_a_later_change_to_the_training_rows_leaves_the_fit_alone(estimator, features):
    x, y, query = rows_for(estimator)
    x, query = x[:, :features].copy(), query[:, :features]
    model = clone(estimator).fit(x, y)
    before = model.predict(query)
    x[:], y[:] = 0, y[0]
    assert_array_equal(model.predict(query), before)
    assert not isinstance(model, SVMClassifier) or model.certify("b", "c").holds


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (KNNClassifier(7), "k must be a whole number from 1 to 6"),
        (KNNRegressor(2.5), "k must be a whole number"),
        (KNNClassifier(y_tie=0), r"y_tie must be one of the training labels \(-1, 1\)"),
        (KNNClassifier(weights="near"), "weights must be one of uniform, distance"),
        (KNNRegressor(metric="cosine"), "metric must be one of"),
        (KNNRegressor(aggregate="mode"), "aggregate must be one of"),
        (KNNRegressor(scale=[1]), "one value per feature"),
        (PolynomialRegressor(-1), "degree must be a whole number"),
        (PolynomialRegressor(30), "degree must be a whole number from 1 to 10"),
        (PolynomialRegressor(ridge=1), "A ridge needs exactly one feature"),
        (LeastSquaresClassifier(0), "degree must be a whole number"),
        (SVMClassifier(-1), "C must be a positive number"),
        (SVMClassifier(kernel="sigmoid"), "kernel must be one of linear, poly"),
        (SVMClassifier(kernel="rbf", gamma="wide"), "must be one of scale, auto"),
    ],
    ids=str,
)
def test_a_wrong_parameter_is_refused_by_fit_and_leaves_no_earlier_fit(estimator, message):
    model = type(estimator)().fit(SIX_X, SIX_Y).set_params(**estimator.get_params())
    with pytest.raises(InputError, match=message):
        model.fit(SIX_X, SIX_Y)
    with pytest.raises(NotFittedError):
        model.predict(SIX_X)


@pytest.mark.parametrize("estimator", list(filter(is_classifier, ALL)), ids=repr)
def test_one_class_is_refused(estimator):
    with pytest.raises(InputError, match="at least two classes"):
        clone(estimator).fit(SIX_X, pd.Series(["a"] * 6))


@pytest.mark.parametrize("estimator", [KNNRegressor(), PolynomialRegressor()], ids=repr)
def test_text_is_no_target_for_regression(estimator):
    with pytest.raises(InputError, match="y must hold only numbers"):
        estimator.fit(SIX_X, list("aabbcc"))


def test_errors_can_come_back_from_another_process():
    with pytest.raises(NotSeparableError) as overlapping:
        SVMClassifier(None).fit([[0, 0], [1, 1], [0, 1], [1, 0]], [0, 0, 1, 1])
    assert_allclose(pickle.loads(pickle.dumps(overlapping.value)).overlap.point, [0.5, 0.5])
    with pytest.raises(TooLargeError) as large:
        SVMClassifier(kernel="rbf").fit(np.arange(20_001)[:, None], np.arange(20_001) % 2)
    returned = pickle.loads(pickle.dumps(large.value))
    assert (str(returned), returned.max_rows) == (str(large.value), 20_000)


def test_without_scikit_learn_the_import_says_what_to_install():
    script = "import sys; sys.modules['sklearn'] = None; import fitscope.estimators"
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert run.stderr.splitlines()[-1].startswith("ImportError: fitscope.estimators needs scikit-learn")


def test_the_examples_give_what_the_docs_say():
    result = doctest.testfile(str(ROOT / "docs" / "estimators.md"), module_relative=False, encoding="utf-8")
    assert result.attempted > 10 and not result.failed

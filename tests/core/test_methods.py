import shutil
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.svm import SVC

from core import knn, methods, validation
from core.errors import InputError
from tests.oracles import logistic

LOGISTIC, RIDGE = methods.named("classification", "logistic"), methods.named("regression", "ridge")


def between_rows(x):
    """Points between random pairs of rows, many of them near a boundary."""
    return x[np.random.default_rng(0).integers(len(x), size=(2, 400))].mean(axis=0)


@pytest.mark.parametrize(
    "load",
    [
        lambda: datasets.load_iris(return_X_y=True),
        lambda: datasets.load_wine(return_X_y=True),
        lambda: datasets.load_breast_cancer(return_X_y=True),
        lambda: datasets.make_classification(25, 60, n_informative=5, n_classes=3, random_state=0),
    ],
    ids=["iris", "wine", "breast cancer", "wide"],
)
def test_logistic_regression_predicts_as_scikit_learn_on_unscaled_data(load):
    x, y = load()
    query, costs = between_rows(x), [0.001, 0.3, 100]
    for c, predicted in zip(costs, LOGISTIC.predict_path(x, y, query, costs), strict=True):
        peer = LogisticRegression(C=c, solver="newton-cholesky", tol=1e-10).fit(x, y)
        assert_array_equal(predicted, peer.predict(query))


@pytest.mark.parametrize("factor", [1e3, 1e6, 1e100])
def test_logistic_regression_on_separable_data_nears_the_widest_margin(factor):
    x, y = datasets.make_blobs(60, centers=[(-3, -2), (3, 2)], random_state=0)
    query, widest = between_rows(x), SVC(kernel="linear", C=1e6).fit(x, y)
    clear = np.abs(widest.decision_function(query)) > 0.2
    (predicted,) = LOGISTIC.predict_path((x + 1000) * factor, y, (query + 1000) * factor, [100])
    assert_array_equal(predicted[clear], widest.predict(query)[clear])


@pytest.mark.parametrize("factor", [1, 1e8, 1e20, (1e9, 1)])
def test_logistic_regression_finds_the_minimum_where_huge_features_make_the_loss_tiny(factor):
    x, y = datasets.make_blobs(16, centers=[(7, 8), (13, 12)], random_state=0)
    x, query = x * factor, np.random.default_rng(0).uniform(4, 16, (5000, 2)) * factor
    b, *w = logistic.weights(x, y, 100)
    assert_array_equal(LOGISTIC.predict_path(x, y, query, [100])[0], query @ w + b > 0)


def test_logistic_regression_separates_classes_that_one_far_row_dwarfs():
    for seed in range(8):
        x, y = datasets.make_blobs(12, 5, centers=6, cluster_std=0.3, random_state=seed)
        x[0] *= 1e4
        x *= [1e3, 1, 1e-3, 1e2, 10]
        assert_array_equal(LOGISTIC.predict_path(x, y, x, [100]), [y])


@pytest.mark.parametrize("shape", [(60, 1), (60, 8), (10, 30)])
def test_ridge_predicts_as_scikit_learn_with_copied_and_constant_features(shape):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=shape) * 10.0 ** rng.integers(-2, 3, shape[1]) + 500, rng.normal(7, 1, shape[0])
    x = np.column_stack([x, x[:, 0], np.full(len(x), 0.1)])
    query, alphas = between_rows(x) + 0.01, [0.003, 0.5, 2000]
    expected = [Ridge(alpha, solver="svd").fit(x, y).predict(query) for alpha in alphas]
    assert_allclose(RIDGE.predict_path(x, y, query, alphas), expected, rtol=1e-7)


def test_ridge_keeps_a_small_feature_beside_a_huge_one():
    # Orthogonal features: each weight is x'y / (x'x + alpha), so the second is shrunk by 4 / (4 + 1).
    x = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]])
    path = RIDGE.predict_path(x * [1e18, 1], x @ [3, 5] + 2, [[1e18, 1]], [1])
    assert_allclose(path, [[3 + 5 * 4 / 5 + 2]])


@pytest.mark.parametrize("y_tie", [None, "a", "b", "c"])
def test_knn_keeps_the_chosen_tie_rule_in_every_fold(y_tie):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(30, 2)), np.array(["a", *rng.choice(["b", "c"], 29)])  # one fold lacks "a"
    method = methods.named("classification", "knn", y_tie=y_tie)
    result = validation.assess(method, x, y, x + 0.3, y, np.arange(30))
    curve = knn.classification_curve(x, y, x + 0.3, y, 29, y_tie)
    assert_allclose(result.validation.mean[::-1], curve.leave_one_out)
    assert_allclose(result.validation.train[::-1], curve.train)
    assert result.test == curve.test[result.value - 1]


def test_an_option_goes_to_the_methods_that_have_it():
    offered = methods.suitable("classification", 50, 2, 2, y_tie="b")
    assert {m.name: m.options for m in offered if m.options} == {
        "knn": {"y_tie": "b"},
        "rbf_svm": {"gamma": None},
    }
    assert offered[1].predict_path([-1, 2], ["a", "b"], [0], [2]).tolist() == [["b"]]
    assert methods.named("classification", "knn").predict_path([-1, 2], ["a", "b"], [0], [2]) == [["a"]]


@pytest.mark.parametrize("method", [m for m in methods.METHODS if m.setting], ids=repr)
def test_a_setting_agrees_with_the_values_that_are_tried(method):
    values, setting = method.values(200, 1), method.setting
    assert_array_equal(setting.checked(values), values)
    assert setting.default in values
    assert (np.diff(values) > 0).tolist() == [setting.larger_is_more_flexible] * (len(values) - 1)


NEW_METHOD = """
import numpy as np
from .method import Method, Setting

METHOD = Method(
    name="shrunk", title="Shrunk mean", task="regression",
    solve=lambda job: np.outer(job.values, np.full(len(job.query), job.y.mean())),
    setting=Setting(name="share", label="Share of the mean", default=0.5, larger_is_more_flexible=True),
    values=lambda rows, features: np.array([0.25, 0.5, 0.75]),
)
"""


def test_a_new_method_with_a_fractional_setting_is_one_file(pytestconfig, tmp_path):
    shutil.copytree(pytestconfig.rootpath / "core", tmp_path / "core")
    (tmp_path / "core" / "methods" / "shrunk.py").write_text(NEW_METHOD)
    script = (
        "from core import methods, validation\n"
        "method = methods.suitable('regression', 2, 1)[-1]\n"
        "result = validation.assess(method, [0, 1], [4, 4], [2], [5], [0, 1])\n"
        "print(method.title_at(result.value), result.test)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == "Shrunk mean, share = 0.75 4.0"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RIDGE.predict_path([1, 2], [1, 2], [1], [-0.5]), "alpha must be positive"),
        (lambda: LOGISTIC.predict_path([1, 2], [1, 2], [1], [0]), "C must be positive"),
        (lambda: methods.named("regression", "knn").predict_path([1, 2], [1, 2], [1], [1.5]), "whole number"),
        (lambda: methods.named("classification", "logistic", y_tie=1), "no option 'y_tie'"),
        (lambda: methods.suitable("classification", 5, 1, 2, ytie=1), "options are: gamma, y_tie"),
        (
            lambda: validation.cross_validate(
                methods.named("classification", "knn", y_tie=1), [1, 2, 3, 4], list("abab"), [0, 0, 1, 1]
            ),
            r"training labels \('a', 'b'\)",
        ),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()

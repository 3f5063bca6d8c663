import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import metrics as peer

from core import metrics
from core.errors import InputError


def test_label_metrics_match_scikit_learn():
    y, predicted = np.random.default_rng(0).choice(["cat", "dog", "eel"], (2, 200))
    order = ["eel", "cat", "fox", "dog"]
    assert metrics.error_rate(y, predicted) == pytest.approx(peer.zero_one_loss(y, predicted))
    assert_array_equal(
        metrics.confusion(y, predicted, order), peer.confusion_matrix(y, predicted, labels=order)
    )
    expected = peer.precision_recall_fscore_support(y == "dog", predicted == "dog", average="binary")[:2]
    assert metrics.precision_recall(y, predicted, "dog") == pytest.approx(expected)


def test_regression_metrics_match_scikit_learn():
    y, predicted = np.random.default_rng(1).normal(size=(2, 50))
    assert metrics.mean_squared_error(y, predicted) == pytest.approx(peer.mean_squared_error(y, predicted))
    for scale in (1, 1e300, 1e-300):
        assert metrics.r_squared(y * scale, predicted * scale) == pytest.approx(peer.r2_score(y, predicted))


def test_roc_matches_scikit_learn_with_level_scores():
    rng = np.random.default_rng(2)
    y = rng.integers(0, 2, 300)
    scores = y + rng.integers(0, 5, 300)
    curve = metrics.roc(y, scores, 1)
    expected = peer.roc_curve(y, scores, drop_intermediate=False)[:2]
    assert_allclose([curve.false_positive_rate, curve.true_positive_rate], expected)
    assert curve.area == pytest.approx(peer.roc_auc_score(y, scores))


def test_undefined_quantities_are_nan():
    assert np.isnan(metrics.r_squared([0.1] * 3, [1, 2, 3]))
    assert np.isnan(metrics.roc([1, 1], [0.2, 0.4], 1).area)
    assert_array_equal(metrics.precision_recall([1, 0], [0, 0], 1), [np.nan, 0])
    assert_array_equal(metrics.precision_recall([0, 0], [1, 0], 1), [0, np.nan])


def test_overflow_is_infinite():
    assert metrics.mean_squared_error([1e300], [-1e300]) == np.inf
    assert metrics.mean_squared_error([1, 2], np.array([np.inf, 2])) == np.inf
    assert metrics.r_squared([1, 2], np.array([-np.inf, 2])) == -np.inf


def test_a_level_majority_goes_to_the_label_that_sorts_first():
    assert metrics.majority_class(list("cbcba")) == "b"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.error_rate([1, 2], [1]), "one value per row"),
        (lambda: metrics.error_rate([1, 2], ["1", "2"]), "both be text or both be numbers"),
        (lambda: metrics.confusion([1, 3], [1, 2], [1, 2]), "row 2 of y holds 3"),
        (lambda: metrics.mean_squared_error([1, 2], np.array([np.inf, np.nan])), "row 2"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()

"""Every call matches DataFrames by column name: the result is that of arrays in the training order."""

import numpy as np
import pytest
from sklearn.datasets import load_iris

from core import bias_variance, knn, lab, methods, neighbors, validation
from core.errors import InputError

FRAME, SPECIES = load_iris(return_X_y=True, as_frame=True)
TRAIN, TEST, Y, Y_TEST = FRAME[::2], FRAME[1::2], SPECIES[::2].to_numpy(), SPECIES[1::2].to_numpy()
REVERSED, SCALE = TEST.iloc[:, ::-1], TRAIN.std()
FOLDS = np.arange(len(Y)) % 3

WITH_SCALE = {
    "nearest": lambda x, q, **scale: neighbors.nearest(x, q, 5, **scale).indices,
    "classify": lambda x, q, **scale: knn.classify(x, Y, q, 5, **scale),
    "regress": lambda x, q, **scale: knn.regress(x, Y, q, 5, **scale),
    "vote": lambda x, q, **scale: knn.vote(x, Y, q, 5, **scale).codes(),
    "vote_shares": lambda x, q, **scale: knn.vote_shares(x, Y, q, 5, **scale),
    "regression_path": lambda x, q, **scale: knn.regression_path(x, Y, q, 5, **scale),
    "vote_split": lambda x, q, **scale: knn.vote_split(x, Y, q, Y_TEST, 5, **scale).test.codes(),
    "classification_curve": lambda x, q, **scale: knn.classification_curve(x, Y, q, Y_TEST, 20, **scale).test,
    "regression_curve": lambda x, q, **scale: knn.regression_curve(x, Y, q, Y_TEST, 5, **scale).test,
    "explain": lambda x, q, **scale: knn.explain(x, Y, q[:1], 5, **scale).distances,
    "explain_regression": lambda x, q, **scale: knn.explain_regression(x, Y, q[:1], 5, **scale).distances,
}
CALLS = WITH_SCALE | {
    "assess": lambda x, q: (
        validation.assess(methods.named("regression", "ridge"), x, Y, q, Y_TEST, FOLDS).test
    ),
    "find_knn": lambda x, q: lab.find_knn(x.T, q.T, 5),
    "pred_regr_knn": lambda x, q: lab.pred_regr_knn(lab.train_regr_knn(x.T, Y, 5), q.T),
    **{
        repr(method): lambda x, q, method=method: method.predict_path(x, Y, q, method.values(75, 4)[-1:])
        for method in methods.METHODS
        if method.suits(75, 4, 3) and method.name != "baseline"
    },
}


@pytest.mark.parametrize("name", CALLS)
def test_reversed_columns_change_nothing(name):
    expected = CALLS[name](TRAIN.to_numpy(), TEST.to_numpy())
    np.testing.assert_allclose(CALLS[name](TRAIN, REVERSED), expected)
    with pytest.raises(InputError, match="no column 'sepal length"):
        CALLS[name](TRAIN, TEST.rename(columns={"sepal length (cm)": "other"}))


@pytest.mark.parametrize("name", WITH_SCALE)
def test_a_series_of_scales_is_matched_by_name(name):
    expected = CALLS[name](TRAIN.to_numpy(), TEST.to_numpy(), scale=SCALE.to_numpy())
    np.testing.assert_allclose(CALLS[name](TRAIN, TEST, scale=SCALE[::-1]), expected)


@pytest.mark.parametrize("columns", [list(FRAME), ["petal length (cm)"], "petal length (cm)"])
def test_one_row_as_a_series_is_matched_by_name(columns):
    x, row = TRAIN[columns], REVERSED.assign(note="text").iloc[40]
    expected = neighbors.nearest(x.to_numpy(), TEST[columns].to_numpy()[40:41], 5).indices
    assert np.array_equal(neighbors.nearest(x, row, 5).indices, expected)
    assert np.array_equal(knn.explain(x, Y, row, 5).indices, expected[0])
    path = methods.named("regression", "knn").predict_path(x, Y, row, [5])
    np.testing.assert_allclose(path, [[Y[expected].mean()]])


def test_a_series_is_a_column_only_for_a_lone_feature():
    name = "petal length (cm)"
    expected = knn.classify(TRAIN[name].to_numpy(), Y, TEST[name].to_numpy(), 5)
    assert np.array_equal(knn.classify(TRAIN[[name]], Y, TEST[name], 5), expected)
    with pytest.raises(InputError, match="no column"):
        knn.classify(TRAIN, Y, TEST[name][:4], 5)


def test_the_grid_for_bias_and_variance_is_matched_by_name():
    method, x = methods.named("regression", "knn"), TRAIN.iloc[:, [2]]
    for run in (
        lambda grid: bias_variance.bootstrap(method, x, Y, grid, resamples=2),
        lambda grid: bias_variance.simulate(method, x, np.sin, 0.1, grid, resamples=2),
    ):
        assert np.array_equal(run(REVERSED).mean_fit, run(TEST.to_numpy()[:, 2]).mean_fit)

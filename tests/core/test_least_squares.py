import doctest
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

from core import datasets, least_squares
from core.errors import InputError
from tests.oracles import exact_least_squares as oracle

CASES = Path(__file__).parents[1] / "cases"
SIX, LETTERS = np.arange(1, 7), np.array(list("AABBCC"))


def table(kind):
    """Features that are exact in binary, and numeric targets."""
    rng = np.random.default_rng(0)
    x = rng.integers(-40, 40, (24, 3)) / 8
    x = {
        "plain": x,
        "dependent": np.column_stack([x, 100 * x[:, 0] + x[:, 1] + 3]),
        "constant": np.column_stack([x[:, 0], np.full(24, 5.0), np.zeros(24)]),
        "binary": np.column_stack([x[:, 0], x[:, 1] > 0]),
        "rare level": np.column_stack([x, np.arange(24) == 5]),
        "outlier": np.vstack([x[1:], [1e5, 1, 1]]),
        "wide": rng.integers(-40, 40, (7, 12)) / 8,
        "very wide": rng.normal(size=(70, 90)),
        "many rare levels": np.column_stack([rng.normal(size=(300, 3)), np.eye(300)[:, :40]]),
        "many outliers": rng.normal(size=(300, 40)) + 1e5 * np.eye(300)[:, :40],
    }[kind]
    return x, rng.normal(size=len(x))


def labels_for(y):
    return np.argsort(np.argsort(y)) % 3


def test_sheet_a3_masks_the_middle_class():
    model = least_squares.fit_classifier(SIX, LETTERS)
    assert_allclose(model.weights, [[17 / 15, 1 / 3, -7 / 15], [-8 / 35, 0, 8 / 35]], atol=1e-14)
    assert "".join(model.predict(SIX)) == "AAACCC"
    assert model.objective == pytest.approx(38 / 35)


def test_sheet_a3_is_cured_by_a_square():
    assert_array_equal(least_squares.fit_classifier(SIX, LETTERS, degree=2).predict(SIX), LETTERS)


def test_the_plain_algorithm_in_the_docstring_gives_the_fit():
    failed, attempted = doctest.testmod(least_squares)
    assert attempted
    assert not failed


def masked(x, y, degree=1):
    return least_squares.masked_classes(least_squares.fit_classifier(x, y, degree=degree), x, y)


def test_a_class_between_others_is_masked_until_the_degree_that_cures_it():
    assert (masked(SIX, LETTERS), masked(SIX, LETTERS, 2)) == ({"B": 2}, {})
    for size in (None, 10_000):
        frame = datasets.load("row_of_three", size=size)
        x, y = frame[["x1", "x2"]], frame["class"]
        assert (masked(x, y), masked(x, y, 2)) == ({"B": 2}, {})


def test_a_middle_ring_is_masked_until_degree_four():
    y, angle = np.repeat([0, 1, 2], [120, 60, 120]), np.random.default_rng(0).uniform(0, 2 * np.pi, 300)
    x = np.sqrt(1 + y)[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    assert masked(x, y, 2) == {1: 4}


def test_random_labels_are_not_masked():
    frame = pd.read_csv(CASES / "random_labels.csv")
    x, y = frame[["a", "b"]], frame["grade"]
    assert set(least_squares.fit_classifier(x, y).predict(x)) < set(y)
    assert masked(x, y) == masked(x, y, 3) == {}
    rng = np.random.default_rng(0)
    assert not any(masked(rng.normal(size=(21, 2)), np.arange(21) % 3) for _ in range(20))


def test_a_class_that_only_overlaps_another_is_not_masked():
    rng = np.random.default_rng(0)
    y = rng.choice(3, 600, p=[0.4, 0.4, 0.2])
    x = rng.normal(size=(600, 2)) + 8 * (y == 0)[:, None]
    assert 2 not in least_squares.fit_classifier(x, y).predict(x)
    assert masked(x, y) == {}


@pytest.mark.parametrize("scale", [1, 2.0**200])
def test_a_column_that_varies_only_by_rounding_is_constant(scale):
    frame = pd.read_csv(CASES / "near_constant.csv", converters={"total": float})
    x, y = frame[["v", "total"]] * [1, scale], frame["class"]
    assert x["total"].nunique() == 2
    line = least_squares.fit_regression(x, y == "b")
    assert_allclose([*line.w, line.b, line.rank], [0.4, 0, -0.1, 2], atol=1e-12)
    design = oracle.exact([[1, v, 0.3 * scale] for v in x["v"]])
    model = least_squares.fit_classifier(x, y)
    expected = oracle.minimum_norm(design, oracle.exact(model.targets(y)))
    assert_allclose(model.weights, expected.astype(float), atol=1e-12)
    assert_allclose(model.scores(x), (design @ expected).astype(float), atol=1e-12)


@pytest.mark.parametrize(
    "call",
    [
        lambda x, y, new: least_squares.fit_regression(x, y).predict(new),
        lambda x, y, new: least_squares.fit_regression(x, y).equation(new).short,
        lambda x, y, new: least_squares.regression_curve(x, y, new, y).test,
        lambda x, y, new: least_squares.fit_classifier(x, y).predict(new),
        lambda x, y, new: least_squares.fit_classifier(x, y).scores(new),
        lambda x, y, new: least_squares.fit_classifier(x, y).design(new),
        lambda x, y, new: least_squares.classification_path(x, y, new, 2),
        lambda x, y, new: least_squares.classification_curve(x, y, new, y, 2).test,
        lambda x, y, new: least_squares.masked_classes(least_squares.fit_classifier(x, y), new, y),
    ],
)
def test_data_frames_are_matched_by_column_name(call):
    frame = datasets.load("iris")
    x, y = frame.drop(columns="species"), frame["species"].factorize()[0]
    assert_array_equal(call(x, y, frame.iloc[:, ::-1]), call(x.to_numpy(), y, x.to_numpy()))
    with pytest.raises(InputError, match="no column 'sepal_length_cm'"):
        call(x, y, x.rename(columns={"sepal_length_cm": "other"}))


def test_large_models_have_short_reprs():
    x, y = table("very wide")
    assert len(repr(least_squares.fit_regression(x, y))) < 110
    assert repr(least_squares.fit_classifier(x, labels_for(y))).count("weights=<91 x 3 array>") == 1


def test_level_scores_go_to_the_class_that_sorts_first():
    assert least_squares.fit_classifier(SIX, LETTERS).predict([3.5]) == "A"
    assert least_squares.fit_classifier(SIX, LETTERS[::-1]).predict([3.5]) == "A"


def test_one_feature_follows_the_covariance_formula():
    x, y = table("plain")
    model = least_squares.fit_regression(x[:, 0], y)
    slope = np.cov(x[:, 0], y)[0, 1] / x[:, 0].var(ddof=1)
    assert_allclose([*model.w, model.b], [slope, y.mean() - slope * x[:, 0].mean()])


@pytest.mark.parametrize("kind", ["plain", "dependent", "constant", "outlier", "wide"])
def test_regression_has_the_shortest_w_and_a_free_intercept(kind):
    x, y = table(kind)
    exact_x, exact_y = oracle.exact(x), oracle.exact(y)
    w = oracle.minimum_norm(exact_x - exact_x.mean(axis=0), exact_y)[:, 0]
    b = exact_y.mean() - exact_x.mean(axis=0) @ w
    model = least_squares.fit_regression(x, y)
    assert_allclose([*model.w, model.b], np.append(w, b).astype(float), atol=1e-11)
    assert_allclose(model.predict(x + 1), ((exact_x + 1) @ w + b).astype(float), atol=1e-9)
    assert model.rank == np.linalg.matrix_rank(np.column_stack([x, np.ones(len(x))]))


@pytest.mark.parametrize(
    ("kind", "degree"),
    [("plain", 1), ("plain", 2), ("dependent", 1), ("constant", 2), ("binary", 3), ("wide", 1)],
)
def test_classifier_weights_are_the_exact_minimum_norm_solution(kind, degree):
    x, y = table(kind)
    y = labels_for(y)
    design, targets = PolynomialFeatures(degree).fit_transform(x), np.eye(3)[y]
    expected = oracle.minimum_norm(oracle.exact(design), oracle.exact(targets)).astype(float)
    model = least_squares.fit_classifier(x, y, degree=degree)
    assert_allclose(model.weights, expected, atol=1e-10)
    assert_array_equal(model.design(x), design)
    assert_array_equal(model.targets(y), targets)
    assert_allclose(model.scores(x + 1), model.design(x + 1) @ expected, atol=1e-8)
    assert model.objective == pytest.approx(np.square(design @ expected - targets).sum() / 2)
    assert model.rank == np.linalg.matrix_rank(design)


@pytest.mark.parametrize("kind", ["plain", "binary", "dependent", "constant"])
@pytest.mark.parametrize(("scale", "offset"), [(1, 1.7e9), (2.0**990, 0), (2.0**-990, 0), (2.0**30, 2.0**60)])
def test_fits_survive_large_offsets_and_scales(kind, scale, offset):
    x, y = table(kind)
    moved, labels = x * scale + offset, labels_for(y)
    expected = least_squares.fit_classifier(x, labels, degree=3).scores(x)
    assert_allclose(least_squares.fit_classifier(moved, labels, degree=3).scores(moved), expected, atol=1e-7)
    expected = least_squares.fit_regression(x, y).predict(x)
    assert_allclose(least_squares.fit_regression(moved, y).predict(moved), expected, atol=1e-9)


KINDS = [
    "plain",
    "dependent",
    "rare level",
    "outlier",
    "wide",
    "very wide",
    "many rare levels",
    "many outliers",
]


@pytest.mark.parametrize("kind", KINDS)
def test_regression_errors_equal_real_refits(kind):
    x, y = table(kind)

    def predict(rows, query):
        centre = x[rows].mean(axis=0)
        w = np.linalg.lstsq(x[rows] - centre, y[rows] - y[rows].mean(), rcond=1e-12)[0]
        return (query - centre) @ w + y[rows].mean()

    everyone = np.arange(len(x))
    left_out = [predict(everyone != row, x[row]) for row in everyone]
    curve = least_squares.regression_curve(x, y, x + 1, y)
    assert curve.train[0] == pytest.approx(np.mean((y - predict(everyone, x)) ** 2))
    assert curve.test[0] == pytest.approx(np.mean((y - predict(everyone, x + 1)) ** 2))
    assert curve.leave_one_out[0] == pytest.approx(np.mean((y - left_out) ** 2))


@pytest.mark.parametrize("kind", KINDS)
def test_classification_errors_equal_real_refits(kind):
    x, y = table(kind)
    y, top = labels_for(y), 3 if kind in ("plain", "rare level") else 1
    curve = least_squares.classification_curve(x, y, x + 1, y, top)
    path = least_squares.classification_path(x, y, x + 1, top)
    for index, degree in enumerate(curve.values):
        design, moved = (PolynomialFeatures(degree).fit_transform(rows) for rows in (x, x + 1))
        weights = [
            np.linalg.lstsq(design[kept], np.eye(3)[y[kept]], rcond=1e-12)[0]
            for kept in (np.arange(len(x)) != row for row in range(len(x) + 1))
        ]
        left_out = [(row @ w).argmax() for row, w in zip(design, weights[:-1], strict=True)]
        assert_array_equal(path[index], (moved @ weights[-1]).argmax(axis=1))
        assert curve.train[index] == np.mean((design @ weights[-1]).argmax(axis=1) != y)
        assert curve.test[index] == np.mean(path[index] != y)
        assert curve.leave_one_out[index] == np.mean(left_out != y)


def test_many_rows_and_classes_match_scikit_learn():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(20_000, 4)), rng.integers(0, 200, 20_000)
    peer = LinearRegression().fit(x, np.eye(200)[y])
    assert_allclose(least_squares.fit_classifier(x, y).weights, [peer.intercept_, *peer.coef_.T], atol=1e-13)


def test_the_smallest_tables_have_curves():
    assert np.isnan(least_squares.regression_curve([[1, 2]], [3], None, None).leave_one_out[0])
    assert least_squares.regression_curve([1, 1], [3, 5], None, None).leave_one_out[0] == pytest.approx(4)
    curve = least_squares.classification_curve([1, 2], ["a", "b"], [3], ["c"], 1)
    assert (curve.train, curve.test, curve.leave_one_out) == (0, 1, 1)


def test_targets_near_the_largest_float_fit_and_their_errors_are_inf():
    assert_allclose(least_squares.fit_regression([0, 1, 2], [1e300, 2e300, 3e300]).w, [1e300])
    curve = least_squares.regression_curve([0, 1, 2], [1e300, -1e300, 1e300], [1], [0])
    assert np.isposinf([curve.train, curve.test, curve.leave_one_out]).all()


def test_terms_are_named_in_the_order_of_the_weights():
    model = least_squares.fit_classifier([[0, 0], [1, 1]], [0, 1], degree=2)
    assert model.term_names(["a", "b"]) == ["1", "a", "b", "a²", "a·b", "b²"]


@pytest.mark.parametrize(
    ("rows", "features", "degree"),
    [(6, 1, 5), (4, 2, 2), (300, 2, 10), (1000, 6, 4), (2, 9, 1), (10**6, 30, 1)],
)
def test_the_degree_on_offer_is_bounded_by_rows_and_work(rows, features, degree):
    assert least_squares.max_degree(rows, features) == degree


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: least_squares.fit_classifier([1, 2], ["a", "a"]), "at least two classes"),
        (lambda: least_squares.fit_classifier(range(1001), range(1001)), "1,001 different labels"),
        (lambda: least_squares.fit_classifier(np.eye(40), range(40), degree=2), "from 1 to 1"),
        (lambda: least_squares.reliable_degree(SIX, LETTERS), "limit must be a whole number"),
        (lambda: least_squares.fit_regression([[1, 2]], [1]).predict([1, 2]), "as many features"),
        (lambda: least_squares.fit_classifier(SIX, LETTERS).term_names(["a", "b"]), "one name per feature"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("far", [30, 1e2, 1e4, 1e8])
def test_a_degree_that_a_far_row_drowns_is_refused_and_the_rest_are_exact(far):
    rng = np.random.default_rng(0)
    x = np.vstack([rng.integers(-16, 16, (49, 2)) / 16, [far, 2 * far]])
    y = rng.integers(0, 2, len(x))
    degree = least_squares.reliable_degree(x, 7)
    assert degree < 7 or far == 30
    if degree < 7:
        with pytest.raises(InputError, match="Training row 50 lies so far"):
            least_squares.fit_classifier(x, y, degree=degree + 1)
    model = least_squares.fit_classifier(x, y, degree=degree)
    rows = [[Fraction(value) for value in row] for row in x]
    design = np.array(
        [[a**i * b ** (n - i) for n in range(degree + 1) for i in range(n + 1)] for a, b in rows]
    )
    scores = design @ oracle.minimum_norm(design, oracle.exact(model.targets(y)))
    assert_allclose(model.scores(x), scores.astype(float), atol=1e-3)

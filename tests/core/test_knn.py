"""Votes, averages, curves and explanations against exact fractions and scikit-learn."""

import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core import knn, neighbors, parallel, polynomial
from core.errors import InputError
from core.neighbors import search
from tests.oracles import knn as oracle

metrics, weightings = st.sampled_from(neighbors.METRICS), st.sampled_from(knn.WEIGHTS)
every_weighting = pytest.mark.parametrize("weights", knn.WEIGHTS)


@st.composite
def tied_splits(draw):
    """Few distinct distances and few classes, so that most votes are close. A test label may be new."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, classes = draw(st.integers(2, 10)), draw(st.integers(2, 5))
    cells = rng.integers(draw(st.integers(2, 9)), size=(rows + 3, draw(st.integers(1, 3))))
    x = (cells + draw(st.sampled_from([0, 17_000_000_000]))) / 10
    y = np.append([0, 1], rng.integers(classes, size=rows + 1))
    return x[:rows], rng.permutation(y[:rows]), x[rows:], y[rows:]


def exact_path(ranked, k_max, predict):
    return np.array([[predict(pairs[:k]) for pairs in ranked] for k in range(1, k_max + 1)])


@given(tied_splits(), metrics, weightings, st.sampled_from([None, 0, 1]), st.booleans())
def test_every_vote_is_that_of_exact_arithmetic(split, metric, weights, y_tie, leave_one_out):
    x, y, queries, _ = split
    queries, k_max = (None, len(x) - 1) if leave_one_out else (queries, len(x))
    ranked, options = oracle.ranking(x, queries, metric), {"metric": metric, "weights": weights}
    winners = exact_path(ranked, k_max, lambda pairs: oracle.winner(pairs, y, y_tie, weights))
    counted = knn.vote(x, y, queries, k_max, **options)
    assert np.array_equal(counted.classes[counted.codes(y_tie)], winners)
    assert np.array_equal(
        counted.tied, exact_path(ranked, k_max, lambda p: len(oracle.leaders(p, y, weights)) > 1)
    )
    assert np.array_equal(counted.labels(k_max, y_tie), winners[-1])
    assert np.array_equal(knn.classify(x, y, queries, k_max, y_tie, **options), winners[-1])


@given(tied_splits(), weightings, st.sampled_from([None, 0, 1]), st.integers(0, 2))
def test_error_curves_count_the_exact_mistakes(split, weights, y_tie, spare):
    x, y, x_test, y_test = split
    k_max = max(len(x) - spare, 1)
    for curve in (
        knn.classification_curve(*split, k_max, y_tie, weights=weights),
        knn.vote_split(*split, k_max, weights=weights).curve(y_tie),
    ):
        assert curve.values.tolist() == list(range(1, k_max + 1))
        for rates, queries, truth in (
            (curve.train, x, y),
            (curve.test, x_test, y_test),
            (curve.leave_one_out, None, y),
        ):
            winners = exact_path(
                oracle.ranking(x, queries), k_max, lambda p: oracle.winner(p, y, y_tie, weights)
            )
            expected = (winners != truth).mean(axis=1)
            if queries is None:
                expected[len(x) - 1 :] = np.nan
            np.testing.assert_allclose(rates, expected)


@given(tied_splits(), metrics, weightings, st.sampled_from(knn.AGGREGATES))
def test_every_average_is_that_of_exact_arithmetic(split, metric, weights, aggregate):
    x, y, x_test, y_test = split
    options = {"metric": metric, "weights": weights, "aggregate": aggregate}
    curve = knn.regression_curve(*split, len(x), **options)
    assert np.isnan(curve.leave_one_out[-1])
    for errors, queries, truth in (
        (curve.train, x, y),
        (curve.test, x_test, y_test),
        (curve.leave_one_out[:-1], None, y),
    ):
        ranked, k_max = oracle.ranking(x, queries, metric), len(errors)
        path = exact_path(ranked, k_max, lambda pairs: oracle.prediction(pairs, y, aggregate, weights))
        np.testing.assert_allclose(knn.regression_path(x, y, queries, k_max, **options), path, atol=1e-13)
        np.testing.assert_allclose(knn.regress(x, y, queries, k_max, **options), path[-1], atol=1e-13)
        np.testing.assert_allclose(errors, ((path - truth) ** 2).mean(axis=1), atol=1e-13)


@given(tied_splits(), metrics, weightings, st.sampled_from([None, 0, 1]), st.booleans(), st.randoms())
def test_an_explanation_is_that_of_exact_arithmetic(split, metric, weights, y_tie, fold, random):
    x, y, queries, _ = split
    k, row = random.randint(1, len(x) - 1), random.randrange(len(x))
    point, pairs = (
        (x[row], oracle.ranking(x, None, metric)[row])
        if fold
        else (queries[0], oracle.ranking(x, queries, metric)[0])
    )
    options = {"metric": metric, "weights": weights, "leave_out": row if fold else None}
    why = knn.explain(x, y, point, k, y_tie=y_tie, **options)
    assert why.indices.tolist() == [row for row, _ in pairs[:k]]
    assert why.lost.tolist() == [row for row, square in pairs[k:] if square == pairs[k - 1][1]]
    assert why.radius**2 == pytest.approx(float(pairs[k - 1][1]))
    shares = np.array(oracle.weights_of(pairs[:k], weights), float)
    np.testing.assert_allclose(why.weights, shares / shares.sum())
    tally = np.array([shares[y[why.indices] == label].sum() for label in why.classes])
    np.testing.assert_allclose(why.tally, tally if weights == "uniform" else tally / tally.sum())
    leaders = oracle.leaders(pairs[:k], y, weights)
    assert why.winner == oracle.winner(pairs[:k], y, y_tie, weights)
    assert why.decided_by == (
        "majority" if len(leaders) == 1 else "y_tie" if y_tie in leaders else "nearest member"
    )
    for aggregate in knn.AGGREGATES:
        prediction = knn.explain_regression(x, y, point, k, aggregate=aggregate, **options).prediction
        assert prediction == pytest.approx(oracle.prediction(pairs[:k], y, aggregate, weights))


@pytest.mark.parametrize("step", [0.1, 0.7, 1 / 3, 1e-300, 1e299])
@pytest.mark.parametrize("offset", [0, 1000])
@pytest.mark.parametrize("last_label", [1, 2])
def test_weights_that_are_level_on_paper_tie(step, offset, last_label):
    x, query = (np.array([2, -3, 6, 50]) + offset) * step, [offset * step]  # 1/2 = 1/3 + 1/6
    for y_tie in (0, 1):
        assert knn.classify(x, [0, 1, 1, last_label], query, 3, y_tie, "distance").item() == y_tie
    assert knn.regress(x, [0, 10, 20, 30], query, 3, "median", "distance").item() == 5


def test_weights_that_are_almost_level_do_not_tie():
    assert knn.classify([2, -3, 5.9999999999], [0, 1, 1], [0], 3, 0, "distance").item() == 1


def test_rows_at_distance_zero_share_all_the_weight():
    x = [1, 0, 0, 1e-9]
    assert knn.regress(x, [100, 1, 3, 100], [0], 4, weights="distance").item() == 2
    assert knn.vote_shares(x, list("abcd"), [0], 4, weights="distance").tolist() == [[0, 0.5, 0.5, 0]]
    assert knn.classify(x, list("abca"), [0], 4, "a", "distance").item() == "b"


@every_weighting
@pytest.mark.parametrize("metric", neighbors.METRICS)
@pytest.mark.parametrize("features", [2, 12])
def test_agrees_with_scikit_learn_where_nothing_ties(weights, metric, features):
    rng = np.random.default_rng(0)
    (x, queries), y = rng.normal(size=(2, 1200, features)), rng.integers(3, size=1200)
    options = {"weights": weights, "metric": metric}
    shares = KNeighborsClassifier(9, **options).fit(x, y).predict_proba(queries)
    np.testing.assert_allclose(knn.vote_shares(x, y, queries, 9, **options), shares, atol=1e-9)
    means = KNeighborsRegressor(9, **options).fit(x, y).predict(queries)
    np.testing.assert_allclose(knn.regress(x, y, queries, 9, **options), means, atol=1e-9)


@every_weighting
@pytest.mark.parametrize("classes", [2, 3, 300])
def test_many_blocks_and_large_k_match_a_plain_count(weights, classes, monkeypatch):
    monkeypatch.setattr(search, "BLOCK_CELLS", 100_000)
    rng = np.random.default_rng(1)
    x, y, k_max = rng.normal(size=(1500, 2)), np.arange(1500) % classes, 300
    found = neighbors.nearest(x, None, k_max)
    split = knn.vote_split(x, y, x[:100] + 1, y[:100], k_max, weights=weights)
    curve = knn.classification_curve(x, y, x[:100] + 1, y[:100], k_max, 1, weights=weights)
    for k in (2, 128, 256, 300):
        labels, rows = y[found.indices[:, :k]], np.arange(1500)[:, None]
        tally = np.zeros((1500, classes))
        np.add.at(tally, (rows, labels), 1 if weights == "uniform" else 1 / found.distances[:, :k])
        leads = tally == tally.max(axis=1, keepdims=True)
        expected = np.where(leads[:, 1], 1, labels[rows[:, 0], leads[rows, labels].argmax(axis=1)])
        assert np.array_equal(split.leave_one_out.labels(k, 1), expected)
        assert np.array_equal(knn.classify(x, y, None, k, 1, weights), expected)
        assert curve.leave_one_out[k - 1] == np.mean(expected != y)
    assert np.array_equal(curve.test, split.curve(1).test)


def test_medians_for_large_k_match_numpy():
    x, y = np.random.default_rng(2).normal(size=(2, 400))
    targets = y[neighbors.nearest(x, None, 260).indices]
    path = knn.regression_path(x, y, None, 260, aggregate="median")
    for k in (1, 2, 255, 256, 257, 260):
        np.testing.assert_allclose(path[k - 1], np.median(targets[:, :k], axis=1))


def test_memory_does_not_grow_with_queries_times_k_times_classes():
    x = np.random.default_rng(3).normal(size=(20_000, 2))
    tracemalloc.start()
    knn.vote(x[:1000], np.arange(1000) % 200, x, 50).codes(7)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000 * 50 * 200


def test_text_labels_and_a_test_label_never_seen():
    curve = knn.classification_curve([0, 1], ["no", "yes"], [0, 1, 1], ["no", "yes", "yesterday"], 1)
    assert curve.test.tolist() == [1 / 3]


def test_level_votes_are_counted_for_training_and_test_rows():
    x, y = [0, 1, 2, 10], [0, 1, 1, 1]
    split = knn.vote_split(x, y, [0.4, 9], [0, 1], 3)
    assert (split.tied_train.tolist(), split.tied_test.tolist()) == ([0, 2, 0], [0, 1, 0])
    assert split.train.tied[1].tolist() == [True, True, False, False]


def test_the_curves_keep_nothing_for_each_row_and_k(monkeypatch):
    monkeypatch.setattr(search, "BLOCK_NEIGHBORS", 10_000)
    monkeypatch.setattr(parallel, "CORES", 1)
    x, y, k_max = np.random.default_rng(0).normal(size=(10_000, 2)), np.arange(10_000) % 2, 400
    knn.vote_split(x[:100], y[:100], None, None, 1)  # loads the compiled search
    tracemalloc.start()
    knn.vote_split(x, y, None, None, k_max)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * len(x) * k_max


def test_without_test_rows_there_is_no_test_error():
    split = knn.vote_split([0, 1, 2], [0, 1, 1], None, None, 3)
    assert split.test is None and split.curve().test is None
    assert (split.train.tied.shape, split.leave_one_out.tied.shape) == ((3, 3), (2, 3))


@every_weighting
@pytest.mark.parametrize("aggregate", knn.AGGREGATES)
def test_awkward_targets(weights, aggregate):
    options = {"weights": weights, "aggregate": aggregate}
    assert not knn.regression_curve(range(9), [0.1] * 9, None, None, 8, **options).leave_one_out.any()
    for size in (1e300, 1e-300):
        assert knn.regress([-1, 1], [size, 3 * size], [0], 2, **options).item() / size == pytest.approx(2)
    alone = knn.regression_curve([5], [2], [0], [5], 1, **options)
    assert (alone.train.item(), alone.test.item(), np.isnan(alone.leave_one_out.item())) == (0, 9, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: knn.classify([0, 1], [1, 1], [0], 1), "at least two classes"),
        (lambda: knn.classify([0, 1], [0, 1, 1], [0], 1), r"\(2\), but it holds 3"),
        (lambda: knn.classify([0, 1], ["a", "b"], [0], 1, y_tie="c"), r"\('a', 'b'\), but it is 'c'"),
        (lambda: knn.classify([0, 1], [0, 1], [0], 1, weights="rank"), "uniform, distance"),
        (lambda: knn.classification_curve([0, 1], [0, 1], None, None, 1, "distance"), "y_tie must be"),
        (lambda: knn.classify([0, 1], [0, 1], [0], 1, exact_ties="distance"), "True or False"),
        (lambda: knn.regression_path([0, 1], [0, 1], [0], 1, aggregate="mode"), "mean, median"),
        (lambda: knn.regress([0, 1], [0, 1], [0], 1, "mode"), "mean, median"),
        (lambda: knn.regress([0, 1], [-1e308, 1e308], [0], 2), "no larger than"),
        (lambda: knn.regression_curve([0, 1], [0, 1e300], None, None, 1), "Squared errors"),
        (lambda: knn.regression_curve([0, 1], [0, 1], [0], None, 1), "y_test is missing"),
        (lambda: knn.vote_split([0, 1], [0, 1], None, None, 3), "k_max must be .* 1 to 2"),
        (lambda: knn.vote([0, 1], [0, 1], [0], 1).labels(2), "from 1 to 1"),
        (lambda: knn.explain([0, 1], [0, 1], [0, 0], 1), r"\(1\), but it holds 2"),
        (lambda: knn.explain([0, 1], [0, 1], None, 1), "Give a point"),
        (lambda: knn.explain([0, 1], [0, 1], None, 1, leave_out=2), "from 0 to 1"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_an_option_in_the_wrong_place_is_refused():
    with pytest.raises(TypeError, match="positional"):
        knn.classification_curve([0, 1], [0, 1], None, None, 1, 0, "distance")
    with pytest.raises(TypeError, match="positional"):
        neighbors.nearest([0, 1], [0], 1, "manhattan")


def test_a_curve_becomes_a_frame_indexed_by_its_setting():
    frame = knn.classification_curve([0, 1, 2, 5, 6], list("aabbb"), [1.6], ["a"], 3, "a").to_frame()
    assert frame.index.name == "k"
    assert frame.loc[3].to_dict() == {"train": 0.2, "test": 0, "leave_one_out": 0.6}
    frame = polynomial.error_curve([0, 1, 2], [0, 1, 5], None, None, 1).to_frame()
    assert (frame.index.name, list(frame.index), list(frame)) == (
        "degree",
        [0, 1],
        ["train", "leave_one_out"],
    )


def test_results_have_short_reprs():
    x, y = np.arange(300) / 7, np.arange(300) % 3
    split = knn.vote_split(x, y, x, y, 50)
    for result in (split, split.train, split.curve(), knn.explain(x, y, [0], 50), neighbors.nearest(x, x, 9)):
        assert len(repr(result)) < 300
    assert "values=[1, 2, ..., 50]" in repr(split.curve())


def test_importing_knn_loads_no_heavy_library():
    script = "import sys; from core import knn; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).split()
    assert "core.knn" in loaded
    assert not {"cvxpy", "streamlit", "plotly", "pandas", "sklearn", "numba"} & set(loaded)

"""The neighbour search against exact fractions."""

import tracemalloc
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

from core import neighbors, progress, transform
from core.errors import InputError
from core.neighbors import search
from core.neighbors.distances import POWERS
from core.neighbors.fast.tree import KdTree
from tests.oracles import knn as oracle

every_metric = pytest.mark.parametrize("metric", neighbors.METRICS)


def nearest(x, *arguments, **options):
    """The fast search's result. On a small table, the plain search must give the same."""
    with patch.object(search, "MOST_PAIRS_TO_SORT", 0):
        fast = neighbors.nearest(x, *arguments, **options)
    if len(x) <= 200:
        with patch.object(search, "MOST_PAIRS_TO_SORT", np.inf):
            plain = neighbors.nearest(x, *arguments, **options)
        assert np.array_equal(plain.indices, fast.indices)
        np.testing.assert_allclose(plain.distances, fast.distances, rtol=1e-15)
    return fast


@st.composite
def decimal_tables(draw):
    """Training rows and queries on a coarse decimal grid, each feature with its own step and offset."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    rows, features = draw(st.integers(2, 30)), draw(st.integers(1, 6))
    steps = draw(st.lists(st.sampled_from([1, 5, 10, 100]), min_size=features, max_size=features))
    offsets = draw(
        st.lists(st.sampled_from([0, -3, 100, 1.7e9, 1.7e12]), min_size=features, max_size=features)
    )
    cells = rng.integers(0, draw(st.integers(1, 7)), (rows + 4, features))
    x = (cells * steps + np.multiply(offsets, 100)) / 100
    return x[:rows], draw(st.sampled_from([None, x[rows:], x[-1:]])), draw(st.integers(1, rows - 1))


@given(decimal_tables(), st.sampled_from(neighbors.METRICS), st.booleans(), st.randoms())
def test_neighbours_and_distances_are_those_of_exact_arithmetic(table, metric, scaled, random):
    x, queries, k = table
    scale = random.choices([0.1, 0.3, 1, 3, 7], k=x.shape[1]) if scaled else None
    found = nearest(x, queries, k, metric=metric, scale=scale)
    ranked = oracle.ranking(x, queries, metric, scale)
    assert found.indices.tolist() == oracle.indices(ranked, k)
    squares = [[float(square) for _, square in pairs[:k]] for pairs in ranked]
    np.testing.assert_allclose(found.distances**2, squares, rtol=1e-14)


@given(decimal_tables(), st.sampled_from(["minmax", "standard"]))
def test_ties_survive_learned_scaling(table, scaling):
    x, queries, k = table
    squared_scale = []
    for column in oracle.table(x.T):
        mean = sum(column) / len(column)
        variance = sum((value - mean) ** 2 for value in column) / len(column)
        squared_scale.append(((max(column) - min(column)) ** 2 if scaling == "minmax" else variance) or 1)
    found = nearest(x, queries, k, scale=transform.learn(x, scaling).scale)
    assert found.indices.tolist() == oracle.indices(
        oracle.ranking(x, queries, squared_scale=squared_scale), k
    )


@given(decimal_tables(), st.sampled_from(neighbors.METRICS), st.randoms())
def test_column_order_changes_nothing(table, metric, random):
    x, _, k = table
    shuffled = x[:, random.sample(range(x.shape[1]), x.shape[1])]
    expected = nearest(x, None, k, metric=metric).indices
    assert np.array_equal(nearest(shuffled, None, k, metric=metric).indices, expected)


@every_metric
@pytest.mark.parametrize("step", [1 / 3, 1 / 7, np.pi, 1e-300, 1e299, 3e-160, 7e155])
@pytest.mark.parametrize("features", [1, 2, 5])
def test_ties_survive_steps_that_are_not_short_decimals(metric, step, features):
    cells = np.random.default_rng(0).integers(10, 19, (300, features))
    expected = whole_number_neighbours(cells, None, 12, metric)
    found = nearest(cells * step, None, 12, metric=metric)
    assert np.array_equal(found.indices, expected)
    lengths = np.linalg.norm(cells[expected] - cells[:, None], POWERS[metric], axis=2)
    np.testing.assert_allclose(found.distances / step, lengths, rtol=1e-13)


def whole_number_neighbours(cells, queries, k, metric):
    """Small whole numbers are exact in float64, so a stable sort of all distances is right."""
    name = {"euclidean": "sqeuclidean", "manhattan": "cityblock"}.get(metric, metric)
    distances = cdist(cells if queries is None else queries, cells, name)
    if queries is None:
        np.fill_diagonal(distances, np.inf)
    return distances.argsort(axis=1, kind="stable")[:, :k]


@pytest.fixture(params=[1, 2, 4, 7])
def features(request, monkeypatch):
    """A number of features; the last is searched in float32. Blocks are kept small."""
    monkeypatch.setattr(search, "BLOCK_NEIGHBORS", 12_000)
    return request.param


@every_metric
@pytest.mark.parametrize("levels", [1, 2, 5, 40, 100_000])
def test_the_tree_follows_the_tie_rule(features, metric, levels):
    rng = np.random.default_rng(levels)
    cells = 2 * rng.integers(levels, size=(900, features))
    for queries, k in ((None, 9), (rng.integers(-levels, 3 * levels, (500, features)), 20), (cells[:300], 1)):
        x, x_query = (None if v is None else (v + 17_000_000_000) / 10 for v in (cells, queries))
        found = nearest(x, x_query, k, metric=metric)
        assert np.array_equal(found.indices, whole_number_neighbours(cells, queries, k, metric))


@every_metric
@pytest.mark.parametrize("kind", ["heavy tails", "tight clusters", "outlier"])
def test_the_tree_copes_with_uneven_data(features, metric, kind):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(900, features))
    if kind == "heavy tails":
        x = x / rng.normal(size=x.shape)
    elif kind == "tight clusters":
        x += 1e5 * rng.integers(3, size=(900, 1))
    else:
        x[5] = 1e30
    expected = whole_number_neighbours(x, None, 10, metric)
    assert np.array_equal(nearest(x, None, 10, metric=metric).indices, expected)
    assert np.array_equal(nearest(x, None, 10, metric=metric, exact_ties=False).indices, expected)


@every_metric
@pytest.mark.parametrize("count", [2, 30])
@pytest.mark.parametrize(("features", "dtype"), [(1, np.float64), (3, np.float64), (9, np.float32)])
def test_no_row_inside_the_trees_radius_is_left_out(metric, count, features, dtype):
    rng, power = np.random.default_rng(2), POWERS[metric]
    x, queries = rng.normal(3000, 1, (2, 1025, features))
    found = KdTree(x.T.copy(), power, dtype).find(queries.T.copy(), count)
    distances = cdist(queries, x, "minkowski", p=power)
    assert np.median((distances <= found.radius[:, None]).sum(axis=1)) >= count
    gaps = np.diff(np.take_along_axis(distances, found.rows[:, :count], axis=1)).min(axis=1)
    assert ((gaps >= found.least_gap) | (found.least_gap <= 0)).all()
    owners, places = np.nonzero(found.rows >= 0)
    distances[owners, found.rows[owners, places]] = np.inf
    assert (distances.min(axis=1) >= found.radius * (1 - 1e-14)).all()


@every_metric
@pytest.mark.parametrize("levels", [3, 1000])
def test_a_slice_through_many_features(metric, levels):
    cells = np.random.default_rng(3).integers(levels, size=(700, 12))
    grid = np.full((400, 12), levels // 2)
    grid[:, [3, 8]] = np.indices((20, 20)).reshape(2, -1).T * (levels // 20 + 1)
    found = nearest(cells / 10, grid / 10, 15, metric=metric)
    assert np.array_equal(found.indices, whole_number_neighbours(cells, grid, 15, metric))


@pytest.mark.parametrize("columns", [14, 20])
def test_a_tie_of_thousands_of_distinct_rows_goes_to_the_earliest(columns):
    cells = np.random.default_rng(4).integers(2, size=(3000, columns))
    found = nearest(cells, cells[-200:], 10, metric="chebyshev")
    assert np.array_equal(found.indices, whole_number_neighbours(cells, cells[-200:], 10, "chebyshev"))


@pytest.mark.parametrize(
    ("x", "query"),
    [
        ([1.00000000000001, 1], [0]),
        ([1 + 2e-15, 1], [0]),
        ([2e-300, 1e-300, 1e300], [0]),
        ([1e15 + 2, 1e15 + 1], [1e15]),
        ([1.7e9 + 2e-5, 1.7e9 + 1e-5], [1.7e9]),
        ([(1e300, 2e-9), (1e300, 1e-9), (0, 0)], [(1e300, 0)]),
        ([(1.7e12 + 1, 0.0002), (1.7e12 + 1, 0.0001)], [(1.7e12, 0)]),
        ([(1, 1e-7), (1, 0)], [(0, 0)]),
    ],
)
def test_rows_that_differ_are_not_tied(x, query):
    found = nearest(x, query, 2)
    assert found.indices.tolist() == [[1, 0]]
    assert found.distances[0, 0] < found.distances[0, 1]


def test_a_chain_of_near_misses_is_not_one_tie():
    x = 1 + np.arange(200)[::-1] * 2.0**-52
    found = nearest(x, [0], 200).indices[0]
    assert np.abs(found - np.arange(200)[::-1]).max() <= 8


def test_distances_that_round_alike_are_ordered_as_by_the_plain_search():
    rng = np.random.default_rng(8)
    x, far = rng.normal(size=(200, 12)), rng.normal(size=(50, 12)) * 1e13
    found = nearest(x, far, 40, metric="manhattan")
    assert (np.diff(found.distances) == 0).any()


@every_metric
def test_tiny_ordinary_and_huge_values_in_one_table(metric):
    rng = np.random.default_rng(5)
    x = np.vstack([rng.integers(1, 99, (30, 2)) * Fraction(10) ** power for power in (-300, 0, 298)])
    expected = oracle.indices(oracle.ranking(x[:60], None, metric), 1)[:30]
    found = nearest(x.astype(float), None, 1, metric=metric)
    assert found.indices[:30].tolist() == expected
    assert np.isfinite(found.distances).all()


@pytest.mark.parametrize(("x", "k"), [(np.eye(3, 500), 3), ([[4.0]], 1), (np.zeros((5, 3)), 5)])
def test_k_may_be_every_row(x, k):
    assert nearest(x, x, k).indices.tolist() == oracle.indices(oracle.ranking(x, x), k)


def test_inputs_are_left_as_they_were():
    x, scale = np.arange(20.0)[:, None] / 10, np.array([1.9])
    nearest(x, x, 3, scale=scale)
    assert np.array_equal(x[:, 0], np.arange(20) / 10) and scale[0] == 1.9


@pytest.mark.parametrize("shape", [(30_000, 2), (12_000, 20)])
@pytest.mark.parametrize("spread", [0, 1])
def test_memory_is_far_below_rows_squared(shape, spread):
    x = np.random.default_rng(6).normal(0, spread, shape)
    tracemalloc.start()
    neighbors.nearest(x, None, 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(x) ** 2


def test_a_long_search_reports_progress_and_can_be_stopped():
    x, seen = np.random.default_rng(7).normal(size=20_000), []
    with progress.listening(seen.append):
        neighbors.nearest(x, None, 40)
    assert len(seen) > 1 and seen == sorted(seen) and seen[-1] == 1
    with progress.listening(lambda fraction: 1 / 0), pytest.raises(ZeroDivisionError):
        neighbors.nearest(x, None, 40)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 2], [0], 3), {}, "from 1 to 2 .* it is 3"),
        (([1, 2], None, 2), {}, "from 1 to 1 .*left out.* it is 2"),
        (([1], None, 1), {}, "at least 2 training rows"),
        (([1, 2], [0], 1.0), {}, "whole number"),
        (([[1, 2]], [[0, 0, 0]], 1), {}, r"\(2\), but it has 3"),
        (([1, np.nan], [0], 1), {}, "row 2 holds nan"),
        (([1, 2], [0], 1), {"metric": "cosine"}, "euclidean, manhattan, chebyshev"),
        (([1, 2], [0], 1), {"scale": [1, 1]}, r"\(1\), but it holds 2"),
        (([1, 2], [0], 1), {"scale": [0]}, "positive, but it is 0 for feature 1"),
        (([-1.7e308, 1.7e308], [0], 1), {}, "Distances must stay below"),
        (([0, 1e300], [0], 1), {"scale": [1e-300]}, "Distances must stay below"),
    ],
)
def test_bad_input_is_explained(arguments, options, message):
    with pytest.raises(InputError, match=message):
        neighbors.nearest(*arguments, **options)

"""k-NN beside the fastest searches, each followed by cumulative sums, and beside the usual loops."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import sklearnex.neighbors
from pykdtree.kdtree import KDTree
from scipy.spatial import cKDTree
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from core import knn, neighbors
from core.neighbors.distances import POWERS

from .harness import Case

Split = tuple[Any, Any, Any, Any]
# From training rows and queries to the distances and row numbers of K_MAX neighbours.
Search = Callable[[Any, Any], tuple[Any, Any]]
K_MAX = 50


def features(kind: str, rows: int, columns: int) -> Any:
    rng = np.random.default_rng(0)
    x = rng.normal(size=(rows, columns))
    if kind == "small integers":
        return rng.integers(0, 5, x.shape).astype(float)
    if kind == "clustered":
        return rng.normal(size=(20, columns))[rng.integers(20, size=rows)] * 30 + x
    if kind == "heavy-tailed":
        return rng.standard_cauchy(x.shape)
    if kind == "identical":
        return np.ones_like(x)
    if kind == "one outlier":
        x[0] = 1e12
    return x + 1e9 if kind == "large offset" else x


def split(kind: str, rows: int, columns: int, classes: int = 2) -> Split:
    """Four fifths train. The label follows the first feature, with noise."""
    x = features(kind, rows, columns)
    place = x[:, 0].argsort(kind="stable").argsort() / rows + np.random.default_rng(1).normal(0, 0.2, rows)
    y = np.floor(place * classes).astype(int).clip(0, classes - 1)
    cut = rows * 4 // 5
    return x[:cut], y[:cut], x[cut:], y[cut:]


def titanic() -> Split:
    """The course's files, or else 887 made-up passengers with the same kinds of column."""
    if folder := os.environ.get("FITSCOPE_REFERENCE"):
        names = ("Training_X", "Training_Y", "Testing_X", "Testing_Y")
        a, b, c, d = (np.loadtxt(Path(folder, "course", f"data{name}.csv"), delimiter=",") for name in names)
        return a, b.astype(int), c, d.astype(int)
    rng, rows = np.random.default_rng(0), 887
    cabin, sex, age = rng.integers(1, 4, rows) / 3, rng.integers(2, size=rows), rng.integers(1, 80, rows) / 80
    family = rng.poisson(0.5, (rows, 2)) / [8, 6]
    x = np.column_stack([cabin, sex, age, family, rng.exponential(0.06, rows)]).round(5)
    y = (sex + cabin + rng.normal(0, 0.5, rows) < 1).astype(int)
    return x[:710], y[:710], x[710:], y[710:]


def our_errors(data: Split, y_tie: Any = 0, **options: Any) -> Any:
    curve = knn.classification_curve(*data, K_MAX, y_tie, **options)
    return curve.train, curve.test


def our_squared_errors(data: Split, **options: Any) -> Any:
    curve = knn.regression_curve(*data, K_MAX, **options)
    return curve.train, curve.test


def our_regions(x: Any, y: Any, grid: Any) -> Any:
    return knn.vote(x, y, grid, K_MAX).codes(0)


def inverse(distances: Any) -> Any:
    return 1 / np.maximum(distances, 1e-30)


def expert_votes(labels: Any, distances: Any, classes: int, weights: str = "uniform") -> Any:
    if classes == 2:
        signs = 2 * labels.astype(np.int8) - 1
        votes = signs * inverse(distances) if weights == "distance" else signs
        return votes.cumsum(axis=1, dtype=votes.dtype) > 0
    tally, rows = np.zeros((len(labels), classes), np.int16), np.arange(len(labels))
    winners = np.empty_like(labels)
    for k in range(K_MAX):
        # A vote counts K_MAX, and a class's first a little more the nearer it is, to settle level votes.
        before = tally[rows, labels[:, k]]
        tally[rows, labels[:, k]] = before + K_MAX + (before == 0) * (K_MAX - 1 - k)
        winners[:, k] = tally.argmax(axis=1)
    return winners


def expert_errors(data: Split, search: Search, weights: str = "uniform") -> Any:
    x, y, x_test, y_test = data
    distances, rows = search(x, np.vstack([x, x_test]))
    labels = y.astype(np.uint8).take(rows)
    wrong = expert_votes(labels, distances, y.max() + 1, weights) != np.append(y, y_test)[:, None]
    return wrong[: len(x)].mean(axis=0), wrong[len(x) :].mean(axis=0)


def expert_squared_errors(data: Split, search: Search, aggregate: str = "mean") -> Any:
    x, y, x_test, y_test = data
    targets = y[search(x, np.vstack([x, x_test]))[1]]
    if aggregate == "median":
        path = np.column_stack([np.median(targets[:, : k + 1], axis=1) for k in range(K_MAX)])
    else:
        path = targets.cumsum(axis=1) / np.arange(1, K_MAX + 1)
    squares = (path - np.append(y, y_test)[:, None]) ** 2
    return squares[: len(x)].mean(axis=0), squares[len(x) :].mean(axis=0)


def expert_regions(x: Any, y: Any, grid: Any, search: Search) -> Any:
    distances, rows = search(x, grid)
    return expert_votes(y.astype(np.uint8).take(rows), distances, 2).T


def by_pykdtree(x: Any, queries: Any) -> Any:
    return KDTree(x).query(queries, K_MAX)


def by_scipy(x: Any, queries: Any, metric: str = "euclidean") -> Any:
    return cKDTree(x).query(queries, K_MAX, p=POWERS[metric], workers=-1)


def by_faiss(x: Any, queries: Any) -> Any:
    squares, rows = faiss.knn(queries.astype(np.float32), x.astype(np.float32), K_MAX)
    return np.sqrt(squares), rows


def by_intelex(x: Any, queries: Any, **options: str) -> Any:
    return sklearnex.neighbors.NearestNeighbors(n_neighbors=K_MAX, **options).fit(x).kneighbors(queries)


def experts(job: Callable[[Search], Any], x: Any, metric: str = "euclidean") -> dict[str, Any]:
    """`job` with each search that may be the fastest on `x`. All of them use every core."""
    rows, columns = x.shape
    searches: dict[str, Search] = {}
    if columns <= 15:
        searches["`cKDTree`"] = partial(by_scipy, metric=metric)
    if columns <= 15 and metric == "euclidean":
        searches["pykdtree"] = by_pykdtree
        searches["intelex, k-d tree"] = partial(by_intelex, algorithm="kd_tree")
    # Brute force squares the raw values, which loses the neighbours at a large offset.
    if (columns > 3 or rows < 2_000) and np.abs(x.mean(axis=0)).max() < 1e3:
        searches["intelex, brute force"] = partial(by_intelex, algorithm="brute", metric=metric)
        if metric == "euclidean":
            searches["FAISS"] = by_faiss
    return {name: partial(job, search) for name, search in searches.items()}


def loop_errors(data: Split) -> Any:
    x, y, x_test, y_test = data
    models = (KNeighborsClassifier(k).fit(x, y) for k in range(1, K_MAX + 1))
    return np.transpose([(1 - model.score(x, y), 1 - model.score(x_test, y_test)) for model in models])


def close(tolerance: float) -> Callable[[Any, Any], None]:
    return partial(np.testing.assert_allclose, rtol=0, atol=tolerance)


def nearly_all_equal(ours: Any, theirs: Any) -> None:
    """FAISS works in float32, which swaps a few neighbours."""
    assert np.mean(ours != theirs) < 1e-4


def same_but_for_ties(data: Split, tolerance: float) -> Callable[[Any, Any], None]:
    """Peers break ties otherwise: their errors need only be near, but the distances must be ours."""

    def check(ours: Any, theirs: Any) -> None:
        close(tolerance)(ours, theirs)
        x, queries = data[0], data[2][:200]
        expected, _ = by_scipy(x, queries)
        close(1e-6)(neighbors.nearest(x, queries, K_MAX).distances, expected)

    return check


def curves_case(size: str, data: Split, tolerance: float = 2e-3) -> Case:
    """The least `tolerance` is for FAISS, whose float32 swaps a few neighbours."""
    peers, check = experts(partial(expert_errors, data), data[0]), same_but_for_ties(data, tolerance)
    return Case("k-NN curves, k = 1..50", size, partial(our_errors, data), peers, check, 2)


def cases() -> Iterator[Case]:
    course = titanic()
    yield curves_case("887 x 6", course, 0.04)
    for rows, columns in (1_500, 4), (20_000, 2), (20_000, 8), (20_000, 30), (500_000, 2):
        yield curves_case(f"{rows:,} x {columns}", split("normal", rows, columns))
    loop = {"loop over k": partial(loop_errors, course)}
    yield Case("k-NN curves, k = 1..50", "887 x 6", partial(our_errors, course), loop, close(0.04), 30)

    x, y = np.vstack(course[::2]), np.concatenate(course[1::2])

    def refits() -> Any:
        models = map(KNeighborsClassifier, range(1, 4))
        return [1 - cross_val_score(model, x, y, cv=LeaveOneOut(), n_jobs=-1).mean() for model in models]

    def shortcut() -> Any:
        return knn.classification_curve(x, y, None, None, 3, y_tie=0).leave_one_out

    yield Case("leave-one-out, k = 1..3", "887 x 6", shortcut, {"cross_val_score": refits}, close(0.03))


def wide_cases() -> Iterator[Case]:
    for rows, columns in (200, 2), (20_000, 1), (100_000, 3), (3_000, 200):
        yield curves_case(f"{rows:,} x {columns}", split("normal", rows, columns))
    for kind in ("clustered", "heavy-tailed", "identical", "one outlier", "large offset", "small integers"):
        for rows, columns in (10_000, 2), (10_000, 10):
            # Among masses of equal distances, the peers pick other rows altogether.
            tolerance = 0.5 if kind in ("identical", "small integers") else 5e-3
            yield curves_case(f"{rows:,} x {columns} {kind}", split(kind, rows, columns), tolerance)

    for rows, columns in (1_000, 2), (10_000, 10):
        size, data, check = f"{rows:,} x {columns}", split("normal", rows, columns), close(2e-3)
        x = data[0]
        peers = experts(partial(expert_errors, data, weights="distance"), x)
        ours = partial(our_errors, data, weights="distance")
        yield Case("k-NN curves, distance weights", size, ours, peers, check, 2)
        for metric in "manhattan", "chebyshev":
            peers = experts(partial(expert_errors, data), x, metric)
            yield Case(
                f"k-NN curves, {metric}", size, partial(our_errors, data, metric=metric), peers, check, 2
            )
        for aggregate in knn.AGGREGATES:
            peers = experts(partial(expert_squared_errors, data, aggregate=aggregate), x)
            ours = partial(our_squared_errors, data, aggregate=aggregate)
            yield Case(f"k-NN regression curves, {aggregate}", size, ours, peers, check, 2)
        for classes in 5, 200:
            data = split("normal", rows, columns, classes)
            peers, ours = experts(partial(expert_errors, data), x), partial(our_errors, data, y_tie=None)
            yield Case(f"k-NN curves, {classes} classes", size, ours, peers, check, 2)

    for rows, columns in (500, 2), (100_000, 2), (500, 6), (20_000, 30):
        x = features("normal", rows, columns)
        y = (x[:, 0] * x[:, 1] > 0).astype(int)
        grid = np.zeros((160 * 160, columns))
        grid[:, :2] = np.stack(np.meshgrid(*np.linspace(x.min(0), x.max(0), 160).T[:2]), -1).reshape(-1, 2)
        peers, ours = experts(partial(expert_regions, x, y, grid), x), partial(our_regions, x, y, grid)
        yield Case("k-NN regions, 160 x 160", f"{rows:,} x {columns}", ours, peers, nearly_all_equal, 2)

"""k-NN beside scikit-learn: the expert's way (one search, then cumulative sums) and the usual loops."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

from core import knn, neighbors

from .harness import Case

Split = tuple[Any, Any, Any, Any]
K_MAX = 50
QUICK_LOOPS = (
    3  # At the other target sizes a loop over k takes half a minute, so it runs with the wide cases.
)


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
    return 1 / np.maximum(distances, 1e-100)


def expert_votes(labels: Any, distances: Any, classes: int, weights: str = "uniform") -> Any:
    if classes == 2:
        signs = 2 * labels.astype(np.int8) - 1
        return (signs * inverse(distances) if weights == "distance" else signs).cumsum(axis=1) > 0
    tally, rows = np.zeros((len(labels), classes), np.int16), np.arange(len(labels))
    winners = np.empty_like(labels)
    for k in range(K_MAX):
        # A vote counts K_MAX, and a class's first a little more the nearer it is, to settle level votes.
        before = tally[rows, labels[:, k]]
        tally[rows, labels[:, k]] = before + K_MAX + (before == 0) * (K_MAX - 1 - k)
        winners[:, k] = tally.argmax(axis=1)
    return winners


def expert_errors(data: Split, weights: str = "uniform", **search: Any) -> Any:
    x, y, x_test, y_test = data
    model = NearestNeighbors(n_neighbors=K_MAX, **search).fit(x)
    errors = []
    for queries, truth in ((x, y), (x_test, y_test)):
        distances, rows = model.kneighbors(queries)
        errors.append((expert_votes(y[rows], distances, y.max() + 1, weights) != truth[:, None]).mean(axis=0))
    return errors


def expert_squared_errors(
    data: Split, aggregate: str = "mean", weights: str = "uniform", **search: Any
) -> Any:
    x, y, x_test, y_test = data
    model = NearestNeighbors(n_neighbors=K_MAX, **search).fit(x)
    errors = []
    for queries, truth in ((x, y), (x_test, y_test)):
        distances, rows = model.kneighbors(queries)
        targets = y[rows]
        if aggregate == "median":
            path = np.column_stack([np.median(targets[:, : k + 1], axis=1) for k in range(K_MAX)])
        elif weights == "distance":
            shares = inverse(distances)
            path = (targets * shares).cumsum(axis=1) / shares.cumsum(axis=1)
        else:
            path = targets.cumsum(axis=1) / np.arange(1, K_MAX + 1)
        errors.append(((path - truth[:, None]) ** 2).mean(axis=0))
    return errors


def expert_regions(x: Any, y: Any, grid: Any, **search: Any) -> Any:
    distances, rows = NearestNeighbors(n_neighbors=K_MAX, **search).fit(x).kneighbors(grid)
    return expert_votes(y[rows], distances, 2).T


def experts(job: Callable[..., Any], rows: int, columns: int, *, brute: bool = True) -> dict[str, Any]:
    """scikit-learn's searches that may be the fastest at this size, on one core or on all."""
    settings: dict[str, dict[str, Any]] = {}
    if columns <= 15:
        settings["expert, k-d tree"] = {"algorithm": "kd_tree", "n_jobs": -1}
    if rows < 2_000:
        settings["expert, k-d tree, one core"] = {"algorithm": "kd_tree"}
    if columns > 15 or (brute and (columns > 3 or rows < 2_000)):
        settings["expert, brute force"] = {"algorithm": "brute", "n_jobs": -1}
    return {name: partial(job, **search) for name, search in settings.items()}


def loop_errors(data: Split, k_max: int = K_MAX, flip: bool = False) -> Any:
    """scikit-learn gives a level vote to class 0, so `flip` swaps the labels to get y_tie = 1."""
    x, y, x_test, y_test = data
    y, y_test = y ^ flip, y_test ^ flip
    jobs = -1 if len(x) > 2_000 else None
    models = (KNeighborsClassifier(k, n_jobs=jobs).fit(x, y) for k in range(1, k_max + 1))
    return np.transpose([(1 - model.score(x, y), 1 - model.score(x_test, y_test)) for model in models])


def close(tolerance: float) -> Callable[[Any, Any], None]:
    return partial(np.testing.assert_allclose, rtol=0, atol=tolerance)


def same_but_for_ties(data: Split, tolerance: float) -> Callable[[Any, Any], None]:
    """scikit-learn breaks ties otherwise: its errors need only be near, but its distances must be ours."""

    def check(ours: Any, theirs: Any) -> None:
        close(tolerance)(ours, theirs)
        x, queries = data[0], data[2][:200]
        expected, _ = NearestNeighbors(n_neighbors=K_MAX, algorithm="kd_tree").fit(x).kneighbors(queries)
        close(1e-9)(neighbors.nearest(x, queries, K_MAX).distances, expected)

    return check


def expert_case(size: str, data: Split, check: Callable[[Any, Any], None]) -> Case:
    peers = experts(partial(expert_errors, data), *data[0].shape)
    return Case("k-NN curves, k = 1..50", size, partial(our_errors, data), peers, check, 2)


def loop_case(size: str, data: Split, check: Callable[[Any, Any], None]) -> Case:
    peers = {"loop over k": partial(loop_errors, data)}
    return Case("k-NN curves, k = 1..50", size, partial(our_errors, data), peers, check, 30)


def target_sizes() -> list[tuple[str, Split, Callable[[Any, Any], None]]]:
    course, integers = titanic(), split("small integers", 20_000, 6)
    shapes = ((20_000, 1), (20_000, 2), (20_000, 8), (20_000, 30), (100_000, 2))
    return [
        ("887 x 6", course, same_but_for_ties(course, 0.04)),
        *((f"{rows:,} x {columns}", split("normal", rows, columns), close(1e-9)) for rows, columns in shapes),
        ("20,000 x 6 small integers", integers, same_but_for_ties(integers, 0.03)),
    ]


def cases() -> Iterator[Case]:
    sizes, course = target_sizes(), titanic()
    yield from (expert_case(*size) for size in sizes)
    yield from (loop_case(*size) for size in sizes[:QUICK_LOOPS])

    # Ten times the rows may take 15 times as long. Both samples estimate the same error rates.
    small, large = split("normal", 100_000, 2), split("normal", 1_000_000, 2)
    tenths = {"Fitscope, ten runs at 100,000": lambda: [our_errors(small) for _ in range(10)][-1]}
    yield Case("k-NN curves, growth", "1,000,000 x 2", partial(our_errors, large), tenths, close(0.02), 0.67)

    def table() -> Any:
        votes = knn.vote_split(*course, 15)
        return [(curve.train, curve.test) for curve in map(votes.curve, (0, 1))]

    def table_by_loop() -> Any:
        return [loop_errors(course, 15, flip) for flip in (False, True)]

    yield Case("A1's table", "887 x 6", table, {"loop over k": table_by_loop}, close(0.04), 10)

    x, y = np.vstack(course[::2]), np.concatenate(course[1::2])

    def refits() -> Any:
        models = map(KNeighborsClassifier, range(1, 16))
        return [1 - cross_val_score(model, x, y, cv=LeaveOneOut(), n_jobs=-1).mean() for model in models]

    def shortcut() -> Any:
        return knn.classification_curve(x, y, None, None, 15, y_tie=0).leave_one_out

    yield Case(
        "leave-one-out, k = 1..15", "887 x 6", shortcut, {"cross_val_score": refits}, close(0.03), 1000
    )


def wide_cases() -> Iterator[Case]:
    yield from (loop_case(*size) for size in target_sizes()[QUICK_LOOPS:])

    for kind in ("clustered", "heavy-tailed", "identical", "one outlier", "large offset", "small integers"):
        for rows, columns in ((1_000, 2), (20_000, 2), (20_000, 10)):
            data = split(kind, rows, columns)
            # Brute force squares the raw values, which loses the neighbours at a large offset.
            peers = experts(partial(expert_errors, data), rows, columns, brute=kind != "large offset")
            # Among masses of equal distances, scikit-learn picks other rows altogether.
            check = same_but_for_ties(data, 0.5) if kind in ("identical", "small integers") else close(1e-3)
            yield Case(
                "k-NN curves", f"{rows:,} x {columns} {kind}", partial(our_errors, data), peers, check, 2
            )

    for rows, columns in ((1_000, 2), (20_000, 2), (10_000, 10)):
        size = f"{rows:,} x {columns}"
        data = split("normal", rows, columns)
        for options in ({"weights": "distance"}, {"metric": "manhattan"}, {"metric": "chebyshev"}):
            peers = experts(partial(expert_errors, data, **options), rows, columns)
            job = f"k-NN curves, {', '.join(options.values())}"
            yield Case(job, size, partial(our_errors, data, **options), peers, close(1e-9), 2)
        for options in ({"aggregate": "mean"}, {"aggregate": "median"}, {"weights": "distance"}):
            peers = experts(partial(expert_squared_errors, data, **options), rows, columns)
            job = f"k-NN regression curves, {', '.join(options.values())}"
            yield Case(job, size, partial(our_squared_errors, data, **options), peers, close(1e-9), 2)
        for classes in (5, 200):
            data = split("normal", rows, columns, classes)
            peers = experts(partial(expert_errors, data), rows, columns)
            ours = partial(our_errors, data, y_tie=None)
            yield Case(f"k-NN curves, {classes} classes", size, ours, peers, close(1e-9), 2)

    for rows, columns in ((500, 2), (100_000, 2), (500, 6), (20_000, 30)):
        x = features("normal", rows, columns)
        y = (x[:, 0] * x[:, 1] > 0).astype(int)
        grid = np.zeros((160 * 160, columns))
        grid[:, :2] = np.stack(np.meshgrid(*np.linspace(x.min(0), x.max(0), 160).T[:2]), -1).reshape(-1, 2)
        peers = experts(partial(expert_regions, x, y, grid), rows, columns)
        ours = partial(our_regions, x, y, grid)
        yield Case("k-NN regions, 160 x 160", f"{rows:,} x {columns}", ours, peers, close(0), 2)

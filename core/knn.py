"""k-nearest-neighbour classification and regression. One search serves every k.

Everywhere, `x_query=None` is leave-one-out, and `metric`, `scale` and `exact_ties` are as in
`neighbors.nearest`. With `weights="distance"` a neighbour counts 1 / distance.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import votes
from .averages import AGGREGATES, average, check_targets
from .curves import Curve
from .errors import InputError
from .explain import Explanation, Neighborhood, RegressionExplanation, explain, explain_regression
from .inputs import (
    Bools,
    Floats,
    Ints,
    Labels,
    as_labels,
    as_matrix,
    as_test_rows,
    as_vector,
    check_choice,
    encode_classes,
)
from .neighbors.costs import estimated_seconds
from .neighbors.search import Block, Search, checked_k
from .neighbors.space import Ruler
from .votes import SplitVotes, Votes
from .weighting import WEIGHTS, by_distance, weigh

__all__ = [
    "AGGREGATES", "WEIGHTS", "Explanation", "Neighborhood", "RegressionExplanation", "SplitVotes", "Votes",
    "classification_curve", "classify", "estimated_seconds", "explain", "explain_regression", "regress",
    "regression_curve", "regression_path", "vote", "vote_shares", "vote_split",
]  # fmt: skip


def classify(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_query: ArrayLike | None,
    k: int,
    y_tie: object = None,
    weights: str = "uniform",
    *,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Labels:
    """The class with the most votes among each query's k neighbours; `Votes.codes` settles level votes."""
    x, classes, codes = _labelled(x_train, y_train)
    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k)
    (winners,) = search.collect(
        lambda block: [_count(classes, block).codes(y_tie)[-1:].copy()], codes, measured=by_distance(weights)
    )
    return classes[winners[0]]


def vote(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_query: ArrayLike | None,
    k_max: int,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Votes:
    """The vote at each query for every k = 1..k_max."""
    x, classes, codes = _labelled(x_train, y_train)
    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k_max, "k_max")
    arrays = search.collect(
        lambda block: _arrays(_count(classes, block)), codes, measured=by_distance(weights)
    )
    return Votes(classes, *arrays)


def vote_shares(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_query: ArrayLike | None,
    k: int,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Floats:
    """Each class's share of the vote, (queries, classes), with the classes sorted."""
    x, classes, codes = _labelled(x_train, y_train)

    def shares(block: Block) -> list[Floats]:
        queries, weighting = len(block.queries), weigh(block.distances, block.slack)
        cells = block.values.astype(np.intp) * queries + np.arange(queries)
        values = None if weighting is None else weighting.values.ravel()
        tally = np.bincount(cells.ravel(), values, len(classes) * queries).reshape(-1, queries)
        return [tally / tally.sum(axis=0)]

    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k)
    return search.collect(shares, codes, measured=by_distance(weights))[0].T


def vote_split(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> SplitVotes:
    """Training, test and leave-one-out votes for every k = 1..k_max."""
    x, classes, codes = _labelled(x_train, y_train)
    test, test_codes = _labelled_test(x, classes, x_test, y_test)

    def count(block: Block) -> list[NDArray[Any]]:
        parts = block.first(k_max), block.without_self()
        return [array for part in parts for array in _arrays(_count(classes, part))]

    search = _split_search(Ruler(metric, scale, exact_ties), x, test, k_max)
    arrays = search.collect(count, codes, measured=by_distance(weights))
    rows = len(x)
    return SplitVotes(
        train=Votes(classes, *(array[:, :rows] for array in arrays[:3])),
        test=None if test is None else Votes(classes, *(array[:, rows:] for array in arrays[:3])),
        leave_one_out=Votes(classes, *(array[:, :rows] for array in arrays[3:])),
        train_codes=codes,
        test_codes=test_codes,
    )


def classification_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    y_tie: object = None,
    exact_ties: bool = True,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
) -> Curve:
    """Error rates for k = 1..k_max. For training error, a row is among its own candidates."""
    x, classes, codes = _labelled(x_train, y_train)
    test, test_codes = _labelled_test(x, classes, x_test, y_test)
    truth = codes if test_codes is None else np.append(codes, test_codes)

    def mistakes(block: Block) -> Bools:
        return _count(classes, block).codes(y_tie) != truth[block.queries]

    search = _split_search(Ruler(metric, scale, exact_ties), x, test, k_max)
    return _mean_losses(search, mistakes, codes, k_max, weights)


def regress(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_query: ArrayLike | None,
    k: int,
    aggregate: str = "mean",
    weights: str = "uniform",
    *,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Floats:
    """The mean or median target of each query's k neighbours."""
    x, y = _with_targets(x_train, y_train, aggregate)
    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k)
    (predictions,) = search.collect(
        lambda block: [_average(block, aggregate, k).copy()],
        y,
        measured=by_distance(weights),
    )
    return predictions[0]


def regression_path(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_query: ArrayLike | None,
    k_max: int,
    *,
    aggregate: str = "mean",
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Floats:
    """Predictions (k_max, queries) for every k = 1..k_max."""
    x, y = _with_targets(x_train, y_train, aggregate)
    search = Search.checked(Ruler(metric, scale, exact_ties), x, x_query, k_max, "k_max")
    return search.collect(lambda block: [_average(block, aggregate)], y, measured=by_distance(weights))[0]


def regression_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    *,
    aggregate: str = "mean",
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Curve:
    """Mean squared errors for k = 1..k_max."""
    x, y = _with_targets(x_train, y_train, aggregate)
    test = _test_rows(x, x_test, y_test)
    truth = y if test is None or y_test is None else np.append(y, as_vector(y_test, "y_test", rows=len(test)))
    if (largest := np.abs(truth).max()) > 1e150:
        raise InputError(
            f"Squared errors need targets no larger than 1e+150, but one has size {largest:g}. "
            "Divide the targets by a large number first."
        )

    def squared_errors(block: Block) -> Floats:
        return (_average(block, aggregate) - truth[block.queries]) ** 2

    search = _split_search(Ruler(metric, scale, exact_ties), x, test, k_max)
    return _mean_losses(search, squared_errors, y, k_max, weights)


def _labelled(x_train: ArrayLike, y_train: ArrayLike) -> tuple[Floats, Labels, Ints]:
    x = as_matrix(x_train, "x_train")
    classes, codes = encode_classes(as_labels(y_train, "y_train", rows=len(x)), "y_train")
    return x, classes, codes.astype(np.min_scalar_type(len(classes)))


def _with_targets(x_train: ArrayLike, y_train: ArrayLike, aggregate: str) -> tuple[Floats, Floats]:
    check_choice(aggregate, "aggregate", AGGREGATES)
    x = as_matrix(x_train, "x_train")
    y = as_vector(y_train, "y_train", rows=len(x))
    check_targets(y)
    return x, y


def _count(classes: Labels, block: Block) -> Votes:
    return votes.count(classes, block.values, weigh(block.distances, block.slack))


def _average(block: Block, aggregate: str, k_min: int = 1) -> Floats:
    return average(block.values, weigh(block.distances, block.slack), aggregate, k_min)


def _arrays(counted: Votes) -> list[NDArray[Any]]:
    return [counted.leader, counted.tied, counted.joiner]


def _test_rows(x: Floats, x_test: ArrayLike | None, y_test: ArrayLike | None) -> Floats | None:
    rows = as_test_rows(x_test, y_test)
    return as_matrix(rows[0], "x_test", features=x.shape[1]) if rows else None


def _labelled_test(
    x: Floats, classes: Labels, x_test: ArrayLike | None, y_test: ArrayLike | None
) -> tuple[Floats | None, Ints | None]:
    test = _test_rows(x, x_test, y_test)
    if test is None or y_test is None:
        return None, None
    labels, places = np.unique(as_labels(y_test, "y_test", rows=len(test)), return_inverse=True)
    known = {label: code for code, label in enumerate(classes.tolist())}
    codes = [known.get(label, len(classes)) for label in labels.tolist()]
    return test, np.array(codes, np.min_scalar_type(len(classes)))[places]


def _split_search(ruler: Ruler, x: Floats, test: Floats | None, k_max: int) -> Search:
    """The training rows, then the test rows, as queries; one spare neighbour gives leave-one-out."""
    k_max = checked_k(k_max, len(x), leave_one_out=False, name="k_max")
    return Search(ruler, x, x if test is None else np.vstack([x, test]), min(k_max + 1, len(x)))


def _mean_losses(
    search: Search, loss: Callable[[Block], NDArray[Any]], y: Labels, k_max: int, weights: str
) -> Curve:
    """Average `loss`, (k, queries), block by block, so that memory does not grow with rows x k."""
    rows = len(y)

    def totals(block: Block) -> tuple[NDArray[Any], ...]:
        in_train = block.queries < rows
        losses, left_out = loss(block.first(k_max)), loss(block.without_self())
        return _total(losses, in_train), _total(losses, ~in_train), _total(left_out, in_train)

    parts = zip(*search.map(totals, y, measured=by_distance(weights)), strict=True)
    train, test, leave_one_out = (np.sum(part, axis=0) for part in parts)
    test_rows = search.queries - rows
    return votes.k_curve(train / rows, test / test_rows if test_rows else None, leave_one_out / rows)


def _total(losses: NDArray[Any], chosen: Bools) -> NDArray[Any]:
    return votes.count_true(losses & chosen) if losses.dtype == bool else np.einsum("kq,q->k", losses, chosen)

"""k-nearest neighbours. Find the k training rows nearest to the query; call them N. Then predict

    a class:   argmax_c  sum of w_i over the i in N with y_i = c     (`votes.py`)
    a number:  sum of w_i y_i / sum of w_i, over the i in N          (`averages.py`)

where w_i is 1, or 1 / distance with `weights="distance"`. Nothing is fitted: the training rows are the model.
The k nearest begin with the k - 1 nearest, so one search serves every k (`every_k.py`, `error_curves.py`).

`x_query=None` is leave-one-out; `metric`, `scale` and `exact_ties` are as in `neighbors.nearest`.
"""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Labels
from ..neighbors.distances import TrainingPoints
from ..neighbors.search import Search
from . import averages, every_k, votes
from .averages import AGGREGATES
from .error_curves import SplitVotes, classification_curve, regression_curve, vote_split
from .every_k import Votes
from .explanation import Explanation, Neighborhood, RegressionExplanation, explain, explain_regression
from .weighting import WEIGHTS, by_distance, weigh

__all__ = [
    "AGGREGATES", "WEIGHTS", "Explanation", "Neighborhood", "RegressionExplanation", "SplitVotes", "Votes",
    "classification_curve", "classify", "explain", "explain_regression", "regress",
    "regression_curve", "regression_path", "vote", "vote_shares", "vote_split", "warm_up",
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
    """The class with the most votes among each query's k neighbours.

    A level vote goes to `y_tie` if that is among the leaders, and else to the leader with the nearest member.
    """
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    classes, y = votes.checked_classes(y_train, len(train.x))
    search = Search(train, x_query, k, y, with_distances=by_distance(weights))
    (codes,) = search.collect(lambda near: [votes.winners(classes, near.y, weigh(near), y_tie)], len(classes))
    return classes[codes]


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    y = averages.checked_targets(y_train, len(train.x))
    search = Search(train, x_query, k, y, with_distances=by_distance(weights))
    return search.collect(lambda near: [averages.average(near.y, weigh(near), aggregate)])[0]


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    classes, y = votes.checked_classes(y_train, len(train.x))
    search = Search(train, x_query, k, y, with_distances=by_distance(weights))
    (tally,) = search.collect(lambda near: [votes.tally(classes, near.y, weigh(near))])
    return (tally / tally.sum(axis=0)).T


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    classes, y = votes.checked_classes(y_train, len(train.x))
    search = Search(train, x_query, k_max, y, with_distances=by_distance(weights), k_name="k_max")
    return every_k.votes(classes, search)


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    y = averages.checked_targets(y_train, len(train.x))
    search = Search(train, x_query, k_max, y, with_distances=by_distance(weights), k_name="k_max")
    return search.collect(lambda near: [every_k.averages(near, aggregate)])[0]


def warm_up() -> None:
    """Compile or load the fast search now, so that no later call waits for it."""
    for features in (2, 20):  # searched in float64 and in float32
        classify(np.random.default_rng(0).random((100, features)), np.arange(100) % 2, None, 1)

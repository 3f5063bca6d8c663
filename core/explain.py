"""Why k-NN predicts what it does at one point."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import averages, votes
from .errors import InputError
from .inputs import (
    Floats,
    Ints,
    Labels,
    as_count,
    as_labels,
    as_matrix,
    as_vector,
    check_choice,
    class_code,
    encode_classes,
)
from .neighbors import ties
from .neighbors.search import checked_k
from .neighbors.space import Ruler, Space
from .weighting import Weights, by_distance, weigh


@dataclass(frozen=True)
class Neighborhood:
    """The k neighbours, nearest first, with `weights` that sum to 1.

    `radius` is the k-th distance, and `lost` holds the rows just as far away that lost on row number.
    """

    indices: Ints
    distances: Floats
    weights: Floats
    lost: Ints
    radius: float


@dataclass(frozen=True)
class Explanation(Neighborhood):
    """`tally` has a count for each of `classes`, or its share of the weight under distance weights.

    `decided_by` is "majority", "y_tie" or "nearest member".
    """

    classes: Labels
    tally: Labels
    winner: Any
    decided_by: str


@dataclass(frozen=True)
class RegressionExplanation(Neighborhood):
    prediction: float


def explain(
    x_train: ArrayLike,
    y_train: ArrayLike,
    point: ArrayLike | None,
    k: int,
    *,
    y_tie: object = None,
    weights: str = "uniform",
    leave_out: int | None = None,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Explanation:
    """The vote at `point`. Row `leave_out` may not vote, and is itself the point if `point` is None."""
    x = as_matrix(x_train, "x_train")
    classes, codes = encode_classes(as_labels(y_train, "y_train", rows=len(x)), "y_train")
    near, weighting = _neighborhood(Ruler(metric, scale, exact_ties), x, point, k, weights, leave_out)
    ballots = codes[near.indices]
    vote = votes.count(classes, ballots[:, None], weighting)
    winner = int(vote.codes(y_tie)[-1, 0])
    if not vote.tied[-1, 0]:
        decided_by = "majority"
    elif y_tie is not None and winner == class_code(classes, y_tie, "y_tie"):
        decided_by = "y_tie"
    else:
        decided_by = "nearest member"
    tally = np.bincount(ballots, None if weighting is None else near.weights, len(classes))
    return Explanation(
        **vars(near), classes=classes, tally=tally, winner=classes[winner].item(), decided_by=decided_by
    )


def explain_regression(
    x_train: ArrayLike,
    y_train: ArrayLike,
    point: ArrayLike | None,
    k: int,
    *,
    aggregate: str = "mean",
    weights: str = "uniform",
    leave_out: int | None = None,
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> RegressionExplanation:
    """The average at `point`. Row `leave_out` does not count, and is itself the point if `point` is None."""
    x = as_matrix(x_train, "x_train")
    y = as_vector(y_train, "y_train", rows=len(x))
    averages.check_targets(y)
    check_choice(aggregate, "aggregate", averages.AGGREGATES)
    near, weighting = _neighborhood(Ruler(metric, scale, exact_ties), x, point, k, weights, leave_out)
    prediction = averages.average(y[near.indices, None], weighting, aggregate, k)
    return RegressionExplanation(**vars(near), prediction=prediction.item())


def _neighborhood(
    ruler: Ruler, x: Floats, point: ArrayLike | None, k: int, weights: str, leave_out: int | None
) -> tuple[Neighborhood, Weights | None]:
    """Rank every row, so that all who lost are known."""
    k = checked_k(k, len(x), leave_one_out=leave_out is not None)
    rows = np.arange(len(x))
    if leave_out is not None:
        rows = np.delete(rows, as_count(leave_out, "leave_out", 0, len(x) - 1, "the last training row"))
        point = x[leave_out] if point is None else point
    if point is None:
        raise InputError("Give a point to explain, or a training row to leave out.")
    query = as_matrix(point, "point").reshape(1, -1)
    if query.size != x.shape[1]:
        raise InputError(f"point must hold one value per feature ({x.shape[1]}), but it holds {query.size}.")
    distances, slack = Space(ruler, x, query).measure(np.array([0]), rows[None])
    ranked, distances, slack = ties.rank(rows[None], distances, slack, k)
    weighting = weigh(distances.T[:k], slack.T[:k]) if by_distance(weights) else None
    shares = np.ones(k) if weighting is None else weighting.values[:, 0]
    radius = float(distances[0, k - 1])
    lost = ranked[0, k:][distances[0, k:] == radius]
    near = Neighborhood(ranked[0, :k].copy(), distances[0, :k].copy(), shares / shares.sum(), lost, radius)
    return near, weighting

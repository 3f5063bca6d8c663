"""Why k-NN predicts what it does at one point."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Floats, Ints, Labels, as_count, as_matrix
from ..neighbors.distances import Distances, TrainingPoints
from ..neighbors.search import sort_all_rows
from ..reprs import Result
from . import averages, votes
from .weighting import Weights, by_distance, inverse_distances


@dataclass(frozen=True, repr=False, eq=False)
class Neighborhood(Result):
    """The k neighbours, nearest first, with `weights` that sum to 1.

    `radius` is the k-th distance, and `lost` holds the rows just as far away that lost on row number.
    """

    indices: Ints
    distances: Floats
    weights: Floats
    lost: Ints
    radius: float


@dataclass(frozen=True, repr=False, eq=False)
class Explanation(Neighborhood):
    """`tally` has a count for each of `classes`, or its share of the weight under distance weights.

    `decided_by` is "majority", "y_tie" or "nearest member".
    """

    classes: Labels
    tally: Labels
    winner: Any
    decided_by: str


@dataclass(frozen=True, repr=False, eq=False)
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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    classes, codes = votes.checked_classes(y_train, len(train.x))
    near, weighting = _neighborhood(train, point, k, weights, leave_out)
    y = codes[near.indices, None]
    winner = classes[votes.winners(classes, y, weighting, y_tie)].item()
    if votes.leaders(classes, y, weighting).sum() == 1:
        decided_by = "majority"
    else:
        decided_by = "y_tie" if winner == y_tie else "nearest member"
    tally = votes.tally(classes, y, weighting)[:, 0]
    if weighting is not None:
        tally = tally / tally.sum()
    return Explanation(**vars(near), classes=classes, tally=tally, winner=winner, decided_by=decided_by)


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    y = averages.checked_targets(y_train, len(train.x))
    near, weighting = _neighborhood(train, point, k, weights, leave_out)
    prediction = averages.average(y[near.indices, None], weighting, aggregate)
    return RegressionExplanation(**vars(near), prediction=prediction.item())


def _neighborhood(
    train: TrainingPoints, point: ArrayLike | None, k: int, weights: str, leave_out: int | None
) -> tuple[Neighborhood, Weights | None]:
    """Sort all the rows, so that those that lost a tie are known too."""
    x, rows = train.x, np.arange(len(train.x))
    k = train.checked_k(k, "k", leave_one_out=leave_out is not None)
    if leave_out is not None:
        rows = np.delete(rows, as_count(leave_out, "leave_out", 0, len(x) - 1, "the last training row"))
        point = x[leave_out] if point is None else point
    if point is None:
        raise InputError("Give a point to explain, or a training row to leave out.")
    query = as_matrix(point, "point", columns=train.columns).reshape(1, -1)
    if query.size != x.shape[1]:
        raise InputError(f"point must hold one value per feature ({x.shape[1]}), but it holds {query.size}.")
    ranked, distances, uncertainty = (
        array[0] for array in sort_all_rows(Distances(train, query), np.array([0]), rows, k)
    )
    weighting = (
        inverse_distances(distances[:k, None], uncertainty[:k, None]) if by_distance(weights) else None
    )
    shares = np.ones(k) if weighting is None else weighting.values[:, 0]
    radius = float(distances[k - 1])
    lost = ranked[k:][distances[k:] == radius]
    return Neighborhood(
        ranked[:k].copy(), distances[:k].copy(), shares / shares.sum(), lost, radius
    ), weighting

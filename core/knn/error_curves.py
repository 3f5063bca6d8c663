"""Training, test and leave-one-out error against k, from one search.

The queries are the training rows and then the test rows. Each gets one neighbour more than k_max, so
that dropping a training row from its own neighbours gives leave-one-out.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..curves import Curve
from ..errors import InputError
from ..inputs import Bools, Ints, Labels, as_labels, as_test_rows, as_vector
from ..neighbors.distances import TrainingPoints
from ..neighbors.search import Block, Search, in_query_order
from ..reprs import ShortRepr
from . import every_k
from .averages import checked_targets
from .every_k import Votes
from .votes import checked_classes
from .weighting import by_distance

# The loss at each k, summed over the training rows, the test rows, and the training rows left out in turn.
Sums = tuple[Labels, Labels, Labels]


@dataclass(frozen=True, repr=False)
class SplitVotes(ShortRepr):
    """The votes at every k on the `train` and `test` rows, and under `leave_one_out`."""

    classes: Labels
    training_rows: int
    # Each query's true class. A test label that training never saw is len(classes), so it is always wrong.
    _truth: Ints = field(repr=False)
    # For each block of the search: its queries, their votes, and their votes when left out.
    _blocks: Iterable[tuple[Ints, Votes, Votes]] = field(repr=False)

    def curve(self, y_tie: object = None) -> Curve:
        """Error rates for k = 1..k_max."""
        sums = []
        for queries, *both in self._blocks:
            wrong, wrong_left_out = (votes.codes(y_tie) != self._truth[queries] for votes in both)
            sums.append(_sums(wrong, wrong_left_out, queries < self.training_rows))
        return _mean_losses(sums, self.training_rows, len(self._truth))

    @cached_property
    def train(self) -> Votes:
        return self._joined(slice(self.training_rows))

    @cached_property
    def test(self) -> Votes | None:
        has_test_rows = len(self._truth) > self.training_rows
        return self._joined(slice(self.training_rows, None)) if has_test_rows else None

    @cached_property
    def leave_one_out(self) -> Votes:
        return self._joined(slice(self.training_rows), left_out=True)

    def _joined(self, rows: slice, *, left_out: bool = False) -> Votes:
        order = np.concatenate([queries for queries, _, _ in self._blocks])
        parts = [(without_self if left_out else votes).arrays for _, votes, without_self in self._blocks]
        return Votes(self.classes, *in_query_order(parts, order, rows))


def classification_curve(
    x_train: ArrayLike,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    y_tie: object = None,
    *,
    weights: str = "uniform",
    metric: str = "euclidean",
    scale: ArrayLike | None = None,
    exact_ties: bool = True,
) -> Curve:
    """Error rates for k = 1..k_max. For training error, a row is among its own candidates."""
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    return _split_votes(train, y_train, x_test, y_test, k_max, weights).curve(y_tie)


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
    """The votes behind `classification_curve`, kept so that they can serve any `y_tie`."""
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    votes = _split_votes(train, y_train, x_test, y_test, k_max, weights)
    return replace(votes, _blocks=list(votes._blocks))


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
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    y = checked_targets(y_train, len(train.x))
    search, truth = _search(train, y, x_test, y_test, k_max, weights), y
    if y_test is not None:
        truth = np.append(y, as_vector(y_test, "y_test", rows=len(search.order) - len(y)))
    if (largest := np.abs(truth).max()) > 1e150:
        raise InputError(
            f"Squared errors need targets no larger than 1e+150, but one has size {largest:g}. "
            "Divide the targets by a large number first."
        )

    def sums(near: Block) -> Sums:
        parts, actual = (near.first(k_max), near.without_self()), truth[near.queries]
        squares, left_out = ((every_k.averages(part, aggregate) - actual) ** 2 for part in parts)
        return _sums(squares, left_out, near.queries < len(y))

    return _mean_losses(search.map(sums), len(y), len(truth))


def _split_votes(
    train: TrainingPoints,
    y_train: ArrayLike,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    weights: str,
) -> SplitVotes:
    """Votes whose blocks are searched as they are read and are not kept, so that memory stays small."""
    classes, y = checked_classes(y_train, len(train.x))
    search, truth = _search(train, y, x_test, y_test, k_max, weights), y
    if y_test is not None:
        test_labels = as_labels(y_test, "y_test", rows=len(search.order) - len(y))
        labels, places = np.unique(test_labels, return_inverse=True)
        known = {label: code for code, label in enumerate(classes.tolist())}
        codes = np.array([known.get(label, len(classes)) for label in labels.tolist()], y.dtype)
        truth = np.append(y, codes[places])

    def count(near: Block) -> tuple[Ints, Votes, Votes]:
        votes, left_out = (every_k.count(classes, part) for part in (near.first(k_max), near.without_self()))
        return near.queries, votes, left_out

    return SplitVotes(classes, len(y), truth, search.map(count, len(classes)))


def _search(
    train: TrainingPoints,
    y: Labels,
    x_test: ArrayLike | None,
    y_test: ArrayLike | None,
    k_max: int,
    weights: str,
) -> Search:
    test = as_test_rows(x_test, y_test)
    queries = np.vstack([train.x, train.checked_queries(test[0], "x_test")]) if test else train.x
    k = min(train.checked_k(k_max, "k_max", leave_one_out=False) + 1, len(y))
    return Search(train, queries, k, y, with_distances=by_distance(weights))


def _sums(losses: Labels, left_out: Labels, is_training: Bools) -> Sums:
    """Sum `losses` and the losses when `left_out`, each (k, queries), over the queries."""

    def total(values: Labels, chosen: Bools) -> Labels:
        if values.dtype == bool:  # count eight at a time
            return np.bitwise_count(np.packbits(values & chosen, axis=1)).sum(axis=1, dtype=np.intp)
        return np.einsum("kq,q->k", values, chosen)

    return total(losses, is_training), total(losses, ~is_training), total(left_out, is_training)


def _mean_losses(blocks: Iterable[Sums], training_rows: int, queries: int) -> Curve:
    train, test, left_out = (np.sum(sums, axis=0) for sums in zip(*blocks, strict=True))
    # With one row left out, there are too few for k = the number of training rows.
    left_out = np.append(left_out, np.full(len(train) - len(left_out), np.nan))
    test = test / (queries - training_rows) if queries > training_rows else None
    return Curve(np.arange(1, len(train) + 1), train / training_rows, test, left_out / training_rows, "k")

"""Training, test and leave-one-out error against k, from one search.

The queries are the training rows and then the test rows. Each gets one neighbour more than k_max, so
that dropping a training row from its own neighbours gives leave-one-out.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import chain
from threading import Lock

import numpy as np
from numpy.typing import ArrayLike

from .. import progress
from ..curves import Curve
from ..errors import InputError
from ..inputs import Bools, Floats, Ints, Labels, as_labels, as_test_rows, as_vector, class_code
from ..neighbors.distances import TrainingPoints
from ..neighbors.search import Block, Search
from ..reprs import Result
from . import every_k
from .averages import checked_targets
from .every_k import Votes
from .votes import checked_classes
from .weighting import by_distance

# The loss at each k, summed over the training rows, the test rows, and the training rows left out in turn.
Sums = tuple[Labels, Labels, Labels]


@dataclass(frozen=True, repr=False, eq=False)
class SplitVotes(Result):
    """The errors under every `y_tie`, and how many rows have a level vote at each k.

    `train`, `test` and `leave_one_out` are the votes themselves. They are large, so each is searched for
    only when it is first read.
    """

    classes: Labels
    tied_train: Ints
    tied_test: Ints
    _curves: list[Curve] = field(repr=False)  # with each class as y_tie, and then with none
    _vote: Callable[[Floats | None], Votes] = field(repr=False, compare=False)
    _x_train: Floats = field(repr=False)
    _x_test: Floats | None = field(repr=False)

    def curve(self, y_tie: object = None) -> Curve:
        """Error rates for k = 1..k_max."""
        return self._curves[-1 if y_tie is None else class_code(self.classes, y_tie, "y_tie")]

    @cached_property
    def train(self) -> Votes:
        return self._vote(self._x_train)

    @cached_property
    def test(self) -> Votes | None:
        return None if self._x_test is None else self._vote(self._x_test)

    @cached_property
    def leave_one_out(self) -> Votes:
        return self._vote(None)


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
    classes, y = checked_classes(y_train, len(train.x))
    search = _search(train, y, x_test, y_test, k_max, weights)
    truth = _true_classes(classes, y, y_test, len(search.order))

    def sums(near: Block) -> Sums:
        return _errors(near, _votes(classes, near, k_max), y_tie, truth, len(y))

    return _mean_losses(search.map(sums, len(classes)), len(y), len(truth))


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
    """`classification_curve` for every `y_tie`, from one search."""
    train = TrainingPoints(x_train, metric, scale, exact_ties)
    classes, y = checked_classes(y_train, len(train.x))
    search = _search(train, y, x_test, y_test, k_max, weights)
    truth = _true_classes(classes, y, y_test, len(search.order))
    y_ties, lock = [*classes.tolist(), None], Lock()
    tied = np.zeros((2, k_max), np.intp)
    wrong = [(np.zeros(k_max), np.zeros(k_max), np.zeros(search.k - 1)) for _ in y_ties]

    def add(near: Block) -> None:
        both, is_training = _votes(classes, near, k_max), near.queries < len(y)
        counts = [_total(both[0].tied, is_training), _total(both[0].tied, ~is_training)]
        for y_tie in y_ties:
            progress.report(1.0)
            counts += _errors(near, both, y_tie, truth, len(y))
        with lock:
            for total, count in zip(chain(tied, *wrong), counts, strict=True):
                total += count

    search.map(add, len(classes))
    curves = [_mean_losses([sums], len(y), len(truth)) for sums in wrong]
    train.x = train.x.copy()  # the caller may change their own before the votes are read
    test = None if x_test is None else train.checked_queries(x_test, "x_test").copy()
    vote = partial(_vote, train, classes, y, k_max, weights)
    return SplitVotes(classes, tied[0], tied[1], curves, vote, train.x, test)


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


def _true_classes(classes: Labels, y: Ints, y_test: ArrayLike | None, queries: int) -> Ints:
    """Each query's class. A test label that training never saw is len(classes), so it is always wrong."""
    if y_test is None:
        return y
    labels, places = np.unique(as_labels(y_test, "y_test", rows=queries - len(y)), return_inverse=True)
    known = {label: code for code, label in enumerate(classes.tolist())}
    codes = np.array([known.get(label, len(classes)) for label in labels.tolist()], y.dtype)
    return np.append(y, codes[places])


def _votes(classes: Labels, near: Block, k_max: int) -> tuple[Votes, Votes]:
    """The votes of a block's queries, and their votes when left out."""
    return every_k.count(classes, near.first(k_max)), every_k.count(classes, near.without_self())


def _errors(near: Block, both: tuple[Votes, Votes], y_tie: object, truth: Ints, training_rows: int) -> Sums:
    wrong, wrong_left_out = (votes.codes(y_tie) != truth[near.queries] for votes in both)
    return _sums(wrong, wrong_left_out, near.queries < training_rows)


def _vote(
    train: TrainingPoints, classes: Labels, y: Ints, k_max: int, weights: str, x_query: Floats | None
) -> Votes:
    k = k_max if x_query is not None else min(k_max, len(y) - 1)
    return every_k.votes(classes, Search(train, x_query, k, y, with_distances=by_distance(weights)))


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
    return _total(losses, is_training), _total(losses, ~is_training), _total(left_out, is_training)


def _total(values: Labels, chosen: Bools) -> Labels:
    if values.dtype == bool:  # count eight at a time
        return np.bitwise_count(np.packbits(values & chosen, axis=1)).sum(axis=1, dtype=np.intp)
    return np.einsum("kq,q->k", values, chosen)


def _mean_losses(blocks: Iterable[Sums], training_rows: int, queries: int) -> Curve:
    train, test, left_out = (np.sum(sums, axis=0) for sums in zip(*blocks, strict=True))
    # With one row left out, there are too few for k = the number of training rows.
    left_out = np.append(left_out, np.full(len(train) - len(left_out), np.nan))
    test = test / (queries - training_rows) if queries > training_rows else None
    return Curve(np.arange(1, len(train) + 1), train / training_rows, test, left_out / training_rows, "k")

"""The vote among k neighbours. `y` is (k, queries): each neighbour's index into `classes`, nearest first."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Bools, Ints, Labels, as_labels, class_code, encode_classes
from .weighting import Weights


def tally(classes: Labels, y: Ints, weights: Weights | None) -> Labels:
    """The votes for each class, (classes, queries)."""
    queries = y.shape[1]
    cells = np.multiply(y, queries, dtype=np.intp)
    cells += np.arange(queries)
    values = None if weights is None else weights.values.ravel()
    return np.bincount(cells.ravel(), values, len(classes) * queries).reshape(-1, queries)


def leaders(classes: Labels, y: Ints, weights: Weights | None) -> Bools:
    """Which classes have the most votes, (classes, queries)."""
    votes = tally(classes, y, weights)
    most = votes.max(axis=0)
    return votes >= (most if weights is None else most * (1 - weights.tolerance[-1]))


def winners(classes: Labels, y: Ints, weights: Weights | None, y_tie: object) -> Ints:
    """`y_tie` where it is among the leaders; elsewhere the leader with the nearest member."""
    leads = leaders(classes, y, weights)
    winner, level = leads.argmax(axis=0), np.flatnonzero(leads.sum(axis=0) > 1)
    votes_for_a_leader = leads[y[:, level], level]
    winner[level] = y[votes_for_a_leader.argmax(axis=0), level]
    if y_tie is not None:
        preferred = class_code(classes, y_tie, "y_tie")
        winner[leads[preferred]] = preferred
    return winner


def checked_classes(y_train: ArrayLike, rows: int) -> tuple[Labels, Ints]:
    """The sorted classes, and each training row's index into them, in the smallest type that will do."""
    classes, codes = encode_classes(as_labels(y_train, "y_train", rows=rows), "y_train")
    return classes, codes.astype(np.min_scalar_type(len(classes)))

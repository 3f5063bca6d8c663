"""How few and how many rows k-NN can get wrong, if rows equally far away are taken in any order.

An unstable sort, and scikit-learn's trees, order them in ways that depend on the version and the processor.
So their errors cannot be reproduced, but they lie between these two.
"""

import numpy as np
from numpy.typing import ArrayLike

from .. import neighbors
from ..inputs import Floats, Ints, Labels

# How far past the largest k a tie is followed.
FURTHER_NEIGHBORS = 30
MOST_COUNTS = 10_000_000


class TieOrders:
    """For each query, k and class: the fewest and the most votes. `x_query=None` is leave-one-out."""

    def __init__(
        self,
        x: Floats,
        y: Labels,
        x_query: ArrayLike | None,
        y_query: Labels,
        ks: Ints,
        scale: ArrayLike | None,
    ) -> None:
        self.classes, codes = np.unique(y, return_inverse=True)
        self.is_own = y_query[:, None, None] == self.classes
        count = min(int(ks.max()) + FURTHER_NEIGHBORS, len(x) - (x_query is None))
        near = neighbors.nearest(x, x_query, count, scale=scale)
        # The rows that tie for the k-th place are those from `start` up to `end`.
        places, is_new = np.arange(count), np.diff(near.distances, axis=1, prepend=-1) > 0
        start = np.maximum.accumulate(np.where(is_new, places, 0), axis=1)[:, ks - 1, None]
        ends = np.where(np.roll(is_new, -1, axis=1), places + 1, count)
        end = np.minimum.accumulate(ends[:, ::-1], axis=1)[:, ::-1][:, ks - 1, None]
        votes = np.zeros((len(y_query), count + 1, len(self.classes)), np.int32)
        np.cumsum(codes[near.indices][:, :, None] == np.arange(len(self.classes)), axis=1, out=votes[:, 1:])
        certain = np.take_along_axis(votes, start, axis=1)
        tied, left = np.take_along_axis(votes, end, axis=1) - certain, ks[:, None] - start
        self.fewest = certain + np.maximum(0, left - (end - start - tied))
        self.most = certain + np.minimum(left, tied)

    def error_range(self, y_tie: object) -> tuple[Floats, Floats]:
        """The least and the greatest error rate at each k. With more than two classes, bounds on them."""
        casting_vote = np.array([0.5 * (label == y_tie) for label in self.classes.tolist()])

        def lead(own: Ints, others: Ints) -> Floats:
            rival = np.where(self.is_own, -1, others + casting_vote).max(axis=2)
            return np.where(self.is_own, own + casting_vote, -1).max(axis=2) - rival

        return (lead(self.most, self.fewest) < 0).mean(axis=0), (lead(self.fewest, self.most) <= 0).mean(
            axis=0
        )

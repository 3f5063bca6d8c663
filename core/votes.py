"""Counting the neighbours' votes for every k at once, and the vote-tie rule."""

from dataclasses import dataclass

import numpy as np

from .curves import Curve
from .inputs import Bools, Floats, Ints, Labels, as_count, class_code
from .weighting import Weights, running

TALLY_CELLS = 4_000_000


@dataclass(frozen=True)
class Votes:
    """The vote at every k. Arrays are (k_max, queries), and codes index `classes`.

    `leader` is the leading class with the nearest member, and `tied` says whether it shares the lead.
    With over two classes, `joiner` is the class that drew level on the k-th vote, or else the leader.
    """

    classes: Labels
    leader: Ints
    tied: Bools
    joiner: Ints

    def codes(self, y_tie: object = None) -> Ints:
        """The winners. A level vote goes to `y_tie` if it is among the leaders, else to `leader`."""
        if y_tie is None:
            return self.leader
        favourite = self.leader.dtype.type(class_code(self.classes, y_tie, "y_tie"))
        leads = self.tied
        if len(self.classes) > 2:
            leads = (self.leader == favourite) | (self.joiner == favourite)
            for k in range(1, len(leads)):  # A leader stays one for as long as the vote stays level.
                leads[k] |= leads[k - 1] & self.tied[k]
        return self.leader + leads * (favourite - self.leader)

    def labels(self, k: int, y_tie: object = None) -> Labels:
        k = as_count(k, "k", 1, len(self.leader), "the largest k that was counted")
        return self.classes[self.codes(y_tie)[k - 1]]


@dataclass(frozen=True)
class SplitVotes:
    """Votes on a split, and the true codes; a test label unseen in training has the code `len(classes)`."""

    train: Votes
    test: Votes | None
    leave_one_out: Votes
    train_codes: Ints
    test_codes: Ints | None

    def curve(self, y_tie: object = None) -> Curve:
        """Error rates for k = 1..k_max."""

        def rates(votes: Votes, truth: Ints) -> Floats:
            return count_true(votes.codes(y_tie) != truth) / len(truth)

        test = None if self.test is None or self.test_codes is None else rates(self.test, self.test_codes)
        return k_curve(rates(self.train, self.train_codes), test, rates(self.leave_one_out, self.train_codes))


def k_curve(train: Floats, test: Floats | None, leave_one_out: Floats) -> Curve:
    """Errors from k = 1. Leave-one-out has no value when k is the number of training rows."""
    undefined = np.full(len(train) - len(leave_one_out), np.nan)
    return Curve(np.arange(1, len(train) + 1), train, test, np.append(leave_one_out, undefined))


def count_true(flags: Bools) -> Ints:
    """`flags.sum(axis=1)`, eight at a time."""
    return np.bitwise_count(np.packbits(flags, axis=1)).sum(axis=1, dtype=np.intp)


def count(classes: Labels, ballots: Ints, weights: Weights | None) -> Votes:
    """Count `ballots` (k, queries), the class codes of each query's neighbours, nearest first."""
    if len(classes) == 2:
        return _count_two(classes, ballots, weights)
    votes = Votes(classes, np.empty_like(ballots), np.empty(ballots.shape, bool), np.empty_like(ballots))
    step = max(TALLY_CELLS // len(classes), 1)
    for start in range(0, ballots.shape[1], step):
        _count_many(votes, ballots, weights, slice(start, start + step))
    return votes


def _count_two(classes: Labels, ballots: Ints, weights: Weights | None) -> Votes:
    signs = 2 * ballots.astype(np.min_scalar_type(-len(ballots) - 1)) - 1
    if weights is None:
        margin = running(np.add, signs)
        tied = margin == 0
    else:
        margin = running(np.add, signs * weights.values)
        tied = np.abs(margin) <= weights.tolerance * running(np.add, weights.values) / 2
    leader = ((margin > 0) & ~tied) | (tied & ballots[0].astype(bool))
    return Votes(classes, leader.view(np.uint8), tied, ballots)


def _count_many(votes: Votes, ballots: Ints, weights: Weights | None, part: slice) -> None:
    """Add one neighbour at a time: only its class can catch up with the lead, or take it."""
    ballots = ballots[:, part]
    k_max, queries = ballots.shape
    cells = ballots + np.arange(queries) * len(votes.classes)
    small = np.min_scalar_type(k_max)
    tally = np.zeros(queries * len(votes.classes), small if weights is None else np.float64)
    nearest_member = np.empty(len(tally), small)
    for k in reversed(range(k_max)):
        nearest_member[cells[k]] = k
    member = nearest_member.take(cells)

    best, tied = np.zeros(queries, tally.dtype), np.zeros(queries, bool)
    leader, leader_member = ballots[:1].ravel(), np.zeros(queries, small)
    for k in range(k_max):
        total = tally.take(cells[k]) + (1 if weights is None else weights.values[k, part])
        tally[cells[k]] = total
        doubt = 0 if weights is None else best * weights.tolerance[k, part]
        ahead = total > best + doubt
        level = ~ahead & (total >= best - doubt) & (ballots[k] != leader)
        takes_over = ahead | (level & (member[k] < leader_member))
        leader = leader + takes_over * (ballots[k] - leader)
        leader_member = leader_member + takes_over * (member[k] - leader_member)
        best, tied = np.maximum(best, total), (tied & ~ahead) | level
        votes.leader[k, part], votes.tied[k, part] = leader, tied
        votes.joiner[k, part] = leader + level * (ballots[k] - leader)

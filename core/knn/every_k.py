"""The results of `votes.py` and `averages.py` for every k at once, by adding one neighbour at a time."""

from dataclasses import dataclass

import numpy as np

from ..inputs import Bools, Floats, Ints, Labels, as_count, check_choice, class_code
from ..neighbors.search import Block, Search
from ..reprs import Result
from .averages import AGGREGATES, means, middle, weighted_half
from .weighting import Weights, running, weigh


@dataclass(frozen=True, repr=False, eq=False)
class Votes(Result):
    """The vote at every k. Arrays are (k_max, queries), and a class is an index into `classes`.

    `leader` is the leading class with the nearest member, and `tied` says whether it shares the lead.
    With over two classes, `drew_level` is the class that joined the lead at that k, or else the leader.
    """

    classes: Labels
    leader: Ints
    tied: Bools
    drew_level: Ints

    @property
    def arrays(self) -> tuple[Ints, Bools, Ints]:
        return self.leader, self.tied, self.drew_level

    def codes(self, y_tie: object = None) -> Ints:
        """The winners, as indices into `classes`: `y_tie` where it is among the leaders, else `leader`."""
        if y_tie is None:
            return self.leader
        preferred = self.leader.dtype.type(class_code(self.classes, y_tie, "y_tie"))
        leads = self.tied
        if len(self.classes) > 2:
            leads = (self.leader == preferred) | (self.drew_level == preferred)
            for k in range(1, len(leads)):  # A leader stays one for as long as the vote stays level.
                leads[k] |= leads[k - 1] & self.tied[k]
        return _choose(leads, preferred, self.leader)

    def labels(self, k: int, y_tie: object = None) -> Labels:
        """The winning label for each query at one k."""
        k = as_count(k, "k", 1, len(self.leader), "the largest k that was counted")
        return self.classes[self.codes(y_tie)[k - 1]]


def votes(classes: Labels, search: Search) -> Votes:
    """The votes of all the queries of a search."""
    return Votes(classes, *search.collect(lambda near: count(classes, near).arrays, len(classes)))


def count(classes: Labels, near: Block) -> Votes:
    """The vote among the nearest 1, 2, ..., k neighbours of each query."""
    return (_count_two if len(classes) == 2 else _count_many)(classes, near.y, weigh(near))


def averages(near: Block, aggregate: str) -> Floats:
    """The mean or median of the nearest 1, 2, ..., k targets of each query, (k, queries)."""
    check_choice(aggregate, "aggregate", AGGREGATES)
    return (means if aggregate == "mean" else _medians)(near.y, weigh(near))


def _count_two(classes: Labels, y: Ints, weights: Weights | None) -> Votes:
    """Count the classes as -1 and +1: the sign of the running sum is the winner."""
    signs = 2 * y.astype(np.min_scalar_type(-len(y) - 1)) - 1
    if weights is None:
        margin = running(np.add, signs)
        tied = margin == 0
    else:
        margin = running(np.add, signs * weights.values)
        tied = np.abs(margin) <= weights.tolerance * running(np.add, weights.values) / 2
    leader = ((margin > 0) & ~tied) | (tied & y[0].astype(bool))
    return Votes(classes, leader.view(np.uint8), tied, y)


def _count_many(classes: Labels, y: Ints, weights: Weights | None) -> Votes:
    """Only the class of the newest neighbour can catch up with the lead, or take it."""
    k_max, queries = y.shape
    result = Votes(classes, np.empty_like(y), np.empty(y.shape, bool), np.empty_like(y))
    cells = y + np.arange(queries) * len(classes)
    small = np.min_scalar_type(k_max)
    tally = np.zeros(queries * len(classes), small if weights is None else np.float64)
    first_place = np.empty(len(tally), small)  # of each class among each query's neighbours
    for k in reversed(range(k_max)):
        first_place[cells[k]] = k
    nearest_member = first_place.take(cells)

    most, tied = np.zeros(queries, tally.dtype), np.zeros(queries, bool)
    leader, leaders_nearest = y[0], np.zeros(queries, small)
    for k in range(k_max):
        total = tally.take(cells[k]) + (1 if weights is None else weights.values[k])
        tally[cells[k]] = total
        tolerance = 0 if weights is None else most * weights.tolerance[k]
        ahead = total > most + tolerance
        level = ~ahead & (total >= most - tolerance) & (y[k] != leader)
        takes_over = ahead | (level & (nearest_member[k] < leaders_nearest))
        leader = _choose(takes_over, y[k], leader)
        leaders_nearest = _choose(takes_over, nearest_member[k], leaders_nearest)
        most, tied = np.maximum(most, total), (tied & ~ahead) | level
        result.leader[k], result.tied[k], result.drew_level[k] = leader, tied, _choose(level, y[k], leader)
    return result


def _medians(y: Floats, weights: Weights | None) -> Floats:
    """Sort all the targets once. Each new neighbour adds its weight from its place in that order onwards."""
    order = np.ascontiguousarray(y.T).argsort(axis=1).T
    ascending = np.take_along_axis(y, order, axis=0)
    positions = np.arange(len(y), dtype=np.min_scalar_type(len(y)))[:, None]
    place = np.empty(y.shape, positions.dtype)
    np.put_along_axis(place, order, positions, axis=0)
    cumulative = np.zeros(y.shape, positions.dtype if weights is None else np.float64)
    medians = np.empty(y.shape)
    for k in range(len(y)):
        if weights is None:
            cumulative += (positions >= place[k]).view(np.uint8)
            medians[k] = middle(ascending, cumulative, (k // 2, (k + 1) // 2))
        else:
            cumulative += (positions >= place[k]) * weights.values[k]
            medians[k] = middle(ascending, cumulative, weighted_half(cumulative[-1], weights.tolerance[k]))
    return medians


def _choose(condition: Bools, yes: Ints | np.integer, no: Ints) -> Ints:
    """`np.where` for unsigned integers, several times faster."""
    return no + condition * (yes - no)

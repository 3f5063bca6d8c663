"""The same neighbours as `search.sort_all_rows`, without measuring most rows.

1. A k-d tree proposes candidates, and a radius within which it has left no row out.
2. Candidates whose distances are close enough to tie are measured exactly and ordered by the tie rule.
3. Where the k-th neighbour's tie may reach that radius, the query tries again with more candidates.
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ... import progress
from ...duplicates import distinct_rows
from ...inputs import Bools, Floats, Ints
from ..distances import MAX_DISTANCE, Distances
from ..ties import ROW_BITS, Ranking, rank
from .coordinates import CLIP_AT, RoughCoordinates
from .tree import Candidates, KdTree

MOST_FEATURES_IN_FLOAT64 = 6
FOUND_AT_ONCE = 1_000_000
MEASURED_AT_ONCE = 200_000


class FastSearch:
    """Finds the k nearest rows of queries. It is fastest on queries that are consecutive in `order`."""

    def __init__(self, exact: Distances, k: int, *, with_distances: bool) -> None:
        self.exact, self.k, self.with_distances = exact, k, with_distances
        progress.report(0.0)
        # Only the first k copies of a point can ever be neighbours.
        self.rows, copies = _first_copies(exact.train.T, k)
        self.count = k + math.ceil(copies)
        progress.report(0.0)
        self.rough = RoughCoordinates(exact, self.rows)

        many = len(self.rough.train) > MOST_FEATURES_IN_FLOAT64
        self.first_tree = KdTree(self.rough.train, exact.power, np.float32) if many else self.precise_tree
        self.order = self.first_tree.leaves(self.rough.query).argsort(kind="stable")

    @cached_property
    def precise_tree(self) -> KdTree:
        """The tree in float64, which also serves the queries that must try again."""
        return KdTree(self.rough.train, self.exact.power)

    def find(self, queries: Ints) -> Ranking:
        """The neighbours of `queries`. Distances and uncertainty are empty unless `with_distances`."""
        first, inverse = distinct_rows(self.exact.query.take(queries, axis=1).T)
        rows, distances, uncertainty = result = self._find_distinct(queries[first])
        return (
            result
            if len(first) == len(queries)
            else (rows[inverse], distances[inverse], uncertainty[inverse])
        )

    def _find_distinct(self, queries: Ints) -> Ranking:
        shape = len(queries), self.k if self.with_distances else 0
        result = np.empty((len(queries), self.k), np.intp), np.empty(shape), np.empty(shape)

        def unsure(pending: Ints, tree: KdTree, count: int) -> Ints:
            left = []
            for places in _batches(pending, FOUND_AT_ONCE // count):
                found = self._candidates(tree, queries[places], count)
                left.append(places[~self._keep_nearest(queries[places], found, count, result, places)])
            return np.concatenate(left)

        pending, count = unsure(np.arange(len(queries)), self.first_tree, self.count), 2 * self.count
        # Few queries try again, so the first try stands for all the progress.
        report = progress.listener()
        with progress.listening(lambda fraction: report(1.0)):
            while len(pending):
                pending, count = unsure(pending, self.precise_tree, count), 4 * count
        return result

    def _candidates(self, tree: KdTree, queries: Ints, count: int) -> Candidates:
        total = len(self.rows)
        if count >= total:
            rows = np.tile(np.arange(total), (len(queries), 1))
            return Candidates(rows, np.full(len(rows), np.inf), np.zeros(len(rows)))
        return tree.find(self.rough.query.take(queries, axis=1), count)

    def _keep_nearest(
        self, queries: Ints, found: Candidates, count: int, result: Ranking, places: Ints
    ) -> Bools:
        """Write the nearest of `found` into `result` at `places`, and say where they are surely right."""
        pairs = MEASURED_AT_ONCE // (len(self.exact.train) + 4)
        sure = self._free_of_ties(queries, found)
        if sure.any():
            rows = self._row_numbers(found.rows[:, : self.k])
            result[0][places] = rows
            if self.with_distances:
                for at in _batches(np.flatnonzero(sure), pairs // self.k):
                    result[1][places[at]], result[2][places[at]] = self.exact.measure(queries[at], rows[at])

        close = np.flatnonzero(~sure & (found.radius > 0))
        widths = (found.rows[close] >= 0).sum(axis=1)
        # Queries with similar numbers of candidates go together, so that little is padding.
        for some in _batches(widths.argsort(), pairs // found.rows.shape[1]):
            at, width = close[some], max(widths[some[-1]], self.k)
            ranked, sure[at] = self._rank(queries[at], found.rows[at, :width], found.radius[at], count)
            for field, values in zip(result, ranked, strict=True):
                field[places[at]] = values[:, : field.shape[1]]
        return sure

    def _free_of_ties(self, queries: Ints, found: Candidates) -> Bools:
        """Where the rough distances are so far apart that the tree's order stands."""
        error = 4 * (self.rough.error[queries] + self.rough.relative * found.radius)
        unclipped = error < 1e-20 * CLIP_AT
        return (found.least_gap > error) & unclipped

    def _rank(self, queries: Ints, found: Ints, radius: Floats, count: int) -> tuple[Ranking, Bools]:
        """The candidates in order, and where no other row can belong among the first k."""
        rough, last = self.rough, self.k - 1
        # A huge tie goes to its earliest rows, so trying those is cheaper than finding all of it.
        early = count if 4 * self.count <= count < len(self.rows) else 0
        if early:
            earliest = np.tile(np.arange(early), (len(found), 1))
            found = np.hstack([np.where(found < early, -1, found), earliest])
        rows = self._row_numbers(np.maximum(found, 0))
        distances, uncertainty = self.exact.measure(queries, rows)
        distances[found < 0] = MAX_DISTANCE
        rows, distances, uncertainty = rank(rows, distances, uncertainty, self.k)
        with np.errstate(over="ignore"):
            nearest_unseen = (radius * (1 - rough.relative) - 2 * rough.error[queries]) * rough.size
        sure = nearest_unseen > distances[:, last] + uncertainty[:, last]
        if early:
            lowest = distances[:, last] * (1 - 4 * rough.relative) - 4 * uncertainty[:, last]
            sure |= (nearest_unseen >= lowest) & (rows[:, last] < self.rows[early])
        return (rows, distances, uncertainty), sure

    def _row_numbers(self, found: Ints) -> Ints:
        return found if len(self.rows) == self.exact.train.shape[1] else self.rows.take(found)


def _first_copies(x: Floats, limit: int) -> tuple[Ints, float]:
    """The first `limit` copies of every row, in order, and how many copies the average one of them has."""
    first, inverse = distinct_rows(x)
    rows = np.arange(len(x))
    if len(first) == len(x):
        return rows, 1.0
    copies = np.bincount(inverse)
    grouped = np.sort((inverse << ROW_BITS) | rows) & (2**ROW_BITS - 1)
    copy_number = rows - (copies.cumsum() - copies).repeat(copies)
    kept = np.minimum(copies, limit)
    return np.sort(grouped[copy_number < limit]), float(np.average(kept, weights=kept))


def _batches(items: Ints, size: int) -> Iterator[Ints]:
    size = max(size, 1)
    return (items[start : start + size] for start in range(0, len(items), size))

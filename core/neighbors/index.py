"""From candidates to neighbours: order them by the tie rule, and look wider until that order is sure."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.spatial import cKDTree

from ..duplicates import distinct_rows, row_hashes
from ..inputs import Bools, Floats, Ints
from . import costs, ties
from .finders import ROUGHNESS, Candidates, Exhaustive, Finder, Line, Tiles, Tree
from .scan import Scan
from .sketch import EDGE, Sketch
from .space import FARTHEST, Space

Ranked = tuple[Ints, Floats, Floats]  # rows, distances and slack, each (queries, places)
FOUND_AT_ONCE = 800_000
MEASURED_AT_ONCE = 200_000


class Index:
    """Gives the k nearest training rows of `space`'s queries. It is fastest on a stretch of `order`."""

    def __init__(self, space: Space, k: int) -> None:
        self.space, self.k = space, k
        # Only the first k copies of a point can ever be neighbours.
        self.rows, copies = _first_copies(space.train.T, k)
        self.count = k + math.ceil(copies)
        self.sketch = Sketch(space, self.rows)

        train, query = self.sketch.train, self.sketch.query
        features, rows = train.shape
        by_tree = costs.tree_seconds(rows, features, k)
        by_scan = costs.scan_seconds(rows, features, k, space.power)
        self.seconds_per_query = min(by_tree, by_scan)
        self.finder: Finder
        if features == 1:
            self.finder, self.order = Line(train), query[0].argsort()
        elif features > 3 and by_scan < by_tree:
            self.finder, self.order = Scan(train, space.power, self.count), row_hashes(query.T).argsort()
        else:
            tree = Tree(train, space.power)
            self.thorough = tree
            self.finder = Tiles(train, tree, query.shape[1]) if features <= 3 else tree
            self.order = cKDTree(query.T, leafsize=64, balanced_tree=False, compact_nodes=False).indices

    @cached_property
    def thorough(self) -> Finder:
        """The finder for queries that the first one leaves unsure."""
        train = self.sketch.train
        return (Tree if len(train) <= 15 else Exhaustive)(train, self.space.power)

    def neighbors(self, queries: Ints, *, measured: bool) -> Ranked:
        """The neighbours of `queries`. Distances and slack have no columns unless `measured`."""
        shape = len(queries), self.k * measured
        result = np.empty((len(queries), self.k), np.intp), np.empty(shape), np.empty(shape)
        pending, finder, count = np.arange(len(queries)), self.finder, self.count
        while True:
            unsure = []
            for places in _batches(pending, FOUND_AT_ONCE // count):
                found = self._find(finder, queries[places], count)
                sure = self._settle(queries[places], found, count, result, places)
                unsure.append(places[~sure])
            pending = np.concatenate(unsure)
            if not len(pending):
                return result
            # Most ties at the k-th place are small, but a scan gives up only on large ones.
            count *= 2 if count == self.count and not isinstance(finder, Scan) else 4
            finder = self.thorough

    def _find(self, finder: Finder, queries: Ints, count: int) -> Candidates:
        total = len(self.rows)
        if count >= total:
            rows = np.tile(np.arange(total), (len(queries), 1))
            return Candidates(rows, np.full(len(rows), np.inf), np.zeros(len(rows)))
        return finder.find(self.sketch.query.take(queries, axis=1), count)

    def _settle(self, queries: Ints, found: Candidates, count: int, result: Ranked, places: Ints) -> Bools:
        """Write the best of `found` into `result` at `places`, and say where it is sure."""
        pairs = MEASURED_AT_ONCE // (len(self.space.train) + 4)
        sure = self._free_of_ties(queries, found)
        if sure.any():
            rows = self._row_numbers(found.rows[:, : self.k])
            result[0][places] = rows
            if result[1].size:
                for at in _batches(np.flatnonzero(sure), pairs // self.k):
                    result[1][places[at]], result[2][places[at]] = self.space.measure(queries[at], rows[at])

        close = np.flatnonzero(~sure & (found.horizon > 0))
        widths = (found.rows[close] >= 0).sum(axis=1)
        for some in _batches(widths.argsort(), pairs // found.rows.shape[1]):  # like with like, to pad little
            at, width = close[some], max(widths[some[-1]], self.k)
            ranked, sure[at] = self._rank(queries[at], found.rows[at, :width], found.horizon[at], count)
            for field, values in zip(result, ranked, strict=True):
                field[places[at]] = values[:, : field.shape[1]]
        return sure

    def _free_of_ties(self, queries: Ints, found: Candidates) -> Bools:
        """Where the sketched distances are so far apart that the finder's order stands."""
        doubt = 4 * self.sketch.error[queries] + 2 * ROUGHNESS * found.horizon
        unclipped = doubt < 1e-20 * EDGE
        return (found.clearance > doubt) & unclipped

    def _rank(self, queries: Ints, found: Ints, horizon: Floats, count: int) -> tuple[Ranked, Bools]:
        """The candidates in order, and where no other row can belong among the first k."""
        sketch, last = self.sketch, self.k - 1
        # A huge tie goes to its earliest rows, so trying those is cheaper than finding all of it.
        early = count if 4 * self.count <= count < len(self.rows) else 0
        if early:
            earliest = np.tile(np.arange(early), (len(found), 1))
            found = np.hstack([np.where(found < early, -1, found), earliest])
        rows = self._row_numbers(np.maximum(found, 0))
        distances, slack = self.space.measure(queries, rows)
        distances[found < 0] = FARTHEST
        rows, distances, slack = ties.rank(rows, distances, slack, self.k)
        with np.errstate(over="ignore"):
            unseen = (horizon * (1 - sketch.relative) - 2 * sketch.error[queries]) * sketch.size
        sure = unseen > distances[:, last] + slack[:, last]
        if early:
            none_nearer = unseen >= distances[:, last] * (1 - 4 * sketch.relative) - 4 * slack[:, last]
            sure |= none_nearer & (rows[:, last] < self.rows[early])
        return (rows, distances, slack), sure

    def _row_numbers(self, found: Ints) -> Ints:
        return found if len(self.rows) == self.space.train.shape[1] else self.rows.take(found)


def _first_copies(x: Floats, limit: int) -> tuple[Ints, float]:
    """The first `limit` copies of every row, in order, and how many copies the average one of them has."""
    _, inverse = distinct_rows(x)
    rows, copies = np.arange(len(x)), np.bincount(inverse)
    kept = np.minimum(copies, limit)
    if copies.max() > limit:
        grouped = np.sort(inverse * len(x) + rows) % len(x)
        copy_number = rows - (copies.cumsum() - copies).repeat(copies)
        rows = np.sort(grouped[copy_number < limit])
    return rows, float(kept @ kept / kept.sum())


def _batches(items: Ints, size: int) -> Iterator[Ints]:
    size = max(size, 1)
    return (items[start : start + size] for start in range(0, len(items), size))

"""One search, in blocks of queries: find candidates, order them, and look wider until that order is sure."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import cKDTree

from .. import progress
from ..errors import InputError
from ..inputs import Bools, Floats, Ints, as_count, as_matrix
from . import costs, duplicates, ties
from .finders import Candidates, Finder, Line, Tiles, Tree
from .scan import Scan
from .sketch import EDGE, Sketch
from .space import FARTHEST, Ruler, Space

Result = TypeVar("Result")
BLOCK_NEIGHBORS = 200_000
MEASURED_AT_ONCE = 200_000
WORKERS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class Block:
    """Neighbours of some `queries`. The other fields are (k, queries), nearest first.

    `distances` and their `slack` have no rows unless the search was asked to measure.
    """

    queries: Ints
    indices: Ints
    distances: Floats
    slack: Floats

    def first(self, k: int) -> "Block":
        return Block(self.queries, self.indices[:k], self.distances[:k], self.slack[:k])

    def without_self(self) -> "Block":
        """Leave-one-out: drop each query's own row, or the last if earlier copies crowded it out."""
        late = np.flatnonzero(self.indices[0] != self.queries)
        passed = np.logical_or.accumulate(self.indices[:-1, late] == self.queries[late], axis=0)

        def dropped(field: NDArray[Any]) -> NDArray[Any]:
            rest = field[1:].copy(order="K")
            if len(rest):
                rest[:, late] = np.where(passed, field[1:, late], field[:-1, late])
            return rest

        return Block(self.queries, dropped(self.indices), dropped(self.distances), dropped(self.slack))


def checked_k(k: int, rows: int, *, leave_one_out: bool, name: str = "k") -> int:
    if not leave_one_out:
        return as_count(k, name, 1, rows, "the number of training rows")
    if rows < 2:
        raise InputError("Leave-one-out needs at least 2 training rows, but there is 1.")
    return as_count(k, name, 1, rows - 1, "the training rows less the one left out")


class Search:
    """The k nearest training rows of every query; with `x_query=None`, of every training row but itself."""

    def __init__(self, ruler: Ruler, x_train: Floats, x_query: Floats | None, k: int) -> None:
        self.leave_one_out = x_query is None
        self.k = k + self.leave_one_out
        self.space = Space(ruler, x_train, x_train if x_query is None else x_query)
        # Only the first k copies of a point can ever be neighbours.
        self.rows, copies = duplicates.first_copies(self.space.train, self.k)
        self.first_count = self.k + round(copies)
        self.sketch = Sketch(self.space, self.rows)
        self.finder, self.order = self._plan()

    @classmethod
    def checked(
        cls, ruler: Ruler, x_train: Floats, x_query: ArrayLike | None, k: int, name: str = "k"
    ) -> "Search":
        queries = None if x_query is None else as_matrix(x_query, "x_query", features=x_train.shape[1])
        return cls(
            ruler, x_train, queries, checked_k(k, len(x_train), leave_one_out=queries is None, name=name)
        )

    def map(self, job: Callable[[Block], Result], *, measured: bool) -> Iterator[Result]:
        """`job`'s result for each block of nearby queries. Blocks run on all cores."""
        size = max(BLOCK_NEIGHBORS // (self.k + 10), 1)
        blocks = np.array_split(self.order, -(-len(self.order) // size))
        if len(blocks) == 1:
            yield job(self._block(blocks[0], measured))
            return
        pool = ThreadPoolExecutor(WORKERS)
        try:
            for done, result in enumerate(pool.map(lambda block: job(self._block(block, measured)), blocks)):
                progress.report((done + 1) / len(blocks))
                yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def collect(
        self, job: Callable[[Block], Sequence[NDArray[Any]]], *, measured: bool
    ) -> list[NDArray[Any]]:
        """`job`'s arrays, each (anything, queries of the block), joined in the order of the queries."""
        parts = list(zip(*self.map(job, measured=measured), strict=True))
        place = np.empty_like(self.order)
        place[self.order] = np.arange(len(place))
        return [np.hstack(parts.pop(0)).take(place, axis=1) for _ in range(len(parts))]

    @cached_property
    def tree(self) -> Tree:
        return Tree(self.sketch.train, self.sketch.power)

    def _plan(self) -> tuple[Finder, Ints]:
        """The finder to try first, and the order of queries that suits it."""
        train, query, power, count = self.sketch.train, self.sketch.query, self.sketch.power, self.first_count
        features, rows = train.shape
        if features == 1:
            return Line(train), query[0].argsort()
        if features > 3 and costs.scan_seconds(rows, features, count, power) < costs.tree_seconds(
            rows, features, count
        ):
            return Scan(train, power, count), np.arange(query.shape[1])
        nearby = cKDTree(query.T, leafsize=64, balanced_tree=False, compact_nodes=False).indices
        return (Tiles(train, self.tree) if features <= 3 else self.tree), nearby

    def _block(self, queries: Ints, measured: bool) -> Block:
        if (copies := duplicates.distinct(self.space.query.take(queries, axis=1))) is None:
            fields = self._neighbors(queries, measured)
        else:
            originals, place = copies
            fields = [field.take(place, axis=0) for field in self._neighbors(queries[originals], measured)]
        block = Block(queries, *(field.T for field in fields))
        return block.without_self() if self.leave_one_out else block

    def _neighbors(self, queries: Ints, measured: bool) -> list[NDArray[Any]]:
        """Indices, distances and slack, each (queries, k)."""
        fields: list[NDArray[Any]] = [np.empty((len(queries), self.k), np.intp)]
        fields += [np.empty((len(queries), self.k * measured)) for _ in range(2)]
        pending, finder, count = np.arange(len(queries)), self.finder, self.first_count
        while True:
            unsure = []
            step = max(4 * BLOCK_NEIGHBORS // count, 1)
            for start in range(0, len(pending), step):
                part = pending[start : start + step]
                found = self._find(finder, queries[part], count)
                unsure.append(self._settle(queries, part, found, count, fields))
            pending = np.concatenate(unsure)
            if not len(pending):
                return fields
            if finder is self.tree:
                count *= 3
            finder = self.tree

    def _find(self, finder: Finder, queries: Ints, count: int) -> Candidates:
        total = len(self.rows)
        if count >= total:
            return Candidates(np.tile(np.arange(total), (len(queries), 1)), np.full(len(queries), np.inf))
        return finder.find(self.sketch.query.take(queries, axis=1), count)

    def _settle(
        self, queries: Ints, part: Ints, found: Candidates, count: int, fields: list[NDArray[Any]]
    ) -> Ints:
        """Write the neighbours of `queries[part]` into `fields`; return the part that needs a wider look."""
        measured = fields[1].size > 0
        clear = self._clear(queries[part], found)
        if clear.any():
            rows = self.rows.take(found.rows[clear, : self.k])
            fields[0][part[clear]] = rows
            if measured:
                fields[1][part[clear]], fields[2][part[clear]] = self.space.measure(
                    queries[part[clear]], rows
                )
        sure = clear.copy()
        close = np.flatnonzero(~clear)
        step = max(MEASURED_AT_ONCE // (found.rows.shape[1] * len(self.space.train)), 1)
        for start in range(0, len(close), step):
            some = close[start : start + step]
            ranked, sure[some] = self._rank(queries[part[some]], found.rows[some], found.horizon[some], count)
            for field, values in zip(fields, ranked, strict=True):
                field[part[some]] = values[:, : field.shape[1]]
        return part[~sure]

    def _clear(self, queries: Ints, found: Candidates) -> Bools:
        """Where the sketched distances are so far apart that there is no tie to judge."""
        if found.distances is None:
            return np.zeros(len(queries), bool)
        distances = found.distances[:, : self.k + 1]
        last = distances[:, -1]
        doubt = 4 * self.sketch.error[queries] + 1e-8 * last
        apart = (np.diff(distances, axis=1) > doubt[:, None]).all(axis=1)
        return apart & (found.horizon - distances[:, -2] > doubt) & (doubt < 1e-20 * EDGE)

    def _rank(
        self, queries: Ints, found: Ints, horizon: Floats, count: int
    ) -> tuple[tuple[Ints, Floats, Floats], Bools]:
        """The candidates in order, and where no other row can belong among the first k."""
        sketch, last = self.sketch, self.k - 1
        # A huge tie goes to its earliest rows, so trying those is cheaper than finding all of it.
        early = count if 4 * self.first_count < count < len(self.rows) else 0
        if early:
            found = np.hstack(
                [np.where(found < early, -1, found), np.tile(np.arange(early), (len(found), 1))]
            )
        rows = self.rows.take(found)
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

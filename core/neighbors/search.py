"""One search, handed to its user in blocks of queries so that memory stays small and all cores work."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import progress
from ..duplicates import distinct_rows
from ..errors import InputError
from ..inputs import Floats, Ints, as_count, as_matrix
from .index import Index
from .space import Ruler, Space

Result = TypeVar("Result")
Array = NDArray[Any]
BLOCK_NEIGHBORS = 500_000
BLOCK_SECONDS = 0.05
WORKERS = min(os.cpu_count() or 1, 8)

# glibc keeps freed memory only up to twice the largest array it has seen freed. Without this, each small
# search would spend a third of its time getting its scratch arrays back from the system.
np.empty(2**20)


@dataclass(frozen=True)
class Block:
    """The neighbours of some `queries`: their `values`, `distances` and `slack`, (k, queries), nearest first.

    The last two have no rows unless the search was asked to measure. `own_place` is where the training
    row with the query's own number stands among the neighbours, or k if it is not there.
    """

    queries: Ints
    own_place: Ints
    values: Array
    distances: Floats
    slack: Floats

    def first(self, k: int) -> "Block":
        return Block(self.queries, self.own_place, self.values[:k], self.distances[:k], self.slack[:k])

    def without_self(self) -> "Block":
        """Leave-one-out: drop each query's own row, or the last if earlier copies crowded it out."""
        before = np.arange(len(self.values) - 1)[:, None] < self.own_place
        fields = (self.values, self.distances, self.slack)
        dropped = (np.where(before, field[:-1], field[1:]) if len(field) else field for field in fields)
        return Block(self.queries, self.own_place, *dropped)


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
        space = Space(ruler, x_train, x_train if x_query is None else x_query)
        self.index = Index(space, k + self.leave_one_out)
        self.queries = len(self.index.order)

    @classmethod
    def checked(cls, ruler: Ruler, x: Floats, x_query: ArrayLike | None, k: int, name: str = "k") -> "Search":
        queries = None if x_query is None else as_matrix(x_query, "x_query", features=x.shape[1])
        return cls(ruler, x, queries, checked_k(k, len(x), leave_one_out=queries is None, name=name))

    def map(self, job: Callable[[Block], Result], values: Array, *, measured: bool) -> Iterator[Result]:
        """`job`'s result for each block, given one of `values` per training row."""
        index = self.index
        share = max((index.k + 10) / BLOCK_NEIGHBORS, index.seconds_per_query / BLOCK_SECONDS)
        if self.queries * share <= 1:
            yield job(self._block(index.order, values, measured))
            return
        count = min(math.ceil(self.queries * share / WORKERS) * WORKERS, self.queries)
        blocks = np.array_split(index.order, count)
        pool = ThreadPoolExecutor(WORKERS)
        try:
            results = pool.map(lambda queries: job(self._block(queries, values, measured)), blocks)
            for done, result in enumerate(results, start=1):
                progress.report(done / count)
                yield result
        finally:
            pool.shutdown(cancel_futures=True)

    def collect(
        self, job: Callable[[Block], Sequence[Array]], values: Array, *, measured: bool
    ) -> list[Array]:
        """`job`'s arrays, each (anything, queries of the block), joined in the order of the queries."""
        parts = list(zip(*self.map(job, values, measured=measured), strict=True))
        place = np.empty(self.queries, np.intp)
        place[self.index.order] = np.arange(self.queries)
        # Popping frees each array's blocks as soon as they are joined.
        return [np.hstack(parts.pop(0)).take(place, axis=1) for _ in range(len(parts))]

    def _block(self, queries: Ints, values: Array, measured: bool) -> Block:
        first, inverse = distinct_rows(self.index.space.query.take(queries, axis=1).T)
        rows, distances, slack = self.index.neighbors(queries[first], measured=measured)
        if len(first) < len(queries):
            rows, distances, slack = rows[inverse], distances[inverse], slack[inverse]
        own_place = (rows == queries[:, None]).argmax(axis=1)
        own_place[rows[np.arange(len(rows)), own_place] != queries] = self.index.k
        by_place = (np.ascontiguousarray(field.T) for field in (values.take(rows), distances, slack))
        block = Block(queries, own_place, *by_place)
        return block.without_self() if self.leave_one_out else block

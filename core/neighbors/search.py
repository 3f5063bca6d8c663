"""The search for neighbours. Queries go in blocks, so that memory stays small and all cores work."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .. import parallel
from ..inputs import Floats, Ints, Labels
from . import ties
from .distances import Distances, TrainingPoints

Result = TypeVar("Result")
# Up to this many pairs of a query and a row, sorting is also the quickest way.
MOST_PAIRS_TO_SORT = 4_000
# From this many on, it pays to share even one block's queries among the cores.
LEAST_PAIRS_TO_SHARE = 4_000_000
BLOCK_NEIGHBORS = 500_000
BLOCK_CELLS = 2_000_000

# glibc keeps freed memory only up to twice the largest array it has seen freed. Without this, each small
# search would spend a third of its time getting its scratch arrays back from the system.
np.empty(2**20)


def sort_all_rows(distances: Distances, queries: Ints, rows: Ints, k: int) -> ties.Ranking:
    """The plain search: measure from each query to all `rows`, and order them by the tie rule."""
    every_row = np.tile(rows, (len(queries), 1))
    return ties.rank(every_row, *distances.measure(queries, every_row), k)


@dataclass(frozen=True)
class Block:
    """The neighbours of some `queries`: their `y`, `distances` and those distances' `uncertainty`.

    Each is (k, queries), nearest first; the last two are empty unless the search was `with_distances`.
    `own_place` is where the training row with the query's number stands, or k if it is no neighbour.
    """

    queries: Ints
    own_place: Ints
    y: Labels
    distances: Floats
    uncertainty: Floats

    def first(self, k: int) -> "Block":
        return Block(self.queries, self.own_place, self.y[:k], self.distances[:k], self.uncertainty[:k])

    def without_self(self) -> "Block":
        """Leave-one-out: drop each query's own row, or the last neighbour if its own is not among them."""
        before = np.arange(len(self.y) - 1)[:, None] < self.own_place
        fields = (self.y, self.distances, self.uncertainty)
        dropped = (np.where(before, field[:-1], field[1:]) if len(field) else field for field in fields)
        return Block(self.queries, self.own_place, *dropped)


class Search:
    """Looks up `y` at the k nearest rows of each query. `x_query=None` is leave-one-out."""

    def __init__(
        self,
        train: TrainingPoints,
        x_query: ArrayLike | None,
        k: int,
        y: Labels,
        *,
        with_distances: bool,
        k_name: str = "k",
    ) -> None:
        self.y, self.with_distances, self.leave_one_out = y, with_distances, x_query is None
        query = train.x if x_query is None else train.checked_queries(x_query, "x_query")
        self.k = train.checked_k(k, k_name, leave_one_out=self.leave_one_out) + self.leave_one_out
        distances = Distances(train, query)
        self.find: Callable[[Ints], ties.Ranking]
        if len(query) * len(train.x) <= MOST_PAIRS_TO_SORT:
            self.find = partial(sort_all_rows, distances, rows=np.arange(len(train.x)), k=self.k)
            self.order = np.arange(len(query))
        else:
            from .fast import FastSearch  # Numba is slow to import

            fast = FastSearch(distances, self.k, with_distances=with_distances)
            self.find, self.order = fast.find, fast.order

    def map(self, job: Callable[[Block], Result], cells_per_query: int = 0) -> list[Result]:
        """`job`'s result for each block. Blocks are smaller if it needs many array `cells_per_query`."""
        queries = len(self.order)
        count = math.ceil(queries * max((self.k + 10) / BLOCK_NEIGHBORS, cells_per_query / BLOCK_CELLS))
        if queries * len(self.y) >= LEAST_PAIRS_TO_SHARE:
            count += -count % parallel.CORES
        blocks = np.array_split(self.order, min(count, queries))
        return parallel.map(lambda block: job(self._block(block)), blocks)

    def collect(self, job: Callable[[Block], Sequence[Labels]], cells_per_query: int = 0) -> list[Labels]:
        """`job`'s arrays for all the queries. The last axis of each runs over the queries."""
        place = np.empty(len(self.order), np.intp)
        place[self.order] = np.arange(len(place))
        arrays = list(zip(*self.map(job, cells_per_query), strict=True))
        # Popping frees each array's blocks as soon as they are joined.
        return [np.hstack(arrays.pop(0)).take(place, axis=-1) for _ in range(len(arrays))]

    def _block(self, queries: Ints) -> Block:
        rows, distances, uncertainty = self.find(queries)
        rows, kept = rows[:, : self.k], self.k if self.with_distances else 0
        own_place = (rows == queries[:, None]).argmax(axis=1)
        own_place[rows[np.arange(len(rows)), own_place] != queries] = self.k
        fields = self.y.take(rows), distances[:, :kept], uncertainty[:, :kept]
        block = Block(queries, own_place, *(np.ascontiguousarray(field.T) for field in fields))
        return block.without_self() if self.leave_one_out else block

"""Ways to find candidates in a sketch, by geometry. None of them decides a tie. Points are columns."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import cKDTree

from ..inputs import Floats, Ints
from .space import EPS, norm

TILE = 24  # the most queries that share one look-up in the tree
CACHED_PAIRS = 60_000


@dataclass(frozen=True)
class Candidates:
    """`rows` (queries, candidates), padded with -1; no row left out is nearer than `horizon` (queries).

    Where `distances` are given, they and the rows are in ascending order, right to about nine digits.
    """

    rows: Ints
    horizon: Floats
    distances: Floats | None = None


class Finder(Protocol):
    def find(self, queries: Floats, count: int) -> Candidates:
        """About the `count` nearest rows of each query; `count` is less than the number of rows."""


class Tree:
    """A k-d tree: right for any data, and quick with few features."""

    def __init__(self, train: Floats, power: float) -> None:
        self.tree = cKDTree(train.T, leafsize=32, balanced_tree=False)
        self.power = power

    def find(self, queries: Floats, count: int) -> Candidates:
        # Without `eps` the tree would visit every one of a mass of equally distant rows.
        distances, rows = self.tree.query(queries.T, count, p=self.power, eps=2 * EPS)
        return Candidates(rows, distances[:, -1], distances)


class Line:
    """One feature: the nearest rows are a window of the sorted values."""

    def __init__(self, train: Floats) -> None:
        self.order = train[0].argsort()
        self.values = train[0, self.order]
        self.fenced = np.concatenate([[-np.inf], self.values, [np.inf]])

    def find(self, queries: Floats, count: int) -> Candidates:
        query, values = queries[0], self.values
        low, high = values.searchsorted([query.min(), query.max()])
        low = max(low - count, 0)
        near = values[low : high + count]
        start = low + ((near[:-count] + near[count:]) / 2).searchsorted(query)
        distances = sliding_window_view(values, count)[start]
        distances -= query[:, None]
        places, distances = _smallest(np.abs(distances, out=distances), count)
        horizon = np.minimum(query - self.fenced[start], self.fenced[start + count + 1] - query)
        return Candidates(self.order.take(places + start[:, None]), horizon, distances)


class Tiles:
    """Nearby queries share one look-up in the tree, made from the centre of their tile.

    A row beyond distance R of the centre is beyond R - |query - centre| of the query, in any metric.
    """

    def __init__(self, train: Floats, tree: Tree) -> None:
        self.train, self.tree, self.power = train, tree, tree.power

    def find(self, queries: Floats, count: int) -> Candidates:
        if queries.shape[1] < 8 * TILE:
            return self.tree.find(queries, count)
        members = _tiles(queries)
        points = queries.take(members, axis=1)
        centres = (points.min(axis=2) + points.max(axis=2)) / 2
        off_centre = norm(np.abs(points - centres[:, :, None]), self.power, squares_fit=True)
        width = self._width(centres, off_centre.max(axis=1), count)
        if width is None:
            return self.tree.find(queries, count)

        shared = self.tree.find(centres, width)
        rows, distances = np.empty((queries.shape[1], count), np.intp), np.empty((queries.shape[1], count))
        step = max(CACHED_PAIRS // (members.shape[1] * width), 1)
        for start in range(0, len(members), step):
            part = slice(start, start + step)
            near = shared.rows[part]
            places, distances[members[part]] = self._nearest(points[:, part], near, count)
            rows[members[part]] = near.take(places + np.arange(0, near.size, width)[:, None, None])
        horizon = np.empty(len(rows))
        horizon[members] = shared.horizon[:, None] * (1 - 1e-9) - off_centre
        return Candidates(rows, np.minimum(horizon, distances[:, -1]), distances)

    def _width(self, centres: Floats, radii: Floats, count: int) -> int | None:
        """How many rows serve most tiles, by a trial on a few; None if sharing would not pay."""
        trial = slice(None, None, max(len(radii) // 10, 1))
        most = min(4 * count + 120, self.train.shape[1])
        distances, _ = self.tree.tree.query(centres[:, trial].T, most, p=self.power)
        needed = np.sort((distances <= (distances[:, count - 1] + radii[trial])[:, None]).sum(axis=1))
        if needed[len(needed) // 2] == most:
            return None
        return min(int(needed[-len(needed) // 4]) + 8, most)

    def _nearest(self, points: Floats, near: Ints, count: int) -> tuple[Ints, Floats]:
        """Among each tile's `near` rows, the places and distances of each of its points' nearest."""
        gaps = self.train.take(near, axis=1)[:, :, None, :] - points[:, :, :, None]
        if self.power != 2:
            return _smallest(norm(np.abs(gaps, out=gaps), self.power), count)
        places, squares = _smallest(np.einsum("i...,i...->...", gaps, gaps), count)
        return places, np.sqrt(squares)


def _tiles(points: Floats) -> Ints:
    """Point numbers (tiles, at most TILE), by halving each group across its widest side. A few repeat."""
    total = points.shape[1]
    halvings = ((total - 1) // TILE).bit_length()
    slots = -(-total >> halvings) << halvings
    members = (np.arange(slots) * total // slots)[None]
    for _ in range(halvings):
        groups, size = members.shape
        grouped = points.take(members, axis=1)
        widest = np.ptp(grouped, axis=2).argmax(axis=0)
        order = grouped[widest, np.arange(groups)].argpartition(size // 2, axis=1)
        members = members.take(order + np.arange(0, slots, size)[:, None]).reshape(2 * groups, -1)
    return members


def _smallest(values: Floats, count: int) -> tuple[Ints, Floats]:
    """Places and values, rounded down, of the `count` least along the last axis. Overwrites `values`.

    Each place is written over its value's last bits, since sorting is several times faster than argsort.
    """
    mask = (1 << values.shape[-1].bit_length()) - 1
    keys = values.view(np.int64)
    keys &= ~mask
    keys |= np.arange(values.shape[-1])
    keys.sort()
    places = keys[..., :count] & mask
    return places, (keys[..., :count] - places).view(np.float64)

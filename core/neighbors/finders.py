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
ROUGHNESS = 5e-7


@dataclass(frozen=True)
class Candidates:
    """`rows` (queries, candidates), padded with -1; no row left out is nearer than `horizon` (queries).

    Where `distances` are given, they and the rows are in ascending order, right to within
    `ROUGHNESS` times the largest.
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
        places, distances = _smallest(distances, count)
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
        points -= centres[:, :, None]
        off_centre = norm(np.abs(points), self.power, squares_fit=True)
        width = self._width(centres, off_centre.max(axis=1), count)
        if width is None:
            return self.tree.find(queries, count)

        shared = self.tree.find(centres, width)
        near = self.train.take(shared.rows, axis=1) - centres[:, :, None]
        rows, distances = np.empty((queries.shape[1], count), np.intp), np.empty((queries.shape[1], count))
        step = max(CACHED_PAIRS // (members.shape[1] * width), 1)
        for start in range(0, len(members), step):
            part = slice(start, start + step)
            places, distances[members[part]] = self._nearest(points[:, part], near[:, part], count)
            places += np.arange(len(places))[:, None, None] * width
            rows[members[part]] = shared.rows[part].take(places)
        last = distances[members, -1]
        horizon = np.empty(len(rows))
        horizon[members] = np.minimum(shared.horizon[:, None] - off_centre, last) * (1 - ROUGHNESS)
        horizon[members[off_centre > 5 * last]] = 0  # measured from so far off, distances are too rough
        return Candidates(rows, horizon, distances)

    def _width(self, centres: Floats, radii: Floats, count: int) -> int | None:
        """How many rows serve most tiles, by a trial on a few; None if sharing would not pay."""
        trial = slice(3, None, len(radii) // 8 | 1)  # an odd stride, or all would be corner tiles
        most = min(3 * count + 96, self.train.shape[1])
        distances, _ = self.tree.tree.query(centres[:, trial].T, most, p=self.power)
        needed = np.median((distances <= (distances[:, count - 1] + radii[trial])[:, None]).sum(axis=1))
        return None if needed == most < self.train.shape[1] else min(int(1.1 * needed) + 12, most)

    def _nearest(self, points: Floats, near: Floats, count: int) -> tuple[Ints, Floats]:
        """Places and distances of each point's nearest among its tile's rows; both are (features, tiles, _)."""
        if self.power != 2:
            gaps = near[:, :, None, :] - points[:, :, :, None]
            return _smallest(norm(np.abs(gaps, out=gaps), self.power), count)
        # |x - q|^2 is the product of (q, 1, |q|^2) and (-2 x, |x|^2, 1).
        left = np.stack([*points, np.ones(points.shape[1:]), (points**2).sum(axis=0)], axis=2)
        right = np.stack([*(-2 * near), (near**2).sum(axis=0), np.ones(near.shape[1:])], axis=1)
        places, squares = _smallest(left @ right, count)
        return places, np.sqrt(squares, out=squares)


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
    """Places and sizes, rounded down, of the `count` least in size along the last axis. Overwrites `values`.

    Each place is written over its value's last bits, since sorting is several times faster than argsort.
    """
    mask = (1 << values.shape[-1].bit_length()) - 1
    keys = values.view(np.int64)
    keys &= (2**63 - 1) - mask
    keys |= np.arange(values.shape[-1])
    keys.sort()
    places = keys[..., :count] & mask
    return places, (keys[..., :count] - places).view(np.float64)

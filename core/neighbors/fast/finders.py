"""Ways to find candidates for neighbours by geometry. None of them decides a tie. Points are columns."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.spatial import cKDTree
from scipy.spatial.distance import cdist

from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..distances import norm

CACHED_PAIRS = 200_000
FINDER_ERROR = 5e-7  # the most that a finder's own distances are off by, as a share of the radius


@dataclass(frozen=True)
class Candidates:
    """`rows` (queries, candidates), padded with -1; no row left out is nearer than `radius` (queries).

    Where `least_gap` is positive, the rows are in order and their distances at least that far apart.
    """

    rows: Ints
    radius: Floats
    least_gap: Floats


class Finder(Protocol):
    def find(self, queries: Floats, count: int) -> Candidates:
        """About the `count` nearest rows of each query; `count` is less than the number of rows."""


class KdTree:
    """A k-d tree: right for any data, and quick with few features."""

    def __init__(self, train: Floats, power: float) -> None:
        self.tree = cKDTree(train.T, leafsize=32, balanced_tree=False)
        self.power = power

    def query(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        # Without `eps` the tree would visit every one of a mass of equally distant rows.
        return self.tree.query(queries.T, count, p=self.power, eps=2 * EPSILON)

    def find(self, queries: Floats, count: int) -> Candidates:
        distances, rows = self.query(queries, count)
        return Candidates(rows, distances[:, -1], _smallest_gaps(distances))


class AllDistances:
    """Every distance in float64: right for any data, and quicker than a tree with many features."""

    def __init__(self, train: Floats, power: float) -> None:
        self.train, self.power = np.ascontiguousarray(train.T), power

    def find(self, queries: Floats, count: int) -> Candidates:
        total = queries.shape[1]
        rows, radius = np.empty((total, count), np.intp), np.empty(total)
        step = max(2 * CACHED_PAIRS // len(self.train), 1)
        for start in range(0, total, step):
            part = slice(start, start + step)
            distances = cdist(queries.T[part].copy(), self.train, "minkowski", p=self.power)
            rows[part] = distances.argpartition(count - 1, axis=1)[:, :count]
            radius[part] = distances[np.arange(len(distances)), rows[part, -1]]
        return Candidates(rows, radius, np.zeros(total))


class SortedValues:
    """One feature: the nearest rows are a window of the sorted values."""

    def __init__(self, train: Floats) -> None:
        self.order = train[0].argsort()
        self.values = train[0, self.order]

    def find(self, queries: Floats, count: int) -> Candidates:
        query, values = queries[0], self.values
        low, high = values.searchsorted([query.min(), query.max()])
        low = max(low - count, 0)
        near = values[low : high + count]
        start = low + ((near[:-count] + near[count:]) / 2).searchsorted(query)
        distances = sliding_window_view(values, count)[start]
        distances -= query[:, None]
        places, distances = _smallest(distances, count)
        places += start[:, None]
        # Rounding in the midpoints may have put the window one row out.
        outside = np.minimum(
            np.where(start > 0, query - values[start - 1], np.inf),
            np.where(start + count < len(values), values.take(start + count, mode="clip") - query, np.inf),
        )
        radius = np.minimum(distances[:, -1], outside)
        return Candidates(
            self.order.take(places), radius, _smallest_gaps(distances) - (distances[:, -1] - radius)
        )


class TiledKdTree:
    """Queries are grouped into small tiles, and each tile makes one look-up in the tree, from its centre.

    A row beyond distance R of the centre is beyond R - |query - centre| of the query, in any metric.
    """

    def __init__(self, train: Floats, tree: KdTree, queries: int) -> None:
        self.train, self.tree, self.power = train, tree, tree.power
        # The more queries there are to a row, the more of them have the same neighbours.
        self.tile_size = int(np.clip(28 * np.sqrt(queries / train.shape[1]), 14, 64))

    def find(self, queries: Floats, count: int) -> Candidates:
        total = queries.shape[1]
        if total < 8 * self.tile_size:
            return self.tree.find(queries, count)
        members = _tiles(queries, self.tile_size)
        points = queries.take(members, axis=1)
        centres = (points.min(axis=2) + points.max(axis=2)) / 2
        points -= centres[:, :, None]
        off_centre = norm(np.abs(points), self.power, squares_fit=True)
        width = self._width(centres, off_centre.max(axis=1), count)
        if width is None:
            return self.tree.find(queries, count)

        radii, shared = self.tree.query(centres, width)
        rows, radius, least_gap = np.empty((total, count), np.intp), np.empty(total), np.empty(total)
        step = max(CACHED_PAIRS // (members.shape[1] * width), 1)
        for start in range(0, len(members), step):
            part = slice(start, start + step)
            near = self.train.take(shared[part], axis=1) - centres[:, part, None]
            places, distances = self._nearest(points[:, part], near, count)
            places += np.arange(len(places))[:, None, None] * width
            at = members[part]
            rows[at], radius[at] = shared[part].take(places), distances[:, :, -1]
            least_gap[at] = _smallest_gaps(distances)

        # A query looks up alone if it needs rows beyond its tile's, or is too far off centre for accuracy.
        needed = radius[members]
        alone = members[(needed + off_centre > radii[:, -1:]) | (off_centre > 5 * needed)]
        own = self.tree.find(queries[:, alone], count)
        radius *= 1 - FINDER_ERROR
        rows[alone], radius[alone], least_gap[alone] = own.rows, own.radius, own.least_gap
        return Candidates(rows, radius, least_gap)

    def _width(self, centres: Floats, radii: Floats, count: int) -> int | None:
        """How many rows serve most tiles, by a trial on a few; None if sharing would not pay."""
        trial = slice(1, None, len(radii) // 6 | 1)  # an odd stride, or all would be corner tiles
        most = min(3 * count + 96, self.train.shape[1])
        distances, _ = self.tree.query(centres[:, trial], most)
        needed = np.median((distances <= (distances[:, count - 1] + radii[trial])[:, None]).sum(axis=1))
        return None if needed == most < self.train.shape[1] else min(int(1.1 * needed) + 12, most)

    def _nearest(self, points: Floats, near: Floats, count: int) -> tuple[Ints, Floats]:
        """Places and distances of each point's nearest among the rows `near` its tile."""
        if self.power != 2:
            gaps = near[:, :, None, :] - points[:, :, :, None]
            return _smallest(norm(np.abs(gaps, out=gaps), self.power), count)
        # |x - q|^2 is the product of (-2 q, 1, |q|^2) and (x, |x|^2, 1).
        features, tiles, members = points.shape
        left, right = np.ones((features + 2, tiles, members)), np.ones((features + 2, *near.shape[1:]))
        left[:-2], right[:-2] = -2 * points, near
        np.einsum("i...,i...->...", points, points, out=left[-1])
        np.einsum("i...,i...->...", near, near, out=right[-2])
        places, squares = _smallest(left.transpose(1, 2, 0) @ right.swapaxes(0, 1), count)
        return places, np.sqrt(squares, out=squares)


def _tiles(points: Floats, most: int) -> Ints:
    """Point numbers (tiles, at most `most`), by halving each group across its widest side. A few repeat."""
    total = points.shape[1]
    halvings = ((total - 1) // most).bit_length()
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
    least = np.ascontiguousarray(keys[..., :count])
    places = least & mask
    least -= places
    return places, least.view(np.float64)


def _smallest_gaps(ascending: Floats) -> Floats:
    """`np.diff(ascending).min(axis=-1)`, in long strides rather than one short row at a time."""
    count, flat = ascending.shape[-1], ascending.ravel()
    gaps = np.empty_like(flat)
    np.subtract(flat[1:], flat[:-1], out=gaps[:-1])
    gaps[count - 1 :: count] = np.inf
    return np.minimum.reduceat(gaps, np.arange(0, len(gaps), count)).reshape(ascending.shape[:-1])

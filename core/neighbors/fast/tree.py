"""A k-d tree that proposes candidates for neighbours. It decides no tie. Points are columns."""

from dataclasses import dataclass

import numpy as np

from ... import progress
from ...compiled import aligned
from ...inputs import Floats, Ints
from ..distances import norm
from . import walk
from .walk import LANES

EPSILON_32 = float(np.finfo(np.float32).eps)
CLIP_32 = 1e15  # Clipping here keeps squares finite, and only ever shortens a distance.
UNDERFLOW_32 = 1e-18


@dataclass(frozen=True)
class Candidates:
    """`rows` (queries, candidates), padded with -1; no row left out is nearer than `radius` (queries).

    Where `least_gap` is positive, the rows asked for are in order, and at least that far apart.
    """

    rows: Ints
    radius: Floats
    least_gap: Floats


class KdTree:
    """Halves the rows across their widest feature, again and again, down to leaves of `LANES` rows.

    With many features a query visits nearly every leaf, and a `dtype` of float32 halves the time. The
    rows that it finds are then ordered in float64, and the radius allows for the rounding.
    """

    def __init__(self, train: Floats, power: float, dtype: type[np.floating] = np.float64) -> None:
        self.power, self.dtype = 0 if power == np.inf else int(power), dtype
        self.row_mask = 2 ** train.shape[1].bit_length() - 1
        self.by_row = np.ascontiguousarray(train.T) if dtype == np.float32 else None
        self.nodes = _build(self._converted(train))

    def leaves(self, queries: Floats) -> Ints:
        """The leaf in which each query lies."""
        node, columns = np.ones(queries.shape[1], np.intp), np.arange(queries.shape[1])
        while node[0] < len(self.nodes.feature):
            progress.report(0.0)
            values = queries.take(self.nodes.feature.take(node) * len(node) + columns)
            node = 2 * node + (values > self.nodes.value.take(node))
        return node.astype(np.min_scalar_type(len(self.nodes.low)))

    def find(self, queries: Floats, count: int) -> Candidates:
        """At least the `count` nearest rows of each query. It is quickest in the order of `leaves`."""
        keys, limits = self._search(self._converted(queries), count)
        radius = np.sqrt(limits) if self.power == 2 else limits
        if self.by_row is not None:
            walk.score_again(keys, self.by_row, np.ascontiguousarray(queries.T), self.power, self.row_mask)
            length = norm(np.abs(queries), self.power or np.inf, squares_fit=True)
            radius = radius * (1 - EPSILON_32 * (len(queries) / 2 + 2)) - EPSILON_32 * length - UNDERFLOW_32
        # With each row's number in the last bits of its score, a sort does the work of a slower argsort.
        keys.sort()
        scores = keys.view(np.float64)
        lost = 2 * (self.row_mask + 1) * np.spacing(scores[:, count - 1])
        gap, last = _least_gaps(scores, count) - lost, scores[:, count - 1] + lost
        if self.power == 2:
            last = np.sqrt(last)
            gap /= 2 * last
        if self.by_row is not None:
            gap = np.minimum(gap, radius - last)
        keys &= self.row_mask
        keys[:, count:][keys[:, count:] == self.row_mask] = -1
        return Candidates(keys, radius, gap)

    def _search(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        """Each query's keys and limit, as `walk.search` gives them."""
        features, total = queries.shape
        filled = queries.take(np.arange(total + -total % LANES), axis=1, mode="clip")
        tiles = np.ascontiguousarray(filled.reshape(features, -1, LANES).swapaxes(0, 1))
        width = count + count // 5 + 2
        unused = np.float64(1e308).view(np.int64) | self.row_mask
        keys = np.full((len(tiles), LANES, width), unused)
        limits = np.full((len(tiles), LANES), np.inf, self.dtype)
        limits.ravel()[total:] = 0  # so the queries that fill the last tile visit nothing
        room = LANES, width + width // 2 + LANES
        kept = walk.Nearest(
            np.empty(room, np.int64), np.empty(room, np.int32), *np.empty((2, LANES), np.intp)
        )
        done = 0
        while done < len(tiles):
            progress.report(done / len(tiles))
            done += walk.search(
                self.nodes, tiles[done:], self.power, count, kept, keys[done:], limits[done:], self.row_mask
            )
        return keys.reshape(-1, width)[:total], limits.ravel()[:total].astype(np.float64)

    def _converted(self, points: Floats) -> Floats:
        return points if self.dtype == np.float64 else points.clip(-CLIP_32, CLIP_32).astype(np.float32)


def _build(train: Floats) -> walk.Nodes:
    """Rows at infinity fill the tree up to a power of two. They end in leaves that no query visits."""
    features, total = train.shape
    used = -(-total // LANES)
    leaves = 1 << (used - 1).bit_length()
    train = np.hstack([train, np.full((features, 1), np.inf, train.dtype)])
    rows = np.minimum(np.arange(leaves * LANES), total)
    feature, value = np.zeros(leaves, np.intp), np.zeros(leaves, train.dtype)
    for level in range(leaves.bit_length() - 1):
        progress.report(0.0)
        first, size = 2**level, len(rows) >> level
        groups = rows.reshape(first, size)[: -(-total // size)]
        sample = train.take(groups[:, :: size // 16].T % total, axis=1)
        widest = np.ptp(sample, axis=1).argmax(axis=0)
        values = train.take(groups + widest[:, None] * (total + 1))
        order = values.argpartition(size // 2, axis=1) + np.arange(0, groups.size, size)[:, None]
        nodes = slice(first, first + len(groups))
        feature[nodes], value[nodes] = widest, values.take(order[:, size // 2])
        groups[:] = groups.take(order)

    rows = rows.reshape(leaves, LANES)[:used]
    points = train.take(rows, axis=1)
    low = np.full((2 * leaves, features), np.inf, train.dtype)
    high = -low
    low[leaves : leaves + used] = points.min(axis=2).T
    high[leaves : leaves + used] = np.where(rows < total, points, -np.inf).max(axis=2).T
    for level in reversed(range(leaves.bit_length() - 1)):
        first = 2**level
        for corner, outer in (low, np.minimum), (high, np.maximum):
            corner[first : 2 * first] = outer(
                corner[2 * first : 4 * first : 2], corner[2 * first + 1 : 4 * first : 2]
            )
    by_leaf = aligned((used, features, LANES), train.dtype)
    by_leaf[:] = points.swapaxes(0, 1)
    return walk.Nodes(low, high, feature, value, rows, by_leaf.reshape(-1, LANES))


def _least_gaps(ascending: Floats, count: int) -> Floats:
    """`np.diff(ascending[:, :count]).min(axis=1)`, in long strides rather than one short row at a time."""
    starts = np.arange(0, ascending.size, ascending.shape[1])
    ends = np.column_stack([starts, starts + count - 1]).ravel()
    return np.minimum.reduceat(np.diff(ascending.ravel()), ends)[::2]

"""Candidates among many features: score every row in float32, and keep all that rounding leaves in doubt."""

import numpy as np
from numpy.typing import NDArray

from ..inputs import Floats, Ints
from .finders import Candidates

Singles = NDArray[np.float32]
EPS32 = float(np.finfo(np.float32).eps)
EDGE = 1e15  # Clipping here keeps squares finite, and only ever shortens a distance.
UNDERFLOW = 1e-30
CACHED_SCORES = 500_000
SMALL_PRODUCT = 2**18  # OpenBLAS does up to this many multiplications without starting threads of its own.


class Scan:
    """A score is a distance, squared if Euclidean. Rows are dealt into `layers` of equal `width`.

    The least score of each column through the layers belongs to a different row, so the `count`-th least
    of those bounds the `count`-th least score, at a fraction of the cost of finding it.
    """

    def __init__(self, train: Floats, power: float, count: int) -> None:
        self.power, rows = power, train.shape[1]
        self.layers = -(-rows // max(4 * count, 256 if rows < 2_000 else 512))
        self.width = -(-rows // self.layers)
        points = np.full((len(train), self.layers * self.width), 4 * EDGE, np.float32)
        points[:, :rows] = np.clip(train, -EDGE, EDGE)
        if power == 2:
            # |x - q|^2 is the product of (-2 x, |x|^2, 1) and (q, 1, |q|^2).
            squares = np.einsum("ij,ij->j", points, points)
            points = np.vstack([-2 * points, squares, np.ones_like(squares)])
            points = np.ascontiguousarray(points.reshape(-1, self.layers, self.width).swapaxes(0, 1))
        self.points = points

    def find(self, queries: Floats, count: int) -> Candidates:
        points = np.clip(queries.T, -EDGE, EDGE)
        total, rows = len(points), self.layers * self.width
        # A score s is off by at most `error + rounding * s`.
        rounding = (len(queries) + 6) * EPS32
        lengths = np.linalg.norm(points, self.power, axis=1)
        step = max(CACHED_SCORES // rows, 1)
        if self.power == 2:
            error, rounding = 6 * rounding * lengths**2 + UNDERFLOW, 2 * rounding
            points = np.column_stack([points, np.ones(total), lengths**2])
            step = max(min(step, SMALL_PRODUCT // self.points[0].size), 8)
        else:
            error = 2 * EPS32 * lengths + UNDERFLOW
        singles, margin = points.astype(np.float32, order="C"), (3 * error).astype(np.float32)

        limits, hits = np.empty(total, np.float32), []
        space = np.empty((min(step, total), self.layers, self.width), np.float32)
        for start in range(0, total, step):
            part, scores = slice(start, start + step), space[: total - start]
            self._score(singles[part], scores)
            least = scores.min(axis=1)
            least.view(np.int32).sort()  # the same order, bar scores rounded below zero, and faster
            limits[part] = np.abs(least[:, count - 1]) * (1 + 3 * rounding) + margin[part]
            hits.append(np.flatnonzero(scores.reshape(-1, rows) <= limits[part, None]) + start * rows)

        reach = np.maximum(limits - error, 0) / (1 + rounding)
        return _padded(np.concatenate(hits), rows, np.sqrt(reach) if self.power == 2 else reach, count)

    def _score(self, queries: Singles, out: Singles) -> None:
        if self.power == 2:
            np.matmul(queries, self.points, out=out.swapaxes(0, 1))
            return
        combine = np.add if self.power == 1 else np.maximum
        scores = out.reshape(len(queries), -1)
        scores.fill(0)
        gaps = np.empty_like(scores)
        for values, column in zip(self.points, queries.T, strict=True):
            np.subtract(values, column[:, None], out=gaps)
            combine(scores, np.abs(gaps, out=gaps), out=scores)


def _padded(hits: Ints, rows: int, horizon: Floats, count: int) -> Candidates:
    """Unpack `hits`, query * rows + row. A query with far too many gets none, and a horizon of 0."""
    firsts = np.arange(len(horizon) + 1) * rows
    counts = np.diff(hits.searchsorted(firsts))
    found = hits - firsts[:-1].repeat(counts)
    crowded = counts > 8 * count + 64
    if crowded.any():
        found, counts = found[~crowded.repeat(counts)], counts * ~crowded
    padded = np.full((len(horizon), max(counts.max(), count)), -1)
    padded[np.arange(padded.shape[1]) < counts[:, None]] = found
    return Candidates(padded, horizon * ~crowded, np.zeros(len(horizon)))

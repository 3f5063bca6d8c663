"""Candidates among many features: score every row in float32, and keep all that rounding cannot rule out."""

import numpy as np
from numpy.typing import NDArray

from ...inputs import Floats, Ints
from .finders import Candidates

Floats32 = NDArray[np.float32]
EPS32 = float(np.finfo(np.float32).eps)
CLIP_AT = 1e15  # Clipping here keeps squares finite, and only ever shortens a distance.
UNDERFLOW = 1e-30
CACHED_SCORES = 500_000
SMALL_PRODUCT = 2**18  # OpenBLAS does up to this many multiplications without starting threads of its own.


class Float32Scan:
    """A score is a distance, squared if Euclidean. Rows are arranged in `layers` of equal `width`.

    The least score of each column through the layers belongs to a different row, so the `count`-th least
    of those bounds the `count`-th least score, at a fraction of the cost of finding it.
    """

    def __init__(self, train: Floats, power: float, count: int) -> None:
        self.power, rows = power, train.shape[1]
        self.layers = -(-rows // max(4 * count, 256 if rows < 2_000 else 512))
        self.width = -(-rows // self.layers)
        points = np.full((len(train), self.layers * self.width), 4 * CLIP_AT, np.float32)
        points[:, :rows] = np.clip(train, -CLIP_AT, CLIP_AT)
        if power == 2:
            # |x - q|^2 is the product of (-2 x, |x|^2, 1) and (q, 1, |q|^2).
            squares = np.einsum("ij,ij->j", points, points)
            points = np.vstack([-2 * points, squares, np.ones_like(squares)])
            points = np.ascontiguousarray(points.reshape(-1, self.layers, self.width).swapaxes(0, 1))
        self.points = points

    def find(self, queries: Floats, count: int) -> Candidates:
        points = np.clip(queries.T, -CLIP_AT, CLIP_AT)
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
        points32, margin = points.astype(np.float32, order="C"), (3 * error).astype(np.float32)

        limits, hits = np.empty(total, np.float32), []
        buffer = np.empty((min(step, total), self.layers, self.width), np.float32)
        for start in range(0, total, step):
            part, scores = slice(start, start + step), buffer[: total - start]
            self._score(points32[part], scores)
            least = scores.min(axis=1)
            least.view(np.int32).sort()  # the same order, except for scores rounded below zero, and faster
            limits[part] = np.abs(least[:, count - 1]) * (1 + 3 * rounding) + margin[part]
            hits.append(np.flatnonzero(scores.reshape(-1, rows) <= limits[part, None]) + start * rows)

        radius = np.maximum(limits - error, 0) / (1 + rounding)
        return _padded(np.concatenate(hits), rows, np.sqrt(radius) if self.power == 2 else radius, count)

    def _score(self, queries: Floats32, out: Floats32) -> None:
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


def _padded(hits: Ints, rows: int, radius: Floats, count: int) -> Candidates:
    """Unpack `hits`, query * rows + row. A query with far too many gets none, and a radius of 0."""
    firsts = np.arange(len(radius) + 1) * rows
    counts = np.diff(hits.searchsorted(firsts))
    found = hits - firsts[:-1].repeat(counts)
    too_many = counts > 8 * count + 64
    if too_many.any():
        found, counts = found[~too_many.repeat(counts)], counts * ~too_many
    padded = np.full((len(radius), max(counts.max(), count)), -1)
    padded[np.arange(padded.shape[1]) < counts[:, None]] = found
    return Candidates(padded, radius * ~too_many, np.zeros(len(radius)))

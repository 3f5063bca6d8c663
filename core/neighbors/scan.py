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
    """Rows are dealt into `layers` of equal `width`, so that scores are (layers, queries, width).

    The least score of each column through the layers belongs to a different row, so the `count`-th least
    of those bounds the `count`-th least score, at a fraction of the cost of finding it.
    """

    def __init__(self, train: Floats, power: float, count: int) -> None:
        self.power, self.rows = power, train.shape[1]
        self.layers = max(self.rows // max(6 * count, 384), 1)
        self.width = -(-self.rows // self.layers)
        points = np.full((len(train), self.layers * self.width), 4 * EDGE, np.float32)
        points[:, : self.rows] = np.clip(train, -EDGE, EDGE)
        if power == 2:
            points = np.vstack([-2 * points, np.einsum("ij,ij->j", points, points)])
        self.points = np.ascontiguousarray(points.reshape(-1, self.layers, self.width).swapaxes(0, 1))

    def find(self, queries: Floats, count: int) -> Candidates:
        points = np.clip(queries.T, -EDGE, EDGE).astype(np.float32, order="C")
        total, features = points.shape
        rounding = (features + 4) * EPS32
        if self.power == 2:
            # A score is |x|^2 - 2 q.x = d^2 - |q|^2, with error under rounding (|q| + |x|)^2 / 2.
            shift = np.einsum("ij,ij->i", points, points, dtype=np.float64)
            error = 4 * rounding * shift + UNDERFLOW
            points = np.hstack([points, np.ones((total, 1), np.float32)])
        else:
            shift = np.zeros(total)
            error = 2 * EPS32 * np.linalg.norm(points.astype(np.float64), self.power, axis=1) + UNDERFLOW

        step = max(min(CACHED_SCORES // self.rows, SMALL_PRODUCT // self.points[0].size), 8)
        limits, owners, rows = np.empty(total, np.float32), [], []
        for start in range(0, total, step):
            part = slice(start, start + step)
            scores = self._scores(points[part])
            least = scores.min(axis=0)
            bound = np.partition(least, count - 1, axis=1)[:, count - 1]
            limits[part] = bound + 3 * (error[part] + rounding * np.abs(bound + shift[part]))
            owner, row = self._within(scores, least, limits[part])
            owners.append(owner + start)
            rows.append(row)

        reach = np.maximum(limits + shift - error, 0) * (1 - rounding)
        horizon = np.sqrt(reach) if self.power == 2 else reach
        return _padded(np.concatenate(owners), np.concatenate(rows), horizon, count)

    def _scores(self, queries: Singles) -> Singles:
        if self.power == 2:
            return queries @ self.points
        combine = np.add if self.power == 1 else np.maximum
        scores = np.zeros((self.layers, len(queries), self.width), np.float32)
        gaps = np.empty_like(scores)
        for feature, column in enumerate(queries.T):
            np.subtract(self.points[:, feature, None, :], column[:, None], out=gaps)
            combine(scores, np.abs(gaps, out=gaps), out=scores)
        return scores

    def _within(self, scores: Singles, least: Singles, limits: Singles) -> tuple[Ints, Ints]:
        """Query and row of every score within its query's limit, by query."""
        columns = np.flatnonzero(least <= limits[:, None])
        owners = columns // self.width
        hits = np.flatnonzero((scores.reshape(self.layers, -1).take(columns, axis=1) <= limits[owners]).T)
        column = hits // self.layers
        owners, layer = owners[column], hits - column * self.layers
        return owners, columns[column] + (layer - owners) * self.width


def _padded(owners: Ints, rows: Ints, horizon: Floats, count: int) -> Candidates:
    """One row of candidates per query. A query with far too many gets none, and a horizon of 0."""
    counts = np.bincount(owners, minlength=len(horizon))
    crowded = counts > 8 * count + 64
    counts[crowded] = 0
    padded = np.full((len(horizon), max(counts.max(), count)), -1)
    padded[np.arange(padded.shape[1]) < counts[:, None]] = rows[~crowded[owners]] if crowded.any() else rows
    return Candidates(padded, np.where(crowded, 0.0, horizon))

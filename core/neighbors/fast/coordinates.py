"""Plain coordinates of moderate size, in which candidates can be found quickly but only roughly."""

import numpy as np

from ...floats import EPSILON
from ...inputs import Floats, Ints
from ..distances import Distances, norm

CLIP_AT = 1e140  # Clipping here keeps squares finite, and only ever shortens a distance.
UNDERFLOW = 1e-150


class RoughCoordinates:
    """`train` (features, rows) and `query` (features, queries): centred, scaled and divided by `size`.

    A distance d in them is within `relative * d + error[query]` of the true one, its uncertainty included.
    """

    def __init__(self, exact: Distances, rows: Ints) -> None:
        self.power = exact.power
        train, query = exact.train.take(rows, axis=1), exact.query
        fixed = query.min(axis=1) == query.max(axis=1)
        centre = np.where(fixed, query[:, 0], _typical(train))[:, None]
        train, query = (train - centre) / exact.unit, (query - centre) / exact.unit
        if fixed.sum() > 1:
            # On a slice, the features that no query varies act as one: each row's height above the slice.
            height = norm(np.abs(train[fixed]), self.power, squares_fit=exact.squares_fit)
            train = np.vstack([train[~fixed], height])
            query = np.vstack([query[~fixed], np.zeros(query.shape[1])])
        reach = np.abs(query).max(axis=0)
        sizes = _typical(reach[None])[0], _typical(np.abs(train).max(axis=0)[None])[0]
        typical = max(sizes) or reach.max()
        self.size = float(2 ** np.floor(np.log2(typical))) if typical else 1.0
        with np.errstate(over="ignore"):
            self.train = np.clip(train / self.size, -CLIP_AT, CLIP_AT)
            self.query = np.clip(query / self.size, -CLIP_AT, CLIP_AT)
            query_error = np.minimum(exact.query_error.sum(axis=0) / self.size, CLIP_AT)
        self.relative = EPSILON * (len(exact.train) + 6) + 2 * exact.rounding
        self.error = (
            2 * EPSILON * norm(np.abs(self.query), self.power, squares_fit=True) + query_error + UNDERFLOW
        )


def _typical(values: Floats) -> Floats:
    """A middle value of each row, from a sample."""
    sample = np.sort(values[:, :: values.shape[1] // 256 + 1], axis=1)
    return sample[:, sample.shape[1] // 2]

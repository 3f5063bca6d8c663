"""Plain coordinates of moderate size, in which candidates can be found quickly but only roughly."""

import numpy as np

from ..inputs import Floats, Ints
from .space import EPS, Space, norm

EDGE = 1e140  # Clipping here keeps squares finite, and only ever shortens a distance.
UNDERFLOW = 1e-150


class Sketch:
    """`train` (features, rows) and `query` (features, queries): centred, scaled and divided by `size`.

    A sketched distance d is within `relative * d + error[query]` of the true one, ties' slack included.
    """

    def __init__(self, space: Space, rows: Ints) -> None:
        self.power = space.power
        train, query = space.train.take(rows, axis=1), space.query
        fixed = query.min(axis=1) == query.max(axis=1)
        centre = np.where(fixed, query[:, 0], _typical(train))[:, None]
        train, query = (train - centre) / space.unit, (query - centre) / space.unit
        if fixed.sum() > 1:
            # On a slice, the features that no query varies act as one: each row's height above the slice.
            height = norm(np.abs(train[fixed]), self.power, squares_fit=space.squares_fit)
            train = np.vstack([train[~fixed], height])
            query = np.vstack([query[~fixed], np.zeros(query.shape[1])])
        reach = np.abs(query).max(axis=0)
        sizes = _typical(reach[None])[0], _typical(np.abs(train).max(axis=0)[None])[0]
        typical = max(sizes) or reach.max()
        self.size = float(2 ** np.floor(np.log2(typical))) if typical else 1.0
        with np.errstate(over="ignore"):
            self.train = np.clip(train / self.size, -EDGE, EDGE)
            self.query = np.clip(query / self.size, -EDGE, EDGE)
            blur = np.minimum(space.blur.sum(axis=0) / self.size, EDGE)
        self.relative = EPS * (len(space.train) + 6) + 2 * space.rounding
        self.error = 2 * EPS * norm(np.abs(self.query), self.power, squares_fit=True) + blur + UNDERFLOW


def _typical(values: Floats) -> Floats:
    """A middle value of each row, from a sample."""
    sample = np.sort(values[:, :: values.shape[1] // 256 + 1], axis=1)
    return sample[:, sample.shape[1] // 2]

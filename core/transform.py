"""Fill values and scaling, learned from training rows only."""

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, check_choice
from .reprs import Result

SCALINGS = ("none", "minmax", "standard")


@dataclass(frozen=True, repr=False, eq=False)
class Transform(Result):
    """Per feature: the value that fills a gap, then (x - offset) / scale."""

    fill: Floats
    offset: Floats
    scale: Floats

    def filled(self, x: Floats) -> Floats:
        """Gaps filled, in the data's own units. k-NN takes these and `scale`, to judge ties as on paper."""
        missing = np.isnan(x)
        return np.where(missing, self.fill, x) if missing.any() else x

    def scaled(self, x: Floats) -> Floats:
        centred = self.filled(x) - self.offset
        return np.divide(centred, self.scale, out=centred)

    def unscaled(self, x: Floats) -> Floats:
        return x * self.scale + self.offset


def learn(x_train: Floats, scaling: str = "none") -> Transform:
    """Medians fill the NaNs (0 where a column has no value); a constant column is left unscaled."""
    check_choice(scaling, "scaling", SCALINGS)
    x = np.array(x_train.T, order="C")  # NumPy is fastest along a row
    x.sort()  # NaN sorts last
    missing, features = np.isnan(x), np.arange(len(x))
    known = x.shape[1] - np.count_nonzero(missing, axis=1)
    lower, upper = x[features, (known - 1) // 2], x[features, known // 2]
    fill = np.where(known > 0, lower / 2 + upper / 2, 0.0)
    if scaling == "none":
        return Transform(fill, np.zeros(len(x)), np.ones(len(x)))
    np.copyto(x, fill[:, None], where=missing)
    low = x[:, 0].copy()
    span = x[features, known - 1] - low
    varies = span > 0
    span = np.where(varies, span, 1.0)
    if scaling == "minmax":
        return Transform(fill, low, span)
    x -= low[:, None]
    x /= span[:, None]  # so that squaring cannot overflow
    return Transform(fill, low + x.mean(axis=1) * span, np.where(varies, x.std(axis=1) * span, 1.0))

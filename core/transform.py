"""Fill values and scaling, learned from training rows only."""

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, check_choice

SCALINGS = ("none", "minmax", "standard")


@dataclass(frozen=True)
class Transform:
    """Per feature: the value that fills a gap, then (x - offset) / scale."""

    fill: Floats
    offset: Floats
    scale: Floats

    def filled(self, x: Floats) -> Floats:
        """Gaps filled, in the data's own units. k-NN takes these and `scale`, to judge ties as on paper."""
        missing = np.isnan(x)
        return np.where(missing, self.fill, x) if missing.any() else x

    def scaled(self, x: Floats) -> Floats:
        return (self.filled(x) - self.offset) / self.scale

    def unscaled(self, x: Floats) -> Floats:
        return x * self.scale + self.offset


def learn(x_train: Floats, scaling: str = "none") -> Transform:
    """Medians fill the NaNs (0 where a column has no value); a constant column is left unscaled."""
    check_choice(scaling, "scaling", SCALINGS)
    # One sort per feature puts the gaps last, and gives the median and both ends.
    ordered = np.array(x_train.T, dtype=float, order="C")
    np.fmin(ordered, np.inf, out=ordered)  # NumPy sorts far more slowly with NaN
    ordered.sort(axis=1)
    missing, each = ordered == np.inf, np.arange(len(ordered))
    last = np.maximum(len(x_train) - 1 - np.count_nonzero(missing, axis=1), 0)
    fill = np.nan_to_num(ordered[each, last // 2] / 2 + ordered[each, (last + 1) // 2] / 2, posinf=0)
    if scaling == "none":
        return Transform(fill, np.zeros(len(fill)), np.ones(len(fill)))
    np.copyto(ordered, fill[:, None], where=missing)
    low = ordered[:, 0].copy()
    span = ordered[each, last] - low
    varies = span > 0
    span = np.where(varies, span, 1.0)
    if scaling == "minmax":
        return Transform(fill, low, span)
    ordered -= low[:, None]
    ordered /= span[:, None]  # so that squaring cannot overflow
    return Transform(
        fill, low + ordered.mean(axis=1) * span, np.where(varies, ordered.std(axis=1) * span, 1.0)
    )

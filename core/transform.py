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
    features = x_train.shape[1]
    missing = np.isnan(x_train)
    fill = np.zeros(features)
    known = ~missing.all(axis=0)
    fill[known] = (np.nanmedian if missing.any() else np.median)(x_train[:, known], axis=0)
    if scaling == "none":
        return Transform(fill, np.zeros(features), np.ones(features))
    x = np.where(missing, fill, x_train)
    low = x.min(axis=0)
    span = x.max(axis=0) - low
    varies = span > 0
    span = np.where(varies, span, 1.0)
    if scaling == "minmax":
        return Transform(fill, low, span)
    unit = (x - low) / span  # so that squaring cannot overflow
    return Transform(fill, low + unit.mean(axis=0) * span, np.where(varies, unit.std(axis=0) * span, 1.0))

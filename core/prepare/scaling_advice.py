"""Notice when a few features with large numbers decide every distance."""

from collections.abc import Sequence

import numpy as np

from .. import transform
from ..inputs import Floats
from .findings import Finding
from .names import listed

MIN_ROWS = 20


def find(x: Floats, names: Sequence[str]) -> Finding | None:
    """The advice to scale, if up to a fifth of the features make up 90% of the mean squared distance."""
    varies = np.ptp(x, axis=0) > 0
    if len(x) < MIN_ROWS or varies.sum() < 2:
        return None
    spread = transform.learn(x, "standard").scale * varies
    order = np.argsort(-spread, kind="stable")
    shares = np.cumsum((spread[order] / spread.max()) ** 2)
    shares /= shares[-1]
    # With many features, three quarters from one of them is already far more than its due.
    count = 1 if varies.sum() >= 4 and shares[0] >= 0.75 else int(np.argmax(shares >= 0.9)) + 1
    if count > max(1, varies.sum() // 5):
        return None
    subject = listed([names[index] for index in order[:count]], 3)
    amount = "over 99%" if shares[count - 1] > 0.99 else f"{shares[count - 1]:.0%}"
    return Finding(
        f"{subject} {'makes' if count == 1 else 'make'} up {amount} of the squared distances, so the other "
        "features hardly affect which rows are near.",
        "Scale the features",
        {"scaling": "standard"},
    )

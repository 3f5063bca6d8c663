"""Error against a model's setting."""

from dataclasses import dataclass

import numpy as np

from .inputs import Floats, Labels


@dataclass(frozen=True)
class Curve:
    """Errors at each of `values`. `test` is None without test rows; NaN marks an undefined point."""

    values: Labels
    train: Floats
    test: Floats | None
    leave_one_out: Floats


def minimisers(values: Labels, errors: Floats) -> Labels:
    """Every value whose error is the least, to rounding. Empty if no error is finite."""
    finite = np.isfinite(errors)
    if not finite.any():
        return values[:0]
    return values[finite & (errors <= errors[finite].min() * (1 + 1e-12))]

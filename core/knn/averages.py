"""The mean or median of k neighbours' targets. `y` is (k, queries), nearest first."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..inputs import Floats, Labels, as_vector, check_choice
from .weighting import Weights, running

AGGREGATES = ("mean", "median")
LARGEST_TARGET = 1e304


def average(y: Floats, weights: Weights | None, aggregate: str) -> Floats:
    check_choice(aggregate, "aggregate", AGGREGATES)
    return means(y, weights)[-1].copy() if aggregate == "mean" else median(y, weights)


def means(y: Floats, weights: Weights | None) -> Floats:
    """sum(w y) / sum(w) over the nearest 1, 2, ..., k neighbours, (k, queries)."""
    shrink = 2.0 ** -len(y).bit_length()  # keeps the sums finite
    offsets = (y - y[:1]) * shrink  # from the nearest target, so that equal targets give exactly that value
    if weights is None:
        sums, totals = running(np.add, offsets), np.arange(1.0, len(y) + 1)[:, None]
    else:
        sums, totals = running(np.add, offsets * weights.values), running(np.add, weights.values)
    return y[:1] + sums / (totals * shrink)


def median(y: Floats, weights: Weights | None) -> Floats:
    """The target with at most half the weight on each side; midway between the two, if two qualify."""
    if weights is None:
        return np.median(y, axis=0)
    order = y.argsort(axis=0)
    cumulative = running(np.add, np.take_along_axis(weights.values, order, axis=0))
    half = weighted_half(cumulative[-1], weights.tolerance[-1])
    return middle(np.take_along_axis(y, order, axis=0), cumulative, half)


def weighted_half(total: Floats, tolerance: Floats) -> tuple[Floats, Floats]:
    """Just under and just over half the `total` weight. What lies between them is half on paper."""
    return total / 2 * (1 - tolerance), total / 2 * (1 + tolerance)


def middle(ascending: Floats, cumulative: Labels, half: Sequence[Floats | int]) -> Floats:
    """Midway between the targets at which the `cumulative` weight first passes each of the two `half`s."""
    small, queries = np.min_scalar_type(len(ascending)), np.arange(ascending.shape[1])
    low, high = ((cumulative <= limit).view(np.uint8).sum(axis=0, dtype=small) for limit in half)
    return (ascending[low, queries] + ascending[high, queries]) / 2


def checked_targets(y: ArrayLike, rows: int) -> Floats:
    targets = as_vector(y, "y_train", rows=rows)
    if (largest := np.abs(targets).max()) > LARGEST_TARGET:
        raise InputError(
            f"Targets must be no larger than {LARGEST_TARGET:g}, but one has size {largest:g}. "
            "Divide them by a large number first."
        )
    return targets

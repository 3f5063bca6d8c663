"""Means and medians of the neighbours' targets, for every k at once."""

import numpy as np

from .errors import InputError
from .inputs import Floats
from .weighting import Weights, running

AGGREGATES = ("mean", "median")
LARGEST_TARGET = 1e304


def check_targets(y: Floats) -> None:
    if (largest := np.abs(y).max()) > LARGEST_TARGET:
        raise InputError(
            f"Targets must be no larger than {LARGEST_TARGET:g}, but one has size {largest:g}. "
            "Divide them by a large number first."
        )


def average(targets: Floats, weights: Weights | None, aggregate: str, k_min: int = 1) -> Floats:
    """Predictions for k = k_min..k_max from `targets` (k_max, queries), nearest first."""
    if not len(targets):
        return targets
    if aggregate == "mean":
        return _means(targets, weights)[k_min - 1 :]
    return _medians(targets, weights, k_min)


def _means(targets: Floats, weights: Weights | None) -> Floats:
    """sum(w y) / sum(w), measured from the nearest target so that equal targets give exactly that value."""
    shrink = 2.0 ** -len(targets).bit_length()  # keeps the sums finite
    offsets = (targets - targets[0]) * shrink
    if weights is None:
        sums, totals = running(np.add, offsets), np.arange(1.0, len(targets) + 1)[:, None]
    else:
        sums, totals = running(np.add, offsets * weights.values), running(np.add, weights.values)
    return targets[0] + sums / (totals * shrink)


def _medians(targets: Floats, weights: Weights | None, k_min: int) -> Floats:
    """The target with at most half the weight on each side; midway between the two, if two qualify."""
    k_max, queries = targets.shape
    order = np.ascontiguousarray(targets.T).argsort(axis=1).T
    ascending = np.take_along_axis(targets, order, axis=0)
    small = np.min_scalar_type(k_max)
    positions = np.arange(k_max, dtype=small)[:, None]
    place = np.empty(targets.shape, small)
    np.put_along_axis(place, order, positions, axis=0)

    # below[j] is the weight, among the first k neighbours, of the j + 1 smallest targets.
    arrived = order < k_min - 1
    start = (
        arrived.astype(small) if weights is None else arrived * np.take_along_axis(weights.values, order, 0)
    )
    below = np.ascontiguousarray(running(np.add, start))
    medians, columns = np.empty((k_max - k_min + 1, queries)), np.arange(queries)
    for k in range(k_min - 1, k_max):
        if weights is None:
            below += (positions >= place[k]).view(np.uint8)
            under, over = k // 2, (k + 1) // 2
        else:
            below += (positions >= place[k]) * weights.values[k]
            under, over = (
                below[-1] / 2 * (1 - weights.tolerance[k]),
                below[-1] / 2 * (1 + weights.tolerance[k]),
            )
        low, high = (
            ascending[(below <= limit).view(np.uint8).sum(axis=0, dtype=small), columns]
            for limit in (under, over)
        )
        medians[k - k_min + 1] = (low + high) / 2
    return medians

"""The rule for ties in distance: of rows equally far away on paper, the smaller row number comes first."""

import numpy as np

from ..inputs import Floats, Ints

# Row numbers, their distances and those distances' uncertainty, each (queries, rows), nearest first.
Ranking = tuple[Ints, Floats, Floats]
ROW_BITS = 32


def rank(rows: Ints, distances: Floats, uncertainty: Floats, k: int) -> Ranking:
    """Order each query's `rows` by distance, and by row number within a tie. The first k places are final.

    On paper each distance lies within its `uncertainty` of the computed one. So a row joins a tie if its
    interval overlaps that of the tie's nearest member, and it then reports that member's distance.
    """
    starts = np.arange(0, rows.size, rows.shape[1])[:, None]
    order = distances.argsort(axis=1) + starts
    rows, distances, uncertainty = rows.take(order), distances.take(order), uncertainty.take(order)
    uncertainty = _largest_among_equals(distances, uncertainty)
    low, high = (distances - uncertainty).ravel(), (distances + uncertainty).ravel()

    starts_a_tie = np.append(True, low[1:] > high[:-1])
    starts_a_tie[starts] = True
    if starts_a_tie.all():
        return rows, distances, uncertainty
    # Each interval may overlap the next while the two ends of the chain are apart. Split such chains.
    for _ in range(k + 1):
        nearest_member = np.maximum.accumulate(np.arange(rows.size) * starts_a_tie)
        too_far = low > high.take(nearest_member)
        if not too_far.any():
            break
        starts_a_tie[1:] |= too_far[1:] & ~too_far[:-1]

    nearest_member = nearest_member.reshape(rows.shape)
    by_tie_then_row = np.sort((nearest_member << ROW_BITS) | rows, axis=1)
    return (
        by_tie_then_row & (2**ROW_BITS - 1),
        distances.take(nearest_member),
        uncertainty.take(nearest_member),
    )


def _largest_among_equals(distances: Floats, uncertainty: Floats) -> Floats:
    """Equal distances share their largest uncertainty, so that it does not matter which was sorted first."""
    is_new = np.ones(distances.shape, bool)
    is_new[:, 1:] = distances[:, 1:] != distances[:, :-1]
    if (is_new[:, 1:] | (uncertainty[:, 1:] == uncertainty[:, :-1])).all():
        return uncertainty
    largest = np.maximum.reduceat(uncertainty.ravel(), np.flatnonzero(is_new))
    return largest[is_new.cumsum() - 1].reshape(distances.shape)

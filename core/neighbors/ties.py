"""The distance-tie rule."""

import numpy as np

from ..inputs import Floats, Ints

ROW_BITS = 32


def rank(rows: Ints, distances: Floats, slack: Floats, k: int) -> tuple[Ints, Floats, Floats]:
    """Order each query's candidates: nearest first, and smaller row number first within a tie.

    All arrays are (queries, candidates). On paper each distance lies within its `slack` of the computed
    one, so a row joins a tie if its interval overlaps that of the tie's nearest member. Returns the rows
    in order, with the distance and slack of that member; the first k places and their ties are final.
    """
    starts = np.arange(0, rows.size, rows.shape[1])[:, None]
    order = distances.argsort(axis=1) + starts
    rows, distances, slack = rows.take(order), distances.take(order), slack.take(order)
    low, high = (distances - slack).ravel(), (distances + slack).ravel()

    opens_tie = np.append(True, low[1:] > high[:-1])
    opens_tie[starts] = True
    if opens_tie.all():
        return rows, distances, slack
    for _ in range(k + 1):  # Cut chains of near misses, whose two ends are not equally far away.
        first = np.maximum.accumulate(np.arange(rows.size) * opens_tie)
        adrift = low > high.take(first)
        if not adrift.any():
            break
        opens_tie[1:] |= adrift[1:] & ~adrift[:-1]

    first = first.reshape(rows.shape)
    by_tie_then_row = np.sort((first << ROW_BITS) | rows, axis=1)
    return by_tie_then_row & (2**ROW_BITS - 1), distances.take(first), slack.take(first)

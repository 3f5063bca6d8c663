"""Identical points, found by hashing. Points are columns."""

import numpy as np

from ..inputs import Floats, Ints


def hashes(points: Floats) -> Ints:
    bits = points.view(np.uint64)
    factors = np.cumprod(np.full((len(points), 1), 0x9E3779B97F4A7C15, np.uint64), axis=0)
    mixed = (bits ^ (bits >> 32)) * factors
    return (mixed ^ (mixed >> 29)).sum(axis=0) * factors[0]


def _runs(points: Floats) -> tuple[Ints, Ints] | None:
    """An order with copies side by side, earliest first, and where each run starts; None if no copies."""
    row_bits = points.shape[1].bit_length()
    keys = np.sort((hashes(points) >> row_bits << row_bits) | np.arange(points.shape[1], dtype=np.uint64))
    if np.diff(keys >> row_bits).all():
        return None
    order = (keys - (keys >> row_bits << row_bits)).astype(np.intp)
    ordered = points.take(order, axis=1)
    return order, np.flatnonzero(np.append(True, (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)))


def first_copies(points: Floats, limit: int) -> tuple[Ints, float]:
    """The first `limit` copies of every point, in order, and how many copies the average one of them has."""
    count = points.shape[1]
    if (runs := _runs(points)) is None:
        return np.arange(count), 1.0
    order, starts = runs
    lengths = np.diff(starts, append=count)
    copy_number = np.arange(count) - starts.repeat(lengths)
    kept = np.minimum(lengths, limit)
    return np.sort(order[copy_number < limit]), float(np.average(kept, weights=kept))


def distinct(points: Floats) -> tuple[Ints, Ints] | None:
    """One copy of every point, in order, and each point's place among those; None if no copies."""
    if (runs := _runs(points)) is None:
        return None
    order, starts = runs
    original = np.empty_like(order)
    original[order] = order[starts].repeat(np.diff(starts, append=len(order)))
    is_original = original == np.arange(len(order))
    return np.flatnonzero(is_original), (is_original.cumsum() - 1)[original]

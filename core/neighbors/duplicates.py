"""Identical points, found by hashing. Points are columns."""

import numpy as np

from ..inputs import Floats, Ints


def _runs(points: Floats) -> tuple[Ints, Ints] | None:
    """An order that puts copies side by side, earliest first, and where each run starts; None if no copies."""
    bits = points.view(np.uint64)
    odd = np.arange(1, len(points) + 1, dtype=np.uint64)[:, None] ** np.uint64(5) * np.uint64(2) + np.uint64(
        1
    )
    mixed = (bits ^ (bits >> np.uint64(32))) * (odd * np.uint64(0x9E3779B97F4A7C15))
    hashes = (mixed ^ (mixed >> np.uint64(29))).sum(axis=0) * np.uint64(0xBF58476D1CE4E5B9)
    row_bits = np.uint64(points.shape[1].bit_length())
    keys = np.sort((hashes >> row_bits << row_bits) | np.arange(len(hashes), dtype=np.uint64))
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

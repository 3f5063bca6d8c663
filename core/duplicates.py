"""Rows that are exactly equal, found by hashing. -0.0 equals 0.0."""

import numpy as np

from .inputs import Floats, Ints


def distinct_rows(x: Floats) -> tuple[Ints, Ints]:
    """`first`, the earliest of each set of equal rows, ascending; and `inverse`: `x[first][inverse]` is x."""
    earliest = _earliest_copies(x)
    is_first = earliest == np.arange(len(x))
    if is_first.all():
        return earliest, np.arange(len(x))
    return np.flatnonzero(is_first), (is_first.cumsum() - 1)[earliest]


def row_hashes(x: Floats) -> Ints:
    """A 64-bit number for each row. Equal rows get the same one."""
    bits = (x.T + 0.0).view(np.uint64)  # adding zero turns -0.0 into 0.0
    factors = np.cumprod(np.full((len(bits), 1), 0x9E3779B97F4A7C15, np.uint64), axis=0)
    bits ^= bits >> 32
    bits *= factors
    bits ^= bits >> 29
    return bits.sum(axis=0) * factors[0]


def _earliest_copies(x: Floats) -> Ints:
    """For each row, the number of the earliest row that equals it."""
    rows, row_bits = np.arange(len(x)), len(x).bit_length()
    # With the row number in its low bits, a plain sort does the work of a slower stable argsort.
    keys = np.sort((row_hashes(x) >> row_bits << row_bits) | rows.view(np.uint64))
    new_hash = np.diff(keys >> row_bits) != 0
    if new_hash.all():
        return rows
    order = (keys & ((1 << row_bits) - 1)).astype(np.intp)
    starts = np.flatnonzero(np.append(True, new_hash))
    earliest = np.empty_like(order)
    earliest[order] = order[starts].repeat(np.diff(starts, append=len(x)))
    # Different rows may share a hash. Those that were matched wrongly are matched again among themselves.
    unequal = (x.T.take(earliest, axis=1) != x.T).any(axis=0)
    wrong = np.flatnonzero(unequal & (earliest != rows))
    if len(wrong):
        earliest[wrong] = wrong[_earliest_copies(x[wrong])]
    return earliest

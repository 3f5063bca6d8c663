"""The QR factorisation behind every least-squares fit, taken by blocks of rows for speed."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from scipy.linalg import lapack

from .inputs import Bools, Floats

# A row's leverage h is the squared length of its row of Q. Above this, 1 - h has too few digits to divide by.
HIGH_LEVERAGE = 1 - 1e-6


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit in the processor's cache, each much taller than wide."""
    size = max(32_768 // columns, 8 * columns)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def factorise(blocks: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """R and the projected targets Q'T, where A = QR. `blocks` gives (rows of A, the same rows of T).

    Householder reflections work through the columns in order, so the leading k x k corner of R and
    the first k rows of Q'T are those of A's first k columns: one factorisation serves every degree.
    """
    r = projected = None
    for a, t in blocks:
        if r is not None and projected is not None:
            a, t = np.concatenate([r.T, a.T], axis=1).T, np.concatenate([projected, t])
        size = min(a.shape)
        reflectors, factors, _ = lapack.dgeqrt(min(size, max(4, size // 8)), a)
        projected = lapack.dgemqrt(reflectors[:, :size], factors, t, trans="T")[0][:size]
        r = reflectors[:size] * _upper_triangle(size, a.shape[1])
    return np.asarray(r), np.asarray(projected)


@lru_cache(maxsize=16)
def _upper_triangle(rows: int, columns: int) -> Bools:
    return ~np.tri(rows, columns, -1, dtype=bool)

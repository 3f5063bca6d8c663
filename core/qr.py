"""The QR factorisation behind least squares on several features, taken by blocks of rows for speed."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import lapack

from . import progress
from .inputs import Floats

# A row's leverage h is the squared length of its row of Q. Above this, 1 - h has too few digits to divide by.
HIGH_LEVERAGE = 1 - 1e-6


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Runs of rows that fit in the processor's cache, each much taller than wide."""
    size = max(32_768 // columns, 8 * columns)
    return [slice(start, min(start + size, rows)) for start in range(0, rows, size)]


def reported(blocks: list[slice]) -> Iterator[slice]:
    """The `blocks`, with a report of progress before each."""
    for done, rows in enumerate(blocks):
        progress.report(done / len(blocks))
        yield rows


def factorise(blocks: Iterable[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """R and the projected targets Q'T, where A = QR. `blocks` gives (rows of A, the same rows of T).

    Householder reflections work through the columns in order, so the leading k x k corner of R and
    the first k rows of Q'T are those of A's first k columns: one factorisation serves every degree.
    If there are several blocks, the first must be no wider than tall.
    """
    blocks = iter(blocks)
    a, t = next(blocks)
    size = min(a.shape)
    panel = min(size, max(4, size // 8))
    reflectors, factors, _ = lapack.dgeqrt(panel, a)
    projected = lapack.dgemqrt(reflectors[:, :size], factors, t, trans="T")[0][:size]
    r = np.triu(reflectors[:size])
    for a, t in blocks:
        r, reflectors, factors, _ = lapack.dtpqrt(0, panel, r, a)
        projected = lapack.dtpmqrt(0, reflectors, factors, projected, t, trans="T")[0]
    return r, projected

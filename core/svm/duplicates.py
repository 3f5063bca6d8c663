"""Rows that are the same point."""

import numpy as np

from ..inputs import Floats, Ints


def distinct_rows(x: Floats) -> tuple[Ints, Ints]:
    """The first row of each set of equal rows, and each row's index into those."""
    table = np.ascontiguousarray(x + 0.0)  # -0.0 becomes 0.0
    keys = table.view(np.dtype((np.void, table.itemsize * table.shape[1]))).ravel()
    _, first, inverse = np.unique(keys, return_index=True, return_inverse=True)
    return first, inverse


def contradiction(x: Floats, signs: Floats) -> Ints | None:
    """Two rows that are the same point with different labels, if there are any."""
    suspects = np.flatnonzero(np.isin(x[:, 0], np.intersect1d(x[signs > 0, 0], x[signs < 0, 0])))
    if len(suspects) == 0:
        return None
    first, inverse = distinct_rows(x[suspects])
    twins = suspects[first[inverse]]
    clashes = np.flatnonzero(signs[suspects] != signs[twins])
    return np.array([twins[clashes[0]], suspects[clashes[0]]]) if len(clashes) else None

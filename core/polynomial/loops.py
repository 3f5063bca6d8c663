"""The loops over all rows, compiled by Numba. They take `BLOCK` rows at a time, so Phi never exists whole.

`u` is x in the unit of the Newton basis, and `t` is y in its own. Each row of a block holds a column of Phi,
with zeros past the end of the data.
"""

import math
from functools import partial
from typing import Any

import numpy as np

from ..compiled import aligned, compiled, inlined
from ..inputs import Bools, Floats
from ..qr import HIGH_LEVERAGE

BLOCK = 128  # so that a block stays in the fastest cache
RUN = 16 * BLOCK
NEGLIGIBLE = 1e-290  # a sum of squares that underflow may have spoilt; a whole column's is at least 1

_compiled: Any = partial(compiled, _nrt=False)


def factorise(u: Floats, t: Floats, nodes: Floats, divisors: Floats) -> Floats:
    """R with Q't as one more column, where Phi = QR."""
    r, partial_r = np.zeros((2, len(nodes) + 1, len(nodes) + 2))
    _factorise(u, t, nodes, divisors, r, partial_r, aligned((len(r) + 1, BLOCK)))
    return r


def add_rows(r: Floats, rows: Floats) -> None:
    """Update `r` for a few more rows of Phi, each followed by its target."""
    block = np.zeros((r.shape[1], BLOCK))
    block[:, : len(rows)] = rows.T
    _reflect(r, block)


def squared_errors(
    u: Floats, t: Floats, nodes: Floats, divisors: Floats, weights: Floats, r_inverse: Floats, refit: Bools
) -> Floats:
    """(2, degrees): the sums of squared residuals, and of those divided by 1 - h, where h is the leverage.

    The second leaves out the rows marked in `refit`, and first marks those whose h is too near 1.
    """
    sums = np.zeros((2, len(weights)))
    _add_errors(
        u,
        t,
        nodes,
        divisors,
        weights.copy(),
        r_inverse.T.copy(),
        refit,
        sums,
        *aligned((3, len(weights) + 1, BLOCK)),
    )
    return sums


@_compiled
def _factorise(
    u: Floats, t: Floats, nodes: Floats, divisors: Floats, r: Floats, partial_r: Floats, block: Floats
) -> None:
    """Each update rounds `r`, so a `RUN` of rows is gathered in `partial_r` and added as one block."""
    for run in range(0, len(u), RUN):
        for start in range(run, min(run + RUN, len(u)), BLOCK):
            _fill(block, u[start:], t[start:], nodes, divisors)
            _reflect(partial_r, block)
        for j in range(len(block)):
            for i in range(BLOCK):
                block[j, i] = 0.0
            for i in range(len(r)):
                block[j, i], partial_r[i, j] = partial_r[i, j], 0.0
        _reflect(r, block)


@_compiled
def _reflect(r: Floats, block: Floats) -> None:
    """Householder's reflections move each column in `block` onto the diagonal of `r`."""
    for j in range(len(r)):
        squares = _dot(block[j], block[j])
        if squares > NEGLIGIBLE:
            diagonal = -math.copysign(math.sqrt(r[j, j] * r[j, j] + squares), r[j, j])
            head, r[j, j] = r[j, j] - diagonal, diagonal
            for later in range(j + 1, len(block)):
                share = (r[j, later] + _dot(block[j], block[later]) / head) / diagonal
                r[j, later] += share * head
                _add_multiple(block[later], share, block[j])


@_compiled
def _add_errors(
    u: Floats,
    t: Floats,
    nodes: Floats,
    divisors: Floats,
    weights: Floats,
    to_q: Floats,
    refit: Bools,
    sums: Floats,
    block: Floats,
    leverage: Floats,
    room: Floats,
) -> None:
    size, values, left_out = len(weights), room[0], room[1]
    for start in range(0, len(u), BLOCK):
        _fill(block, u[start:], t[start:], nodes, divisors)
        for d in range(size):
            _combine(values, to_q[d, : d + 1], block)  # column d of Q
            for i in range(BLOCK):
                leverage[d, i] = values[i] * values[i] + (leverage[d - 1, i] if d else 0.0)
        for i in range(min(BLOCK, len(u) - start)):
            refit[start + i] |= leverage[size - 1, i] > HIGH_LEVERAGE
            if refit[start + i]:
                for d in range(size):
                    leverage[d, i] = np.inf  # which leaves nothing of the residual
        for d in range(size):
            _combine(values, weights[d, : d + 1], block)
            for i in range(BLOCK):
                values[i] -= block[size, i]
                left_out[i] = values[i] / (1 - leverage[d, i])
            sums[0, d] += _dot(values, values)
            sums[1, d] += _dot(left_out, left_out)


@inlined
def _fill(block: Floats, u: Floats, t: Floats, nodes: Floats, divisors: Floats) -> None:
    """The basis at the first values of u, and then their targets."""
    rows = min(len(u), BLOCK)
    for i in range(rows):
        block[0, i], block[-1, i] = 1.0, t[i]
    for j in range(len(nodes)):
        node, divisor = nodes[j], divisors[j]
        for i in range(rows):
            block[j + 1, i] = (u[i] - node) / divisor * block[j, i]
    for i in range(rows, BLOCK):
        for j in range(len(block)):
            block[j, i] = 0.0


@inlined
def _combine(total: Floats, factors: Floats, block: Floats) -> None:
    for i in range(BLOCK):
        total[i] = 0.0
    for j in range(len(factors)):
        _add_multiple(total, factors[j], block[j])


@inlined
def _add_multiple(total: Floats, factor: float, values: Floats) -> None:
    for i in range(BLOCK):
        total[i] += factor * values[i]


@inlined
def _dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for i in range(BLOCK):
        total += a[i] * b[i]
    return total

"""Sequential minimal optimisation: move the best pair of rows to their optimum, again and again.

Steps are cheap and soon find roughly which rows are free, but the last digits can take millions of them.
"""

import math

import numpy as np

from ... import progress
from ...compiled import WORK_PER_CALL, compiled
from ...floats import EPSILON
from ...inputs import Floats
from ..problem import HOPELESS_ROUNDING, b_shifts

INDEX_BITS = 0xFFFF  # more than a block has rows


def approach(matrix: Floats, residual: Floats, signed: Floats, low: Floats, high: Floats, gap: float) -> bool:
    """Take steps in place while they pay. False if the active-set method should go on from there.

    The steps are done when no two rows' residuals are over `gap` out of order.
    """
    rows, spent = len(signed), 0
    while True:
        progress.report(0)
        steps = int(min(max(rows, spent) / 2, WORK_PER_CALL / rows)) + 1
        changed, free = _steps(matrix, residual, signed, low, high, gap, steps)
        if changed < 0:
            return True
        if EPSILON * (np.abs(signed) * matrix.diagonal()).max() > HOPELESS_ROUNDING:
            return False
        spent += steps
        # A step costs `rows`. The active-set method costs a factorisation, and a solve per row that changes.
        if 100 * spent * rows < free**3 or 4 * steps * rows < changed * free * (free + rows / 4):
            continue
        least, most = b_shifts(signed, residual, low, high)
        error = max(least - most, gap)  # which began near 2
        steps_left = spent * math.log(error / gap) / max(-math.log(error / 2), 1e-3)
        if not 30 * steps_left * rows < free**3:
            return False


@compiled
def _steps(
    matrix: Floats, residual: Floats, signed: Floats, low: Floats, high: Floats, gap: float, steps: int
) -> tuple[int, int]:
    """Gives how many rows met or left a bound (-1 once within the `gap`), and how many are free."""
    rows = len(signed)
    diagonal, may_rise, may_fall = np.empty(rows), np.empty(rows, np.bool_), np.empty(rows, np.bool_)
    for k in range(rows):
        diagonal[k], may_rise[k], may_fall[k] = matrix[k, k], signed[k] < high[k], signed[k] > low[k]
    could_rise, could_fall = may_rise.copy(), may_fall.copy()
    i, j, step = 0, 0, 0.0
    for taken in range(steps + 1):
        # Apply the last step, and find i: of the rows that may rise, that with the largest residual.
        best = _ranked(-np.inf, 0)
        for k in range(rows):
            updated = residual[k] = residual[k] - step * (matrix[i, k] - matrix[j, k])
            best = max(best, _ranked(updated if may_rise[k] else -np.inf, k))
        if taken == steps:
            break
        # j is the row whose fall, together with that rise, gains the most.
        i, best = best & INDEX_BITS, 0
        top, own = residual[i], diagonal[i]
        for k in range(rows):
            slope = (top - residual[k]) * may_fall[k]
            gain = slope * slope / _curvature(own, diagonal[k], matrix[i, k])
            best = max(best, _ranked(gain if slope > gap else 0.0, k))
        if best <= INDEX_BITS or not may_rise[i]:
            return -1, 0
        j = best & INDEX_BITS
        room_i, room_j = high[i] - signed[i], signed[j] - low[j]
        step = min((top - residual[j]) / _curvature(own, diagonal[j], matrix[i, j]), room_i, room_j)
        signed[i] = high[i] if step == room_i else signed[i] + step
        signed[j] = low[j] if step == room_j else signed[j] - step
        for k in (i, j):
            may_rise[k], may_fall[k] = signed[k] < high[k], signed[k] > low[k]
    changed = free = 0
    for k in range(rows):
        changed += may_rise[k] != could_rise[k] or may_fall[k] != could_fall[k]
        free += may_rise[k] and may_fall[k]
    return changed, free


@compiled
def _curvature(k_ii: float, k_jj: float, k_ij: float) -> float:
    """|phi(x_i) - phi(x_j)|^2, kept above 0."""
    return max(k_ii + k_jj - 2 * k_ij, 1e-14 * k_ii + 1e-200)


@compiled
def _ranked(value: float, index: int) -> int:
    """An integer that sorts as `value` does, and ends in `index`. Its max is far faster than an argmax."""
    bits = np.float64(value).view(np.int64)
    return int((bits ^ ((bits >> 63) & (2**63 - 1))) & ~INDEX_BITS | index)
